#include "runtime/drawing/stimulus_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/common/file_errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"
#include "runtime/drawing/svg/svg_layer.hpp"

namespace kindred {

StimulusFile::StimulusFile(const std::filesystem::path& folder, std::string name_in_folder)
    : name(std::move(name_in_folder)),
      path(folder / name),
      contents_(std::make_shared<const std::string>(read_file(path))) {
  checksum = kindred::checksum(contents());
}

const StimulusFile& add_study_file(const Json& json, const std::filesystem::path& folder,
                                   std::vector<StimulusFile>& files) {
  const auto known = std::ranges::find(files, json.text(), &StimulusFile::name);
  if (known != files.end()) return *known;
  const std::filesystem::path file = folder / json.text();
  if (!std::filesystem::is_regular_file(visible_status(file))) {
    json.fail(fmt::format(
        "There is no file {}. Give its path from the folder of the file that names it; capital letters count.",
        file.string()));
  }
  return files.emplace_back(folder, json.text());
}

std::string add_picture_file(const Json& json, const std::filesystem::path& folder, std::vector<StimulusFile>& files) {
  const StimulusFile& file = add_study_file(json, folder, files);
  if (is_svg(file.name)) {
    read_svg(file.contents(), file.path);
  } else if (!is_png(file.contents()) && !is_jpeg(file.contents())) {
    json.fail("This file is not a picture that can be shown. Save it as JPEG, PNG or SVG.");
  }
  return file.name;
}

const StimulusFile& file_named(const std::vector<StimulusFile>& files, const std::string& name) {
  const auto file = std::ranges::find(files, name, &StimulusFile::name);
  if (file == files.end())
    throw InputError(fmt::format("{}: is no longer one of the study's files. Put it back in the config.", name));
  return *file;
}

bool names_png_or_jpeg(const std::filesystem::path& file) {
  const std::string ending = ascii_lower(file.extension().string());
  return ending == ".png" || ending == ".jpg" || ending == ".jpeg";
}

bool is_png(std::string_view contents) { return contents.starts_with("\x89PNG\r\n\x1A\n"); }

bool is_jpeg(std::string_view contents) { return contents.starts_with("\xFF\xD8\xFF"); }

bool is_svg(const std::filesystem::path& file) { return ascii_lower(file.extension().string()) == ".svg"; }

}  // namespace kindred
