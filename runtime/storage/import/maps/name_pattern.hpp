#pragma once

#include <optional>
#include <string>

namespace kindred {

// What "*" must not cut in two.
enum class WholePart { word, number };

// What "{}" stands for in a pattern such as "sub{}_*.csv". Where "*" leaves a choice, the shortest whole part.
// It is empty only if nothing longer fits.
std::optional<std::string> marked_part(std::string pattern, std::string text, WholePart whole);

// Whether the whole text fits a pattern in which "*" stands for anything. Letter case makes no difference.
bool fits_pattern(const std::string& pattern, const std::string& text);

}  // namespace kindred
