#pragma once

#include <filesystem>
#include <set>
#include <string>

// An erased session leaves a mark in <study>/erased, by which any copy of it is known later. A mark names nobody. Each
// is a file of its own, so that copying one PC's folder into another's loses none.
namespace kindred {

class Erasures {
 public:
  // Adds the marks of one study's folder.
  void read(const std::filesystem::path& study_folder);
  // Adds the marks at any depth in a folder.
  void gather(const std::filesystem::path& folder);

  [[nodiscard]] bool empty() const { return marks_.empty(); }
  [[nodiscard]] bool covers(const std::filesystem::path& journal) const;

  void add(const std::filesystem::path& journal);
  // Leaves every mark in this study's folder, and deletes the marked sessions there, unless one is running.
  void carry_out(const std::filesystem::path& study_folder) const;

 private:
  std::set<std::string> marks_;
};

Erasures erasures_in(const std::filesystem::path& study_folder);

}  // namespace kindred
