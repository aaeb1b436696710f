#pragma once

#include <string>

#include "runtime/report/document.hpp"

namespace kindred::report {

// A whole page that needs no other file and runs no script.
std::string to_html(const Document& document);

}  // namespace kindred::report
