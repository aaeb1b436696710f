#pragma once

#include <filesystem>
#include <string_view>

namespace kindred::testing {

std::filesystem::path source_folder();

// A file or folder of the reference data, which lies beside the project.
std::filesystem::path reference_data(std::string_view name);

// For tests that need them: TEST_CASE("..." * doctest::skip(lacks_reference_data())).
bool lacks_reference_data() noexcept;

// A new, empty folder that goes away with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace kindred::testing
