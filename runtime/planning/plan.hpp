#pragma once

#include "runtime/planning/planned_curves.hpp"
#include "runtime/planning/recovery.hpp"
#include "runtime/planning/sample_size.hpp"

namespace kindred {

// Many quick analyses serve a plan better than a few exact ones, so its own numbers of shuffles and simulations replace
// the design's. It draws no more designs than there are `people`.
DesignRequest planning_request(Role phase, const SettingTexts& overrides, std::optional<std::size_t> people);

// Reads "LOW:HIGH". Throws InputError for anything else.
SensitivityRange parse_sensitivity_range(const std::string& text);

struct Plan {
  AnalysisSettings settings;
  SensitivityRange c;
  std::string test;  // such as "categorization test"
  std::size_t designs = 0;
  DesignScore given;
  std::vector<DesignScore> growth;  // from the shortest test to the longest, with `given` among them
  std::optional<DesignScore> improved;
  std::vector<std::string> improvement_notes;
  bool adaptive = false;
  // The improved design with a fixed test and with an adaptive one, from the shortest to the longest.
  std::vector<DesignScore> as_fixed;
  std::vector<DesignScore> as_adaptive;
  std::optional<SampleSize> sample_size;
  std::vector<PlannedCurve> curves;
  std::vector<InputFile> inputs;
  std::vector<std::string> notices;
};

// What the tables call those whose right label is `kind`.
inline std::string generator_name(const std::string& kind) { return kind == chance_label ? "guess" : kind; }

// `people` is for each condition and generator. By default it is 100, or enough to make 600 for each generator.
// With learning models, which are slower to fit, it is 10 or enough to make 60, and the length is not varied.
Plan make_plan(const DesignSet& set, std::optional<std::size_t> people, SensitivityRange c, const Progress& progress);
// Scores better designs on as many people, none of whom has been simulated before, and compares fixed with adaptive
// tests on fewer.
void score_improvement(Plan& plan, const DesignSet& improved, const Progress& progress);

}  // namespace kindred
