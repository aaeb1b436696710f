#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "runtime/analysis/choices/tests_taken.hpp"
#include "runtime/design/schedule/study.hpp"

namespace kindred {

// One participant's test, before anyone has answered it.
struct PlannedDesign {
  std::string condition;
  Participant participant;  // with prototypes, and with the trials as they were given
  // Every item shown is a probe, and its first count is its number of trials. It has the settings' metric and decay.
  TestTaken test;
  std::optional<TestTaken> partner;  // the other phase's test, where the settings fit the two together
  // For a config, draw_schedule(study, *cell, schedule_seed, number_in_cell) gives the schedule again.
  const Cell* cell = nullptr;
  std::uint64_t schedule_seed = 0;
  std::size_t number_in_cell = 0;

  // The test's probes are then its pool.
  struct Adaptive {
    std::size_t trials = 0;
    models::AdaptiveRules rules;
    std::vector<models::Stimulus> fixed;  // the item of each trial that is not chosen
  };
  std::optional<Adaptive> adaptive;
};

struct DesignSet {
  std::shared_ptr<const Study> study;  // none unless the designs come from a config
  AnalysisSettings settings;
  std::vector<PlannedDesign> designs;  // grouped by condition
  std::vector<InputFile> inputs;
  std::vector<std::string> notices;

  [[nodiscard]] std::vector<std::string> conditions() const;
};

// Plans are for one task. This leaves out the others, and any cell that lacks it. With no name it takes the first, and
// says so in a notice.
Study with_one_task(Study study, const std::string& name, std::vector<std::string>& notices);

struct DesignRequest {
  Role phase = Role::categorization;  // the last test with this role is planned or, with a learning model, all
  SettingTexts overrides;             // on top of the design's own analysis settings
  std::size_t per_condition = 100;    // how many schedules to draw from a config
  std::string task;                   // of a study with several; by default, the first
  std::filesystem::path map;          // for another program's tables
};

// Reads a config (a .json file), or anything that `analyze` reads. Throws InputError if it has no such test, or if two
// models cannot be compared on it.
DesignSet read_designs(std::span<const std::filesystem::path> inputs, const DesignRequest& request);
inline DesignSet read_designs(const std::filesystem::path& input, const DesignRequest& request) {
  return read_designs(std::span(&input, 1), request);
}

// Nothing if the participant has no such test. Their responses are ignored.
std::optional<PlannedDesign> design_of(Participant participant, Role phase, const AnalysisSettings& settings);
// The same for a schedule of one task, which knows how an adaptive test chooses.
std::optional<PlannedDesign> design_of(const Schedule& schedule, Role phase, const AnalysisSettings& settings);
// Someone who is shown the whole of one task, with the whole pool of an adaptive test, and answers nothing.
Participant participant_given(const Schedule& schedule, std::size_t task_index = 0);
// The tests that some model can fit, and any sequence for learning models, with every trial given the first response.
std::vector<TestTaken> unanswered_tests(Participant participant, const AnalysisSettings& settings);
// The test with these counts for its probes, and without the probes that have none.
TestTaken with_counts(TestTaken test, std::span<const double> counts);
// In place of any probability judgments.
void ask_for_choices(Participant& participant);

}  // namespace kindred
