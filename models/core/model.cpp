#include "models/core/model.hpp"

#include "models/core/errors.hpp"

namespace kindred::models {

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

std::string Model::name() const {
  std::string name;
  for (const Component* part : parts_) name += (name.empty() ? "" : "+") + part->name;
  return name;
}

Formula Model::formula(const Design& design) const {
  Formula formula{.design = design};
  try {
    for (const Component* part : parts_) part->similarity(formula, part->parameters);
  } catch (const InputError& reason) {
    throw InputError("The model " + name() + " cannot be used here: " + reason.what() + ".");
  }
  if (design.task == Task::recognition) {
    formula.steps.emplace_back(step::Threshold{formula.add(threshold_parameter())});
  } else {
    formula.steps.emplace_back(step::Choice{});
  }
  return formula;
}

}  // namespace kindred::models
