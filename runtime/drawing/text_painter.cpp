#include "runtime/drawing/text_painter.hpp"

#include <SDL_ttf.h>
#include <fmt/core.h>
#include <fribidi.h>
#include <hb.h>

#include <algorithm>
#include <map>
#include <new>
#include <ranges>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "models/core/errors.hpp"
#include "runtime/drawing/installed_fonts.hpp"

namespace kindred {
namespace {

using Characters = std::vector<FriBidiChar>;

struct FontCloser {
  void operator()(TTF_Font* font) const { TTF_CloseFont(font); }
};
using OpenFont = std::unique_ptr<TTF_Font, FontCloser>;

// Line ends, direction marks and variation selectors need no glyph.
bool is_invisible(FriBidiChar character) {
  const auto kind = hb_unicode_general_category(hb_unicode_funcs_get_default(), character);
  return kind == HB_UNICODE_GENERAL_CATEGORY_CONTROL || kind == HB_UNICODE_GENERAL_CATEGORY_FORMAT ||
         (character >= 0xFE00 && character <= 0xFE0F);
}

Characters decode(std::string_view text) {
  Characters characters(text.size());
  characters.resize(fribidi_charset_to_unicode(FRIBIDI_CHAR_SET_UTF8, text.data(), text.size(), characters.data()));
  return characters;
}

std::string encode(std::span<const FriBidiChar> characters) {
  std::string text(4 * characters.size() + 1, '\0');
  text.resize(fribidi_unicode_to_charset(FRIBIDI_CHAR_SET_UTF8, characters.data(), characters.size(), text.data()));
  return text;
}

// The ISO 15924 name of the first letter's script. Unless it is told, SDL_ttf neither joins Arabic nor orders Indic.
std::string script_of(std::span<const FriBidiChar> characters) {
  hb_script_t script = HB_SCRIPT_COMMON;
  for (const FriBidiChar character : characters) {
    script = hb_unicode_script(hb_unicode_funcs_get_default(), character);
    if (script != HB_SCRIPT_COMMON && script != HB_SCRIPT_INHERITED) break;
  }
  std::string name(4, ' ');
  hb_tag_to_string(hb_script_to_iso15924_tag(script), name.data());
  return name;
}

// A stretch of one font and one direction, which SDL_ttf can shape in one call.
struct Run {
  std::string text;
  std::string script;
  TTF_Font* font = nullptr;
  bool right_to_left = false;

  [[nodiscard]] TTF_Font* shaping_font() const {
    TTF_SetFontScriptName(font, script.c_str());
    TTF_SetFontDirection(font, right_to_left ? TTF_DIRECTION_RTL : TTF_DIRECTION_LTR);
    return font;
  }
  [[nodiscard]] int width() const {
    int pixels = 0;
    if (TTF_SizeUTF8(shaping_font(), text.c_str(), &pixels, nullptr) != 0) throw_sdl_error("measure text");
    return pixels;
  }
};

struct Line {
  std::vector<Run> runs;  // from left to right
  int width = 0;
  bool right_to_left = false;
};

// One paragraph with each character's direction and font, ready to be cut into lines.
class Paragraph {
 public:
  Paragraph(Characters characters, std::vector<TTF_Font*> fonts, bool right_to_left)
      : characters_(std::move(characters)),
        fonts_(std::move(fonts)),
        types_(size()),
        levels_(size()),
        direction_(right_to_left ? FRIBIDI_PAR_RTL : FRIBIDI_PAR_ON) {
    std::vector<FriBidiBracketType> brackets(size());
    fribidi_get_bidi_types(characters_.data(), size(), types_.data());
    fribidi_get_bracket_types(characters_.data(), size(), types_.data(), brackets.data());
    if (fribidi_get_par_embedding_levels_ex(types_.data(), brackets.data(), size(), &direction_, levels_.data()) == 0) {
      throw std::bad_alloc();
    }
  }

