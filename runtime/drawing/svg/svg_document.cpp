#include "runtime/drawing/svg/svg_document.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/common/text.hpp"
#include "runtime/drawing/svg/svg_forms.hpp"
#include "runtime/drawing/svg/svg_values.hpp"
#include "runtime/platform/encodings.hpp"

namespace kindred::svg {
namespace {

constexpr std::size_t nowhere = std::string::npos;
constexpr int deepest_element = 200;
constexpr int rank_of_style = 1 << 24;  // above that of any selector
constexpr int rank_of_important = 1 << 25;

std::string without_css_comments(std::string text) {
  for (std::size_t at = text.find("/*"); at != nowhere; at = text.find("/*", at)) {
    const std::size_t close = text.find("*/", at + 2);
    text.erase(at, close == nowhere ? nowhere : close + 2 - at);
  }
  return text;
}

// `compound` is such as "rect", "*", "#fin" or "path.dark.thin".
bool matches_alone(Element element, const std::string& compound) {
  for (std::size_t start = 0; start < compound.size();) {
    const std::size_t end = std::min(compound.find_first_of(".#", start + 1), compound.size());
    const std::string part = compound.substr(start, end - start);
    const bool is_class = part[0] == '.' && among(part.substr(1), element.attribute("class").value());
    const bool is_id = part[0] == '#' && part.substr(1) == element.attribute("id").value();
    if (!is_class && !is_id && part != "*" && part != name_of(element)) return false;
    start = end;
  }
  return true;
}

bool matches(Element element, const std::vector<std::string>& selector) {
  if (!matches_alone(element, selector.back())) return false;
  auto wanted = selector.rbegin() + 1;
  for (Element above = element.parent(); above.type() == pugi::node_element; above = above.parent()) {
    if (wanted != selector.rend() && matches_alone(above, *wanted)) ++wanted;
  }
  return wanted == selector.rend();
}

int specificity(const std::vector<std::string>& selector) {
  std::ptrdiff_t rank = 0;
  for (const std::string& compound : selector) {
    rank += (std::ranges::count(compound, '#') << 16) + (std::ranges::count(compound, '.') << 8);
    if (compound.find_first_of(".#*") != 0) ++rank;
  }
  return static_cast<int>(rank);
}

}  // namespace

std::string name_of(Element element) {
  if (element.type() != pugi::node_element) return {};
  const std::string written = element.name();
  const std::size_t colon = written.find(':');
  const std::string declaration = colon == nowhere ? "xmlns" : "xmlns:" + written.substr(0, colon);
  while (!element.empty() && element.attribute(declaration.c_str()).empty()) element = element.parent();
  const bool is_svg = element.empty()
                          ? colon == nowhere
                          : element.attribute(declaration.c_str()).value() == std::string("http://www.w3.org/2000/svg");
  const std::string name = written.substr(colon + 1);
  return is_svg && !among(name, "title desc metadata") ? name : "";
}

std::vector<Element> elements_in(Element parent) {
  std::vector<Element> elements(parent.begin(), parent.end());
  std::erase_if(elements, [](Element element) { return name_of(element).empty(); });
  return elements;
}

Document::Document(std::string_view bytes, std::filesystem::path file) : text_(decoded(bytes)), file_(std::move(file)) {
  const pugi::xml_parse_result parsed = xml_.load_buffer(
      text_.data(), text_.size(), pugi::parse_default | pugi::parse_doctype | pugi::parse_pi, pugi::encoding_utf8);
  constexpr std::string_view not_svg = "this is not an SVG drawing. Save it again as plain SVG.";
  if (root().empty()) fail_at(0, not_svg);
  if (!parsed) {
    fail_at(parsed.offset, text_.find("svg>") == nowhere
                               ? "the file stops before </svg>. Save or copy it again."
                               : "a tag is broken or not closed here. Correct it, or save the drawing again.");
  }
  for (const Element node : xml_) read_prologue(node);
  read_element(root(), 0);
  if (name_of(root()) != "svg") fail(root(), not_svg);
}

void Document::read_prologue(Element node) {
  if (node.name() == std::string("xml-stylesheet")) cannot_draw(node, "a linked style sheet", "Put it in <style>");
  if (node.type() == pugi::node_element && node != root()) fail(node, "this comes after </svg>. Remove it.");
  if (node.type() != pugi::node_doctype) return;
  // Illustrator names its namespaces and styles here.
  const std::vector<std::string> declarations = split(node.value(), '<');
  for (std::size_t index = 1; index < declarations.size(); ++index) {
    if (declarations[index].starts_with("!--")) continue;
    const std::vector<std::string> pieces = split(declarations[index], '"');
    const std::vector<std::string> words = words_of(pieces.empty() ? "" : pieces[0], "\t\r\n");
    if (words.size() > 2 && words[2].starts_with("xmlns:")) continue;
    if (pieces.size() != 3 || words.size() != 2 || words[0] != "!ENTITY") {
      cannot_draw(node, "what this DOCTYPE declares", "Save the drawing as plain SVG");
    }
    entities_.emplace("&" + words[1] + ";", pieces[1]);
  }
}

void Document::read_element(Element element, int depth) {
  for (pugi::xml_attribute attribute : element.attributes()) {
    if (element.attribute(attribute.name()) != attribute) {
      fail(element, fmt::format("\"{}\" is given twice. Remove one.", attribute.name()));
    }
    const auto entity = entities_.find(attribute.value());
    if (entity != entities_.end()) attribute.set_value(entity->second.c_str());
  }
  const std::string name = name_of(element);
  if (name.empty()) return;
  if (!is_still_element(name)) refuse_element(element);
  if (depth > deepest_element) cannot_draw(element, "groups so deep", "Ungroup them");
  by_id_.emplace(element.attribute("id").value(), element);
  if (name == "style") read_sheet(element);
  for (const Element child : element) read_element(child, depth + 1);
}

void Document::read_sheet(Element sheet) {
  if (!among(sheet.attribute("media").as_string("all"), "all screen") ||
      !among(sheet.attribute("type").as_string("text/css"), "text/css")) {
    cannot_draw(sheet, "a style sheet of this type or for these media", "Write a plain <style>");
  }
  std::string text;
  for (const Element piece : sheet) text += piece.value();
  for (const std::string& rule : split(without_css_comments(text), '}')) {
    if (rule.empty() || rule.starts_with("@font-face")) continue;
    const std::vector<std::string> halves = split(rule, '{');
    if (halves.size() != 2 || halves[0].find_first_of("@:[]>+~|\\()&;<!\"'") != nowhere) {
      cannot_draw(sheet, fmt::format("the style rule \"{:.40}\"", halves[0]), "Select by element, class or id");
    }
    for (const std::string& selector : split(halves[0], ',')) {
      if (selector.empty()) cannot_draw(sheet, "a style rule with a stray comma", "Remove it");
      rules_.push_back({words_of(selector, "\t\r\n"), halves[1], sheet});
    }
  }
}

void Document::declare(std::map<std::string, Given>& given, const std::string& declarations, Element place,
                       int rank) const {
  for (const std::string& declaration : split(declarations, ';')) {
    const std::size_t colon = declaration.find(':');
    const std::string name = ascii_lower(trimmed(declaration.substr(0, colon)));
    if (name.empty() || changes_nothing(name)) continue;
    if (colon == nowhere || !properties().contains(name)) {
      cannot_draw(place, fmt::format("the style \"{:.40}\"", declaration), "Get the same look without it");
    }
    const std::size_t important = declaration.find("!important");
    const Given next{trimmed(declaration.substr(0, important).substr(colon + 1)), place,
                     important == nowhere ? rank : rank + rank_of_important};
    if (!next.value.empty() && next.rank >= given[name].rank) given[name] = next;
  }
}

std::map<std::string, Document::Given> Document::given_to(Element element) const {
  std::map<std::string, Given> given;
  for (const pugi::xml_attribute attribute : element.attributes()) {
    const std::string name = attribute.name();
    const std::string value = trimmed(attribute.value());
    if (name.ends_with(":href")) given.try_emplace("href", Given{value, element});
    if (!value.empty() && name.find(':') == nowhere && !changes_nothing(name)) given[name] = {value, element};
  }
  for (const Rule& rule : rules_) {
    if (matches(element, rule.selector)) declare(given, rule.declarations, rule.sheet, specificity(rule.selector));
  }
  declare(given, without_css_comments(element.attribute("style").value()), element, rank_of_style);
  return given;
}

Settings Document::settings_of(Element element, const Settings& parent) const {
  Settings settings;
  for (const auto& [name, property] : properties()) {
    settings[name] = property.inherited && !parent.empty() ? parent.at(name) : std::string(property.initial);
  }
  const std::map<std::string, Given> given = given_to(element);
  const bool hidden = given.contains("display") && ascii_lower(given.at("display").value) == "none";
  for (const auto& [name, setting] : given) {
    const bool is_property = properties().contains(name);
    const std::string value =
        is_property && !setting.value.starts_with("url(") ? ascii_lower(setting.value) : setting.value;
    if (is_property && (value == "inherit" || (name == "color" && value == "currentcolor"))) {
      if (!parent.empty()) settings[name] = parent.at(name);
    } else if (const auto remedy = remedy_for(name_of(element), name, value); !remedy) {
      settings[name] = value;
    } else if (!hidden) {
      if (!is_drawn_element(name_of(element))) refuse_element(element);
      cannot_draw(setting.place, fmt::format("{}=\"{:.40}\"", name, setting.value), *remedy);
    }
  }
  return settings;
}

Settings Document::settings_of(Element element) const {
  return settings_of(element, element == root() ? Settings() : settings_of(element.parent()));
}

Element Document::find(const std::string& id, std::string_view kinds, Element user) const {
  const auto found = by_id_.find(id);
  if (id.empty() || found == by_id_.end()) {
    cannot_draw(user, fmt::format("\"#{}\", to which <{}> refers, as it is not in the file", id, name_of(user)),
                "Put it back");
  }
  if (!among(name_of(found->second), kinds)) refuse_element(found->second);
  return found->second;
}

Element Document::linked(Element user, const Settings& settings, std::string_view kinds) const {
  if (!settings.contains("href") || !settings.at("href").starts_with('#')) {
    cannot_draw(user, fmt::format("<{}> of something outside the file", name_of(user)), "Copy that in");
  }
  return find(settings.at("href").substr(1), kinds, user);
}

void Document::fail_at(std::ptrdiff_t offset, std::string_view problem_and_remedy) const {
  const auto line = std::ranges::count(std::string_view(text_).substr(0, offset), '\n') + 1;
  throw InputError(fmt::format("{}, line {}: {}", file_.string(), line, problem_and_remedy));
}

void Document::fail(Element place, std::string_view problem_and_remedy) const {
  fail_at(place.offset_debug(), problem_and_remedy);
}

void Document::cannot_draw(Element place, std::string_view what, std::string_view remedy) const {
  fail(place, fmt::format("Kindred cannot draw {}. {}, or export the picture as PNG.", what, remedy));
}

void Document::refuse_element(Element element) const {
  cannot_draw(element, fmt::format("<{}> here", name_of(element)), remedy_for(name_of(element)));
}

}  // namespace kindred::svg
