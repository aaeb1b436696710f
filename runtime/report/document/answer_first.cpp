#include "runtime/report/document/answer_first.hpp"

#include <algorithm>

namespace kindred::report {
namespace {

// Each is titled with what its section is about.
Figures leading_figures(const Document& document) {
  constexpr std::size_t most = 8;
  Figures found;
  std::string topic;
  for (const Element& element : document.elements) {
    if (const auto* const heading = std::get_if<Heading>(&element)) topic = heading->topic;
    const auto* const figures = std::get_if<Figures>(&element);
    if (figures == nullptr) continue;
    for (const Figure& figure : *figures) {
      if (!figure.leads || found.size() == most) continue;
      found.push_back(figure);
      if (!topic.empty()) found.back().title = topic + ": " + figure.title;
    }
  }
  return found;
}

}  // namespace

Document answer_first(Document document) {
  Figures leading = leading_figures(document);
  if (leading.empty()) return document;
  std::vector<Element>& elements = document.elements;
  for (Element& element : elements) {
    if (auto* const heading = std::get_if<Heading>(&element)) heading->folded = !heading->opens_part;
  }
  const auto is_heading = [](const Element& element) { return std::holds_alternative<Heading>(element); };
  elements.insert(std::ranges::find_if(elements, is_heading), {Heading{"Main figures"}, std::move(leading)});
  return document;
}

}  // namespace kindred::report
