#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace kindred {

inline constexpr std::size_t svg_colour_length = 7;  // "#rrggbb"

// "#rgb" or "#rrggbb".
bool is_hex_colour(std::string_view text);

// SDL2_image draws only part of SVG and passes over the rest in silence. Throws InputError, with the line and a remedy,
// for what it would leave out or draw wrongly.
void check_svg(std::string_view svg, const std::filesystem::path& file);

// What to give the renderer. Each key of `colours`, a lower-case "#rrggbb", is replaced by its value.
std::string svg_to_draw(std::string_view svg, const std::map<std::string, std::string>& colours);

}  // namespace kindred
