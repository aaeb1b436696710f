#include "models/fit/standard_units.hpp"

#include <cmath>
#include <ranges>

namespace kindred::models {
namespace {

double metric_power(const Design& design) { return design.euclidean ? 2 : 1; }
double decay_power(const Design& design) { return design.gaussian ? 2 : 1; }

bool shows_binary_items(const Design& design) {
  const auto binary = [](const Memory& memory) { return std::ranges::all_of(memory, is_binary, &Exemplar::features); };
  return std::ranges::all_of(design.probes, is_binary, &Probe::features) &&
         std::ranges::all_of(design.memories, binary);
}

// Between opposite corners of the items' space. Weights that are not fixed share the rest equally.
double distance_across(const Design& design, std::span<const std::ranges::min_max_result<double>> extents,
                       const NamedValues& fixed) {
  double fixed_part = 0;
  double free_part = 0;
  double unclaimed = 1;
  double free = 0;
  for (std::size_t k = 0; k < extents.size(); ++k) {
    const double gap = std::pow(extents[k].max - extents[k].min, metric_power(design));
    if (const auto weight = fixed.find(weight_name(k)); weight != fixed.end()) {
      fixed_part += weight->second * gap;
      unclaimed -= weight->second;
    } else {
      free_part += gap;
      ++free;
    }
  }
  const double sum = fixed_part + (free > 0 ? std::max(unclaimed, 0.0) * free_part / free : 0);
  return sum > 0 ? std::pow(sum, 1 / metric_power(design)) : 1;
}

// Stretching features unequally mixes the weights and the sensitivity, so none of them could stay fixed.
bool fixes_attention(const Part& part) {
  return std::ranges::any_of(part.formula.parameters, [&](const Parameter& parameter) {
    const auto fixed = part.fixed.find(parameter.name);
    return fixed != part.fixed.end() && (parameter.kind == Parameter::Kind::sensitivity ||
                                         (parameter.kind == Parameter::Kind::weight && fixed->second != 0));
  });
}

// Everywhere that a formula holds an item.
std::vector<Stimulus*> items_in(Formula& formula) {
  std::vector<Stimulus*> items;
  items.reserve(formula.design.prototypes.size());
  for (Stimulus& prototype : formula.design.prototypes) items.push_back(&prototype);
  for (Probe& probe : formula.design.probes) items.push_back(&probe.features);
  for (Memory& memory : formula.design.memories) {
    for (Exemplar& exemplar : memory) items.push_back(&exemplar.features);
  }
  for (Step& step : formula.steps) {
    auto* const similarity = std::get_if<step::SummedSimilarity>(&step);
    if (similarity == nullptr) continue;
    for (step::ReferenceRows& rows : similarity->by_memory) {
      for (step::Reference& reference : std::views::join(rows)) items.push_back(&reference.features);
    }
  }
  return items;
}

}  // namespace

StandardUnits::StandardUnits(std::span<const Part> parts) {
  if (std::ranges::all_of(parts, [](const Part& part) { return shows_binary_items(part.formula.design); })) return;
  std::vector<Stimulus> items;
  for (const Part& part : parts) std::ranges::move(part.formula.design.items(), std::back_inserter(items));
  const auto extents = feature_extents(items);
  const double common = distance_across(parts.front().formula.design, extents, parts.front().fixed);
  const bool alike = std::ranges::any_of(parts, fixes_attention);
  for (const auto [low, high] : extents) {
    origins_.push_back(low);
    lengths_.push_back(alike || low == high ? common : high - low);
  }
}

void StandardUnits::standardize(Part& part) const {
  if (lengths_.empty()) return;
  for (Stimulus* const item : items_in(part.formula)) {
    for (std::size_t k = 0; k < lengths_.size(); ++k) (*item)[k] = ((*item)[k] - origins_[k]) / lengths_[k];
  }
  for (const Parameter& parameter : part.formula.parameters) {
    if (parameter.kind == Parameter::Kind::sensitivity && part.fixed.contains(parameter.name))
      part.fixed[parameter.name] *= std::pow(lengths_.front(), decay_power(part.formula.design));
  }
}

void StandardUnits::restore(const Formula& formula, std::span<double> values) const {
  if (lengths_.empty()) return;
  const Design& design = formula.design;
  const auto weights = values.subspan(formula.find(weight_name(0)).value(), lengths_.size());
  double sum = 0;
  for (std::size_t k = 0; k < weights.size(); ++k) sum += weights[k] /= std::pow(lengths_[k], metric_power(design));
  for (double& weight : weights) weight /= sum;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (formula.parameters[index].kind == Parameter::Kind::sensitivity)
      values[index] *= std::pow(sum, decay_power(design) / metric_power(design));
  }
}

double standard_sensitivity(const Design& design, const NamedValues& fixed) {
  if (shows_binary_items(design)) return 1;
  return std::pow(distance_across(design, feature_extents(design.items()), fixed), -decay_power(design));
}

}  // namespace kindred::models
