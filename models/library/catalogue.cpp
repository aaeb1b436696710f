#include "models/library/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "models/library/additive_exemplar.hpp"
#include "models/library/additive_prototype.hpp"
#include "models/library/bias.hpp"
#include "models/library/blend.hpp"
#include "models/library/conjunction.hpp"
#include "models/library/exemplar.hpp"
#include "models/library/gamma.hpp"
#include "models/library/guess.hpp"
#include "models/library/learners.hpp"
#include "models/library/linear_bound.hpp"
#include "models/library/low_sensitivity.hpp"
#include "models/library/mixture.hpp"
#include "models/library/one_bound.hpp"
#include "models/library/prototype.hpp"
#include "models/library/quadratic_bound.hpp"
#include "models/library/rule.hpp"
#include "models/library/softmax.hpp"
#include "models/library/twin_sensitivity.hpp"

namespace kindred::models {
namespace {

const Component* find_part(std::string_view name, std::span<const Component> choices, std::string_view kind) {
  const auto found = std::ranges::find(choices, name, &Component::name);
  if (found != choices.end()) return &*found;
  std::string names;
  for (const Component& choice : choices) names += (names.empty() ? "" : ", ") + choice.name;
  throw InputError(fmt::format("There is no {} \"{}\". The choices are: {}.", kind, name, names));
}

}  // namespace

std::span<const Component> base_models() {
  static const std::vector<Component> components = [] {
    std::vector<Component> all{
        library::prototype(),         library::exemplar(),        library::additive_prototype(),
        library::additive_exemplar(), library::low_sensitivity(), library::twin_sensitivity(),
        library::mixture(),           library::blend(),           library::rule(),
        library::one_bound(),         library::conjunction(),     library::linear_bound(),
        library::quadratic_bound(),
    };
    std::ranges::move(library::learners(), std::back_inserter(all));
    return all;
  }();
  return components;
}

std::span<const Component> modifiers() {
  static const std::vector<Component> components{
      library::gamma(),
      library::bias(),
      library::softmax(),
      library::guess(),
  };
  return components;
}

std::vector<std::string> smith_minda_models() {
  return {"prototype+guess",       "exemplar+guess",       "additive-prototype+guess", "additive-exemplar+guess",
          "low-sensitivity+guess", "exemplar+gamma+guess", "twin-sensitivity+guess",   "mixture"};
}

Model find_model(std::string_view name) {
  std::vector<const Component*> parts;
  for (std::size_t start = 0; start <= name.size();) {
    const std::string_view word = name.substr(start, name.find('+', start) - start);
    const Component* part =
        parts.empty() ? find_part(word, base_models(), "model") : find_part(word, modifiers(), "modifier");
    if (std::ranges::count(parts, part) > 0) throw InputError(fmt::format("Give +{} only once.", word));
    parts.push_back(part);
    start += word.size() + 1;
  }
  std::sort(parts.begin() + 1, parts.end());
  return Model(parts);
}

Model with_usual_modifier(const Model& model) {
  const std::string& usual = model.parts().front()->usual_modifier;
  const auto stands_in = [&](const Component* part) {
    return part->name == usual ||
           std::ranges::count(part->clashes, usual, &decltype(part->clashes)::value_type::first) > 0;
  };
  return usual.empty() || std::ranges::any_of(model.parts(), stands_in) ? model
                                                                        : find_model(model.name() + "+" + usual);
}

}  // namespace kindred::models
