#include "runtime/analysis/study/analyze.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "models/core/errors.hpp"
#include "models/fit/kernel.hpp"
#include "runtime/analysis/choices/choice_analysis.hpp"
#include "runtime/analysis/choices/group_means.hpp"
#include "runtime/analysis/choices/ideal_bound.hpp"
#include "runtime/analysis/choices/model_choice.hpp"
#include "runtime/analysis/choices/training_segments.hpp"
#include "runtime/analysis/judgments/judgments.hpp"
#include "runtime/analysis/study/strategy_shares.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/item_facts.hpp"

namespace kindred {
namespace {

// Why a test is not fitted, or not by every model; empty if it is.
std::string skip_notice(const TestTaken& test, const AnalysisSettings& settings) {
  if (!test.obstacle.empty()) return test.obstacle;
  if (test.answered == 0) return fmt::format("No trial of {} was answered, so it is not fitted.", test.title());
  std::vector<std::string> skipped = settings.models;
  for (const models::Model& model : models_for(test, settings)) std::erase(skipped, model.name());
  // A learning model has the categorization tests in its sequence.
  for (const models::Model& model : sequence_models(settings)) {
    if (model.learns() && test.design.task == models::Task::categorization) std::erase(skipped, model.name());
  }
  if (skipped.empty()) return "";
  return fmt::format("These models have no form for {}, and skip it: {}.", test.title(), fmt::join(skipped, ", "));
}

void keep_fittable(std::vector<TestTaken>& tests, const AnalysisSettings& settings, std::vector<std::string>& notices) {
  for (const TestTaken& test : tests) {
    if (test.untaught > 0) {
      notices.push_back(fmt::format("Left out of {}: {} from before training had shown every category.", test.title(),
                                    counted(test.untaught, "trial")));
    }
    if (std::string notice = skip_notice(test, settings); !notice.empty()) notices.push_back(std::move(notice));
  }
  std::erase_if(tests, [&](const TestTaken& test) { return test.answered == 0 || models_for(test, settings).empty(); });
  for (TestTaken& test : tests) adopt_settings(test, settings);
}

bool only_lists_training(const Participant& participant) {
  std::set<models::Stimulus> seen;
  return std::ranges::all_of(participant.trials, [&](const Trial& trial) {
    return trial.role != Role::training || (trial.response().empty() && seen.insert(trial.features).second);
  });
}

// Gives a person their tests, with any reason to exclude them. The notices say what is left out.
std::vector<std::string> find_tests(Subject& subject, const AnalysisSettings& settings) {
  auto& [result, tests, judged] = subject;
  const Participant& participant = result.participant;
  std::vector<std::string> notices;
  tests = tests_taken(participant, settings);
  judged = judged_tests(participant, settings);
  std::vector<TestTaken> all = tests;
  all.insert(all.end(), judged.begin(), judged.end());
  result.excluded = exclusion_reason(participant, all, settings);
  if (learnt_without_features(participant)) {
    notices.emplace_back(
        "The items have no features, so no model is fitted. To fit models, give each item its features or "
        "coordinates.");
    judged.clear();
    return notices;
  }
  const bool learns = !sequence_models(settings).empty();
  if (settings.segments > 0 || settings.segments_are_blocks) {
    const std::vector<TestTaken> segments = training_segments(participant, settings);
    if (segments.empty()) notices.emplace_back("There are no training responses to fit in segments.");
    tests.insert(tests.begin(), segments.begin(), segments.end());
  } else if (all.empty() && !rated_items(participant) && !learns) {
    notices.emplace_back("There are no test trials to fit. To fit the training responses, use --segments.");
  }
  if (learns && !participant.feature_names.empty()) {
    tests.push_back(learning_sequence(participant, settings));
    if (only_lists_training(participant)) {
      notices.emplace_back(
          "The training rows have no answers, and no item recurs. Learning models take each row as one trial: if they "
          "only list the items, give the trials as they were shown.");
    }
  }
  for (std::vector<TestTaken>* const some : {&tests, &judged}) keep_fittable(*some, settings, notices);
  if (tests.empty() && !judged.empty()) check_fixed_names(judged.front().design, settings);
  // Recognition has every parameter that categorization has, and one more.
  const auto fullest = std::ranges::max_element(tests, {}, [](const TestTaken& test) { return test.design.task; });
  if (fullest != tests.end()) check_fixed_names(fullest->design, settings);
  return notices;
}

std::size_t test_count(const Subject& subject) { return subject.tests.size() + subject.judged.size(); }

// A large study has no room for everyone's tests, so a person's are found again when their turn comes.
void forget_tests(Subject& subject) { subject = {std::move(subject.result)}; }

// All that can be wrong with a participant's data comes to light here, before the long work begins.
Subject prepared(Participant participant, const AnalysisSettings& settings) {
  Subject person{{std::move(participant)}};
  ParticipantResult& result = person.result;
  try {
    if (auto notice = settle_prototypes(result.participant, settings)) result.notices.push_back(std::move(*notice));
    std::ranges::move(find_tests(person, settings), std::back_inserter(result.notices));
  } catch (const InputError& error) {
    throw InputError(fmt::format("Participant {}: {}", id_with_task(result.participant), error.what()));
  }
  return person;
}

using BegunTests = std::vector<std::optional<TestAnalysis>>;

BegunTests begin_tests(Subject& subject, const AnalysisContext& context) {
  if (subject.result.group_size == 0) find_tests(subject, context.settings);
  BegunTests begun(subject.tests.size());
  context.workers.for_each(begun.size(), [&](std::size_t test) {
    begun[test].emplace(subject.result.participant, subject.tests[test], subject.tests, context);
  });
  return begun;
}

void finish_tests(Subject& subject, BegunTests begun, const AnalysisContext& context) {
  ParticipantResult& result = subject.result;
  result.ideal_bound = ideal_bound(result.participant, context.settings);
  result.phases.resize(begun.size());
  context.workers.for_each(begun.size(),
                           [&](std::size_t test) { result.phases[test] = std::move(*begun[test]).finish(); });
  begun.clear();
  for (const TestTaken& test : subject.judged)
    result.judgments.push_back(analyze_judgments(result.participant, test, context));
  forget_tests(subject);
}

void analyze_verdicts_first(std::span<Subject> subjects, const AnalysisContext& context, const HearVerdicts& hear) {
  std::vector<BegunTests> begun(subjects.size());
  context.workers.for_each(subjects.size(), [&](std::size_t i) { begun[i] = begin_tests(subjects[i], context); });
  std::vector<EarlyVerdict> verdicts;
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    const Participant& participant = subjects[i].result.participant;
    const std::size_t first = verdicts.size();
    for (const std::optional<TestAnalysis>& test : begun[i]) {
      if (test->so_far().verdict) verdicts.push_back({&participant, &test->so_far()});
    }
    std::ranges::stable_sort(std::span(verdicts).subspan(first), {},
                             [&](const EarlyVerdict& one) { return one.test->first_row(participant); });
  }
  if (!verdicts.empty()) hear(verdicts);
  context.workers.for_each(subjects.size(),
                           [&](std::size_t i) { finish_tests(subjects[i], std::move(begun[i]), context); });
}

}  // namespace

