#include "runtime/platform/desktop.hpp"

#include <SDL_misc.h>

namespace kindred {

// SDL does this for as long as it has the display.
std::shared_ptr<const void> keep_awake() { return nullptr; }

// A dialog would need one desktop's toolkit. The console has a list of its own.
bool has_file_dialog() { return false; }
std::optional<std::filesystem::path> choose_in_dialog(PathKind /*kind*/, const std::filesystem::path& /*start*/) {
  return std::nullopt;
}

bool show_on_desktop(const std::filesystem::path& path) { return SDL_OpenURL(path.c_str()) == 0; }

}  // namespace kindred
