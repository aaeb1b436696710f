#include "runtime/analysis/study/analyze.hpp"

#include <fmt/format.h>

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

// All that can be wrong with a participant's data comes to light here, before the long work begins.
void prepare(Subject& subject, const AnalysisSettings& settings) {
  auto& [result, tests, judged] = subject;
  Participant& participant = result.participant;
  if (auto notice = settle_prototypes(participant, settings)) result.notices.push_back(std::move(*notice));
  tests = tests_taken(participant, settings);
  judged = judged_tests(participant, settings);
  std::vector<TestTaken> all = tests;
  all.insert(all.end(), judged.begin(), judged.end());
  result.excluded = exclusion_reason(participant, all, settings);
  if (learnt_without_features(participant)) {
    result.notices.emplace_back(
        "The items have no features, so no model is fitted. To fit models, give each item its features or "
        "coordinates.");
    judged.clear();
    return;
  }
  const bool learns = !sequence_models(settings).empty();
  if (settings.segments > 0 || settings.segments_are_blocks) {
    const std::vector<TestTaken> segments = training_segments(participant, settings);
    if (segments.empty()) result.notices.emplace_back("There are no training responses to fit in segments.");
    tests.insert(tests.begin(), segments.begin(), segments.end());
  } else if (all.empty() && !rated_items(participant) && !learns) {
    result.notices.emplace_back("There are no test trials to fit. To fit the training responses, use --segments.");
  }
  if (learns && !participant.feature_names.empty()) {
    tests.push_back(learning_sequence(participant, settings));
    if (only_lists_training(participant)) {
      result.notices.emplace_back(
          "The training rows have no answers, and no item recurs. Learning models take each row as one trial: if they "
          "only list the items, give the trials as they were shown.");
    }
  }
  for (std::vector<TestTaken>* const some : {&tests, &judged}) keep_fittable(*some, settings, result.notices);
  if (tests.empty() && !judged.empty()) check_fixed_names(judged.front().design, settings);
  // Recognition has every parameter that categorization has, and one more.
  const auto fullest = std::ranges::max_element(tests, {}, [](const TestTaken& test) { return test.design.task; });
  if (fullest != tests.end()) check_fixed_names(fullest->design, settings);
}

std::vector<Subject> prepare_people(std::vector<Participant> participants, const AnalysisSettings& settings) {
  std::vector<Subject> people;
  for (Participant& participant : participants) {
    Subject& person = people.emplace_back(Subject{{std::move(participant)}});
    try {
      prepare(person, settings);
    } catch (const InputError& error) {
      throw InputError(fmt::format("Participant {}: {}", id_with_task(person.result.participant), error.what()));
    }
  }
  return people;
}

}  // namespace

StudyResult analyze(Dataset data, const SettingTexts& overrides, const Progress& progress) {
  for (const auto& [name, text] : overrides) data.settings[name] = text;
  StudyResult study{.settings = parse_settings(data.settings),
                    .simd_target = models::simd_target(),
                    .inputs = std::move(data.inputs),
                    .notices = std::move(data.notices)};
  place_conditions(data.participants);
  std::vector<Subject> subjects = prepare_people(std::move(data.participants), study.settings);
  std::ranges::move(group_means(subjects, study.settings.group_means, study.notices), std::back_inserter(subjects));
  std::size_t test_count = 0;
  for (const Subject& subject : subjects) test_count += subject.tests.size() + subject.judged.size();

  models::Workers workers(study.settings.threads);
  AnalysisContext context{.settings = study.settings, .workers = workers};
  ProgressCounter counter(progress, test_count);
  context.advance = [&](double share) { counter.advance(share); };
  workers.for_each(subjects.size(), [&](std::size_t index) {
    ParticipantResult& result = subjects[index].result;
    const std::vector<TestTaken>& tests = subjects[index].tests;
    result.ideal_bound = ideal_bound(result.participant, study.settings);
    result.phases.resize(tests.size());
    workers.for_each(tests.size(), [&](std::size_t test) {
      result.phases[test] = analyze_test(result.participant, tests[test], tests, context);
    });
    for (const TestTaken& test : subjects[index].judged)
      result.judgments.push_back(analyze_judgments(result.participant, test, context));
  });
  for (Subject& subject : subjects) {
    (subject.result.group_size > 0 ? study.group_means : study.participants).push_back(std::move(subject.result));
  }
  study.shares = strategy_shares(study, workers);
  if (progress) progress(1);
  return study;
}

}  // namespace kindred