StudyResult analyze(Dataset data, const SettingTexts& overrides, const Progress& progress, const HearVerdicts& hear) {
  for (const auto& [name, text] : overrides) data.settings[name] = text;
  StudyResult study{.settings = parse_settings(data.settings),
                    .simd_target = models::simd_target(),
                    .inputs = std::move(data.inputs),
                    .notices = std::move(data.notices)};
  place_conditions(data.participants);
  std::vector<Subject> subjects;
  subjects.reserve(data.participants.size());
  std::size_t tests = 0;
  for (Participant& participant : std::exchange(data.participants, {})) {
    tests += test_count(subjects.emplace_back(prepared(std::move(participant), study.settings)));
    if (study.settings.group_means == GroupMeans::off) forget_tests(subjects.back());
  }
  for (Subject& group : group_means(subjects, study.settings.group_means, study.notices))
    tests += test_count(subjects.emplace_back(std::move(group)));

  models::Workers workers(study.settings.threads);
  AnalysisContext context{.settings = study.settings, .workers = workers};
  ProgressCounter counter(progress, tests);
  context.advance = [&](double share) { counter.advance(share); };
  if (hear) {
    analyze_verdicts_first(subjects, context, hear);
  } else {
    workers.for_each(subjects.size(),
                     [&](std::size_t i) { finish_tests(subjects[i], begin_tests(subjects[i], context), context); });
  }
  study.participants.reserve(subjects.size());
  for (Subject& subject : subjects) {
    (subject.result.group_size > 0 ? study.group_means : study.participants).push_back(std::move(subject.result));
  }
  study.shares = strategy_shares(study, workers);
  if (progress) progress(1);
  return study;
}

}  // namespace kindred
