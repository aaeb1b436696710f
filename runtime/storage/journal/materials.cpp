#include "runtime/storage/journal/materials.hpp"

#include <fmt/format.h>

#include "models/core/errors.hpp"

namespace kindred {
namespace {

void require_same_files(const SessionHeader& header, const Materials& materials) {
  const Json now = checksums_of(materials.sets, materials.files);
  std::vector<std::string> changed;
  for (const Json& file : header.stimulus_checksums.members()) {
    const Json* const current = now.find(file.key());
    if (current == nullptr || current->text() != file.text()) changed.push_back(file.key());
  }
  if (materials.sets.size() != header.stimulus_sets.size()) changed.emplace_back("the number of stimulus sets");
  if (!changed.empty()) throw InputError(fmt::format("These have changed: {}.", fmt::join(changed, ", ")));
}

Materials with_study_files(const SessionHeader& header, StimulusSets sets, const std::filesystem::path& config_folder) {
  Materials materials{.sets = std::move(sets)};
  for (const Json& file : header.stimulus_checksums.members()) {
    if (!file.key().starts_with(study_file_prefix)) continue;
    materials.files.emplace_back(config_folder, file.key().substr(study_file_prefix.size()));
  }
  require_same_files(header, materials);
  return materials;
}

}  // namespace

Materials materials_of(const SessionHeader& header, const std::filesystem::path& config) {
  std::string problem;
  try {
    const std::filesystem::path folder = header.config_file.parent_path();
    StimulusSets sets;
    sets.reserve(header.stimulus_sets.size());
    for (const StimulusSource& source : header.stimulus_sets)
      sets.push_back(stimuli_of(source.config, folder, source.folder));
    return with_study_files(header, std::move(sets), folder);
  } catch (const InputError& error) {
    problem = error.what();
  }
  try {
    return with_study_files(header, study_stimuli(Json::read(config), config.parent_path()), config.parent_path());
  } catch (const InputError&) {
    throw InputError(fmt::format(
        "The session cannot go on with other pictures than it began with. {} Put the original files back (the "
        "stimulus set was in {}), and resume again. Every trial so far is kept.",
        problem, header.stimulus_sets.at(0).folder.string()));
  }
}

}  // namespace kindred
