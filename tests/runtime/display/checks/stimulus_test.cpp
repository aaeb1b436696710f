#include <SDL_image.h>
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <vector>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/display/checks/screen_check.hpp"
#include "runtime/display/checks/stimulus_sheet.hpp"
#include "runtime/drawing/bitmap_file.hpp"
#include "runtime/drawing/differences.hpp"
#include "runtime/stimuli/stimulus_set.hpp"
#include "tests/support/folders.hpp"

namespace kindred {
namespace {

constexpr int animal_features = 10;
constexpr int animal_count = 1 << animal_features;

StimulusSet animal_set() { return load_stimulus_set(testing::source_folder() / "assets/stimuli/animal"); }

models::Stimulus animal(int code) {
  models::Stimulus item(animal_features);
  for (int feature = 0; feature < animal_features; ++feature) item[feature] = (code >> feature) & 1;
  return item;
}

const SDL_Color* pixels_of(const Surface& surface) { return static_cast<const SDL_Color*>(surface->pixels); }

using Rgba = std::array<int, 4>;
Rgba pixel(const Surface& surface, int x, int y) {
  const SDL_Color colour = pixels_of(surface)[y * surface->w + x];
  return {colour.r, colour.g, colour.b, colour.a};
}

// Whether the solid pixels are all joined side by side, and none touches the frame.
bool is_one_figure_in_frame(const Surface& picture) {
  const int size = picture->w;
  const SDL_Color* pixels = pixels_of(picture);
  std::string unvisited(size * size, '\0');
  char* solid = unvisited.data();
  for (int at = 0; at < size * size; ++at) solid[at] = static_cast<char>(pixels[at].a > 128);
  if (unvisited.find('\1') == std::string::npos) return false;

  std::vector<int> room(size * size);
  int* pending = room.data();
  *pending++ = static_cast<int>(unvisited.find('\1'));
  while (pending != room.data()) {
    const int at = *--pending;
    if (at < size || at >= size * (size - 1) || at % size == 0 || at % size == size - 1) return false;
    for (const int next : {at - 1, at + 1, at - size, at + size}) {
      if (solid[next] != 0) *pending++ = next;
      solid[next] = 0;
    }
  }
  return unvisited.find('\1') == std::string::npos;
}

Surface on_grey(const Surface& picture) {
  Surface page = own(SDL_CreateRGBSurfaceWithFormat(0, picture->w, picture->h, 32, SDL_PIXELFORMAT_RGBA32), "test");
  SDL_FillRect(page.get(), nullptr, SDL_MapRGB(page->format, 220, 220, 220));
  SDL_BlitSurface(picture.get(), nullptr, page.get(), nullptr);
  return page;
}

double percent_changed(const Surface& one, const Surface& other) {
  const SDL_Color* first = pixels_of(one);
  const SDL_Color* second = pixels_of(other);
  const int pixels = one->w * one->h;
  int changed = 0;
  for (int at = 0; at < pixels; ++at) {
    const int red = first[at].r - second[at].r;
    const int green = first[at].g - second[at].g;
    const int blue = first[at].b - second[at].b;
    if (red * red + green * green + blue * blue > 48 * 48) ++changed;
  }
  return 100.0 * changed / pixels;
}

std::string svg(const std::string& shapes) { return "<svg viewBox='0 0 10 10'>\n" + shapes + "\n</svg>"; }

// A lab's own set: a red or blue tile, with a mark that is short or long, on the left or the right.
struct TileSet {
  testing::ScratchFolder folder;
  std::string manifest = R"({
    "features": [{"name": "paint", "values": ["red", "blue"], "recolour": {"#FF0000": "#0000ff"}},
                 {"name": "mark", "values": ["short", "long"]},
                 {"name": "side", "values": ["left", "right"]}],
    "layers": [{"file": "tile.svg"}, {"file": "mark {mark}.svg", "mirror": {"feature": "side"}}]})";

