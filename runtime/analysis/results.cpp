#include "runtime/analysis/results.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>

namespace kindred {

bool PhaseResult::covers(const Participant& participant, const Trial& trial) const {
  if (!is_test(role))
    return std::ranges::binary_search(rows, static_cast<std::size_t>(&trial - participant.trials.data()));
  return trial.role == role && trial.segment == segment && !trial.is_judged();
}

const ItemPrediction* PhaseResult::prediction_for(const ModelResult& model, const Participant& participant,
                                                  const Trial& trial) const {
  const std::size_t row = &trial - participant.trials.data();
  if (!is_test(role)) return &model.predictions.at(std::ranges::lower_bound(rows, row) - rows.begin());
  const std::size_t stage = std::ranges::upper_bound(stage_starts, row) - stage_starts.begin();
  const auto place = [](const ItemPrediction& one) { return std::tie(one.item, one.stage); };
  const auto wanted = std::tie(trial.features, stage);
  const auto found = std::ranges::lower_bound(model.predictions, wanted, {}, place);
  return found != model.predictions.end() && place(*found) == wanted ? &*found : nullptr;
}

std::size_t PhaseResult::first_row(const Participant& participant) const {
  const auto is_own = [&](const Trial& trial) { return covers(participant, trial); };
  return std::ranges::find_if(participant.trials, is_own) - participant.trials.begin();
}

std::vector<const PhaseResult*> ParticipantResult::tests() const {
  std::vector<const PhaseResult*> found;
  for (const Role role : reported_roles) {
    for (const PhaseResult& test : phases) {
      if (test.role == role) found.push_back(&test);
    }
  }
  std::ranges::stable_sort(found, {}, [this](const PhaseResult* test) { return test->first_row(participant); });
  return found;
}

std::vector<Notice> notices_of(const ParticipantResult& result) {
  std::vector<Notice> notices;
  const auto add = [&](std::span<const std::string> texts, const std::string& test, const std::string& segment) {
    for (const std::string& text : texts)
      notices.push_back({text, result.participant.id, test, segment, result.participant.task});
  };
  add(result.notices, "", "");
  for (const PhaseResult* test : result.tests()) add(test->notices, test_title(test->role, test->segment), "");
  for (const JudgmentResult& test : result.judgments) add(test.notices, judgments_title(test.segment), "");
  for (const PhaseResult& phase : result.phases) {
    if (phase.role == Role::training) add(phase.notices, "", phase.segment);
  }
  return notices;
}

Roster roster_of(const StudyResult& study) {
  Roster roster;
  for (const ParticipantResult& result : study.participants) roster.add(result.participant);
  return roster;
}

std::vector<TaskResult> split_by_task(const StudyResult& study) {
  const std::vector<std::string> names = roster_of(study).tasks();
  std::vector<TaskResult> tasks;
  tasks.reserve(names.size());
  for (const std::string& name : names) {
    StudyResult own{study.settings, study.simd_target, study.inputs};
    const auto in_task = [&](const ParticipantResult& result) { return result.participant.task == name; };
    std::ranges::copy_if(study.participants, std::back_inserter(own.participants), in_task);
    std::ranges::copy_if(study.group_means, std::back_inserter(own.group_means), in_task);
    std::ranges::copy_if(study.shares, std::back_inserter(own.shares),
                         [&](const TestShares& shares) { return shares.task == name; });
    tasks.push_back({name, std::move(own)});
  }
  return tasks;
}

std::vector<PersonResults> by_person(std::span<const ParticipantResult> results) {
  std::map<std::string, std::size_t> places;
  std::vector<PersonResults> people;
  for (const ParticipantResult& result : results) {
    const auto [place, is_new] = places.try_emplace(result.participant.id, people.size());
    if (is_new) people.emplace_back();
    people[place->second].push_back(&result);
  }
  return people;
}

}  // namespace kindred
