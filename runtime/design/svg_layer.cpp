#include "runtime/design/svg_layer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "models/core/errors.hpp"
#include "runtime/common/text.hpp"

namespace kindred {
namespace {

constexpr std::size_t nowhere = std::string::npos;
constexpr std::string_view spaces = " \t\r\n";

// The renderer ends a comment at its first '>', and would draw shapes that were commented out. Line numbers are kept.
std::string without_comments(std::string_view svg) {
  std::string text(svg);
  for (std::size_t at = text.find("<!--"); at != nowhere; at = text.find("<!--", at)) {
    const std::size_t close = text.find("-->", at);
    for (const std::size_t end = close == nowhere ? text.size() : close + 3; at < end; ++at) {
      if (text[at] != '\n') text[at] = ' ';
    }
  }
  return text;
}

struct Property {
  std::size_t at = 0;
  std::string value;
};

class SvgCheck {
 public:
  SvgCheck(std::string_view svg, std::filesystem::path file) : text_(without_comments(svg)), file_(std::move(file)) {}

  void run() const {
    check_page();
    check_elements();
    check_effects();
    for (const char* property : {"fill", "stroke", "stop-color"}) {
      for (const Property& paint : settings(property)) check_paint(paint);
    }
  }

 private:
  [[noreturn]] void fail(std::size_t at, std::string_view problem_and_remedy) const {
    const auto line = std::ranges::count(std::string_view(text_).substr(0, at), '\n') + 1;
    throw InputError(fmt::format("{}, line {}: {}", file_.string(), line, problem_and_remedy));
  }

  [[noreturn]] void cannot_draw(std::size_t at, std::string_view what, std::string_view remedy) const {
    fail(at, fmt::format("Kindred cannot draw {}. {}, or export the layer as PNG.", what, remedy));
  }

  [[nodiscard]] std::size_t find_element(std::string_view name, std::size_t from = 0) const {
    const std::string opening = fmt::format("<{}", name);
    for (std::size_t at = text_.find(opening, from); at != nowhere; at = text_.find(opening, at + 1)) {
      if (text_.find_first_of(" \t\r\n/>", at) == at + opening.size()) return at;
    }
    return nowhere;
  }

  // Wherever the property is set, as an attribute or in a style.
  [[nodiscard]] std::vector<Property> settings(std::string_view property) const {
    std::vector<Property> found;
    for (std::size_t at = text_.find(property, 1); at != nowhere; at = text_.find(property, at + 1)) {
      if (std::string_view(" \t\r\n\"';{").find(text_[at - 1]) == nowhere) continue;
      const std::size_t sign = text_.find_first_not_of(spaces, at + property.size());
      if (sign == nowhere || (text_[sign] != '=' && text_[sign] != ':')) continue;
      const std::size_t start = std::min(text_.find_first_not_of(" \t\r\n\"'", sign + 1), text_.size());
      found.push_back({at, trimmed(text_.substr(start, text_.find_first_of("\"';}", start) - start))});
    }
    return found;
  }

  void check_page() const {
    const std::size_t root = find_element("svg");
    if (root == nowhere) fail(0, "this is not an SVG drawing. Save it again as plain SVG, in UTF-8.");
    const std::string tag = text_.substr(root, text_.find('>', root) - root);
    if (!tag.ends_with('/') && text_.find("</svg") == nowhere) {
      fail(text_.size(), "the file stops before </svg>. Save or copy it again.");
    }
    // Without a page, the renderer stretches each layer's shapes to fill the frame.
    const bool sized = tag.find("width") != nowhere && tag.find("height") != nowhere && tag.find('%') == nowhere;
    if (!sized && tag.find("viewBox") == nowhere) {
      fail(root, "the page has no size. Give <svg> the same viewBox as the other layers.");
    }
    if (const std::size_t inner = find_element("svg", root + 1); inner != nowhere) {
      cannot_draw(inner, "one <svg> inside another", "Make the inner one a group");
    }
  }

  void check_elements() const {
    static constexpr std::array<std::array<std::string_view, 2>, 11> unsupported{{
        {"use", "Unlink the clones"},
        {"symbol", "Unlink the symbols"},
        {"text", "Convert the text to paths"},
        {"flowRoot", "Convert the text to paths"},
        {"image", "Make the picture a layer of its own"},
        {"pattern", "Use a colour or a gradient"},
        {"foreignObject", "Remove it"},
        {"animate", "Remove it"},
        {"animateTransform", "Remove it"},
        {"clipPath", "Cut the shapes themselves and delete the clip"},
        {"mask", "Cut the shapes themselves and delete the mask"},
    }};
    for (const auto& [name, remedy] : unsupported) {
      if (const std::size_t at = find_element(name); at != nowhere) cannot_draw(at, fmt::format("<{}>", name), remedy);
    }
  }

  void check_effects() const {
    for (const char* property : {"clip-path", "filter", "marker", "marker-start", "marker-mid", "marker-end",
                                 "mix-blend-mode", "visibility"}) {
      for (const auto& [at, value] : settings(property)) {
        if (value != "none" && value != "normal" && value != "visible") {
          cannot_draw(at, fmt::format("the setting \"{}\"", property), "Get the same look from plain shapes");
        }
      }
    }
  }

  void check_paint(const Property& paint) const {
    // The renderer turns every other name into grey.
    static constexpr std::array<std::string_view, 11> names{"none",  "black", "white",  "grey", "gray",   "red",
                                                            "green", "blue",  "yellow", "cyan", "magenta"};
    const std::string& value = paint.value;
    if (value.starts_with("url(#")) {
      const std::string id = value.substr(5, value.find(')') - 5);
      const auto defines = [&](const Property& other) { return other.value == id && other.at < paint.at; };
      if (std::ranges::none_of(settings("id"), defines)) {
        cannot_draw(paint.at, fmt::format("the gradient \"{}\" before it is defined", id), "Move <defs> to the top");
      }
    } else if (!is_hex_colour(value) && !value.starts_with("rgb(") && std::ranges::count(names, value) == 0) {
      cannot_draw(paint.at, fmt::format("the colour \"{}\"", value), "Write it as #rrggbb");
    }
  }

  std::string text_;
  std::filesystem::path file_;
};

}  // namespace

bool is_hex_colour(std::string_view text) {
  return (text.size() == 4 || text.size() == svg_colour_length) && text.front() == '#' &&
         text.find_first_not_of("0123456789abcdefABCDEF", 1) == nowhere;
}

void check_svg(std::string_view svg, const std::filesystem::path& file) { SvgCheck(svg, file).run(); }

std::string svg_to_draw(std::string_view svg, const std::map<std::string, std::string>& colours) {
  std::string text = without_comments(svg);
  for (std::size_t at = text.find('#'); at != nowhere; at = text.find('#', at + 1)) {
    const auto swap = colours.find(ascii_lower(text.substr(at, svg_colour_length)));
    if (swap != colours.end()) text.replace(at, svg_colour_length, swap->second);
  }
  return text;
}

}  // namespace kindred
