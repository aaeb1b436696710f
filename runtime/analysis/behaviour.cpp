#include "runtime/analysis/behaviour.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "models/core/spread.hpp"
#include "runtime/analysis/statistics.hpp"
#include "runtime/data/item_facts.hpp"

namespace kindred {
namespace {

constexpr std::size_t most_runs = 8;
constexpr std::size_t shortest_run = 4;

void tally(Share& share, const Trial& trial, bool counts) {
  share.whole += trial.count;
  if (counts) share.part += trial.count;
}

SharesByItem shares_by_item(const Participant& participant, Role role, std::string_view segment) {
  const ItemFacts facts(participant);
  SharesByItem shares;
  for (const Trial& trial : participant.trials) {
    if (trial.role != role || trial.segment != segment || trial.count == 0 || trial.response().empty()) continue;
    const auto correct = facts.correct(trial);
    // Chosen items are harder for one person than for another, so only fixed ones can be compared.
    if (!correct || is_adaptive(trial.details)) continue;
    const bool counts = role == Role::recognition ? trial.response() == old_response : *correct;
    tally(facts.is_old(trial) ? shares.old_items : shares.new_items, trial, counts);
    const auto typicality = facts.typicality(trial);
    if (typicality && !facts.is_old(trial)) tally(shares.new_by_typicality[*typicality], trial, counts);
  }
  return shares;
}

std::optional<bool> score_of(const ItemFacts& facts, const Trial& trial, Scored scored) {
  if (scored == Scored::best) return facts.is_best_answer(trial);
  if (scored != Scored::right && facts.is_exception(trial) != (scored == Scored::exceptions)) return std::nullopt;
  return facts.correct(trial);
}

bool is_timed(const Trial& trial) {
  return trial.rt && trial.is_answered() && trial.count == 1 && trial.interrupted != true;
}

std::optional<double> median_if_any(const std::vector<double>& values) {
  return values.empty() ? std::nullopt : std::optional(models::median_of(values));
}

}  // namespace

std::optional<Detection> detection_of(const SharesByItem& called_old) {
  if (!called_old.old_items.value() || !called_old.new_items.value()) return std::nullopt;
  const auto z = [](const Share& share) { return normal_quantile((share.part + 0.5) / (share.whole + 1)); };
  const double hits = z(called_old.old_items);
  const double false_alarms = z(called_old.new_items);
  return Detection{hits - false_alarms, -(hits + false_alarms) / 2};
}

ResponseTimes response_times(const Participant& participant, Role role, std::string_view segment) {
  const ItemFacts facts(participant);
  std::vector<double> all;
  std::vector<double> right;
  std::vector<double> wrong;
  for (const Trial& trial : participant.trials) {
    if (trial.role != role || (role != Role::training && trial.segment != segment) || !is_timed(trial)) continue;
    all.push_back(trial.rt.value_or(0));
    if (const auto correct = facts.correct(trial)) (*correct ? right : wrong).push_back(all.back());
  }
  return {median_if_any(all), median_if_any(right), median_if_any(wrong)};
}

std::vector<std::optional<double>> training_times(const Participant& participant) {
  const TrainingParts parts = training_parts(participant);
  std::vector<std::vector<double>> times(parts.count);
  for (const auto& [row, part] : parts.of_row) {
    if (is_timed(participant.trials[row])) times[part].push_back(participant.trials[row].rt.value_or(0));
  }
  std::vector<std::optional<double>> medians(parts.count);
  std::ranges::transform(times, medians.begin(), median_if_any);
  return medians;
}

TrainingParts training_parts(const Participant& participant) {
  std::vector<const Trial*> training;
  for (const Trial& trial : participant.trials) {
    if (trial.role == Role::training) training.push_back(&trial);
  }
  // One block would be a curve of one point.
  const auto numbered = [](const Trial* trial) { return trial->block.has_value(); };
  TrainingParts parts{.by_block =
                          std::ranges::all_of(training, numbered) &&
                          std::ranges::adjacent_find(training, std::not_equal_to(), &Trial::block) != training.end()};
  const std::size_t runs = std::clamp<std::size_t>(training.size() / shortest_run, 1, most_runs);
  // Blocks may count from 1 again in a later training phase. Only numbered trials show that; others may be in any
  // order.
  const bool in_order = std::ranges::adjacent_find(training, std::greater_equal(), &Trial::number) == training.end();
  std::size_t stage = 0;
  std::map<std::pair<std::size_t, int>, std::vector<std::size_t>> rows;
  for (std::size_t i = 0; i < training.size(); ++i) {
    const Trial& trial = *training[i];
    const bool after_test = i > 0 && training[i - 1] + 1 != &trial;
    if (in_order && i > 0 && (after_test || trial.block < training[i - 1]->block)) ++stage;
    rows[parts.by_block ? std::pair(stage, *trial.block) : std::pair(i * runs / training.size(), 0)].push_back(
        &trial - participant.trials.data());
  }
  for (const auto& [place, own] : rows) {
    for (const std::size_t row : own) parts.of_row[row] = parts.count;
    ++parts.count;
  }
  return parts;
}

LearningCurve learning_curve(const Participant& participant, Scored scored) {
  const auto answered = [](const Trial& trial) { return trial.role == Role::training && trial.is_answered(); };
  if (std::ranges::none_of(participant.trials, answered)) return {};
  const ItemFacts facts(participant);
  const TrainingParts parts = training_parts(participant);
  LearningCurve curve{parts.by_block, std::vector<Share>(parts.count)};
  for (const auto& [row, part] : parts.of_row) {
    const Trial& trial = participant.trials[row];
    if (const auto counts = score_of(facts, trial, scored)) tally(curve.accuracy[part], trial, *counts);
  }
  return curve;
}

SharesByItem categorization_accuracy(const Participant& participant, std::string_view segment) {
  return shares_by_item(participant, Role::categorization, segment);
}

ConfidenceByOutcome confidence_by_outcome(const Participant& participant, Role role, std::string_view segment) {
  const ItemFacts facts(participant);
  ConfidenceByOutcome means;
  for (const Trial& trial : participant.trials) {
    if (trial.role != role || (role != Role::training && trial.segment != segment) || !trial.confidence()) continue;
    const auto correct = facts.correct(trial);
    Share& marked = correct == true ? means.right : means.wrong;
    Share& mean = correct ? marked : means.unmarked;
    mean.part += trial.count * *trial.confidence();
    mean.whole += trial.count;
  }
  return means;
}

SharesByItem called_old(const Participant& participant, std::string_view segment) {
  return shares_by_item(participant, Role::recognition, segment);
}

}  // namespace kindred
