#pragma once

#include <filesystem>
#include <memory>
#include <optional>

// What SDL leaves to the desktop. Only the windowed library has these.
namespace kindred {

// Neither the screen nor the PC goes to sleep while the result lives.
std::shared_ptr<const void> keep_awake();

enum class PathKind { study, folder };
bool has_file_dialog();
// Nothing if the user cancels.
std::optional<std::filesystem::path> choose_in_dialog(PathKind kind, const std::filesystem::path& start);

// Opens a page in the browser, or a folder in the file manager. False if the desktop cannot.
bool show_on_desktop(const std::filesystem::path& path);

}  // namespace kindred
