#include "runtime/analysis/analyze.hpp"

#include <fmt/core.h>

#include <mutex>

#include "models/core/errors.hpp"
#include "models/fit/kernel.hpp"
#include "models/library/catalogue.hpp"
#include "runtime/analysis/test_analysis.hpp"

namespace kindred {
namespace {

// All that can be wrong with a participant's data comes to light here, before the long work begins.
std::vector<TestTaken> prepare(ParticipantResult& result, const AnalysisContext& context) {
  Participant& participant = result.participant;
  try {
    if (auto notice = settle_prototypes(participant, context.settings)) result.notices.push_back(std::move(*notice));
    std::vector<TestTaken> tests = tests_taken(participant);
    result.excluded = exclusion_reason(participant, tests, context.settings);
    if (tests.empty()) result.notices.emplace_back("There are no test trials to fit.");
    for (const TestTaken& test : tests) {
      if (test.answered == 0)
        result.notices.push_back(fmt::format("No trial of {} was answered, so it is not fitted.", test.title()));
      for (const models::Model& model : context.models) std::ignore = model.formula(test.design);
    }
    std::erase_if(tests, [](const TestTaken& test) { return test.answered == 0; });
    return tests;
  } catch (const InputError& error) {
    throw InputError(fmt::format("Participant {}: {}", participant.id, error.what()));
  }
}

}  // namespace

StudyResult analyze(Dataset data, const SettingTexts& overrides, const Progress& progress) {
  for (const auto& [name, text] : overrides) data.settings[name] = text;
  StudyResult study{.settings = parse_settings(data.settings),
                    .simd_target = models::simd_target(),
                    .inputs = std::move(data.inputs),
                    .notices = std::move(data.notices)};

  models::Workers workers(study.settings.threads);
  AnalysisContext context{.settings = study.settings, .workers = workers};
  for (const std::string& name : study.settings.models) context.models.push_back(models::find_model(name));

  std::vector<std::vector<TestTaken>> tests;
  std::size_t test_count = 0;
  for (Participant& participant : data.participants) {
    tests.push_back(prepare(study.participants.emplace_back(ParticipantResult{std::move(participant)}), context));
    test_count += tests.back().size();
  }

  std::mutex one_at_a_time;
  double done = 0;
  context.advance = [&](double share) {
    const std::scoped_lock lock(one_at_a_time);
    done += share;
    if (progress) progress(done / test_count);
  };
  workers.for_each(tests.size(), [&](std::size_t index) {
    ParticipantResult& result = study.participants[index];
    result.phases.resize(tests[index].size());
    workers.for_each(tests[index].size(), [&](std::size_t test) {
      result.phases[test] = analyze_test(result.participant, tests[index][test], tests[index], context);
    });
  });
  if (progress) progress(1);
  return study;
}

}  // namespace kindred
