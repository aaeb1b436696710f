#include <fmt/format.h>

#include "models/fit/apply.hpp"
#include "models/library/catalogue.hpp"
#include "runtime/common/csv.hpp"
#include "runtime/common/files.hpp"
#include "tools/benchmark/baseline/reference.hpp"
#include "tools/benchmark/measure.hpp"
#include "tools/benchmark/samples.hpp"
#include "tools/benchmark/sections.hpp"

namespace kindred::benchmark {

void bounds(const BoundsOptions& options) {
  std::map<std::pair<std::string, std::string>, double> published;
  const std::filesystem::path file = options.folder / "published_fits.csv";
  const std::string bytes = read_file(file);
  for (CsvReader table(file, bytes, {"participant", "model", "nll"}); table.next();)
    published[{table.text(table.column("participant")), table.text(table.column("model"))}] =
        table.number(table.column("nll")).value();
  const std::vector<Participant> blocks = read_table(options.folder / "trials.csv");

  fmt::print(
      "| Model | ms for a block | Clipped at 3 | As good as published | Better | Worst miss | µs for a shuffle "
      "|\n|---|--:|--:|--:|--:|--:|--:|\n");
  for (const std::string model : {"one-bound", "linear-bound", "conjunction"}) {
    constexpr std::size_t shuffles = 100;
    std::array<double, 3> seconds{};
    Tally tally;
    for (const Participant& block : blocks) {
      TestTaken test = tests_of(block).back();
      const auto fit = [&](const models::Counts& counts) {
        return models::fitter_for(models::find_model(model), {{test.design}, test.counts})->fit(counts).front().loss;
      };
      const models::Counts shuffled = shuffles_of(test, block.id, shuffles);
      seconds[0] += measure([&] { fit(test.counts); }).cpu;
      seconds[2] += measure([&] { fit(shuffled); }).cpu;
      test.design.z_limit = 3;
      seconds[1] += measure([&] { tally.add(fit(test.counts), published.at({block.id, model})); }).cpu;
    }
    fmt::print("| {} | {:.2f} | {:.2f} | {} of {} | {} | {:.3f} | {:.0f} |\n", model, 1e3 * seconds[0] / blocks.size(),
               1e3 * seconds[1] / blocks.size(), tally.found, tally.fits, tally.better, tally.worst_miss,
               1e6 * seconds[2] / blocks.size() / shuffles);
  }
}

}  // namespace kindred::benchmark