  void wrap(int max_width, std::vector<Line>& lines) const {
    int begin = 0;
    do {
      const int end = max_width > 0 ? line_end(begin, max_width) : size();
      lines.push_back(line(begin, end));
      begin = end;
      while (begin < size() && characters_[begin] == ' ') ++begin;
    } while (begin < size());
  }

 private:
  [[nodiscard]] int size() const { return static_cast<int>(characters_.size()); }

  // Breaks after the last word that fits, or inside a word that is too long, as in scripts written without spaces.
  [[nodiscard]] int line_end(int begin, int max_width) const {
    int fitted = begin;
    for (int end = begin + 1; end <= size(); ++end) {
      if (end < size() && characters_[end] != ' ') continue;
      if (line(begin, end).width > max_width) break;
      fitted = end;
    }
    if (fitted > begin || begin == size()) return fitted;
    for (++fitted; fitted < size() && line(begin, fitted + 1).width <= max_width;) ++fitted;
    return fitted;
  }

  [[nodiscard]] Line line(int begin, int end) const {
    Line result{.right_to_left = FRIBIDI_IS_RTL(direction_) != 0};
    std::vector<Run> runs;
    std::vector<FriBidiCharType> types;
    std::vector<FriBidiLevel> levels;
    std::vector<FriBidiStrIndex> order;
    for (int first = begin, last = begin; first < end; first = last) {
      while (last < end && fonts_[last] == fonts_[first] && levels_[last] == levels_[first]) ++last;
      order.push_back(static_cast<int>(runs.size()));
      const std::span characters(&characters_[first], last - first);
      runs.push_back({encode(characters), script_of(characters), fonts_[first], levels_[first] % 2 != 0});
      types.push_back(FRIBIDI_TYPE_ON);
      levels.push_back(levels_[first]);
    }
    if (fribidi_reorder_line(0, types.data(), runs.size(), 0, direction_, levels.data(), nullptr, order.data()) == 0) {
      throw std::bad_alloc();
    }
    for (const int index : order) {
      result.width += runs[index].width();
      result.runs.push_back(std::move(runs[index]));
    }
    return result;
  }

  Characters characters_;
  std::vector<TTF_Font*> fonts_;
  std::vector<FriBidiCharType> types_;
  std::vector<FriBidiLevel> levels_;
  FriBidiParType direction_;
};

void draw(const Line& line, SDL_Color colour, int left, int baseline, SDL_Surface& page) {
  for (const Run& run : line.runs) {
    const int width = run.width();
    if (width == 0) continue;
    const Surface letters = own(TTF_RenderUTF8_Blended(run.shaping_font(), run.text.c_str(), colour), "draw text");
    SDL_Rect place{left, baseline - TTF_FontAscent(run.font), 0, 0};
    SDL_SetSurfaceBlendMode(letters.get(), SDL_BLENDMODE_NONE);
    SDL_BlitSurface(letters.get(), nullptr, &page, &place);
    left += width;
  }
}

}  // namespace

std::u32string characters_of(std::string_view text) {
  const Characters characters = decode(text);
  return {characters.begin(), characters.end()};
}

std::string in_visual_order(std::string_view text) {
  std::string shown;
  for (const auto line : std::views::split(text, '\n')) {
    const Characters logical = decode({line.begin(), line.end()});
    Characters visual(logical.size());
    FriBidiParType direction = FRIBIDI_PAR_LTR;
    if (fribidi_log2vis(logical.data(), logical.size(), &direction, visual.data(), nullptr, nullptr, nullptr) == 0)
      throw std::bad_alloc();
    std::erase_if(visual, is_invisible);
    shown += (line.begin() == text.begin() ? "" : "\n") + encode(visual);
  }
  return shown;
}

class TextPainter::Fonts {
 public:
  explicit Fonts(std::string own_font) : own_font_(std::move(own_font)) {
    if (TTF_Init() != 0) throw_sdl_error("start drawing text");
  }
  ~Fonts() {
    opened_.clear();
    TTF_Quit();
  }

