#pragma once

#include <string>
#include <string_view>

#include "runtime/report/document/document.hpp"

namespace kindred::report {

// A whole page that needs no other file and runs no script.
std::string to_html(const Document& document);
// A file of its own, in which the title and the caption are not drawn.
std::string to_svg(const Figure& figure);

}  // namespace kindred::report
