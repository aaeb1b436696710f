#pragma once

#include <memory>

#include "runtime/storage/import/maps/map_choices.hpp"

namespace kindred::console {

// Another program's files, on their way to an analysis.
struct ImportState {
  std::filesystem::path folder;  // the one being browsed
  std::vector<std::filesystem::path> folders;
  std::vector<std::filesystem::path> offered;  // its tables
  SurveyRequest request;                       // with the files that are chosen
  std::shared_ptr<const TableSurvey> survey;
  std::shared_ptr<const TableSurvey> items;
  MapChoices choices;
  std::filesystem::path saved_map;  // where the choices came from, if not from a proposal
  std::optional<Json> edited_map;   // that file's, where it says more than choices can

  // What the map makes of the files.
  bool is_stale = false;
  std::string problem;
  std::string summary;
  std::vector<std::string> notices;
  bool has_tests = false;

  [[nodiscard]] Json map() const { return edited_map ? *edited_map : map_of(choices); }
  [[nodiscard]] bool is_ready() const { return survey && !is_stale && problem.empty(); }
};

}  // namespace kindred::console
