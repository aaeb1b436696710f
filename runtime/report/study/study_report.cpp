#include "runtime/report/study/study_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "models/library/catalogue.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/version.hpp"
#include "runtime/report/charts/charts.hpp"
#include "runtime/report/document/notices.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/report/participant/answers_report.hpp"
#include "runtime/report/participant/breakdowns.hpp"
#include "runtime/report/participant/label_counts.hpp"
#include "runtime/report/participant/learning_report.hpp"
#include "runtime/report/participant/segment_report.hpp"
#include "runtime/report/participant/times_report.hpp"
#include "runtime/report/participant/verdicts.hpp"
#include "runtime/report/study/across_tasks.hpp"
#include "runtime/report/study/group_predictions.hpp"
#include "runtime/report/study/item_answers.hpp"
#include "runtime/report/study/judgment_summary.hpp"
#include "runtime/report/study/methods_text.hpp"
#include "runtime/report/study/model_comparison.hpp"
#include "runtime/report/study/shares_report.hpp"
#include "runtime/report/study/statistics_report.hpp"
#include "runtime/report/study/study_figures.hpp"
#include "runtime/report/study/study_findings.hpp"

namespace kindred::report {
namespace {

std::string page_path(std::string_view prefix, std::string_view id) {
  constexpr std::size_t longest = 40;
  std::string name = ascii_lower(id.substr(0, longest));
  for (char& letter : name) {
    if ((letter < 'a' || letter > 'z') && (letter < '0' || letter > '9') && letter != '_') letter = '-';
  }
  // A name that had to change gets a dot, which no unchanged one has, and the ID's checksum. The prefix rules out CON.
  if (name != id) name += "." + checksum(id).substr(0, 12);
  return fmt::format("participants/{}{}.html", prefix, name);
}

std::vector<Stack> stacks_of(const TestCounts& test, const AnalysisSettings& settings) {
  std::vector<Stack> stacks{stack_of("Everyone included", test.all, test, settings)};
  if (test.by_condition.size() < 2) return stacks;
  for (const auto& [condition, counts] : test.by_condition) {
    stacks.push_back(stack_of(condition_title(condition.name), counts, test, settings));
  }
  return stacks;
}

Table counts_table(const std::string& test, std::span<const Stack> stacks) {
  Table table{{test}};
  for (const Datum& part : stacks.front().parts) table.columns.push_back(part.label);
  table.columns.emplace_back("total");
  for (const Stack& stack : stacks) {
    auto& row = table.rows.emplace_back(1, TableCell{stack.label});
    double total = 0;
    for (const Datum& part : stack.parts) {
      row.push_back({fmt::format("{}", *part.value)});
      total += *part.value;
    }
    row.push_back({fmt::format("{}", total)});
  }
  return table;
}

void add_shares(Document& document, std::span<const TestCounts> tests, const AnalysisSettings& settings, bool lead) {
  Figures figures;
  std::vector<Table> tables;
  for (const TestCounts& test : tests) {
    if (test.all.empty()) continue;
    const std::vector<Stack> stacks = stacks_of(test, settings);
    figures.push_back({test.name, "The share of people with each strategy.", stacked_counts(stacks), lead});
    if (stacks.size() > 1) tables.push_back(counts_table(test.name, stacks));
  }
  if (figures.empty()) return;
  document.add(Heading{"Who used which strategy"});
  std::string key;
  for (const std::string& name : settings.models)
    key += fmt::format("{}: {}. ", capitalised(name), models::find_model(name).parts().front()->meaning);
  document.add(Paragraph{key + "Any “rule” sorts by one feature, and “chance” is guessing. Where there is no verdict, "
                               "“comparable” means that the answers do not tell the models apart."});
  document.add(std::move(figures), std::move(tables));
}

TableCell link_to(const ParticipantResult& result) {
  return {result.group_size == 0 ? result.participant.id : group_title(result), page_name(result)};
}

Table exclusions_table(const StudyResult& study) {
  Table table{{"Participant", "Condition", "Reason"}, 3};
  for (const ParticipantResult& result : study.participants) {
    if (!result.excluded.empty())
      table.rows.push_back({link_to(result), {result.participant.condition}, {result.excluded}});
  }
  return table;
}

std::string head_count(const StudyResult& study) {
  const Roster roster = roster_of(study);
  std::set<std::string> excluded;
  for (const ParticipantResult& result : study.participants) {
    if (!result.excluded.empty()) excluded.insert(result.participant.id);
  }
  const std::string everyone = people(roster.people(), study.participants.at(0).participant.origin);
  if (roster.tasks().size() == 1) return fmt::format("{}, {} excluded", everyone, excluded.size());
  return fmt::format("{} in {}, {} excluded{}", everyone, counted(roster.tasks().size(), "task"), excluded.size(),
                     excluded.empty() ? "" : " from one or more");
}

void drop_empty_columns(Table& table) {
  for (std::size_t column = table.columns.size(); column-- > 0;) {
    if (std::ranges::any_of(table.rows, [&](const auto& row) { return !row[column].text.empty(); })) continue;
    table.columns.erase(table.columns.begin() + column);
    for (auto& row : table.rows) row.erase(row.begin() + column);
  }
}

// A column for one test of one task.
struct LabelColumn {
  std::string task;
  std::string test;
};

std::vector<LabelColumn> label_columns(std::span<const TaskTests> tasks) {
  std::vector<LabelColumn> columns;
  for (const TaskTests& task : tasks) {
    for (const TestCounts& test : task.counts)
      columns.push_back({task.study.participants.at(0).participant.task, test.name});
  }
  return columns;
}

std::string note_on(const PersonResults& person) {
  std::vector<std::string> excluded;
  bool noticed = false;
  for (const ParticipantResult* const task : person) {
    if (!task->excluded.empty()) excluded.push_back(task_title(task->participant.task));
    noticed = noticed || !notices_of(*task).empty();
  }
  if (excluded.size() == person.size()) return "excluded";
  if (!excluded.empty()) return fmt::format("excluded from {}", fmt::join(excluded, ", "));
  return noticed ? "has notices" : "";
}

// For people or for means.
Table labels_table(std::string heading, std::span<const ParticipantResult> results,
                   std::span<const LabelColumn> columns) {
  Table table{{std::move(heading), "Condition"}};
  for (const auto& [task, test] : columns)
    table.columns.push_back(task.empty() ? test : fmt::format("{} · {}", task, test));
  table.columns.emplace_back("Note");
  for (const PersonResults& person : by_person(results)) {
    std::vector<std::string> conditions;  // another lab's table may give each task its own
    for (const ParticipantResult* const task : person) place_among(conditions, task->participant.condition);
    std::vector<TableCell> row{link_to(*person.front()), {fmt::to_string(fmt::join(conditions, ", "))}};
    for (const LabelColumn& column : columns) {
      TableCell& cell = row.emplace_back();
      for (const ParticipantResult* const task : person) {
        const auto found = std::ranges::find(task->phases, column.test, test_name);
        if (task->participant.task == column.task && found != task->phases.end()) cell.text = label_in_brief(*found);
      }
    }
    row.push_back({note_on(person)});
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

// A path can name the machine's user, and this page gets passed around.
std::vector<std::string> notices_without_paths(const StudyResult& study) {
  std::vector<std::string> notices = study.notices;
  const std::size_t withheld = std::erase_if(
      notices, [](const std::string& notice) { return notice.find_first_of("/\\") != std::string::npos; });
  if (withheld > 0) {
    notices.push_back(fmt::format("See analysis.json for {} about the input files, such as a file that was left out.",
                                  counted(withheld, "notice")));
  }
  return notices;
}

void add_test_evidence(Document& document, const StudyResult& study, const StudyTest& test, bool leads) {
  if (test.role == Role::learning) {
    add_predicted_learning(document, test.takers);
  } else {
    add_test_behaviour(document, test, leads);
    add_item_answers(document, test);
    add_test_confidence(document, test);
    add_group_predictions(document, test, leads && test.role == Role::categorization);
  }
  if (const TestShares* const shares = shares_of(study, test.role, test.segment))
    add_estimated_shares(document, *shares);
  add_model_comparison(document, study, test);
  add_study_fits(document, test, study.settings);
  add_label_comparison(document, test);
  add_regression(document, test);
}

void add_study_evidence(Document& document, const TaskTests& task, std::span<const OwnRecovery> recovery,
                        bool with_answers) {
  const auto& [study, taken, tests] = task;
  // Without a test, or block by block, the segments are what the study is about.
  const bool segments_lead = tests.empty() || study.settings.segments_are_blocks;
  if (segments_lead) add_study_segments(document, study);
  const std::set<Role> repeated = add_repeated_tests(document, study, taken);
  add_shares(document, tests, study.settings, repeated.empty());
  add_factor_effects(document, study);
  add_learning_curves(document, study);
  if (!segments_lead) add_study_segments(document, study);
  add_segment_predictions(document, study);
  add_breakdowns(document, study.participants);
  for (const StudyTest& test : taken) add_test_evidence(document, study, test, !repeated.contains(test.role));
  for (const OwnRecovery& own : recovery) {
    if (own.task == study.participants.front().participant.task) add_own_recovery(document, own);
  }
  add_phase_comparisons(document, taken);
  add_response_times(document, study.participants);
  add_study_judgments(document, study);
  if (with_answers) add_answer_summary(document, study.participants);
  if (!study.group_means.empty()) {
    document.add_section(
        "Group means", Paragraph{"These are fits to averaged answers. They are not people, and are in no count above."},
        labels_table("Group", study.group_means, label_columns({&task, 1})));
  }
  if (Table exclusions = exclusions_table(study); !exclusions.rows.empty()) {
    drop_empty_columns(exclusions);
    document.add_section("Excluded", Paragraph{"These participants are in the tables, but not in the counts above."},
                         std::move(exclusions));
  }
  add_methods(document, study, taken);
}

}  // namespace

std::string participant_page(std::string_view id) { return page_path("p-", id); }

std::string page_name(const ParticipantResult& result) {
  return result.group_size == 0 ? participant_page(result.participant.id) : page_path("mean-", result.participant.id);
}

std::string study_summary(const StudyResult& study) {
  std::string summary = head_count(study);
  if (!roster_of(study).names_tasks()) return summary + lines_of_summary(study, "");
  for (const TaskResult& task : split_by_task(study))
    summary += lines_of_summary(task.study, task_title(task.name) + " · ");
  return summary;
}

Document study_report(const StudyResult& study, std::span<const OwnRecovery> recovery) {
  const Participant& first = study.participants.at(0).participant;
  const bool one_study = std::ranges::all_of(
      study.participants, [&](const ParticipantResult& result) { return result.participant.study == first.study; });
  Document document{one_study && !first.study.empty() ? "Study report: " + first.study : "Study report",
                    head_count(study)};
  const std::vector<TaskResult> tasks =
      roster_of(study).names_tasks() ? split_by_task(study) : std::vector<TaskResult>();
  std::vector<TaskTests> tests;  // of each task or, without any, of the study
  tests.reserve(tasks.size() + 1);
  if (tasks.empty()) document.add(study_findings(tests.emplace_back(study)));
  for (const TaskResult& task : tasks) {
    for (Callout& callout : study_findings(tests.emplace_back(task.study)))
      document.add(in_task(task.name, std::move(callout)));
  }
  document.add(origin_warning(first.origin));
  if (!study.shares.empty()) document.add(what_a_verdict_is_worth());
  document.add(notices_box(notices_without_paths(study)));

  if (tasks.empty()) add_study_evidence(document, tests.front(), recovery, true);
  add_task_orders(document, study);
  add_labels_across_tasks(document, tasks, study.settings);
  const bool own_answers = std::ranges::any_of(by_person(study.participants), answers_differ_by_task);
  if (!tasks.empty() && !own_answers) add_answer_summary(document, study.participants);
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    Document part;
    part.add(Paragraph{head_count(tasks[i].study) + "."});
    add_study_evidence(part, tests[i], recovery, own_answers);
    add_task_part(document, tasks[i].name, std::move(part));
  }
  document.add(Heading{"Participants", !tasks.empty()},
               labels_table("Participant", study.participants, label_columns(tests)));
  document.add_section("Settings", settings_table(study.settings));
  document.add(
      Paragraph{fmt::format("Made by Kindred {} from {}. The file analysis.json lists the inputs with their checksums.",
                            program_version(), counted(study.inputs.size(), "file"))});
  return document;
}

}  // namespace kindred::report
