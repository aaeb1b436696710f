#include "runtime/analysis/choices/training_segments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "models/core/errors.hpp"
#include "models/core/feedback.hpp"
#include "runtime/analysis/behaviour.hpp"
#include "runtime/analysis/choices/model_choice.hpp"
#include "runtime/data/item_facts.hpp"

namespace kindred {
namespace {

// A trial that teaches something new, or strengthens an item, needs a memory of its own.
constexpr std::size_t most_remembered = 1'000'000;

// Goes through a participant's training, and says what was known at each step.
class TrainingSoFar {
 public:
  TrainingSoFar(const Participant& participant, const AnalysisSettings& settings)
      : categories_(modelled_categories(participant)), feedback_(categories_.size()), strength_(settings.strength) {}

  void add(const Trial& trial) {
    if (std::ranges::count(categories_, trial.category) > 0)
      feedback_.add(trial.features, place_of(trial.category, categories_), trial.count);
  }
  [[nodiscard]] const models::Feedback& feedback() const { return feedback_; }

  // Its place among the design's memories.
  std::size_t remember(models::Design& design, const models::Stimulus& shown) {
    // One item in every category alike leaves a model nothing to go by.
    const models::Exemplar undecided{shown, std::vector(categories_.size(), 1.0 / categories_.size())};
    models::Memory memory = feedback_.covers_every_category() ? feedback_.memory(strength_) : models::Memory{undecided};
    if (design.memories.empty() || memory != design.memories.back())
      remembered_ += design.memories.emplace_back(std::move(memory)).size();
    if (remembered_ > most_remembered) {
      throw InputError(
          "While learning, models of similarity can follow up to a million items in all, counting for each training "
          "trial those shown before it. Fit the tests alone, choose other models, or give fewer trials.");
    }
    return design.memories.size() - 1;
  }

