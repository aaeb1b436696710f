#include "models/learning/sequence.hpp"

#include <cmath>
#include <map>
#include <numeric>

#include "models/core/errors.hpp"

namespace kindred::models {
namespace {

constexpr double most_items_by_trials = 4e6;

void scale_by_training(Sequence& sequence) {
  if (sequence.training_items == 0) return;
  const auto extents = feature_extents(std::span(sequence.items).first(sequence.training_items));
  for (Stimulus& item : sequence.items) {
    for (std::size_t k = 0; k < item.size(); ++k) {
      const auto [low, high] = extents[k];
      item[k] = (item[k] - low) / (high > low ? high - low : 1);
    }
  }
}

}  // namespace

Sequence::Sequence(const Design& design)
    : features(design.features()),
      categories(design.categories()),
      probes(design.probes.size()),
      euclidean(design.euclidean),
      gaussian(design.gaussian) {
  const std::span<const Lesson> lessons = design.lessons ? *design.lessons : std::span<const Lesson>();
  std::map<Stimulus, std::size_t> places;
  const auto place_of = [&](const Stimulus& item) {
    const auto [place, is_new] = places.try_emplace(item, items.size());
    if (is_new) items.push_back(item);
    return place->second;
  };
  double trials = probes;
  for (const Lesson& lesson : lessons) {
    if (lesson.times != std::round(lesson.times))
      throw InputError("A learning model needs whole training trials, in their order. Give each a row, with no count.");
    place_of(lesson.features);
    trials += lesson.times;
  }
  if (!design.memories.empty()) {
    for (const Exemplar& exemplar : design.memories.back()) place_of(exemplar.features);
  }
  training_items = items.size();
  if (trials * training_items > 2 * most_items_by_trials) {
    throw InputError(
        "A learning model can follow up to 4 million training items times trials, such as 2,000 trials that all show "
        "different items. Leave it out, or give fewer trials.");
  }

  const auto lessons_before = [&](std::size_t probe) { return design.probes[probe].lessons.value_or(lessons.size()); };
  std::vector<std::size_t> order(probes);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, lessons_before);
  std::size_t taught = 0;
  const auto teach_up_to = [&](std::size_t end) {
    for (; taught < end; ++taught) {
      const std::size_t item = place_of(lessons[taught].features);
      for (long time = std::lround(lessons[taught].times); time > 0; --time) {
        if (showings.empty() || showings.back().feedback || showings.back().item != item) showings.push_back({item});
        showings.back().feedback = lessons[taught].category;
      }
    }
  };
  for (const std::size_t probe : order) {
    teach_up_to(lessons_before(probe));
    showings.push_back({place_of(design.probes[probe].features), probe});
  }
  teach_up_to(std::min(taught + 1, lessons.size()));
  scale_by_training(*this);
}

}  // namespace kindred::models
