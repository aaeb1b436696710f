#pragma once

#include "runtime/app/findings.hpp"
#include "runtime/app/use_cases/observer.hpp"
#include "runtime/design/schedule/study.hpp"
#include "runtime/planning/plan.hpp"
#include "runtime/storage/export/export.hpp"

// What Kindred can be asked to do. Commands and the console call these, and only show the results.
namespace kindred {

inline constexpr std::string_view schema_file_name = "kindred.schema.json";

struct NewStudyRequest {
  std::filesystem::path from;
  std::filesystem::path folder;
  std::string name;
};
// Copies a shipped study, with its comments, to <folder>/<name>.json, and never over a file.
std::filesystem::path create_study(const NewStudyRequest& request);

struct CheckRequest {
  std::filesystem::path config;
  std::optional<std::filesystem::path> sheet_folder;  // where to draw the stimuli
};
struct CheckedStudy {
  Study study;
  std::string summary;
  std::vector<std::string> cautions;
  std::filesystem::path sheet;
};
CheckedStudy check_study(const CheckRequest& request);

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
  std::filesystem::path design;
  std::filesystem::path out;
  Role phase = Role::categorization;
  std::optional<std::size_t> participants;
  std::optional<SensitivityRange> c;
  SettingTexts settings;
  bool improve = false;
  bool drop_old = false;
  bool unbalanced = false;
  bool no_boundary = false;
};
Plan plan_study(const PlanRequest& request, const Observer& observer);

struct RunRequest {
  std::filesystem::path config;
  std::filesystem::path data;
  std::string participant;
  std::string condition;  // empty for the next in the sequence
  bool pilot = false;
  bool resume = false;
};

// Runs `kindred run --json`, so that a session has its window and its timing to itself and outlives the console.
// Returns its remarks, among which is an error if it failed or crashed.
std::vector<Remark> run_in_child(const RunRequest& request, const Progress& progress);
// How that child writes a remark.
std::string json_line(const Remark& remark);

}  // namespace kindred
