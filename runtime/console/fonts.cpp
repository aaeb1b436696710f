#include "runtime/console/fonts.hpp"

#include <imgui.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <vector>

#include "runtime/common/files.hpp"
#include "runtime/drawing/installed_fonts.hpp"
#include "runtime/drawing/text_painter.hpp"

namespace kindred {
namespace {

constexpr std::array<ImWchar, 5> usual_characters{0x20, 0x17F, 0x2010, 0x2030, 0};

struct FontStore {
  std::set<ImWchar> further;
  bool has_new = false;
  std::map<std::filesystem::path, std::string> files;
  std::set<std::vector<ImWchar>> ranges;  // the atlas only points to these and the files
};
FontStore font_store;

void note_characters(const std::string& text) {
  for (const char32_t character : characters_of(text)) {
    const bool is_usual =
        character <= usual_characters[1] || (character >= usual_characters[2] && character <= usual_characters[3]);
    if (!is_usual && character <= IM_UNICODE_CODEPOINT_MAX && font_store.further.insert(character).second)
      font_store.has_new = true;
  }
}

ImFont* add_face(const FontFace& face, float size, const ImWchar* ranges, bool merged) {
  std::string& bytes = font_store.files[face.file];
  if (bytes.empty()) bytes = read_file(face.file);
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.FontNo = face.index & 0xFFFF;  // the rest names a variation
  config.MergeMode = merged;
  config.OversampleH = 2;
  return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(bytes.data(), static_cast<int>(bytes.size()), size, &config,
                                                    ranges);
}

// Dear ImGui reads only outlines, and a font of coloured pictures would fail the whole atlas.
bool has_outlines(const FontFace& face) {
  const std::string name = face.file.filename().string();
  return name.find("Emoji") == std::string::npos &&
         (name.ends_with("tf") || name.ends_with("tc") || name.ends_with("TF"));
}

}  // namespace

std::string drawable(const std::string& text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return text;
  std::string shown = in_visual_order(text);
  note_characters(text);
  note_characters(shown);
  return shown;
}

bool has_new_characters() { return font_store.has_new; }

ImFont* add_font(float size, bool bold) {
  font_store.has_new = false;
  ImFont* const font = add_face(font_with('a', bold), size, usual_characters.data(), false);
  std::map<FontFace, std::vector<ImWchar>> by_face;
  for (const ImWchar character : font_store.further) {
    std::vector<ImWchar>& ranges = by_face[font_with(character, bold)];
    ranges.insert(ranges.end(), {character, character});
  }
  for (auto& [face, ranges] : by_face) {
    ranges.push_back(0);
    if (has_outlines(face)) add_face(face, size, font_store.ranges.insert(ranges).first->data(), true);
  }
  return font;
}

}  // namespace kindred