  TileSet() {
    write("tile.svg", svg("<rect x='1' y='1' width='8' height='8' fill='#Ff0000'/>"));
    write("mark short.svg", svg("<rect x='2' y='2' width='2' height='2' fill='white'/>"));
    write("mark long.svg", svg("<rect x='2' y='2' width='2' height='6' fill='white'/>"));
  }
  void write(const std::string& name, const std::string& contents) const { replace_file(folder / name, contents); }
  void edit(const std::string& from, const std::string& to) { manifest.replace(manifest.find(from), from.size(), to); }

  // White on the left; on the right, clear pixels whose hidden colour is black.
  void write_png(const std::string& name, int width, int height) const {
    const Surface picture = own(SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGBA32), "test");
    const SDL_Rect half{0, 0, width / 2, height};
    SDL_FillRect(picture.get(), &half, SDL_MapRGB(picture->format, 255, 255, 255));
    REQUIRE(IMG_SavePNG(picture.get(), (folder / name).string().c_str()) == 0);
  }

  [[nodiscard]] StimulusSet load() const {
    write("manifest.json", manifest);
    return load_stimulus_set(folder.path());
  }

  void check_refused(const std::vector<std::string>& words) const {
    std::string message = "(accepted)";
    try {
      std::ignore = load()->check();
    } catch (const InputError& error) {
      message = error.what();
    }
    for (const std::string& word : words) CHECK_MESSAGE(message.find(word) != std::string::npos, word, ": ", message);
  }
};

TEST_CASE("all 1,024 animals are whole and distinct, and every feature shows whatever the others are") {
  const StimulusSet set = animal_set();
  REQUIRE(set->features.size() == animal_features);
  CHECK_NOTHROW(std::ignore = set->check());

  constexpr int size = 120;
  const StimulusPainter paint = set->painter(size, {});
  std::vector<Surface> shown;
  std::set<std::string> distinct;
  for (int code = 0; code < animal_count; ++code) {
    const Surface picture = paint({animal(code)});
    CHECK_MESSAGE(is_one_figure_in_frame(picture), "animal ", code);
    shown.push_back(on_grey(picture));
    distinct.insert(checksum({static_cast<const char*>(shown.back()->pixels), sizeof(SDL_Color) * size * size}));
  }
  CHECK(distinct.size() == animal_count);

  for (int feature = 0; feature < animal_features; ++feature) {
    std::set<double> areas;
    for (int code = 0; code < animal_count; ++code) {
      if ((code >> feature & 1) == 0) areas.insert(percent_changed(shown[code], shown[code | 1 << feature]));
    }
    const std::string& name = set->features[feature].name;
    INFO(name, " changes ", *areas.begin(), " to ", *areas.rbegin(), "% of the frame");
    CHECK(*areas.begin() > 1.5);
    // These two act on parts that other features draw, so they cover more, and how much depends on those parts.
    if (name == "colour" || name == "direction") continue;
    CHECK(*areas.rbegin() < 5);
    CHECK(*areas.rbegin() < 1.5 * *areas.begin());
  }
}

TEST_CASE("animals are drawn at the size asked for, with edges as sharp when large as when small") {
  for (const int size : {151, 300, 1201}) {
    const Surface picture = animal_set()->painter(size, {})({animal(animal_count - 1)});
    REQUIRE(picture->w == size);
    REQUIRE(picture->h == size);
    CHECK(is_one_figure_in_frame(picture));
    const auto soft = std::count_if(pixels_of(picture), pixels_of(picture) + size * size,
                                    [](SDL_Color colour) { return colour.a > 64 && colour.a < 192; });
    CHECK(soft < 3 * size);  // an enlarged bitmap's would grow with the square of the size
  }
}

TEST_CASE_FIXTURE(TileSet, "a lab's own set chooses files, recolours and mirrors") {
  const StimulusSet set = load();
  CHECK_NOTHROW(std::ignore = set->check());
  REQUIRE(set->files.size() == 4);
  for (const StimulusFile& file : set->files) CHECK(file.checksum == checksum(read_file(folder / file.name)));

  const StimulusPainter paint = set->painter(10, {});
  const Rgba white{255, 255, 255, 255};
  const Surface first = paint({{0, 0, 0}});
  CHECK(pixel(first, 0, 0)[3] == 0);
  CHECK(pixel(first, 2, 2) == white);
  CHECK(pixel(first, 2, 7) == Rgba{255, 0, 0, 255});
  const Surface last = paint({{1, 1, 1}});
  for (const int x : {6, 7}) CHECK(pixel(last, x, 7) == white);
  for (const int x : {2, 5, 8}) CHECK(pixel(last, x, 7) == Rgba{0, 0, 255, 255});
}

