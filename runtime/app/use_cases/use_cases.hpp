#pragma once

#include "runtime/app/findings.hpp"
#include "runtime/app/use_cases/observer.hpp"
#include "runtime/design/outline/summary.hpp"
#include "runtime/design/schedule/study.hpp"
#include "runtime/planning/improvement.hpp"
#include "runtime/planning/plan.hpp"
#include "runtime/planning/variability.hpp"
#include "runtime/storage/export/export.hpp"
#include "runtime/storage/import/rating_files.hpp"

// What Kindred can be asked to do. Commands and the console call these, and only show the results.
namespace kindred {

inline constexpr std::string_view schema_file_name = "kindred.schema.json";

struct NewStudyRequest {
  std::filesystem::path from;
  std::filesystem::path folder;
  std::string name;
};
// Copies a shipped study, with its comments and its files, to <folder>/<name>.json, and never over a file.
std::filesystem::path create_study(const NewStudyRequest& request);

struct CheckRequest {
  std::filesystem::path config;
  std::optional<std::filesystem::path> sheet_folder;  // where to draw the stimuli
};
struct CheckedStudy {
  Study study;
  std::vector<SummarySection> summary;
  std::vector<std::string> cautions;
  std::filesystem::path sheet;
};
CheckedStudy check_study(const CheckRequest& request, const Observer& observer);

struct AnalyzeRequest {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path out;
  std::filesystem::path config;
  std::string version;
  std::filesystem::path map;
  SettingTexts settings;
};
struct StudyAnalysis {
  Findings findings;
  std::string settings_used;
};
StudyAnalysis analyze_study(const AnalyzeRequest& request, const Observer& observer);

struct ExportRequest {
  std::filesystem::path data;
  std::filesystem::path out;
  std::filesystem::path config;
  ExportChoices choices;
};
// Returns a sentence on what was written.
std::string export_study(const ExportRequest& request, const Observer& observer);

struct PlanRequest {
  std::vector<std::filesystem::path> designs;  // one config, or any number of files of trials
  std::filesystem::path out;
  Role phase = Role::categorization;
  std::optional<std::size_t> participants;
  std::optional<SensitivityRange> c;
  SettingTexts settings;
  bool improve = false;
  bool drop_old = false;
  bool unbalanced = false;
  bool no_boundary = false;
  bool training = false;
  TrainingRules training_rules;
  std::vector<std::string> shares;
  std::string task;
  std::filesystem::path map;
};
Plan plan_study(const PlanRequest& request, const Observer& observer);

struct SimulateRequest {
  std::filesystem::path config;
  std::size_t participants = 0;
  std::string model;
  std::string noise = "none";
  std::filesystem::path data;
  std::string condition;
  std::optional<std::uint64_t> seed;
};
struct SimulateResult {
  std::uint64_t seed = 0;
  std::filesystem::path folder;
};
SimulateResult simulate_study(const SimulateRequest& request, const Observer& observer);

struct TypicalityRequest {
  std::vector<std::filesystem::path> data;  // a study's; without it, `files` are read
  RatingFiles files;
  std::filesystem::path out;
  TypicalitySettings fitting;
  SettingTexts settings;
  std::string version;
};
TypicalityResult fit_typicality(const TypicalityRequest& request, const Observer& observer);

struct NoiseStudyRequest : VariabilityRequest {
  std::vector<std::filesystem::path> configs;
  std::filesystem::path out;
};
Variability study_variability(const NoiseStudyRequest& request, const Observer& observer);

struct RunRequest {
  std::filesystem::path config;
  std::filesystem::path data;
  std::string participant;
  std::string condition;  // empty for the next in the sequence
  bool pilot = false;
  bool resume = false;
  std::vector<std::string> intake;
  std::vector<std::string> dropped_out;
  bool keep_places = false;
  bool windowed = false;
};
struct RunResult {
  bool all_saved = true;  // besides the journal: the table, the report and the backups
  std::optional<report::Document> report_asked_for;
};
// Begins or resumes a session, or begins its next visit, in a window of its own.
RunResult run_participant(const RunRequest& options, const Observer& observer);

// Runs `kindred run --json`, so that a session has its window and its timing to itself and outlives the console.
// It passes on the request as far as `resume`. Its remarks are told as they come, and end with an error if it failed or
// crashed.
void run_in_child(const RunRequest& request, const Observer& observer);

struct TimingRequest {
  std::filesystem::path data;  // the report goes into its folder timing-checks
  bool photodiode = false;
};
// Opens a window of its own.
void check_timing(const TimingRequest& request, const Observer& observer);
void check_timing_in_child(const TimingRequest& request, const Observer& observer);

// How such a child writes a remark.
std::string json_line(const Remark& remark);

}  // namespace kindred
