#include "tests/support/folders.hpp"

#include <cerrno>
#include <cstdlib>

#include "runtime/common/files.hpp"

namespace kindred::testing {
namespace fs = std::filesystem;

fs::path source_folder() { return fs::canonical(resource_folder() / "configs").parent_path(); }

fs::path reference_data(std::string_view name) { return source_folder().parent_path() / "shared" / "data" / name; }

bool lacks_reference_data() noexcept { return !fs::exists(reference_data("")); }

ScratchFolder::ScratchFolder() {
  std::string name = fs::temp_directory_path() / "kindred-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace kindred::testing