  TTF_Font* font_for(FriBidiChar character, const TextStyle& style) {
    if (!own_font_.empty()) {
      TTF_Font* const font = own_font(style.size);
      if (TTF_GlyphIsProvided32(font, character) != 0) return font;
    }
    const FontFace face = font_with(character, style.bold);
    OpenFont& font = opened_[{face.file.string(), face.index, style.size}];
    if (!font) {
      font.reset(TTF_OpenFontIndex(face.file.string().c_str(), style.size, face.index));
      if (!font) throw_sdl_error("open a font");
      TTF_SetFontHinting(font.get(), TTF_HINTING_LIGHT);
    }
    return font.get();
  }

 private:
  TTF_Font* own_font(int size) {
    OpenFont& font = opened_[{"", 0, size}];
    if (!font)
      font.reset(TTF_OpenFontRW(SDL_RWFromConstMem(own_font_.data(), static_cast<int>(own_font_.size())), 1, size));
    if (!font) throw InputError("The study's font is damaged, or is not a font. Give a .ttf or .otf file.");
    return font.get();
  }

  std::string own_font_;
  std::map<std::tuple<std::string, int, int>, OpenFont> opened_;  // by file, face and size
};

TextPainter::TextPainter(Typeface typeface)
    : fonts_(std::make_unique<Fonts>(std::move(typeface.font))), right_to_left_(typeface.right_to_left) {}
TextPainter::~TextPainter() = default;

void TextPainter::require_glyphs(std::string_view text) {
  for (const FriBidiChar character : decode(text)) {
    if (is_invisible(character) || TTF_GlyphIsProvided32(fonts_->font_for(character, {}), character) != 0) continue;
    throw InputError(
        fmt::format("No font on this PC can draw \"{}\" (U+{:04X}), so participants would see a box. Install a font "
                    "that has it (fonts-noto-cjk has Chinese, Japanese and Korean), or name a font file in the config.",
                    encode({&character, 1}), character));
  }
}

int TextPainter::size_to_fit(std::string_view text, TextStyle style, int height) {
  constexpr int smallest = 4;
  std::string words(text);
  std::ranges::replace(words, ' ', '\n');
  const int half = std::max(smallest, style.size / 2);
  const auto breaks_a_word = [&] {
    return paint(words, {.size = style.size, .bold = style.bold})->w > style.max_width;
  };
  while (style.size > half && breaks_a_word()) style.size = style.size * 9 / 10;
  while (style.size > smallest && paint(text, style)->h > height) style.size = style.size * 9 / 10;
  return style.size;
}

Surface TextPainter::paint(std::string_view text, const TextStyle& style) {
  std::vector<Line> lines;
  for (const auto paragraph : std::views::split(text, '\n')) {
    Characters characters = decode({paragraph.begin(), paragraph.end()});
    std::erase(characters, '\r');
    std::ranges::replace(characters, '\t', ' ');
    std::vector<TTF_Font*> fonts;
    for (const FriBidiChar character : characters) fonts.push_back(fonts_->font_for(character, style));
    Paragraph(std::move(characters), std::move(fonts), right_to_left_).wrap(style.max_width, lines);
  }

  TTF_Font* const main_font = fonts_->font_for(' ', style);
  const int line_height = std::max(TTF_FontHeight(main_font), style.size * 3 / 2);
  const int baseline = (line_height - TTF_FontHeight(main_font)) / 2 + TTF_FontAscent(main_font);
  int width = 1;
  for (const Line& line : lines) width = std::max(width, line.width);
  const int height = line_height * std::max(1, static_cast<int>(lines.size()));
  Surface page = own(SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_ARGB8888), "draw text");
  for (int top = 0; const Line& line : lines) {
    const int spare = width - line.width;
    const int start = line.right_to_left ? spare : 0;
    draw(line, style.colour, style.alignment == Alignment::centre ? spare / 2 : start, top + baseline, *page);
    top += line_height;
  }
  return page;
}

}  // namespace kindred
