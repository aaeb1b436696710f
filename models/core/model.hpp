#pragma once

#include <string>
#include <vector>

#include "models/core/boundary.hpp"
#include "models/core/fitter.hpp"

namespace kindred::models {

// For a model that steps cannot express.
struct OwnWay {
  std::function<Predictions(const Design&, const NamedValues&)> predict;
  std::function<std::unique_ptr<Fitter>(const FitRequest&)> fitter;
  // A learning model goes through Design::lessons in their order, and is fitted to a person's whole sequence.
  bool learns = false;
  // A decision bound has this instead, and looks at no training.
  std::function<Boundary(const NamedValues&, std::size_t features)> boundary;
};

// A base model, such as "exemplar", or a modifier, such as "gamma".
struct Component {
  std::string name;
  std::string meaning;
  std::string source;
  std::vector<Parameter> parameters;
  bool recognition = false;  // whether it has a form for that task
  bool uses_prototypes = false;
  bool is_rule = false;        // on one feature, so that a verdict needs no rule of its own beside it
  std::string usual_modifier;  // one that many people's answers need, and that a verdict therefore allows for
  // Modifiers that it cannot be combined with, and why.
  std::vector<std::pair<std::string, std::string>> clashes;

  // These add its steps, before and after the response is chosen. They are handed the parameters declared above, and
  // throw InputError with the reason if the design does not suit.
  std::function<void(Formula&, const std::vector<Parameter>&)> similarity;
  void (*after_choice)(Formula&, const std::vector<Parameter>&) = nullptr;
  // Why the test's items cannot tell its parameters apart; empty if they can.
  std::string (*unidentifiable)(const Design&) = nullptr;
  std::optional<OwnWay> own_way;  // with one, `similarity` only declares the parameters
};

// A base and its modifiers, in the order in which they apply.
class Model {
 public:
  explicit Model(std::vector<const Component*> parts);  // throws InputError if two clash

  [[nodiscard]] std::string name() const;
  [[nodiscard]] const std::vector<const Component*>& parts() const { return parts_; }
  // Whether its predictions depend on the design's prototypes.
  [[nodiscard]] bool uses_prototypes() const { return parts_.front()->uses_prototypes; }
  [[nodiscard]] const std::optional<OwnWay>& own_way() const { return parts_.front()->own_way; }
  [[nodiscard]] bool learns() const { return own_way() && own_way()->learns; }
  [[nodiscard]] bool is_bound() const { return own_way() && own_way()->boundary; }
  [[nodiscard]] bool has_form_for(Task task) const;
  // Throws InputError, with the reason, where the model means nothing on this design.
  [[nodiscard]] Formula formula(const Design& design) const;
  // Throws the same where it could be applied but not fitted.
  void check_identifiable(const Design& design) const;

 private:
  std::vector<const Component*> parts_;
};

// The parameters that several models share.
Parameter sensitivity_parameter();
Parameter threshold_parameter();
Parameter guess_parameter();

// With probability `guess`, each response is equally likely.
void add_guessing(Formula& formula, const Parameter& guess);
// For models that count matching features. Throws InputError for any other design.
void require_feature_matches(const Design& design);

}  // namespace kindred::models
