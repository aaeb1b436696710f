#pragma once

#include <filesystem>
#include <vector>

#include "runtime/common/json.hpp"

namespace kindred {

struct StimulusFile {
  std::string name;  // relative to the set's folder
  std::string checksum;
  std::string contents;  // kept, so that what is drawn is what was checksummed
};

// Adds the file that `json` names, relative to `folder`.
const StimulusFile& add_study_file(const Json& json, const std::filesystem::path& folder,
                                   std::vector<StimulusFile>& files);
// The same, for a picture. Returns its name.
std::string add_picture_file(const Json& json, const std::filesystem::path& folder, std::vector<StimulusFile>& files);
// Throws InputError if there is none.
const StimulusFile& file_named(const std::vector<StimulusFile>& files, const std::string& name);

bool is_jpeg(std::string_view contents);
bool names_png_or_jpeg(const std::filesystem::path& file);
bool is_svg(const std::filesystem::path& file);

}  // namespace kindred
