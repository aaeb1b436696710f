#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"
#include "runtime/drawing/bitmap_file.hpp"
#include "runtime/drawing/svg_picture.hpp"
#include "tests/support/folders.hpp"

namespace kindred {
namespace {

constexpr int form_size = 100;

std::string on_page(const std::string& form) {
  return form.ends_with("</svg>") ? form : "<svg viewBox='0 0 100 100'>\n" + form + "\n</svg>";
}

// The greatest difference in the mean colour of any block of 4 by 4 pixels, as renderers smooth edges differently.
int distance_from_sheet(const SDL_Surface& picture, const SDL_Surface& sheet, SDL_Point corner) {
  constexpr SDL_Color ground{0xc4, 0xc4, 0xc4, 255};
  constexpr int across = form_size / 4;
  std::vector<std::array<int, 3>> blocks(across * across);
  for (int y = 0; y < form_size; ++y) {
    for (int x = 0; x < form_size; ++x) {
      const SDL_Color ours = over(row_of(picture, y)[x], ground);
      const SDL_Color theirs = row_of(sheet, corner.y + y)[corner.x + x];
      auto& [red, green, blue] = blocks[y / 4 * across + x / 4];
      red += ours.r - theirs.r;
      green += ours.g - theirs.g;
      blue += ours.b - theirs.b;
    }
  }
  int worst = 0;
  for (const auto& [red, green, blue] : blocks)
    worst = std::max({worst, std::abs(red), std::abs(green), std::abs(blue)});
  return worst / 16;
}

TEST_CASE("SVG: every accepted form is drawn as a browser draws it") {
  // After a change to forms.txt, run draw_forms.sh beside it.
  const auto folder = testing::source_folder() / "tests/runtime/display/pictures";
  const Surface sheet = read_bitmap("forms.png", read_file(folder / "forms.png"));
  const std::vector<std::string> forms = split(trimmed(read_file(folder / "forms.txt")), '\n');
  REQUIRE(forms.size() > 50);
  for (int index = 0; const std::string& form : forms) {
    CAPTURE(form);
    const Surface picture = draw_svg(read_svg(on_page(form), "form.svg"), form_size);
    REQUIRE(std::min(picture->w, picture->h) >= form_size);
    CHECK(distance_from_sheet(*picture, *sheet, {index % 10 * form_size, index / 10 * form_size}) <= 32);
    ++index;
  }
}

TEST_CASE("SVG: any other form is refused with its file, its line, the thing and a remedy") {
  const std::string filled = "<rect width='9' height='9' fill='url(#a)'/>";
  const std::string stops = "<stop/><stop offset='1'/>";
  const std::vector<std::array<std::string, 2>> cases{
      {"<text x='1' dy='2'>A</text>", "<text>"},
      {"<image href='a.png'/>", "<image>"},
      {"<svg x='1'/>", "<svg>"},
      {"<blob/>", "<blob>"},
      {"<defs><set href='#a'/></defs>", "<set>"},
      {"<rect><animate/></rect>", "<animate>"},
      {"<script/>", "<script>"},
      {"<use href='#a'/>", "#a"},
      {"<use href='b.svg#a'/>", "outside the file"},
      {"<g id='a'><use href='#a'/></g>", "holds itself"},
      {"<symbol id='a' viewBox='0 0 1 1'/><use href='#a'/>", "viewBox"},
      {"<pattern id='a'/>" + filled, "<pattern>"},
      {"<linearGradient id='a' href='#a'/>" + filled, "links to itself"},
      {"<linearGradient id='a' spreadMethod='repeat'/>" + filled, "spreadMethod"},
      {"<radialGradient id='a' fx='.2'>" + stops + "</radialGradient>" + filled, "focus"},
      {"<clipPath id='a' clipPathUnits='objectBoundingBox'/><g clip-path='url(#a)'/>", "clipPathUnits"},
      {"<g clip-path='circle(9px)'/>", "clip-path"},
      {"<g mask='url(#a)'/>", "mask"},
      {"<g style='opacity:1; filter: url(#a)'/>", "filter"},
      {"<g style='mix-blend-mode:multiply'/>", "mix-blend-mode"},
      {"<g style='transform:rotate(9deg)'/>", "transform"},
      {"<g transform-origin='center'/>", "transform-origin"},
      {"<g transform='rotate(9 9)'/>", "rotate(9 9)"},
      {"<g systemLanguage='xx'/>", "systemLanguage"},
      {"<path marker-end='url(#a)'/>", "marker-end"},
      {"<path vector-effect='non-scaling-stroke'/>", "vector-effect"},
      {"<path pathLength='1'/>", "pathLength"},
      {"<path d='M0 0L9'/>", "<path>"},
      {"<path d='L9 9'/>", "<path>"},
      {"<polygon points='1 2 3'/>", "<polygon>"},
      {"<path d='M0 0H9V9' stroke='red' transform='scale(3 1)'/>", "stretched"},
      {"<rect width='2' height='2' stroke='red' stroke-width='30'/>", "wider than its shape"},
      {"<path d='M0 0H9' stroke='red' stroke-dasharray='1e-9'/>", "dashes"},
      {"<rect width='1e7' height='9'/>", "larger than the page"},
      {"<rect width='2em'/>", "2em"},
      {"<circle r='-2'/>", "-2"},
      {"<rect fill='tomato'/>", "tomato"},
      {"<rect fill='#12345'/>", "#12345"},
      {"<rect fill='rgb(9%,0,0)'/>", "rgb(9%"},
      {"<style>.a{fill:hsl(0,9%,9%)}</style>\n<g class='a'/>", "hsl"},
      {"<style>g>rect{fill:red}</style>", "g>rect"},
      {"<style>@media print{g{fill:red}}</style>", "@media"},
  };
  for (const auto& [form, thing] : cases) {
    CAPTURE(form);
    for (const std::string& word :
         {std::string("form.svg, line 2:"), thing, std::string("or export the picture as PNG")}) {
      CHECK_THROWS_WITH_AS(read_svg(on_page(form), "form.svg"), doctest::Contains(word.c_str()), InputError);
    }
  }
  CHECK_THROWS_WITH_AS(read_svg(on_page("<g></a>"), "form.svg"), doctest::Contains("line 2: a tag is broken"),
                       InputError);
  CHECK_THROWS_WITH_AS(read_svg(on_page("<g x='1' x='2'/>"), "form.svg"), doctest::Contains("twice"), InputError);
}

TEST_CASE("SVG: recolouring reaches a colour wherever it is written in full, and nothing else") {
  const std::string drawing = on_page(
      "<style>.a{fill:#FF0000}</style><linearGradient id='ff0000'><stop stop-color='#ff0000'/></linearGradient>"
      "<rect class='a' width='25' height='99'/><rect x='25' width='25' height='99' fill='url(#ff0000)'/>"
      "<rect x='50' width='25' height='99' fill='red'/>");
  const Surface picture = draw_svg(read_svg(drawing, "form.svg", {{"#ff0000", "#0000ff"}}), 4);
  CHECK(row_of(*picture, 1)[0].b == 255);
  CHECK(row_of(*picture, 1)[1].b == 255);
  CHECK(row_of(*picture, 1)[2].r == 255);
}

}  // namespace
}  // namespace kindred
