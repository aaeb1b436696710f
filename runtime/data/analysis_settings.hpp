#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "models/core/feedback.hpp"
#include "models/core/model.hpp"

namespace kindred {

enum class RecognitionFit { separate, categorization_weights, joint };

enum class GroupMeans { off, conditions, all };

struct AnalysisSettings {
  std::vector<std::string> models{"prototype", "exemplar"};
  std::size_t permutations = 10000;
  std::size_t simulations = 200;
  std::uint64_t seed = 1;
  std::size_t threads = 0;  // 0 for all cores
  double max_c = 700;
  bool least_squares = false;
  std::map<std::string, double> fixed;  // parameters, by name
  bool euclidean = false;
  bool gaussian = false;
  models::Strength strength = models::Strength::frequency;
  std::size_t segments = 0;  // of the training responses; 0 for none
  bool segments_are_blocks = false;
  double z_limit = 0;  // 0 for none
  GroupMeans group_means = GroupMeans::off;
  std::vector<models::Stimulus> prototypes;  // in the sorted order of the category names
  RecognitionFit recognition_fit = RecognitionFit::separate;
  bool raw_difference = false;
  double chance_alpha = 0.05;
  double difference_alpha = 0.25;  // two-tailed
  double max_missed = 0.3;
  bool exclude_one_response = true;
  bool exclude_unfinished = true;
};

// Those of the settings' models that are fitted to one test or segment of this task, in order. Learning models are not.
std::vector<models::Model> models_for(models::Task task, const AnalysisSettings& settings);
// Those that are fitted to a person's whole sequence: all of them if one learns, and otherwise none.
std::vector<models::Model> sequence_models(const AnalysisSettings& settings);
// Gives a design the settings' metric, decay and limit on z-scores.
void apply_to(models::Design& design, const AnalysisSettings& settings);

// Settings by name, each value as it is typed on the command line: {"max-c", "20"}, {"models", "prototype,exemplar"}.
// A config's `analysis` section, an export's saved settings and the command line all take this form.
using SettingTexts = std::map<std::string, std::string>;

struct SettingHelp {
  std::string name;
  std::string value;  // such as "N" or "raw|relative"
  std::string meaning;
  bool repeatable = false;  // on the command line, where its values are joined by commas
};
std::span<const SettingHelp> setting_help();

// The defaults, changed by `texts`. Throws InputError, naming the setting, for an unknown name or a bad value.
AnalysisSettings parse_settings(const SettingTexts& texts);
// Every setting that can change a result, in a form that parse_settings reads back.
SettingTexts setting_texts(const AnalysisSettings& settings);

}  // namespace kindred
