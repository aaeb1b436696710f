#include "runtime/console/builder/mistake.hpp"

#include "runtime/report/document/wording.hpp"

namespace kindred::console {
namespace {

std::optional<Mistake> mistake_within(const Json& value, const JsonPath& path, const std::string& problem) {
  if (value.is_list() || value.is_object()) {
    for (std::size_t index = 0; const Json& child : value.is_list() ? value.items() : value.members()) {
      const std::string step = value.is_list() ? std::to_string(index++) : child.key();
      if (auto found = mistake_within(child, path / step, problem)) return found;
    }
  }
  // A phase's place may go on to say in which condition or task.
  const std::string place = value.place();
  if (!problem.starts_with(place + ": ") && !problem.starts_with(place + ", in ")) return std::nullopt;
  std::string words = problem.substr(place.size() + 2);
  if (problem[place.size()] == ',') words = report::capitalised(words);
  return Mistake{path, words, path.empty() ? words : "At " + value.path() + ": " + words};
}

}  // namespace

Mistake mistake_in(const Json& study, const std::string& problem) {
  if (problem.empty()) return {};
  return mistake_within(study, {}, problem).value_or(Mistake{{}, problem, problem});
}

}  // namespace kindred::console
