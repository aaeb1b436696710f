#include "runtime/report/study/study_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "runtime/analysis/behaviour.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/report/participant/segment_report.hpp"
#include "runtime/report/study/judgment_summary.hpp"
#include "runtime/report/study/model_comparison.hpp"
#include "runtime/report/study/shares_report.hpp"

namespace kindred::report {
namespace {

// For a test of items without features. Nothing if anyone's were fitted.
std::optional<Callout> unfitted_summary(const std::string& name, const StudyResult& study) {
  std::array<std::vector<double>, 2> shares;
  bool recognition = false;
  for (const ParticipantResult& result : study.participants) {
    const auto test = std::ranges::find(result.phases, name, test_name);
    if (test == result.phases.end()) continue;
    if (!test->models.empty() || !label_of(*test).empty()) return std::nullopt;
    if (!result.excluded.empty()) continue;
    recognition = test->role == Role::recognition;
    const SharesByItem own = (recognition ? called_old : categorization_accuracy)(result.participant, test->segment);
    if (const auto share = own.old_items.value()) shares[0].push_back(*share);
    if (const auto share = own.new_items.value()) shares[1].push_back(*share);
  }
  std::vector<std::string> facts;
  if (const auto mean = sample_mean(shares[0])) facts.push_back(percent(mean->value) + " of old items");
  if (const auto mean = sample_mean(shares[1])) facts.push_back(percent(mean->value) + " of new items");
  return Callout{Tone::finding,
                 facts.empty() ? name
                               : fmt::format("{}: {} were {}", name, fmt::join(facts, " and "),
                                             recognition ? "called old" : "sorted correctly"),
                 {"The items have no features, so no model is fitted and there are no verdicts."}};
}

Callout summary_of(const TestCounts& test, const StudyResult& study) {
  if (auto unfitted = unfitted_summary(test.name, study)) return std::move(*unfitted);
  Callout summary{Tone::finding, fmt::format("{}: {}", test.name, label_summary(test, study.settings))};
  if (test.verdicts == 0) return summary;
  summary.lines.push_back(fmt::format(
      "These are verdicts, and {} of the {} {} at least 90% probable.{}", test.sure, test.verdicts,
      test.sure == 1 ? "is" : "are",
      test.undescribed > 0 ? fmt::format(" For {}, none of the strategies describes the answers.", test.undescribed)
                           : ""));
  TestCounts published;
  for (const ParticipantResult& result : study.participants) {
    const auto found = std::ranges::find(result.phases, test.name, test_name);
    if (!result.excluded.empty() || found == result.phases.end()) continue;
    if (found->strategy.empty()) continue;
    ++published.all[found->strategy];
    published.offer_first_two(*found);
  }
  if (!published.all.empty())
    summary.lines.push_back(
        fmt::format("By the published permutation test: {}.", label_summary(published, study.settings)));
  for (const TestShares& shares : study.shares) {
    if (capitalised(test_title(shares.role, shares.segment)) != test.name) continue;
    if (shares.everyone.people > 1)
      summary.lines.insert(summary.lines.begin() + 1, commonest_strategy(shares.everyone));
    if (!shares.differences.empty()) summary.lines.push_back(differences_in_brief(shares));
  }
  return summary;
}

}  // namespace

TaskTests::TaskTests(const StudyResult& task) : study(task), taken(tests_as_taken(task)) {
  counts.reserve(taken.size());
  for (const StudyTest& test : taken) {
    TestCounts& own = counts.emplace_back(TestCounts{capitalised(test.title())});
    for (const auto& [person, result] : test.takers) own.add(*result, condition_of(*person));
  }
  for (const ParticipantResult& result : study.participants) {
    if (result.excluded.empty()) continue;
    for (const PhaseResult* const test : result.tests()) {
      if (std::ranges::count(counts, test_name(*test), &TestCounts::name) == 0) counts.push_back({test_name(*test)});
    }
  }
}

std::string lines_of_summary(const StudyResult& study, const std::string& prefix) {
  std::string text;
  const auto add = [&](const std::string& line) { text.append("\n").append(prefix).append(line); };
  for (const TestCounts& test : TaskTests(study).counts) add(plain_text(summary_of(test, study)));
  for (const Callout& callout : judgment_summaries(study)) add(plain_text(callout));
  for (const std::string& line : segment_summary(study)) add(line);
  for (const ParticipantResult& mean : study.group_means) {
    for (const PhaseResult& test : mean.phases) {
      if (test.role != Role::training)
        add(fmt::format("{}, {}: {}", group_title(mean), test_title(test.role, test.segment), label_in_brief(test)));
    }
  }
  return text;
}

std::vector<Callout> study_findings(const TaskTests& task) {
  const StudyResult& study = task.study;
  std::vector<Callout> findings;
  findings.reserve(task.counts.size());
  for (const TestCounts& test : task.counts) findings.push_back(summary_of(test, study));
  std::ranges::move(judgment_summaries(study), std::back_inserter(findings));
  if (const std::vector<std::string> segments = segment_summary(study); !segments.empty())
    findings.push_back({Tone::finding, "From the start of training to its end", segments});
  if (findings.empty())
    findings.push_back({Tone::warning, "There are no test answers to fit, so there are no labels."});
  return findings;
}

}  // namespace kindred::report
