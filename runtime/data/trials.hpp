#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "models/core/stimulus.hpp"
#include "runtime/data/role.hpp"
#include "runtime/data/analysis_settings.hpp"
#include "runtime/data/origin.hpp"

namespace kindred {

// Further columns, by name, that exports carry and analyses ignore.
using Details = std::vector<std::pair<std::string, std::string>>;

// Our own sessions and other labs' tables both take this form before analysis.
struct Trial {
  Role role = Role::training;
  std::string segment;  // tests with different segments are fitted separately
  models::Stimulus features;
  std::string category;  // empty where the item has none
  std::string response;  // a category, "old" or "new"; empty for a missed trial
  double count = 1;      // how many responses the row stands for
  std::optional<int> block;
  std::optional<int> number;
  std::optional<double> rt;  // seconds
  // Graded answers. Each is unset where it was not asked for, or was missed.
  bool judged = false;                // a categorization trial that asks for `probability`, and has no `response`
  std::optional<double> probability;  // from 0 to 1, that the item is in the first of Participant::categories
  std::optional<double> confidence;   // in `response`: from 0 to 1 along its scale
  std::vector<std::string> items;     // where rates_items(role): the item's name, or the pair's
  std::optional<double> rating;       // of those, in the scale's own numbers; higher is more typical or more alike
  Details details;

  [[nodiscard]] bool is_answered() const { return !response.empty() || probability || rating; }
};

struct Participant {
  std::string id;
  std::string study;
  std::string condition;
  Origin origin = Origin::real;
  bool finished = true;
  std::vector<std::string> feature_names;    // one for each feature
  std::vector<std::string> categories;       // sorted
  std::vector<models::Stimulus> prototypes;  // one for each category; empty where the design gives none
  std::vector<Trial> trials;                 // in order of presentation
  Details details;
  std::string excluded;  // the experimenter's reason, if any
  // For drawing their items. Only a journal has these.
  std::string stimulus_folder;
  std::map<std::string, std::string> stimulus_checksums;
  bool saw_gratings = false;
};

struct InputFile {
  std::string path;
  std::string checksum;
};

struct Dataset {
  std::vector<Participant> participants;
  SettingTexts settings;        // from the study's config; the command line overrides them
  std::string settings_source;  // for the experimenter, such as "the latest session, P07"; empty for the defaults
  std::vector<InputFile> inputs;
  std::vector<std::string> notices;
};

}  // namespace kindred
