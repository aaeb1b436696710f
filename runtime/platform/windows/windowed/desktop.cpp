#include "runtime/platform/desktop.hpp"

#include <SDL_misc.h>
#include <shobjidl.h>
#include <windows.h>
#include <wrl/client.h>

namespace kindred {
namespace {

using Microsoft::WRL::ComPtr;

std::optional<std::filesystem::path> run_dialog(PathKind kind, std::filesystem::path start) {
  ComPtr<IFileOpenDialog> dialog;
  if (FAILED(CoCreateInstance(CLSID_FileOpenDialog, nullptr, CLSCTX_INPROC_SERVER, IID_PPV_ARGS(&dialog))))
    return std::nullopt;
  const COMDLG_FILTERSPEC studies{L"Studies (*.json)", L"*.json"};
  if (kind == PathKind::study) dialog->SetFileTypes(1, &studies);
  dialog->SetOptions(FOS_FORCEFILESYSTEM | FOS_NOCHANGEDIR |
                     (kind == PathKind::study ? FOS_FILEMUSTEXIST : FOS_PICKFOLDERS));
  for (std::error_code unseen; start.has_relative_path() && !is_directory(start, unseen);) start = start.parent_path();
  ComPtr<IShellItem> folder;
  if (SUCCEEDED(SHCreateItemFromParsingName(start.make_preferred().c_str(), nullptr, IID_PPV_ARGS(&folder))))
    dialog->SetFolder(folder.Get());
  ComPtr<IShellItem> chosen;
  wchar_t* name = nullptr;
  if (FAILED(dialog->Show(GetActiveWindow())) || FAILED(dialog->GetResult(&chosen)) ||
      FAILED(chosen->GetDisplayName(SIGDN_FILESYSPATH, &name)))
    return std::nullopt;
  return std::unique_ptr<wchar_t, decltype(&CoTaskMemFree)>(name, CoTaskMemFree).get();
}

}  // namespace

// SDL only declines the screen saver, and only while its window has the focus.
std::shared_ptr<const void> keep_awake() {
  SetThreadExecutionState(ES_CONTINUOUS | ES_DISPLAY_REQUIRED | ES_SYSTEM_REQUIRED);
  return {nullptr, [](const void*) { SetThreadExecutionState(ES_CONTINUOUS); }};
}

bool has_file_dialog() { return true; }

std::optional<std::filesystem::path> choose_in_dialog(PathKind kind, const std::filesystem::path& start) {
  const HRESULT started = CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED);
  std::optional<std::filesystem::path> chosen = run_dialog(kind, start);
  if (SUCCEEDED(started)) CoUninitialize();
  return chosen;
}

bool show_on_desktop(const std::filesystem::path& path) {
  return SDL_OpenURL(std::filesystem::path(path).make_preferred().string().c_str()) == 0;
}

}  // namespace kindred
