// Times `kindred check` on a study of photographs: with an empty cache, and then with a full one.
#include <fmt/core.h>
#include <stb_image_write.h>
#include <sys/resource.h>

#include <cmath>
#include <cstdlib>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "models/core/workers.hpp"
#include "runtime/common/files.hpp"
#include "runtime/platform/system.hpp"
#include "tools/benchmark/measure.hpp"
#include "tools/benchmark/sections.hpp"

namespace kindred::benchmark {
namespace {

constexpr int photograph_features = 6;
constexpr int photograph_count = 1 << photograph_features;

// Waves of colour, with a dark band for each feature. The grain makes the file as large as a camera's.
void write_photograph(const std::filesystem::path& folder, std::size_t item) {
  constexpr int width = 4000;
  constexpr int height = 3000;
  std::vector<unsigned char> wave(width + height);
  for (std::size_t at = 0; at < wave.size(); ++at)
    wave[at] = static_cast<unsigned char>(130 + 70 * std::sin(static_cast<double>(at) / 90));
  std::minstd_rand random(item + 1);
  std::vector<unsigned char> pixels;
  pixels.reserve(std::size_t{3} * width * height);
  for (int y = 0; y < height; ++y) {
    const std::size_t shade = item >> (y * photograph_features / height) & 1U;
    for (int x = 0; x < width; ++x) {
      const auto grain = random() % 20;
      for (const int at : {x, y, x + y}) pixels.push_back((wave[at] >> shade) + grain);
    }
  }
  const std::string file = (folder / fmt::format("{:0{}b}.jpg", item, photograph_features)).string();
  if (stbi_write_jpg(file.c_str(), width, height, 3, pixels.data(), 90) == 0)
    throw std::runtime_error(file + " could not be written");
}

double seconds_of_children() {
  rusage used{};
  getrusage(RUSAGE_CHILDREN, &used);
  return static_cast<double>(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
         static_cast<double>(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

}  // namespace

void photographs() {
  const std::filesystem::path folder = program_file().parent_path().parent_path() / "photographs";
  std::filesystem::remove_all(folder);
  std::filesystem::create_directories(folder / "set");
  models::Workers(0).for_each(photograph_count, [&](std::size_t item) { write_photograph(folder / "set", item); });
  double megabytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder / "set"))
    megabytes += static_cast<double>(file.file_size()) / 1e6;
  replace_file(folder / "study.json", R"({"name": "photographs", "stimuli": {"set": "set"},
    "categories": [{"name": "A", "key": "F"}, {"name": "B", "key": "J"}],
    "structure": {"training": {"A": ["110000", "001100", "000010", "000001"], "B": ["010111", "101011", "111101", "111110"]}},
    "phases": [{"role": "training", "instructions": ["Sort them."]}]})");

  std::filesystem::current_path(folder);
  fmt::print("{} JPEG files of 12 megapixels and {:.1f} MB each\n\n| Check | Wall (s) | CPU (s) |\n|---|--:|--:|\n",
             photograph_count, megabytes / photograph_count);
  for (const char* const turn : {"First", "Second"}) {
    const double before = seconds_of_children();
    const Cost cost = measure([] {
      // NOLINTNEXTLINE(bugprone-command-processor): a fixed command
      if (std::system(R"(XDG_CACHE_HOME="$PWD/cache" ../bin/kindred check study.json >check.txt 2>&1)") != 0)
        throw std::runtime_error("the check failed:\n" + read_file("check.txt"));
    });
    fmt::print("| {} | {:.1f} | {:.1f} |\n", turn, cost.wall, seconds_of_children() - before);
  }
  std::filesystem::remove_all(folder);
}

}  // namespace kindred::benchmark
