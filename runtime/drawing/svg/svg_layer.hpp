#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace kindred {

// One fill or stroke, or a group that must be drawn by itself before it is faded or clipped.
struct SvgPart {
  std::string markup;          // empty for a group
  std::vector<SvgPart> parts;  // back to front
  std::vector<SvgPart> clip;   // if there is any, the group shows only where this is drawn
  double opacity = 1;
};

struct SvgDrawing {
  std::string page;  // the opening <svg> tag
  std::vector<SvgPart> parts;
};

// SDL2_image draws only part of SVG, and passes over the rest in silence. So it never sees a user's file: this writes
// the drawing anew in the few forms that it draws as a browser does, and throws InputError, with the line and a remedy,
// for whatever cannot be written so. A colour written as a key of `recolour`, a lower-case "#rrggbb", becomes its
// value.
SvgDrawing read_svg(std::string_view svg, const std::filesystem::path& file,
                    const std::map<std::string, std::string>& recolour = {});

}  // namespace kindred
