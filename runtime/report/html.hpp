#pragma once

#include <string>
#include <string_view>

#include "runtime/report/document.hpp"

namespace kindred::report {

// Marks a page as ours.
inline constexpr std::string_view generator_tag = R"(<meta name="generator" content="Kindred">)";

// A whole page that needs no other file and runs no script.
std::string to_html(const Document& document);

}  // namespace kindred::report