TEST_CASE_FIXTURE(TileSet, "PNG layers are fitted to the square without dark fringes") {
  manifest = R"({"features": [{"name": "side", "values": ["left", "right"]}],
                 "layers": [{"file": "half.PNG"}, {"file": "half.PNG", "mirror": {"feature": "side"}}]})";
  write_png("half.PNG", 200, 100);
  for (const int size : {41, 333}) {
    const Surface picture = load()->painter(size, {})({{0}});
    CHECK(pixel(picture, 0, 0)[3] == 0);
    CHECK(pixel(picture, 0, size / 2)[3] == 255);
    const Rgba edge = pixel(picture, size / 2, size / 2);
    CHECK(std::abs(edge[3] - 191) <= 2);  // half covered, twice
    CHECK(edge[0] >= 254);
  }
}

TEST_CASE_FIXTURE(TileSet, "SVG as editors save it is drawn, and comments are not") {
  write("tile.svg", R"svg(<?xml version="1.0"?>
    <svg width="10mm" height="10mm" viewBox="0 0 10 10">
      <defs><style>.tile{fill:#ff0000;}</style></defs>
      <rect class="tile" x="1" y="1" width="8" height="8" style="stroke:none;marker:none;visibility:visible"/>
      <!-- <text>old</text> <rect width="10" height="10"/> -->
    </svg>)svg");
  const Surface picture = load()->painter(10, {})({{1, 0, 0}});
  CHECK(pixel(picture, 0, 0)[3] == 0);
  CHECK(pixel(picture, 6, 6) == Rgba{0, 0, 255, 255});
}

TEST_CASE_FIXTURE(TileSet, "a layer that would be drawn wrongly is refused when its set is loaded") {
  write("mark long.svg", svg("<text>A</text>"));
  CHECK_THROWS_WITH_AS(static_cast<void>(load()), doctest::Contains("mark long.svg, line 2"), InputError);
}

TEST_CASE_FIXTURE(TileSet, "Lab failure: missing and damaged images are refused by name") {
  std::filesystem::remove(folder / "mark long.svg");
  check_refused({"manifest.json, line 5", "mark long.svg is missing"});
  for (const auto& [contents, word] :
       std::vector<std::array<std::string, 2>>{{"", "not an SVG"},
                                               {"<svg viewBox='0 0 10 10'><rect wid", "stops before"},
                                               {"<svg><rect width='1' height='1'/></svg>", "no size"},
                                               {"<svg viewBox='0 0 10 5'/>", "proportions"}}) {
    write("mark long.svg", contents);
    check_refused({"mark long.svg", word});
  }
  edit("{mark}.svg", "{mark}.png");
  write_png("mark short.png", 10, 10);
  for (const char* contents : {"", "not a picture"}) {
    write("mark long.png", contents);
    check_refused({"mark long.png", "Export it again"});
  }
  CHECK_THROWS_WITH_AS(load_stimulus_set(folder / "absent"), doctest::Contains("not a stimulus set"), InputError);
}

TEST_CASE("mistakes in a manifest are refused with their place") {
  for (const auto& [from, to, word] :
       std::vector<std::array<std::string, 3>>{{"{mark}", "{mrak}", "no feature \"mrak\""},
                                               {"\"mirror\"", "\"miror\"", "mirror"},
                                               {"\"long\"", "\"long\", \"huge\"", "two values"},
                                               {"\"long\"", "\"Short\"", "same name"},
                                               {"\"name\": \"side\"", "\"name\": \"mark\"", "earlier feature"},
                                               {"#0000ff", "navy", "not a colour"},
                                               {"#FF0000", "#FF0001", "no SVG layer has"},
                                               {"{mark}", "long", "nothing depends on \"mark\""},
                                               {"tile.svg", "../tile.svg", "outside"},
                                               {"tile.svg", "tile.pdf", "is not .svg, .png or .jpg"}}) {
    TileSet tiles;
    tiles.edit(from, to);
    tiles.check_refused({"manifest.json, line", word});
  }
}

TEST_CASE_FIXTURE(TileSet, "Lab failure: a feature whose values look the same is refused") {
  SUBCASE("the same picture, written differently") {
    write("mark long.svg", svg("<path d='M2 2 h2 v2 h-2 Z' fill='#fff'/>"));
    check_refused({"manifest.json", "\"mark\" look the same"});
  }
  SUBCASE("colours too close to tell apart") {
    edit("#0000ff", "#fa0303");
    check_refused({"\"paint\" look the same"});
  }
  SUBCASE("a symmetrical layer, mirrored") {
    write("mark long.svg", svg("<rect x='4' y='2' width='2' height='6' fill='white'/>"));
    check_refused({"\"side\" look the same", "mark is long"});
  }
  SUBCASE("covered by one value of another feature") {
    write("mark long.svg", svg("<rect width='9' height='10' fill='white'/>"));
    check_refused({"\"paint\" look the same", "mark is long"});
  }
}

TEST_CASE_FIXTURE(TileSet, "Lab failure: finished pictures that are missing, misnamed or alike are refused at load") {
  write_png("00.png", 40, 40);
  write_png("01.PNG", 40, 20);
  write_png("11.png", 20, 40);
  const auto check_study = [&](const std::string& second_item) {
    write("study.json", R"({"name": "own", "stimuli": {"set": "."},
      "categories": [{"name": "A", "key": "F"}, {"name": "B", "key": "J"}],
      "structure": {"training": {"A": ["00", "01"], "B": [")" +
                            second_item + R"("]}},
      "phases": [{"role": "training"}]})");
    check_screens(load_study(folder / "study.json"));
  };
  check_study("11");
  const StimulusPainter paint = load_stimulus_set(folder.path())->painter(40, {});
  CHECK(pixel(paint({{0, 0}}), 5, 5)[3] == 255);
  CHECK(pixel(paint({{0, 1}}), 5, 5)[3] == 0);
  CHECK_THROWS_WITH_AS(check_study("10"), doctest::Contains("10.png is missing"), InputError);
  write_png("10.png", 40, 40);
  CHECK_THROWS_WITH_AS(check_study("10"), doctest::Contains("00.png look the same"), InputError);
  write("10.png", "not a picture");
  CHECK_THROWS_WITH_AS(check_study("10"), doctest::Contains("10.png: is damaged"), InputError);
  write_png("1.png", 40, 40);
  CHECK_THROWS_WITH_AS(check_study("11"), doctest::Contains("leading zeros"), InputError);
}

