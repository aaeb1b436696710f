#include "models/library/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "models/library/exemplar.hpp"
#include "models/library/gamma.hpp"
#include "models/library/prototype.hpp"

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
  static const std::vector<Component> components{
      library::prototype(),
      library::exemplar(),
  };
  return components;
}

std::span<const Component> modifiers() {
  static const std::vector<Component> components{
      library::gamma(),
  };
  return components;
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

}  // namespace kindred::models
