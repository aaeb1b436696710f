#include <doctest/doctest.h>

#include <cmath>
#include <complex>
#include <numbers>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/display/checks/screen_check.hpp"
#include "runtime/display/input/keyboard.hpp"
#include "runtime/display/paint/screen_painter.hpp"
#include "tests/support/folders.hpp"

namespace kindred {
namespace {

// As IEC 61966-2-1 defines it, above its linear toe.
double light_of(SDL_Color pixel) { return std::pow((pixel.g / 255.0 + 0.055) / 1.055, 2.4); }

// The patch's Fourier amplitude at a wave whose bars lie along the direction `degrees`, with y upwards.
double amplitude_at(const SDL_Surface& patch, double cycles, double degrees) {
  const auto* const pixels = static_cast<const SDL_Color*>(patch.pixels);
  const std::complex<double> along = std::polar(1.0, degrees * std::numbers::pi / 180);
  std::complex<double> sum;
  for (int index = 0; index < patch.w * patch.h; ++index) {
    const int row = index / patch.w;
    const double from_bar = (std::complex<double>(index % patch.w, -row) / along).imag();
    sum += (light_of(pixels[index]) / light_of(background_of(Gratings::grey)) - 1) *
           std::polar(1.0, 2 * std::numbers::pi * cycles * from_bar / patch.w);
  }
  return std::abs(sum) / (patch.w * patch.h);
}

TEST_CASE("a grating peaks at its own frequency and orientation, has no harmonic, and averages to its surround") {
  const StimulusSet gratings{Gratings(Json::object(), {})};
  for (const auto& [cycles, degrees] : {std::pair{6.3, 0.0}, {9.75, 31.5}, {14.0, 90.0}, {20.2, -50.0}}) {
    const Surface patch = gratings->painter(101, {})({{cycles, degrees}});
    const double peak = amplitude_at(*patch, cycles, degrees);
    for (const double step : {-1.0, 1.0}) {
      CHECK(amplitude_at(*patch, cycles + 0.05 * step, degrees) < peak);
      CHECK(amplitude_at(*patch, cycles, degrees + 0.5 * step) < peak);
    }
    CHECK(amplitude_at(*patch, 2 * cycles, degrees) < peak / 50);  // the aperture alone leaks 1% to here
    CHECK(amplitude_at(*patch, 0, 0) < 0.001);
    CHECK(static_cast<const SDL_Color*>(patch->pixels)->g == gratings->surround.value());
  }
}

TEST_CASE("a grating too fine for its pixels, and a word or anchor that no font has, are refused") {
  Schedule schedule{.phases = {{.task = tasks::Rate{Scale{.anchors = {"low", "high"}}}}},
                    .steps = {TrialStep{.stimuli = {{.displayed = {40, 0}, .name = "owl"}}}}};
  const StimulusSet gratings{Gratings(Json::object(), {})};
  check_resolution(schedule, {gratings}, 120);
  CHECK_THROWS_WITH_AS(check_resolution(schedule, {gratings}, 119), doctest::Contains("120 pixels"), InputError);

  const StimulusSet words{NamedItems()};
  check_screens(schedule, {words}, {});
  SUBCASE("word") { std::get<TrialStep>(schedule.steps[0]).stimuli[0].name = "\U0010FFF0"; }
  SUBCASE("anchor") { schedule.phases[0].task.as<tasks::Rate>()->scale.anchors[1] = "\U0010FFF0"; }
  CHECK_THROWS_WITH_AS(check_screens(schedule, {words}, {}), doctest::Contains("U+10FFF0"), InputError);
}

TEST_CASE("a pair and the texts of its scale stay in the window and apart, and a click finds the marker's point") {
  const std::string anchor = "Not in the least like one another, as far as I can tell";
  const screen::RatingScale scale{
      anchor + anchor, 101, {anchor, "בכלל לא", anchor, "Übereinstimmung", anchor}, {}, anchor};
  for (const SDL_Point size : {SDL_Point{640, 480}, SDL_Point{1920, 1080}, SDL_Point{768, 1366}}) {
    ScreenPainter painter({NamedItems()}, size, {.key_label = printed_on_key});
    std::vector<SDL_Rect> places;
    for (const screen::Part& part : screen::Screen{screen::Picture{{}, anchor, screen::Side::left},
                                                   screen::Picture{{}, "owl", screen::Side::right}, scale}) {
      for (const Sprite& sprite : painter.paint(part)) {
        const SDL_Rect& place = sprite.place;
        CHECK((place.x >= 0 && place.y >= 0 && place.x + place.w <= size.x && place.y + place.h <= size.y));
        if (sprite.pixels->w == 1) continue;  // the line and its ticks cross
        for (const SDL_Rect& other : places) CHECK(SDL_HasIntersection(&place, &other) == SDL_FALSE);
        places.push_back(place);
      }
    }
    for (std::size_t point = 0; point <= 100; ++point) {
      const SDL_Rect marker = painter.paint(screen::Marker{point / 100.0}).at(0).place;
      const SDL_Point middle{marker.x + marker.w / 2, marker.y + marker.h / 2};
      CHECK(painter.is_on_scale(middle));
      CHECK(painter.point_at(scale, middle) == point);
    }
    CHECK(painter.point_at(scale, {0, 0}) == 0);
    CHECK_FALSE(painter.is_on_scale({size.x / 2, size.y / 2}));
  }
}

TEST_CASE("a named item is its picture if it has one, and a damaged picture is found before the session") {
  NamedItems set;
  set.pictures = {{"ruby", "ruby.svg"}};
  const testing::ScratchFolder folder;
  replace_file(folder / "ruby.svg", R"(<svg viewBox="0 0 2 1"><rect width="2" height="1" fill="#ff0000"/></svg>)");
  replace_file(folder / "jade.png", "not a picture");
  set.files.emplace_back(folder.path(), "ruby.svg");
  const auto middle_of = [&](const std::string& name) {
    return static_cast<const SDL_Color*>(set.painter(51, {})({{}, name})->pixels)[51 * 25 + 25].r;
  };
  CHECK(middle_of("ruby") == 255);
  CHECK(middle_of("jade") < 255);
  CHECK(set.check().empty());
  set.pictures["jade"] = "jade.png";
  set.files.emplace_back(folder.path(), "jade.png");
  CHECK_THROWS_WITH_AS(std::ignore = set.check(), doctest::Contains("jade.png"), InputError);
}

}  // namespace
}  // namespace kindred
