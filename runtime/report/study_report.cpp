#include "runtime/report/study_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "runtime/common/files.hpp"
#include "runtime/common/version.hpp"
#include "runtime/report/charts.hpp"
#include "runtime/report/html.hpp"
#include "runtime/report/participant_report.hpp"
#include "runtime/report/wording.hpp"

namespace kindred::report {
namespace {
namespace fs = std::filesystem;

constexpr std::string_view pages_folder = "participants";

using LabelCounts = std::map<std::string, std::size_t>;

// The labels of one test. Excluded people are not counted.
struct TestCounts {
  std::string name;
  std::size_t by_aic = 0;  // how many labels come from AIC, for want of shuffles
  LabelCounts all;
  std::map<std::string, LabelCounts> by_condition;
};

std::vector<TestCounts> count_labels(const StudyResult& study) {
  std::vector<TestCounts> tests;
  for (const Role role : {Role::categorization, Role::recognition}) {
    for (const ParticipantResult& result : study.participants) {
      for (const PhaseResult& test : result.phases) {
        if (test.role != role) continue;
        auto counts = std::ranges::find(tests, test_name(test), &TestCounts::name);
        if (counts == tests.end()) counts = tests.insert(counts, {test_name(test)});
        if (!result.excluded.empty() || label_of(test).empty()) continue;
        ++counts->all[label_of(test)];
        ++counts->by_condition[result.participant.condition][label_of(test)];
        if (test.strategy.empty()) ++counts->by_aic;
      }
    }
  }
  return tests;
}

// One part for each label that could be given, in a fixed order.
Stack stack_of(std::string name, const LabelCounts& counts, const TestCounts& test, const AnalysisSettings& settings) {
  Stack stack{std::move(name)};
  const auto add = [&](const std::string& label, Colour colour) {
    stack.parts.push_back({label, counts.contains(label) ? counts.at(label) : 0, colour});
  };
  for (std::size_t i = 0; i < settings.models.size(); ++i) {
    if (i < 2 || test.all.contains(settings.models[i])) add(settings.models[i], series_colour(i));
  }
  add(std::string(comparable_label), colours::slate);
  add(std::string(chance_label), colours::grey);
  return stack;
}

std::vector<Stack> stacks_of(const TestCounts& test, const AnalysisSettings& settings) {
  std::vector<Stack> stacks{stack_of("Everyone included", test.all, test, settings)};
  if (test.by_condition.size() < 2) return stacks;
  for (const auto& [condition, counts] : test.by_condition) {
    stacks.push_back(stack_of(condition.empty() ? "No condition" : condition, counts, test, settings));
  }
  return stacks;
}

std::string summary_of(const TestCounts& test, const AnalysisSettings& settings) {
  std::vector<std::string> parts;
  for (const Datum& part : stack_of("", test.all, test, settings).parts) {
    parts.push_back(fmt::format("{} {}", *part.value, part.label));
  }
  return fmt::format("{}: {}{}", test.name, fmt::join(parts, ", "),
                     test.by_aic > 0 ? fmt::format(" ({} by AIC, without shuffles)", test.by_aic) : "");
}

Table counts_table(const std::string& test, std::span<const Stack> stacks) {
  Table table{{test}};
  for (const Datum& part : stacks.front().parts) table.columns.push_back(part.label);
  table.columns.emplace_back("total");
  for (const Stack& stack : stacks) {
    auto& row = table.rows.emplace_back(1, Cell{stack.label});
    double total = 0;
    for (const Datum& part : stack.parts) {
      row.push_back({fmt::format("{}", *part.value)});
      total += *part.value;
    }
    row.push_back({fmt::format("{}", total)});
  }
  return table;
}

void add_shares(Document& document, std::span<const TestCounts> tests, const AnalysisSettings& settings) {
  Figures figures;
  std::vector<Table> tables;
  for (const TestCounts& test : tests) {
    if (test.all.empty()) continue;
    const std::vector<Stack> stacks = stacks_of(test, settings);
    figures.push_back({test.name, "", stacked_counts(stacks)});
    if (stacks.size() > 1) tables.push_back(counts_table(test.name, stacks));
  }
  if (figures.empty()) return;
  document.blocks.emplace_back(Heading{"Strategy shares"});
  document.blocks.emplace_back(
      Paragraph{"The prototype model compares an item with each category's most typical member, and the exemplar model "
                "with the examples seen in training. “Comparable” means that the answers do not tell the models apart, "
                "and “chance” that no model fits them clearly better than luck would."});
  document.blocks.emplace_back(std::move(figures));
  document.blocks.insert(document.blocks.end(), tables.begin(), tables.end());
}

Cell link_to(const Participant& participant) { return {participant.id, participant_page(participant.id)}; }

Table exclusions_table(const StudyResult& study) {
  Table table{{"Participant", "Reason"}, 2};
  for (const ParticipantResult& result : study.participants) {
    if (!result.excluded.empty()) table.rows.push_back({link_to(result.participant), {result.excluded}});
  }
  return table;
}

std::string head_count(const StudyResult& study) {
  return fmt::format("{}, {} excluded", people(study.participants.size(), study.participants.at(0).participant.origin),
                     exclusions_table(study).rows.size());
}

void drop_empty_columns(Table& table) {
  for (std::size_t column = table.columns.size(); column-- > 0;) {
    if (std::ranges::any_of(table.rows, [&](const auto& row) { return !row[column].text.empty(); })) continue;
    table.columns.erase(table.columns.begin() + column);
    for (auto& row : table.rows) row.erase(row.begin() + column);
  }
}

Table participants_table(const StudyResult& study, std::span<const TestCounts> tests) {
  Table table{{"Participant", "Condition"}};
  for (const TestCounts& test : tests) table.columns.push_back(test.name);
  table.columns.emplace_back("Note");
  for (const ParticipantResult& result : study.participants) {
    std::vector<Cell> row{link_to(result.participant), {result.participant.condition}};
    for (const TestCounts& test : tests) {
      const auto found = std::ranges::find(result.phases, test.name, test_name);
      row.push_back({found == result.phases.end() ? "" : label_of(*found)});
    }
    const bool noticed = !result.notices.empty() ||
                         std::ranges::any_of(result.phases, [](const auto& test) { return !test.notices.empty(); });
    row.push_back({noticed ? "has notices" : ""});
    if (!result.excluded.empty()) row.back().text = "excluded";
    table.rows.push_back(std::move(row));
  }
  drop_empty_columns(table);
  table.text_columns = table.columns.size();
  return table;
}

Table settings_table(const AnalysisSettings& settings) {
  const SettingTexts texts = setting_texts(settings);
  Table table{{"Setting", "Value", "Meaning"}, 3};
  for (const SettingHelp& help : setting_help()) {
    const auto found = texts.find(help.name);
    if (found != texts.end() && !found->second.empty())
      table.rows.push_back({{help.name}, {found->second}, {help.meaning}});
  }
  return table;
}

void remove_other_pages(const fs::path& folder, const std::set<fs::path>& current) {
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (current.contains(entry.path()) || entry.path().extension() != ".html" || !entry.is_regular_file()) continue;
    const bool named_by_us = entry.path().filename().string().starts_with("p-");
    if (named_by_us && read_file(entry).find(generator_tag) != std::string::npos) fs::remove(entry);
  }
}

}  // namespace

