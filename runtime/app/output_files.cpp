#include "runtime/app/output_files.hpp"

#include <fmt/core.h>

#include <array>

#include "models/core/errors.hpp"
#include "runtime/analysis/judgments/judgment_tables.hpp"
#include "runtime/analysis/study/result_tables.hpp"
#include "runtime/analysis/typicality/typicality_tables.hpp"
#include "runtime/common/csv.hpp"
#include "runtime/common/text.hpp"
#include "runtime/planning/improved_design.hpp"
#include "runtime/planning/plan_tables.hpp"
#include "runtime/planning/variability_tables.hpp"
#include "runtime/report/document/html.hpp"
#include "runtime/report/participant/participant_report.hpp"
#include "runtime/report/plans/plan_report.hpp"
#include "runtime/report/plans/variability_report.hpp"
#include "runtime/report/study/study_report.hpp"
#include "runtime/report/study/typicality_report.hpp"
#include "runtime/storage/export/output_folder.hpp"

namespace kindred::report {
namespace {

namespace fs = std::filesystem;

template <class Result>
struct ResultFile {
  std::string_view name;
  std::string (*text)(const Result&);                               // empty where the result has no such file
  void (*write_pieces)(const Result&, const TakeLines&) = nullptr;  // instead, for a long table
};

constexpr auto analysis_files = std::to_array<ResultFile<StudyResult>>({
    {"fits.csv", fits_csv},
    {"strategies.csv", strategies_csv},
    {"performance.csv", performance_csv},
    {"intervals.csv", nullptr, write_intervals_csv},
    {"shares.csv", shares_csv},
    {"share_differences.csv", share_differences_csv},
    {"statistics.csv", statistics_csv},
    {"predictions.csv", nullptr, write_predictions_csv},
    {"judgment_fits.csv", judgment_fits_csv},
    {"judgment_items.csv", judgment_items_csv},
    {"noise_sources.csv", noise_sources_csv},
    {"analysis.json", analysis_json},
});

constexpr auto typicality_files = std::to_array<ResultFile<TypicalityResult>>({
    {"fits.csv", typicality_file::fits},
    {"comparisons.csv", typicality_file::comparisons},
    {"sign_tests.csv", typicality_file::sign_tests},
    {"stress.csv", typicality_file::stress},
    {"coordinates.csv", typicality_file::coordinates},
    {"items.csv", typicality_file::items},
    {"left_out.csv", typicality_file::left_out},
    {"analysis.json", typicality_file::analysis},
});

constexpr auto plan_files = std::to_array<ResultFile<Plan>>({
    {"recovery.csv", [](const Plan& plan) { return recovery_csv({&plan.given, 1}); }},
    {"parameters.csv", [](const Plan& plan) { return parameter_recovery_csv({&plan.given, 1}); }},
    {"recovery_by_length.csv", [](const Plan& plan) { return recovery_csv(plan.growth); }},
    {"parameters_by_length.csv", [](const Plan& plan) { return parameter_recovery_csv(plan.growth); }},
    {"recovery_improved.csv", [](const Plan& plan) { return plan.improved ? recovery_csv({&*plan.improved, 1}) : ""; }},
    {"recovery_fixed.csv", [](const Plan& plan) { return plan.as_fixed.empty() ? "" : recovery_csv(plan.as_fixed); }},
    {"recovery_adaptive.csv",
     [](const Plan& plan) { return plan.as_adaptive.empty() ? "" : recovery_csv(plan.as_adaptive); }},
    {"learning_curves.csv", [](const Plan& plan) { return learning_curves_csv(plan.curves); }},
    {"sample_size.csv", [](const Plan& plan) { return plan.sample_size ? sample_size_csv(*plan.sample_size) : ""; }},
    {"parameters_improved.csv",
     [](const Plan& plan) { return plan.improved ? parameter_recovery_csv({&*plan.improved, 1}) : ""; }},
});

constexpr auto variability_files = std::to_array<ResultFile<Variability>>({
    {"recovery.csv", noise_recovery_csv},
    {"estimates.csv", noise_estimates_csv},
    {"items.csv", noise_items_csv},
});

NamePatterns file_names(const auto& files, const fs::path& within = {}) {
  NamePatterns names{(within / report_file).generic_string()};
  for (const auto& file : files) names.push_back((within / file.name).generic_string());
  return names;
}

// Which figures there will be is known only after the long work.
NamePatterns with_figures(NamePatterns names, const fs::path& within = {}) {
  for (const char* figure : {"figures/?-*.svg", "figures/?-*.csv"}) names.push_back((within / figure).generic_string());
  return names;
}

// A folder holds the results of one run, whichever command made them.
OutputKind any_results() {
  OutputKind kind{"results", {"participants/p-*.html", "participants/mean-*.html"}};
  for (const NamePatterns& names : {with_figures(file_names(analysis_files)), file_names(typicality_files),
                                    file_names(plan_files), file_names(variability_files),
                                    with_figures(file_names(typicality_files, ratings_subfolder), ratings_subfolder)})
    kind.files.insert(kind.files.end(), names.begin(), names.end());
  return kind;
}

void write_tables(OutputFolder& folder, const fs::path& within, const auto& files, const auto& result) {
  for (const auto& file : files) {
    if (file.write_pieces != nullptr) {
      folder.add_table(within / file.name, [&](const TakeLines& take) { file.write_pieces(result, take); });
      continue;
    }
    std::string text = file.text(result);
    if (text.empty()) continue;
    folder.add(within / file.name, file.name.ends_with(".csv") ? marked_as_utf8(std::move(text)) : std::move(text));
  }
}

// A run replaces the results in its folder, which is meant only where they are of its own kind.
void prepare_for_analysis(const fs::path& out, const NamePatterns& names, std::span<const InputFile> inputs) {
  if (fs::exists(out / "recovery.csv")) {
    throw InputError(fmt::format(
        "{}: holds a simulation's results, which an analysis would replace. Choose another folder.", out.string()));
  }
  OutputFolder(out, any_results(), inputs).require_free(names);
}

void prepare_for_simulation(const fs::path& out, const NamePatterns& names, std::span<const InputFile> inputs) {
  if (fs::exists(out / "analysis.json")) {
    throw InputError(fmt::format(
        "{}: holds an analysis, which a simulation's results would replace. Choose another folder.", out.string()));
  }
  OutputFolder(out, any_results(), inputs).require_free(names);
}

// The number keeps names apart, and in the report's order.
std::string figure_stem(std::size_t number, const std::string& title) {
  constexpr std::size_t longest = 80;
  std::string stem = fmt::format("{:02}-", number);
  for (const char letter : ascii_lower(title.substr(0, longest))) {
    const bool plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    if (plain || stem.back() != '-') stem += plain ? letter : '-';
  }
  if (stem.back() == '-') stem.pop_back();
  return stem;
}

// Each figure as an SVG file and a CSV file of its data, and then the page.
void write_report(OutputFolder& folder, const fs::path& within, const Document& report) {
  std::size_t figures = 0;
  std::string section;
  for (const Element& element : report.elements) {
    if (const auto* heading = std::get_if<Heading>(&element)) section = heading->text;
    if (!std::holds_alternative<Figures>(element)) continue;
    for (const Figure& figure : std::get<Figures>(element)) {
      const std::string title = fmt::format("{}. {}", section, figure.title);
      const std::string stem = "figures/" + figure_stem(++figures, title);
      const std::string description = fmt::format("{}. {}", report.subtitle, figure.caption);
      folder.add(within / (stem + ".svg"), to_svg({title, description, figure.drawing}));
      std::string table;
      for (const CsvRow& row : figure.drawing.data) table += csv_line(row);
      folder.add(within / (stem + ".csv"), marked_as_utf8(std::move(table)));
    }
  }
  folder.add(within / report_file, to_html(report));
}

}  // namespace

void prepare_analysis_folder(const fs::path& out, std::span<const InputFile> inputs,
                             std::span<const Participant> participants) {
  NamePatterns names = with_figures(file_names(analysis_files));
  names.emplace_back("participants/mean-*.html");
  for (const Participant& participant : participants) names.push_back(participant_page(participant.id));
  prepare_for_analysis(out, names, inputs);
}

void prepare_typicality_folder(const fs::path& out, std::span<const InputFile> inputs, const fs::path& within) {
  prepare_for_analysis(out, with_figures(file_names(typicality_files, within), within), inputs);
}

void write_findings(const Findings& findings, const fs::path& out) {
  const auto& [study, ratings, recovery] = findings;
  OutputFolder folder(out, any_results(), study ? study->inputs : ratings.value().inputs);
  if (ratings) {
    write_tables(folder, findings.ratings_folder({}), typicality_files, *ratings);
    write_report(folder, findings.ratings_folder({}), typicality_report(*ratings));
  }
  if (study) {
    write_tables(folder, {}, analysis_files, *study);
    for (const auto* results : {&study->participants, &study->group_means}) {
      for (const PersonResults& person : by_person(*results))
        folder.add(page_name(*person.front()), to_html(person_report(person, study->settings)));
    }
    write_report(folder, {},
                 roster_of(*study).names_tasks() ? whole_study_report(findings) : study_report(*study, recovery));
  }
  folder.commit();
}

void prepare_plan_folder(const fs::path& out, const DesignSet& designs, bool improving) {
  prepare_for_simulation(out, file_names(plan_files), designs.inputs);
  if (improving) prepare_improved_design(designs, out);
}

void write_plan(const Plan& plan, const fs::path& out) {
  OutputFolder folder(out, any_results(), plan.inputs);
  write_tables(folder, {}, plan_files, plan);
  folder.add(report_file, to_html(plan_report(plan)));
  folder.commit();
}

void prepare_variability_folder(const fs::path& out, const Variability& variability) {
  prepare_for_simulation(out, with_figures(file_names(variability_files)), variability.inputs);
}

void write_variability(const Variability& variability, const fs::path& out) {
  OutputFolder folder(out, any_results(), variability.inputs);
  write_tables(folder, {}, variability_files, variability);
  write_report(folder, {}, variability_report(variability));
  folder.commit();
}

}  // namespace kindred::report
