#include <doctest/doctest.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/common/codes.hpp"
#include "runtime/common/files.hpp"
#include "runtime/display/input/keyboard.hpp"
#include "runtime/display/paint/screen_painter.hpp"
#include "runtime/display/sound/sdl_speaker.hpp"
#include "tests/support/folders.hpp"

namespace kindred {
namespace {

TEST_CASE("ten labels have one size and one line, do not touch, and can be clicked from end to end") {
  screen::Prompt prompt;
  for (const char* label : {"Pegmatite", "Conglomerate", "Metamorphic", "Tuff", "Obsidian", "Amphibolite", "Anthracite",
                            "Marble", "Sandstone", "Serpentinite"})
    prompt.options.push_back({std::to_string(prompt.options.size()), label});
  for (const SDL_Point size : {SDL_Point{800, 600}, SDL_Point{1920, 1080}, SDL_Point{768, 1366}}) {
    ScreenPainter painter({}, size, {.key_label = printed_on_key});
    const std::vector<Sprite> sprites = painter.paint(prompt);
    const int keys_end = sprites[1].place.y + sprites[1].place.h;
    std::vector<SDL_Rect> labels;
    for (const Sprite& sprite : sprites) {
      if (sprite.place.y >= keys_end && sprite.pixels->w > 1) labels.push_back(sprite.place);
    }
    REQUIRE(labels.size() == 10);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const SDL_Rect& place = labels[i];
      CHECK(place.h == labels[3].h);
      CHECK((place.x >= 0 && place.x + place.w <= size.x && place.y + place.h <= size.y));
      for (std::size_t other = 0; other < i; ++other) CHECK(SDL_HasIntersection(&place, &labels[other]) == SDL_FALSE);
      for (const SDL_Point click : {SDL_Point{place.x + 1, place.y + place.h / 2},
                                    {place.x + place.w - 2, place.y + place.h / 2},
                                    {place.x + place.w / 2, keys_end - 5}})
        CHECK(painter.option_at(prompt, click) == &prompt.options[i]);
    }
  }
}

TEST_CASE("text is legible on any background") {
  for (Uint32 colour = 0; colour <= 0xFFFFFF; colour += 0x0F1B3) {
    for (const SDL_Color ink : {screen_ink, muted_ink, wrong_red, right_green, chosen_blue})
      CHECK(contrast_ratio(legible(ink, colour), colour_of(colour)) >= 4.5);
  }
}

TEST_CASE("an item without a feature looks the same whichever value it has, and the two values differ") {
  using View = screen::Picture::View;
  const StimulusSet set = load_stimulus_set(resource_folder() / "assets/stimuli/animal");
  ScreenPainter painter({set}, {400, 300}, {});
  const auto pixels = [&](const models::Stimulus& item, const models::Stimulus& other, View view) {
    const Surface painted =
        std::move(painter.paint(screen::Picture{.displayed = item, .view = view, .other = other})[0].pixels);
    return std::string(static_cast<const char*>(painted->pixels), painted->pitch * painted->h);
  };
  const models::Stimulus plain(set->features.size());
  for (std::size_t feature = 0; feature < plain.size(); ++feature) {
    const models::Stimulus twin = flipped(plain, feature);
    CHECK((pixels(plain, twin, View::without_difference) == pixels(twin, plain, View::without_difference)));
    CHECK((pixels(plain, twin, View::only_difference) != pixels(twin, plain, View::only_difference)));
  }
}

TEST_CASE("signs, the keypad and modifiers have the names that a config gives them") {
  CHECK(key_name(SDL_SCANCODE_SEMICOLON) == ";");
  CHECK(key_name(SDL_SCANCODE_KP_DIVIDE) == "/");
  CHECK(key_name(SDL_SCANCODE_KP_PLUS) == "+");
  CHECK(key_name(SDL_SCANCODE_LSHIFT) == "left shift");
  CHECK(key_name(SDL_SCANCODE_PAGEUP) == "pageup");
  CHECK(printed_on_key("+") == "+");
  CHECK(printed_on_key("left shift") == "Left Shift");
}

TEST_CASE("a tone has its pitch and length, a WAV file is converted, and a damaged one is refused") {
  const Samples tone = samples_of({"", 440, 0.5}, {});
  REQUIRE(tone.size() == sample_rate);
  int rises = 0;
  for (std::size_t i = 2; i < tone.size(); i += 2) rises += tone[i - 2] <= 0 && tone[i] > 0 ? 1 : 0;
  CHECK(rises == 220);
  CHECK(std::abs(tone.back()) < 0.001);

  using namespace std::string_literals;
  // A quarter of a second at half the amplitude: 8,000 Hz, one channel, 8 bits.
  const std::string wav =
      "RIFF\xF4\x07\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1F\0\0\x40\x1F\0\0\1\0\x08\0data\xD0\x07\0\0"s +
      std::string(2000, '\xC0');
  const testing::ScratchFolder folder;
  replace_file(folder / "a.wav", wav);
  replace_file(folder / "cut.wav", wav.substr(0, 20));
  const std::vector<StimulusFile> files{{folder.path(), "a.wav"}, {folder.path(), "cut.wav"}};
  const Samples converted = samples_of({"a.wav"}, files);
  CHECK(converted.size() == doctest::Approx(sample_rate / 2.0).epsilon(0.02));
  CHECK(converted.at(converted.size() / 2) == doctest::Approx(0.5).epsilon(0.1));
  CHECK_THROWS_AS(samples_of({"cut.wav"}, files), InputError);
}

TEST_CASE("a speaker plays on a device, and says so when there is none") {
  for (const std::string driver : {"dummy", "absent"}) {
    SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, driver.c_str(), SDL_HINT_OVERRIDE);
    SdlSpeaker speaker;
    speaker.load({"", 440, 0.1}, {});
    CHECK(speaker.is_open() == (driver == "dummy"));
    CHECK(speaker.play({"", 440, 0.1}) == (driver == "dummy"));
  }
}

}  // namespace
}  // namespace kindred