 private:
  std::vector<std::string> categories_;
  models::Feedback feedback_;
  models::Strength strength_;
  std::size_t remembered_ = 0;
};

bool needs_memories(const TestTaken& test, const AnalysisSettings& settings) {
  return std::ranges::any_of(models_for(test, settings), [](const models::Model& model) { return !model.own_way(); });
}

TestTaken gather_segment(const Participant& participant, std::span<const std::size_t> rows,
                         const AnalysisSettings& settings, TrainingSoFar& known) {
  TestTaken segment = blank_test(participant, Role::training);
  const bool remembers = needs_memories(segment, settings);
  // Trials with the same item and memory are one probe.
  std::map<std::pair<std::size_t, models::Stimulus>, std::vector<double>> by_probe;
  for (const std::size_t row : rows) {
    const Trial& trial = participant.trials[row];
    if (!remembers || known.feedback().covers_every_category()) {
      const std::size_t memory = remembers ? known.remember(segment.design, trial.features) : 0;
      segment.shown.push_back({trial.features, memory});
      segment.rows.push_back(row);
      auto& counts = by_probe.try_emplace({memory, trial.features}, segment.responses.size()).first->second;
      if (!trial.response().empty()) counts[place_of(trial.response(), segment.responses)] += trial.count;
    }
    known.add(trial);
  }
  if (!remembers && !known.feedback().covers_every_category()) return segment;
  if (!remembers) segment.design.memories = {known.feedback().memory(settings.strength)};
  for (const auto& [probe, counts] : by_probe) {
    if (std::ranges::max(counts) == 0) continue;
    segment.design.probes.push_back({probe.second, probe.first});
    segment.counts.insert(segment.counts.end(), counts.begin(), counts.end());
  }
  for (const double count : segment.counts) segment.answered += count;
  return segment;
}

std::vector<std::vector<std::size_t>> rows_by_segment(const Participant& participant,
                                                      const AnalysisSettings& settings) {
  const TrainingParts parts = training_parts(participant);
  std::vector<std::size_t> rows;
  rows.reserve(parts.of_row.size());
  for (const auto& [row, part] : parts.of_row) rows.push_back(row);
  if (!settings.segments_are_blocks) {
    std::vector<std::vector<std::size_t>> equal(settings.segments);
    for (std::size_t i = 0; i < equal.size(); ++i)
      equal[i].assign(rows.begin() + rows.size() * i / equal.size(),
                      rows.begin() + rows.size() * (i + 1) / equal.size());
    return equal;
  }
  if (!std::ranges::all_of(rows, [&](std::size_t row) { return participant.trials[row].block.has_value(); }))
    throw InputError("The training trials have no block numbers. Add a block column, or give --segments a number.");
  if (!parts.by_block) return {rows};
  if (!std::ranges::is_sorted(rows, {}, [&](std::size_t row) { return parts.of_row.at(row); }))
    throw InputError("The blocks of training are out of order. Put the rows in order of presentation.");
  std::vector<std::vector<std::size_t>> blocks(parts.count);
  for (const auto& [row, part] : parts.of_row) blocks[part].push_back(row);
  return blocks;
}

}  // namespace

std::vector<TestTaken> training_segments(const Participant& participant, const AnalysisSettings& settings) {
  const auto answered = [](const Trial& trial) { return trial.role == Role::training && !trial.response().empty(); };
  if (participant.categories.size() < 2 || std::ranges::none_of(participant.trials, answered)) return {};
  std::vector<TestTaken> segments;
  TrainingSoFar known(participant, settings);
  for (const std::vector<std::size_t>& rows : rows_by_segment(participant, settings)) {
    TestTaken& segment = segments.emplace_back(gather_segment(participant, rows, settings, known));
    segment.segment = std::to_string(segments.size());
    if (segment.answered == 0 &&
        std::ranges::any_of(rows, [&](std::size_t row) { return answered(participant.trials[row]); })) {
      segment.obstacle = fmt::format(
          "The answers of {} came before every category had been shown, so they are not fitted.", segment.title());
    }
  }
  return segments;
}

TestTaken learning_sequence(const Participant& participant, const AnalysisSettings& settings) {
  TestTaken sequence = blank_test(participant, Role::learning);
  const std::vector<Trial>& trials = participant.trials;
  if (sequence.design.categories() < 2) {
    sequence.obstacle = "Learning models need training in at least two categories, so they are not fitted.";
    return sequence;
  }
  const ItemFacts facts(participant);
  const bool remembers = needs_memories(sequence, settings);
  TrainingSoFar known(participant, settings);
  std::vector<models::Probe> before(trials.size() + 1);  // what was known ahead of each row, and in the end
  for (std::size_t row = 0; row <= trials.size(); ++row) {
    const bool last = row == trials.size();
    if (!last && rates_items(trials[row].role)) continue;
    before[row].lessons = known.feedback().lessons()->size();
    if (remembers || last) before[row].memory = known.remember(sequence.design, sequence.design.prototypes.front());
    if (!last && trials[row].role == Role::training) known.add(trials[row]);
  }
  sequence.design.lessons = known.feedback().lessons();
  sequence.design.learns_prototypes = true;

  for (std::size_t row = 0; row < trials.size(); ++row) {
    const Trial& trial = trials[row];
    if (rates_items(trial.role)) continue;
    models::Probe& probe = sequence.shown.emplace_back(before[is_test(trial.role) ? facts.rows_known_at(trial) : row]);
    probe.features = trial.features;
    sequence.rows.push_back(row);
    if (trial.role == Role::recognition || trial.response().empty() || trial.count == 0) continue;
    sequence.design.probes.push_back(probe);
    sequence.counts.resize(sequence.counts.size() + sequence.responses.size());
    std::span(sequence.counts).last(sequence.responses.size())[place_of(trial.response(), sequence.responses)] =
        trial.count;
    sequence.answered += trial.count;
  }
  return sequence;
}

}  // namespace kindred
