#pragma once

#include <optional>
#include <string>

namespace kindred {

// What "*" must not cut in two.
enum class WholePart { word, number };

// What "{}" stands for in a pattern such as "sub{}_*.csv". Where "*" leaves a choice, the shortest whole part.
std::optional<std::string> marked_part(std::string pattern, std::string text, WholePart whole);

}  // namespace kindred