TEST_CASE_FIXTURE(TileSet, "every kind of set tells progress the first time that its large pictures are checked") {
  int height = 500;
  const auto check_twice = [&](const std::string& stimuli) {
    write_png("0.png", 1000, ++height);
    write("1.png", png_of(*clear_surface(1000, height)));
    write("study.json",
          R"({"name": "own", "stimuli": )" + stimuli + R"(, "structure": {"training": {"A": ["0"], "B": ["1"]}},
      "categories": [{"name": "A", "key": "F"}, {"name": "B", "key": "J"}], "phases": [{"role": "training"}]})");
    const Study study = load_study(folder / "study.json");
    const auto used = study.stimulus_sets[0]->pictures_in({{1}, "1"});
    REQUIRE(used.size() == 1);
    CHECK(used[0].name == "1.png");
    struct Stop {};
    const Progress stop = [](double) { throw Stop(); };
    CHECK_THROWS_AS(check_screens(study, stop), Stop);
    double share = 0;
    write_stimulus_sheet(study.stimulus_sets, {{"", {{{1}, "", "1"}}}}, folder / "sheet.png", {},
                         [&](double now) { share = now; });
    CHECK(share == 1);
    check_screens(study);
    CHECK_NOTHROW(check_screens(study, stop));
  };
  check_twice(R"({"set": "."})");
  write("table.csv", "picture,category\n0.png,A\n1.png,B\n");
  check_twice(R"({"table": "table.csv"})");
  write("manifest.json",
        R"({"features": [{"name": "kind", "values": ["0", "1"]}], "layers": [{"file": "{kind}.png"}]})");
  check_twice(R"({"set": "."})");
}

