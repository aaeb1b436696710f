#include "runtime/planning/training_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

#include "models/core/errors.hpp"
#include "models/core/feedback.hpp"
#include "runtime/analysis/choices/model_choice.hpp"
#include "runtime/design/structure/generated_sets.hpp"
#include "runtime/design/structure/separability.hpp"
#include "runtime/planning/adaptive_designs.hpp"

namespace kindred {
namespace {

using Training = std::vector<Item>;

Training training_in(const models::Design& design) {
  Training items;
  for (const models::Exemplar& exemplar : design.memories.back()) {
    const auto category = std::ranges::find(exemplar.shares, 1.0);
    if (category == exemplar.shares.end() || std::abs(exemplar.strength - 1) > 1e-9 ||
        !models::is_binary(exemplar.features)) {
      throw InputError(
          "Training items can be chosen only where they have binary features, one category each, and equal "
          "frequencies. Leave out --training.");
    }
    items.push_back({exemplar.features, category - exemplar.shares.begin(), true});
  }
  return items;
}

double coherence_of(const Training& items, const models::Design& design) {
  double shared = 0;
  for (const Item& item : items) {
    for (std::size_t k = 0; k < item.features.size(); ++k)
      shared += 1 - std::abs(item.features[k] - design.prototypes[item.category.value()][k]);
  }
  return shared / (items.size() * design.features());
}

// The items to start from: the design's own, or sets in which every feature is equally predictive.
std::vector<Training> starting_sets(const models::Design& design, const TrainingRules& rules) {
  const Training own = training_in(design);
  if (!rules.size && !rules.coherence && !rules.equal_features) return {own};
  const Code prototype = code_of(design.prototypes.front());
  if (design.categories() != 2 || pool_around(prototype, {}, {}).prototypes != design.prototypes)
    throw InputError(
        "Another size or coherence needs two categories with opposite prototypes. Leave those options out.");
  const auto sets = generate_sets(design.features(), rules.size.value_or(own.size() / 2),
                                  rules.coherence.value_or(coherence_of(own, design)));
  std::vector<Training> starts;
  starts.reserve(sets.size());
  for (std::size_t i = 0; i < sets.size(); ++i)
    starts.push_back(pool_around(prototype, sets[i], sets[(i + 1) % sets.size()]).training);
  return starts;
}

// Two items of a category trade their odd features. So each item stays as typical, and each feature as predictive.
Training stirred(Training items, const models::Design& design, models::RandomStream& random) {
  for (std::size_t attempt = 0; attempt < 40 * items.size() * design.features(); ++attempt) {
    Item& one = items[random.below(items.size())];
    Item& other = items[random.below(items.size())];
    const std::size_t k = random.below(design.features());
    const std::size_t m = random.below(design.features());
    const auto is_odd = [&](const Item& item, std::size_t feature) {
      return (item.features[feature] == 1) != (design.prototypes[item.category.value()][feature] >= 0.5);
    };
    if (one.category != other.category || !is_odd(one, k) || is_odd(one, m) || is_odd(other, k) || !is_odd(other, m))
      continue;
    std::swap(one.features[k], other.features[k]);
    std::swap(one.features[m], other.features[m]);
  }
  std::ranges::sort(items, {}, &Item::features);
  return items;
}

std::vector<Training> candidate_sets(const models::Design& design, const TrainingRules& rules, std::size_t wanted,
                                     const std::function<bool(const models::Stimulus&)>& can_be_shown,
                                     models::RandomStream random) {
  const std::vector<Training> starts = starting_sets(design, rules);
  const std::optional<bool> separable =
      rules.separable ? rules.separable : is_linearly_separable(training_in(design), design.categories());
  std::vector<Training> sets;
  for (std::size_t attempt = 0; attempt < 50 * wanted && sets.size() < wanted; ++attempt) {
    // The first start stands as it is, so that a good design is not given up.
    const Training items = attempt == 0 ? starts.front() : stirred(starts[attempt % starts.size()], design, random);
    const auto is_it = [&](const Training& other) {
      return std::ranges::equal(items, other, {}, &Item::features, &Item::features);
    };
    if (std::ranges::adjacent_find(items, {}, &Item::features) == items.end() && std::ranges::none_of(sets, is_it) &&
        std::ranges::all_of(items, can_be_shown, &Item::features) &&
        is_linearly_separable(items, design.categories()) == separable)
      sets.push_back(items);
  }
  if (sets.empty()) {
    throw InputError(
        fmt::format("No training items of this size and coherence were found that are {}linearly separable. "
                    "Change --separable, --training-size or --coherence.",
                    separable == true ? "" : "not "));
  }
  return sets;
}

// The mean probability that a short adaptive test gives to the model which a person really uses. Every set meets the
// same people.
double promise_of(const Training& items, models::Design design, std::size_t people, SensitivityRange c,
                  const AnalysisSettings& settings, models::StreamKey key) {
  constexpr std::size_t trials = 30;
  constexpr std::size_t most_enumerated = 8;
  models::Feedback taught(design.categories());
  for (const Item& item : items) taught.add(item.features, item.category.value(), 1);
  design.memories = {taught.memory()};
  design.probes.clear();
  models::RandomStream random(key);
  for (models::Stimulus& item : binary_items(design.features(), most_enumerated, random))
    design.probes.push_back({std::move(item)});
  for (const Item& item : items) {
    if (std::ranges::count(design.probes, item.features, &models::Probe::features) == 0)
      design.probes.push_back({item.features});
  }
  const std::vector<models::Model> compared = models_for(design.task, settings);
  const auto table = std::make_shared<const models::StrategyTable>(
      compared, models::FitRequest{{design}, {}, settings.fixed, settings.max_c}, 40 * settings.simulations);
  models::AdaptiveRules rules;
  rules.make_room(design.probes.size(), trials);
  double sum = 0;
  for (std::size_t person = 0; person < people; ++person) {
    models::RandomStream own(key.with(person));
    const models::Model& model = compared[person % 2];
    const std::vector<double> probabilities =
        response_probabilities(model, design, draw_person(model, design, c, own, settings.fixed));
    models::AdaptiveTest test(table, {}, rules, key.with(person));
    for (std::size_t trial = 0; trial < trials; ++trial) {
      const std::size_t item = test.choose();
      test.note(item, true,
                own.choose(std::span(probabilities).subspan(item * design.categories(), design.categories())));
    }
    sum += test.probabilities()[person % 2];
  }
  return sum / people;
}

// Each phase that had training items has every new one instead, as often as it had each of the old.
Participant retrained(Participant participant, const Training& before, const Training& after) {
  const auto among = [](const Training& items, const Trial& trial) {
    return std::ranges::find(items, *trial.features, &Item::features);
  };
  std::vector<Trial> trials;
  for (Trial& trial : participant.trials) {
    if (among(before, trial) == before.begin()) {
      for (const Item& item : after) {
        Trial& added = trials.emplace_back(trial);
        added.features = item.features;
        added.category = participant.categories[item.category.value()];
        added.item = {};
      }
    } else if (among(before, trial) == before.end() && among(after, trial) == after.end()) {
      trials.push_back(std::move(trial));
    }
  }
  participant.trials = std::move(trials);
  return participant;
}

}  // namespace

// By successive halving: many sets meet a few people, and the best of them ever more.
PlannedDesign with_better_training(const PlannedDesign& design, const ImprovementRules& rules,
                                   const std::function<bool(const models::Stimulus&)>& can_be_shown,
                                   const AnalysisSettings& settings, models::Workers& workers,
                                   const Progress& progress) {
  const models::Design& given = design.test.design;
  if (given.task != models::Task::categorization || settings.simulations == 0)
    throw InputError("Training items are chosen by the verdict on a categorization test. Leave out --training.");
  const auto key = models::StreamKey(settings.seed).with("training items").with(design.condition);
  std::vector<Training> sets =
      candidate_sets(given, rules.training.value(), settings.simulations, can_be_shown, models::RandomStream(key));
  constexpr std::size_t rounds = 3;
  ProgressCounter counter(progress, rounds);
  for (std::size_t round = 0, people = 2 * (settings.simulations / 4 + 1); round < rounds; ++round, people *= 4) {
    std::vector<std::pair<double, Training>> ranked(sets.size());
    workers.for_each(sets.size(), [&](std::size_t set) {
      ranked[set] = {promise_of(sets[set], given, people, rules.c, settings, key.with(round)), sets[set]};
      counter.advance(1.0 / sets.size());
    });
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<double, Training>::first);
    sets.resize((sets.size() + 3) / 4);
    for (std::size_t set = 0; set < sets.size(); ++set) sets[set] = std::move(ranked[set].second);
  }
  PlannedDesign better = design;
  PlannedDesign changed =
      design_of(retrained(design.participant, training_in(given), sets.front()), design.test.role, settings).value();
  better.participant = std::move(changed.participant);
  better.test = std::move(changed.test);
  better.partner = std::move(changed.partner);
  if (better.adaptive) {
    std::erase_if(better.adaptive->fixed, [&](const models::Stimulus& item) {
      return std::ranges::count(better.test.design.probes, item, &models::Probe::features) == 0;
    });
  }
  return better;
}

}  // namespace kindred
