#include "tests/support/folders.hpp"

#include <fmt/core.h>

#include <random>

namespace kindred::testing {
namespace fs = std::filesystem;

fs::path source_folder() { return fs::canonical(KINDRED_SOURCE); }

fs::path reference_data(std::string_view name) { return source_folder().parent_path() / "shared" / "data" / name; }

bool lacks_reference_data() noexcept { return !fs::exists(reference_data("")); }

ScratchFolder::ScratchFolder() {
  std::random_device source;
  do {
    path_ = fs::temp_directory_path() / fmt::format("kindred-test-{:08x}", source());
  } while (!fs::create_directory(path_));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace kindred::testing
