#pragma once

#include <filesystem>

#include "runtime/report/document.hpp"

namespace kindred::report {

// Saves each figure as an SVG file and a CSV file of its data, and removes those that an earlier analysis left.
void write_figures(const Document& document, const std::filesystem::path& folder);

}  // namespace kindred::report