TEST_CASE_FIXTURE(TileSet, "a sheet holds the key and every item, with room for labels") {
  const auto sheet_of = [&](std::size_t items) {
    const SheetGroup group{.title = "Training", .items = std::vector(items, SheetItem{{1, 0, 0}, "A blue tile"})};
    write_stimulus_sheet({load()}, {group}, folder / "new/sheet.png");
    const Surface file = own(IMG_Load((folder / "new/sheet.png").string().c_str()), "read the sheet");
    return own(SDL_ConvertSurfaceFormat(file.get(), SDL_PIXELFORMAT_RGBA32, 0), "convert the sheet");
  };
  const auto count = [](const Surface& sheet, bool (*matches)(SDL_Color)) {
    return std::count_if(pixels_of(sheet), pixels_of(sheet) + sheet->w * sheet->h, matches);
  };
  const auto blue = [](SDL_Color colour) { return colour.b > 250 && colour.r < 5; };
  const auto ink = [](SDL_Color colour) { return colour.r < 90 && colour.b < 90; };
  const Surface key_only = sheet_of(0);
  const Surface full = sheet_of(11);
  REQUIRE(count(key_only, blue) > 0);  // the key has one blue tile
  CHECK(count(full, blue) == 12 * count(key_only, blue));
  CHECK(count(full, ink) > count(key_only, ink));
}

// Red in the top left quarter of what the sensor saw, which is twice as wide as high.
std::string photograph(char orientation) {
  const Surface picture = clear_surface(64, 32);
  const SDL_Rect corner{0, 0, 32, 16};
  SDL_FillRect(picture.get(), nullptr, SDL_MapRGB(picture->format, 0, 0, 255));
  SDL_FillRect(picture.get(), &corner, SDL_MapRGB(picture->format, 255, 0, 0));
  const testing::ScratchFolder folder;
  REQUIRE(IMG_SaveJPG(picture.get(), (folder / "photo.jpg").string().c_str(), 90) == 0);
  using namespace std::string_literals;
  const std::string exif =
      "\xFF\xE1\0\x22"
      "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0"s +
      orientation + std::string(6, '\0');
  return read_file(folder / "photo.jpg").insert(2, exif);
}

TEST_CASE_FIXTURE(TileSet, "a photograph stands as its camera says, and one that is cut short is refused") {
  // By the Exif standard, for orientations 1 to 8: where the first row and the first column meet.
  constexpr std::array<SDL_Point, 8> corners{
      {{12, 16}, {28, 16}, {28, 24}, {12, 24}, {16, 12}, {24, 12}, {24, 28}, {16, 28}}};
  for (char orientation = 1; const auto [x, y] : corners) {
    CAPTURE(+orientation);
    write("robin.JPG", photograph(orientation));
    const Json config = Json::parse(R"({"categories": [{"items": ["robin.JPG", "wren"]}]})", "study.json");
    const StimulusPainter paint = stimuli_of(config, folder.path())->painter(40, {});
    for (int showing = 0; showing < 2; ++showing) {
      const Surface shown = paint({{}, "robin"});
      CHECK(pixel(shown, x, y)[0] > 200);
      CHECK(pixel(shown, 40 - x, 40 - y)[2] > 200);
      CHECK(pixel(shown, 20, 2)[3] == (orientation >= 5 ? 255 : 0));
    }
    ++orientation;
  }

  const std::string whole = photograph(1);
  write("0.jpg", whole);
  write("1.jpeg", photograph(6));
  CHECK_NOTHROW(std::ignore = load_stimulus_set(folder.path())->check());
  write("1.jpeg", whole.substr(0, whole.size() - 20));
  CHECK_THROWS_WITH_AS(std::ignore = load_stimulus_set(folder.path())->check(), doctest::Contains("1.jpeg: is damaged"),
                       InputError);
  write_png("0.png", 8, 8);
  CHECK_THROWS_WITH_AS(load_stimulus_set(folder.path()), doctest::Contains("the same item"), InputError);
}

}  // namespace
}  // namespace kindred
