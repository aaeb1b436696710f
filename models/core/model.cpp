#include "models/core/model.hpp"

#include <fmt/core.h>

#include "models/core/errors.hpp"

namespace kindred::models {

namespace {

[[noreturn]] void refuse(const Model& model, std::string_view reason) {
  throw InputError(fmt::format("The model {} cannot be used here: {}. Choose another.", model.name(), reason));
}

}  // namespace

Parameter sensitivity_parameter() {
  return {"c", "how fast similarity falls with distance", Parameter::Kind::sensitivity, 0, 700, 5, 20};
}

Parameter threshold_parameter() {
  return {"log_k",
          "log of the familiarity at which \"old\" and \"new\" are equally likely",
          Parameter::Kind::offset,
          -700,
          700,
          0,
          0};
}

Parameter guess_parameter() { return {"guess", "the probability of guessing", Parameter::Kind::rate, 0, 1, 0.05, 0.3}; }

void add_guessing(Formula& formula, const Parameter& guess) {
  const std::vector even(formula.design.responses(), 1.0 / formula.design.responses());
  formula.steps.emplace_back(step::Override{formula.add(guess), {formula.design.probes.size(), even}});
}

void require_feature_matches(const Design& design) {
  bool binary = std::ranges::all_of(design.probes, is_binary, &Probe::features);
  for (const Memory& memory : design.memories)
    binary = binary && std::ranges::all_of(memory, is_binary, &Exemplar::features);
  const auto within = [](const Stimulus& item) { return std::ranges::min(item) >= 0 && std::ranges::max(item) <= 1; };
  if (!binary || !std::ranges::all_of(design.prototypes, within)) {
    throw InputError("it asks only whether features match, so they must all be 0 or 1");
  }
  if (design.euclidean || design.gaussian)
    throw InputError("it counts matching features, so it has no metric or decay to choose");
}

Model::Model(std::vector<const Component*> parts) : parts_(std::move(parts)) {
  if (own_way() && parts_.size() > 1)
    throw InputError(fmt::format("The model {} takes no modifier. Leave out +{}.", parts_[0]->name, parts_[1]->name));
  for (const Component* part : parts_) {
    for (const auto& [other, reason] : part->clashes) {
      if (std::ranges::count(parts_, other, &Component::name) == 0) continue;
      throw InputError(fmt::format("The model {} cannot be used: {}. Leave out +{}.", name(), reason, other));
    }
  }
}

bool Model::has_form_for(Task task) const {
  return task == Task::categorization || std::ranges::all_of(parts_, &Component::recognition);
}

void Model::check_identifiable(const Design& design) const {
  std::ignore = formula(design);
  for (const Component* part : parts_) {
    const std::string reason = part->unidentifiable != nullptr ? part->unidentifiable(design) : "";
    if (!reason.empty()) refuse(*this, reason);
  }
}

std::string Model::name() const {
  std::string name;
  for (const Component* part : parts_) name += (name.empty() ? "" : "+") + part->name;
  return name;
}

Formula Model::formula(const Design& design) const {
  if (!has_form_for(design.task)) refuse(*this, "it has no form for recognition");
  Formula formula{.design = design};
  try {
    for (const Component* part : parts_) {
      if (part->similarity != nullptr) part->similarity(formula, part->parameters);
      if (part == parts_.front()) formula.similarity_steps = formula.steps.size();
    }
  } catch (const InputError& reason) {
    refuse(*this, reason.what());
  }
  if (design.task == Task::recognition) {
    formula.steps.emplace_back(step::Threshold{formula.add(threshold_parameter())});
  } else {
    formula.steps.emplace_back(step::Choice{});
  }
  for (const Component* part : parts_) {
    if (part->after_choice != nullptr) part->after_choice(formula, part->parameters);
  }
  return formula;
}

}  // namespace kindred::models
