#include "models/core/formula.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/core/feedback.hpp"

namespace kindred::models {
namespace {

// Recognition sums over every category, so all its references share one row.
std::size_t row_count(const Design& design) { return design.task == Task::recognition ? 1 : design.categories(); }

}  // namespace

std::string weight_name(std::size_t feature) { return fmt::format("w{}", feature + 1); }

void Formula::attend(const std::optional<Parameter>& sensitivity) {
  const auto scale = sensitivity ? std::optional(parameters.size()) : std::nullopt;
  if (sensitivity) parameters.push_back(*sensitivity);
  for (std::size_t feature = 0; feature < design.features(); ++feature) {
    inputs.push_back({.scale = scale, .share = parameters.size()});
    parameters.push_back({.name = weight_name(feature), .kind = Parameter::Kind::weight});
  }
}

std::size_t Formula::add(const Parameter& parameter) {
  const bool share = parameter.kind == Parameter::Kind::share;
  inputs.push_back(share ? Input{.share = parameters.size()} : Input{.scale = parameters.size()});
  parameters.push_back(parameter);
  return inputs.size() - 1;
}

std::vector<step::ReferenceRows> Formula::prototype_rows() const {
  std::vector<step::ReferenceRows> by_memory;
  by_memory.reserve(design.memories.size());
  for (const Memory& memory : design.memories) {
    const std::vector<Stimulus> prototypes = design.learns_prototypes ? derive_prototypes(memory) : design.prototypes;
    step::ReferenceRows& rows = by_memory.emplace_back(row_count(design));
    for (std::size_t category = 0; category < design.categories(); ++category)
      rows[category % rows.size()].push_back({prototypes[category]});
  }
  return by_memory;
}

std::vector<step::ReferenceRows> Formula::exemplar_rows() const {
  std::vector<step::ReferenceRows> by_memory;
  for (const Memory& memory : design.memories) {
    step::ReferenceRows& rows = by_memory.emplace_back(row_count(design));
    for (const Exemplar& exemplar : memory) {
      for (std::size_t row = 0; row < rows.size(); ++row) {
        const double weight = exemplar.strength * (design.task == Task::recognition ? 1 : exemplar.shares[row]);
        if (weight > 0) rows[row].push_back({exemplar.features, weight});
      }
    }
  }
  return by_memory;
}

bool step::SummedSimilarity::is_linear(const Design& design) const {
  const auto single = [](const ReferenceRows& rows) {
    return std::ranges::all_of(rows, [](const auto& row) { return row.size() == 1; });
  };
  return design.euclidean == design.gaussian && std::ranges::all_of(by_memory, single);
}

bool Formula::is_logistic() const {
  const auto* similarity = std::get_if<step::SummedSimilarity>(&steps.front());
  const auto is_choice = [](const Step& step) { return std::holds_alternative<step::Choice>(step); };
  return similarity != nullptr && similarity->is_linear(design) &&
         std::all_of(steps.begin() + 1, steps.end(), is_choice);
}

bool Formula::has_linear_probability() const {
  return std::ranges::any_of(steps, [](const Step& step) {
    return std::holds_alternative<step::AdditiveSimilarity>(step) || std::holds_alternative<step::Rule>(step) ||
           std::holds_alternative<step::Override>(step);
  });
}

std::optional<std::size_t> find_parameter(std::span<const Parameter> parameters, std::string_view name) {
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  if (found == parameters.end()) return std::nullopt;
  return found - parameters.begin();
}

}  // namespace kindred::models
