#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/common/json.hpp"

namespace kindred {

// A file as it was when it was read, so that what is drawn is what was checksummed. Its copies share the bytes.
class StimulusFile {
 public:
  // Fails as read_file does.
  StimulusFile(const std::filesystem::path& folder, std::string name_in_folder);

  [[nodiscard]] const std::string& contents() const { return *contents_; }

  std::string name;
  std::filesystem::path path;
  std::string checksum;

 private:
  std::shared_ptr<const std::string> contents_;
};

// Adds the file that `json` names, relative to `folder`.
const StimulusFile& add_study_file(const Json& json, const std::filesystem::path& folder,
                                   std::vector<StimulusFile>& files);
// The same, for a picture. Returns its name.
std::string add_picture_file(const Json& json, const std::filesystem::path& folder, std::vector<StimulusFile>& files);
// Throws InputError if there is none.
const StimulusFile& file_named(const std::vector<StimulusFile>& files, const std::string& name);

bool is_png(std::string_view contents);
bool is_jpeg(std::string_view contents);
bool names_png_or_jpeg(const std::filesystem::path& file);
bool is_svg(const std::filesystem::path& file);

}  // namespace kindred
