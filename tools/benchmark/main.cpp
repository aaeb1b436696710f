#include <CLI/CLI.hpp>
#include <cstdio>
#include <cstdlib>

#include "tools/benchmark/sections.hpp"

namespace kindred::benchmark {
namespace {

void add_size(CLI::App& section, const char* name, std::size_t& size, const char* help, int least = 1) {
  section.add_option(name, size, help)->check(CLI::Range(least, 1'000'000));
}

void add_reference(CLI::App& section, ReferenceOptions& options) {
  add_size(section, "--starts", options.starts, "Baseline starts behind each best known fit");
  section.add_option("--cache", options.cache, "Where those fits are kept");
}

void add_speed(CLI::App& app, SpeedOptions& options) {
  CLI::App& section = *app.add_subcommand("speed", "CPU time for a shuffle, beside the baseline");
  section.callback([&] { speed(options); });
  section.add_option("TABLE", options.table, "A trial table");
  add_size(section, "--participants", options.participants, "How many, spread evenly through the table");
  add_size(section, "--shuffles", options.shuffles, "Shuffles for each participant");
  add_size(section, "--baseline-shuffles", options.baseline_shuffles, "Shuffles that the baseline is timed on");
  add_size(section, "--checked-shuffles", options.checked_shuffles, "Shuffles whose optima are checked");
  section.add_option("--target", options.targets, "Only these SIMD targets");
  add_reference(section, options.reference);
}

void add_optima(CLI::App& app, OptimaOptions& options) {
  CLI::App& section = *app.add_subcommand("optima", "How often the search finds the best known fit");
  section.callback([&] { optima(options); });
  add_size(section, "--participants", options.participants, "Fresh simulated participants", 0);
  add_size(section, "--shuffles", options.shuffles, "Shuffles of each of their tests");
  section.add_option("--seed", options.seed, "Another seed gives other participants");
  section.add_flag("--verbose", options.verbose, "Print each miss: loss, then c * w for each feature, gamma, log k");
  section.add_option("--known", options.known, "Folders with trials.csv and best_known.csv");
  add_reference(section, options.reference);
}

void add_scale(CLI::App& app, ScaleOptions& options) {
  CLI::App& section = *app.add_subcommand("scale", "Time and memory for whole analyses");
  section.callback([&] { scale(options); });
  add_size(section, "--shuffles", options.shuffles, "Shuffles for each test");
}

void add_settings(CLI::App& app, SettingsOptions& options) {
  CLI::App& section = *app.add_subcommand("settings", "CPU time by default, with gamma, and for a joint fit");
  section.callback([&] { settings(options); });
  add_size(section, "--participants", options.participants, "Simulated participants of the 2020 study");
  add_size(section, "--shuffles", options.shuffles, "Shuffles for each test");
}

void add_continuous(CLI::App& app, ContinuousOptions& options) {
  CLI::App& section = *app.add_subcommand("continuous", "Time and optima for two and three continuous features");
  section.callback([&] { continuous(options); });
  add_size(section, "--participants", options.participants, "Simulated participants for each row, each with a design");
  add_size(section, "--shuffles", options.shuffles, "Shuffles of each whose optima are checked");
  section.add_option("--seed", options.seed, "Another seed gives other participants");
  section.add_flag("--verbose", options.verbose, "Print each miss");
  add_reference(section, options.reference);
}

void add_peak(CLI::App& app, PeakOptions& options) {
  CLI::App& section = *app.add_subcommand("peak", "The kernel's arithmetic, beside the processor's peak");
  section.callback([&] { peak(options); });
  add_size(section, "--descents", options.descents, "Descents in a round");
  add_size(section, "--rounds", options.rounds, "Rounds, of which the fastest counts");
}

void add_verdicts(CLI::App& app, VerdictOptions& options) {
  CLI::App& section =
      *app.add_subcommand("verdicts", "How often verdicts are right, and whether they are as sure as they say");
  section.callback([&] { verdicts(options); });
  section.add_option("TABLE", options.table, "A trial table with the designs");
  add_size(section, "--participants", options.participants, "Simulated people of each strategy in each population");
  section.add_option("--seed", options.seed, "Another seed gives other participants");
}

void add_adaptive(CLI::App& app, AdaptiveOptions& options) {
  CLI::App& section = *app.add_subcommand("adaptive", "Verdicts from adaptive tests, and the time to choose an item");
  section.callback([&] { adaptive(options); });
  section.add_option("TABLE", options.table, "A trial table with the designs");
  add_size(section, "--participants", options.participants, "Simulated people of each strategy in each row");
  section.add_option("--seed", options.seed, "Another seed gives other participants");
}

void add_shares(CLI::App& app, SharesOptions& options) {
  CLI::App& section = *app.add_subcommand("shares", "Estimates of c and of the strategies' shares in 2020 studies");
  section.callback([&] { shares(options); });
  add_size(section, "--studies", options.studies, "Simulated studies of each mix");
  add_size(section, "--participants", options.participants, "In each condition");
  section.add_option("--seed", options.seed, "Another seed gives other participants");
}

void add_learning(CLI::App& app, LearningOptions& options) {
  CLI::App& section =
      *app.add_subcommand("learning", "The speed of the learning models, and how often their fits are the best");
  section.callback([&] { learning(options); });
  section.add_option("TABLE", options.table, "A trial table");
  add_size(section, "--runs", options.runs, "Runs of the independent search for each fit");
  add_size(section, "--generations", options.generations, "Generations of 128 in each run");
  section.add_option("--cache", options.cache, "Where its results are kept");
}

void add_bounds(CLI::App& app, BoundsOptions& options) {
  CLI::App& section =
      *app.add_subcommand("bounds", "The speed of the decision bounds, and their fits beside published ones");
  section.callback([&] { bounds(options); });
  section.add_option("FOLDER", options.folder, "With trials.csv and published_fits.csv");
}

void add_large(CLI::App& app, LargeOptions& options) {
  CLI::App& section = *app.add_subcommand("large", "Time and memory to list, export and analyse a large study");
  section.callback([&] { large(options); });
  add_size(section, "--sessions", options.sessions, "Simulated sessions of the demo");
}

int run_sections(int argc, char** argv) {
  SpeedOptions speed_options;
  OptimaOptions optima_options;
  ScaleOptions scale_options;
  SettingsOptions settings_options;
  ContinuousOptions continuous_options;
  PeakOptions peak_options;
  VerdictOptions verdict_options;
  AdaptiveOptions adaptive_options;
  SharesOptions shares_options;
  LearningOptions learning_options;
  BoundsOptions bounds_options;
  LargeOptions large_options;
  CLI::App app("Measures how fast Kindred fits, and how often it finds the best fit.");
  app.option_defaults()->always_capture_default();
  app.require_subcommand(1);
  add_speed(app, speed_options);
  add_optima(app, optima_options);
  add_scale(app, scale_options);
  add_settings(app, settings_options);
  add_continuous(app, continuous_options);
  add_peak(app, peak_options);
  add_verdicts(app, verdict_options);
  add_adaptive(app, adaptive_options);
  add_shares(app, shares_options);
  add_learning(app, learning_options);
  add_bounds(app, bounds_options);
  app.add_subcommand("photographs", "The first and second check of a study of photographs")->callback(photographs);
  add_large(app, large_options);
  CLI11_PARSE(app, argc, argv);
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace kindred::benchmark

int main(int argc, char** argv) {
  try {
    return kindred::benchmark::run_sections(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kindred_benchmark: %s\n", error.what());
    return EXIT_FAILURE;
  }
}
