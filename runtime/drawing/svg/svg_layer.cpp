#include "runtime/drawing/svg/svg_layer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <ranges>

#include "runtime/common/text.hpp"
#include "runtime/drawing/svg/svg_forms.hpp"
#include "runtime/drawing/svg/svg_shape.hpp"

namespace kindred::svg {
namespace {

using Parts = std::vector<SvgPart>;

constexpr int deepest_nesting = 120;  // the renderer keeps 128 transforms
constexpr int most_elements = 200'000;

// Where an element is drawn, which for a clone is not where it stands in the file.
struct Place {
  Settings inherited;
  std::vector<std::string> transforms;  // from the page inwards
  Axes axes;
  bool clipping = false;
  int depth = 0;

  void move_by(const std::string& text) {
    const Transform transform = transform_of(text).value();
    transforms.push_back(transform.text);
    axes = axes * transform.axes;
  }
};

class Reader {
 public:
  explicit Reader(const Page& page) : page_(page), document_(page.document) {}

  Parts read(Element element, Place place) {
    if (++place.depth > deepest_nesting || ++elements_ > most_elements) {
      document_.cannot_draw(element, "so many groups or clones, or one that holds itself", "Ungroup or unlink them");
    }
    place.inherited = document_.settings_of(element, place.inherited);
    const Settings& settings = place.inherited;
    if (settings.at("display") == "none") return {};
    if (settings.contains("transform")) place.move_by(settings.at("transform"));
    if (name_of(element) == "use") {
      place.move_by(fmt::format("translate({} {})", page_.length(settings, "x"), page_.length(settings, "y")));
    }

    SvgPart group{.parts = contents_of(element, place),
                  .opacity = place.clipping ? 1 : share_of(settings.at("opacity")).value()};
    if (const auto id = id_in_url(settings.at("clip-path"))) {
      if (element == document_.root() || name_of(element) == "clipPath") {
        document_.cannot_draw(element, "a clip on the page or on another clip", "Put it on a group");
      }
      group.clip = clip_of(document_.find(*id, "clipPath", element), place);
      return group.clip.empty() ? Parts() : Parts{std::move(group)};
    }
    if (group.opacity < 1 && group.parts.size() > 1) return {std::move(group)};
    for (SvgPart& part : group.parts) part.opacity *= group.opacity;
    return std::move(group.parts);
  }

 private:
  Parts contents_of(Element element, const Place& place) {
    const std::string name = name_of(element);
    if (among(name, shape_elements)) return shape_parts(element, place);
    if (name == "use") {
      const std::string kinds = fmt::format("{} {}", shape_elements, place.clipping ? "" : "g use symbol");
      return read(document_.linked(element, place.inherited, kinds), place);
    }
    const bool is_group = name == "symbol" ? place.inherited.at("overflow") == "visible" : among(name, "g a switch");
    if (place.clipping ? name != "clipPath" : !is_group && element != document_.root()) {
      document_.refuse_element(element);
    }
    Parts parts;
    for (const Element child : elements_in(element)) {
      // These are drawn only where they are referred to.
      if (among(name_of(child),
                "defs style symbol clipPath linearGradient radialGradient pattern mask marker filter")) {
        continue;
      }
      // A switch shows the first of its parts that needs no extension.
      if (name == "switch" && !child.attribute("requiredExtensions").empty()) continue;
      std::ranges::move(read(child, place), std::back_inserter(parts));
      if (name == "switch") break;
    }
    return parts;
  }

  Parts shape_parts(Element element, const Place& place) const {
    Settings settings = place.inherited;
    if (settings.at("visibility") != "visible") return {};
    if (place.clipping) {
      settings["fill"] = "black";
      settings["fill-opacity"] = "1";
      settings["fill-rule"] = settings.at("clip-rule");
      settings["stroke"] = "none";
    }
    Parts parts;
    for (std::string mark : marks_of(page_, element, settings, place.axes)) {
      for (const auto& each : std::views::reverse(place.transforms))
        mark = fmt::format("<g transform='{}'>{}</g>", each, mark);
      parts.push_back({.markup = std::move(mark)});
    }
    return parts;
  }

  Parts clip_of(Element clip, Place place) {
    place.inherited = document_.settings_of(clip.parent());
    place.clipping = true;
    return read(clip, std::move(place));
  }

  const Page& page_;
  const Document& document_;
  int elements_ = 0;
};

struct View {
  std::string tag;  // that opens the drawing
  Point size;       // in the drawing's own units
  Axes axes;        // how it is stretched to fill the page
};

View view_of(const Document& document) {
  Settings settings = document.settings_of(document.root());
  const Point outer(length_of(settings["width"], 0).value_or(0), length_of(settings["height"], 0).value_or(0));
  const bool sized = outer.real() * outer.imag() > 0;
  std::vector<double> view = numbers_of(settings["viewBox"]).value();
  if (view.empty()) view = {0, 0, outer.real(), outer.imag()};
  if (view.size() != 4 || view[2] <= 0 || view[3] <= 0) {
    document.fail(document.root(), "the page has no size. Give <svg> a viewBox, the same for every layer.");
  }
  std::string tag = fmt::format("<svg viewBox='{}'", fmt::join(view, " "));
  const Point size(view[2], view[3]);
  if (!sized) return {tag + ">", size};

  // The renderer stretches the view to the page unless it is told how to align them.
  const Axes stretch{{outer.real() / view[2], 0}, {0, outer.imag() / view[3]}};
  std::string& alignment = settings["preserveAspectRatio"];
  if (alignment.empty()) alignment = stretch.distortion() < 1e-6 * stretch.scale() ? "none" : "xMidYMid";
  std::ranges::replace(alignment, 'Y', 'y');  // as the renderer spells it
  return {fmt::format("{} width='{}' height='{}' preserveAspectRatio='{}'>", tag, ascii_lower(settings["width"]),
                      ascii_lower(settings["height"]), alignment),
          size,
          alignment.starts_with("none") ? Axes{stretch.x / stretch.scale(), stretch.y / stretch.scale()} : Axes()};
}

}  // namespace
}  // namespace kindred::svg

namespace kindred {

SvgDrawing read_svg(std::string_view svg, const std::filesystem::path& file,
                    const std::map<std::string, std::string>& recolour) {
  const svg::Document document(svg, file);
  const svg::View view = svg::view_of(document);
  const svg::Page page{document, recolour, view.size};
  return {view.tag, svg::Reader(page).read(document.root(), {.axes = view.axes})};
}

}  // namespace kindred
