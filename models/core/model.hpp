#pragma once

#include <string>
#include <vector>

#include "models/core/formula.hpp"

namespace kindred::models {

// A base model, such as "exemplar", or a modifier, such as "gamma".
struct Component {
  std::string name;
  std::string meaning;
  std::string source;
  std::vector<Parameter> parameters;
  // Adds the steps that make or change similarities. It is handed the parameters declared above.
  void (*similarity)(Formula&, const std::vector<Parameter>&) = nullptr;
};

// A base and its modifiers, in the order in which they apply.
class Model {
 public:
  explicit Model(std::vector<const Component*> parts) : parts_(std::move(parts)) {}

  [[nodiscard]] std::string name() const;
  // Throws InputError, with the reason, where the model means nothing on this design.
  [[nodiscard]] Formula formula(const Design& design) const;

 private:
  std::vector<const Component*> parts_;
};

// The parameters that several models share.
Parameter sensitivity_parameter();
Parameter threshold_parameter();

}  // namespace kindred::models
