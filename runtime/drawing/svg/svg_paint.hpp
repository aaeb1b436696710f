#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/drawing/svg/svg_document.hpp"
#include "runtime/drawing/svg/svg_outline.hpp"

namespace kindred::svg {

// What all the shapes of a file share.
struct Page {
  const Document& document;
  const std::map<std::string, std::string>& recolour;
  Point size;  // in the drawing's own units

  // An attribute or property in those units, or 0. Its name says what a percentage is of.
  [[nodiscard]] double length(const Settings& settings, const std::string& name) const;
  [[nodiscard]] double diagonal() const;  // as SVG has it: the side, if the page is square
};

// A fill or a stroke, as the renderer must be told it.
struct Paint {
  std::string gradient;    // markup to put before the shape
  std::string attributes;  // empty if there is nothing to paint
};

// `role` is "fill" or "stroke". `box` is around the shape.
Paint paint_of(const Page& page, Element shape, const Settings& settings, const std::string& role, const Box& box);

}  // namespace kindred::svg