std::string participant_page(std::string_view id) {
  constexpr std::size_t longest = 40;
  std::string name(id.substr(0, longest));
  for (char& letter : name) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    if ((letter < 'a' || letter > 'z') && (letter < '0' || letter > '9') && letter != '_') letter = '-';
  }
  // A name that had to change gets a dot, which no unchanged one has, and the ID's checksum. The prefix rules out CON.
  if (name != id) name += "." + checksum(id).substr(0, 12);
  return fmt::format("{}/p-{}.html", pages_folder, name);
}

std::string study_summary(const StudyResult& study) {
  std::string summary = head_count(study);
  for (const TestCounts& test : count_labels(study)) summary += '\n' + summary_of(test, study.settings);
  return summary;
}

Document study_report(const StudyResult& study) {
  const Participant& first = study.participants.at(0).participant;
  const std::vector<TestCounts> tests = count_labels(study);
  Table exclusions = exclusions_table(study);
  const bool one_study = std::ranges::all_of(
      study.participants, [&](const ParticipantResult& result) { return result.participant.study == first.study; });
  Document document{one_study && !first.study.empty() ? "Study report: " + first.study : "Study report",
                    head_count(study)};
  auto& blocks = document.blocks;
  if (tests.empty())
    blocks.emplace_back(Callout{Tone::warning, "There are no test answers to fit, so there are no labels."});
  for (const TestCounts& test : tests) blocks.emplace_back(Callout{Tone::finding, summary_of(test, study.settings)});
  if (const auto warning = origin_warning(first.origin)) blocks.emplace_back(*warning);
  if (!tests.empty()) blocks.emplace_back(what_a_label_is_worth());
  if (!study.notices.empty()) blocks.emplace_back(Callout{Tone::warning, "Notices", study.notices});
  add_shares(document, tests, study.settings);
  if (!exclusions.rows.empty()) {
    blocks.emplace_back(Heading{"Excluded"});
    blocks.emplace_back(Paragraph{"These participants are in the tables, but not in the counts above."});
    blocks.emplace_back(std::move(exclusions));
  }
  blocks.emplace_back(Heading{"Participants"});
  blocks.emplace_back(participants_table(study, tests));
  blocks.emplace_back(Heading{"Settings"});
  blocks.emplace_back(settings_table(study.settings));
  blocks.emplace_back(
      Paragraph{fmt::format("Made by Kindred {} from {}. The file analysis.json lists the inputs with their checksums.",
                            program_version(), counted(study.inputs.size(), "file"))});
  return document;
}

void write_reports(const StudyResult& study, const fs::path& folder) {
  std::set<fs::path> pages;
  for (const ParticipantResult& result : study.participants) {
    const fs::path page = folder / participant_page(result.participant.id);
    replace_file(page, to_html(participant_report(result, study.settings)));
    pages.insert(page);
  }
  replace_file(folder / study_report_file, to_html(study_report(study)));
  remove_other_pages(folder / pages_folder, pages);
}

}  // namespace kindred::report
