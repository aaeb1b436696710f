#pragma once

#include <string>
#include <vector>

#include "runtime/drawing/svg/svg_paint.hpp"

namespace kindred::svg {

// A shape's fill and its stroke, each as markup of its own, in the order of painting. `axes` lead to the page.
std::vector<std::string> marks_of(const Page& page, Element element, const Settings& settings, const Axes& axes);

}  // namespace kindred::svg
