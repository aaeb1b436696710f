#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <memory>

#include "models/core/errors.hpp"
#include "runtime/common/file_errors.hpp"
#include "runtime/common/version.hpp"
#include "runtime/platform/system.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/usage.hpp"

namespace kindred::commands {
namespace {

constexpr int bad_input_status = 2;

template <class Options>
std::pair<CLI::App&, Options&> add_command(CLI::App& app, const char* name, const char* help,
                                           void (*action)(const Options&)) {
  auto options = std::make_shared<Options>();
  return {*app.add_subcommand(name, help)->callback([=] { action(*options); }), *options};
}

void add_config(CLI::App& command, std::filesystem::path& config) {
  command.add_option("CONFIG", config, "The study's JSON file, or a shipped study's name")->required()->type_name("");
}

void add_data_folder(CLI::App& command, std::filesystem::path& data) {
  data = home_folder() / "kindred-data";
  command.add_option("--data", data, "Where sessions are kept (default: kindred-data in your home)")->type_name("DIR");
}

void add_settings(CLI::App& command, SettingTexts& text) {
  for (const SettingHelp& setting : setting_help()) {
    const auto store = [&text, name = setting.name](const std::string& value) {
      text[name].append(text[name].empty() ? "" : ",").append(value);
    };
    CLI::Option* option = command.add_option_function<std::string>("--" + setting.name, store, setting.meaning);
    option->type_name(setting.value)->trigger_on_parse(setting.repeatable);
  }
}

void add_run(CLI::App& app) {
  auto [command, options] = add_command(app, "run", "Run one participant", run);
  add_config(command, options.config);
  command.add_option("--participant", options.participant, "The participant's ID; a pilot needs none")->type_name("ID");
  add_data_folder(command, options.data);
  command.add_option("--condition", options.condition, "Use this condition")->type_name("NAME");
  command.add_option("--intake", options.intake, "Fill in an intake field; may be repeated")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  command.add_option("--dropped-out", options.dropped_out, "Give up this unfinished session's place; may be repeated")
      ->type_name("ID")
      ->allow_extra_args(false);
  command.add_flag("--keep-places", options.keep_places, "Unfinished sessions keep their places, without a question");
  command.add_flag("--pilot", options.pilot, "A trial run, which takes no ID or place and stays out of analyses");
  command.add_flag("--resume", options.resume, "Go on with this participant's unfinished session");
  command.add_flag("--windowed", options.windowed, "Use a window instead of the whole screen");
  command.add_flag("--json", options.json)->group("");  // for the console
}

void add_timing(CLI::App& app) {
  auto [command, options] =
      add_command(app, "timing", "Measure this PC's display and keyboard, and keep a report", timing);
  add_data_folder(command, options.data);
  command.add_flag("--photodiode", options.photodiode, "Also time the light, with a photodiode on the screen");
  command.add_flag("--json", options.json)->group("");  // for the console
}

void add_new(CLI::App& app) {
  auto [command, options] = add_command(app, "new", "Start a study of your own from a shipped one", new_study);
  command.add_option("NAME", options.name, "The new study is saved as NAME.json")->required()->type_name("");
  command.add_option("--from", options.from, "The shipped study to copy (default: demo)")->type_name("STUDY");
}

void add_check(CLI::App& app) {
  auto [command, options] = add_command(app, "check", "Check a study, summarise it and draw its stimuli", check);
  add_config(command, options.config);
  command.add_option("--out", options.sheet_folder, "Where to put the sheet of stimuli")->type_name("DIR");
}

void add_simulate(CLI::App& app) {
  auto [command, options] = add_command(app, "simulate", "Let a model take part in a study", simulate);
  add_config(command, options.config);
  command.add_option("--participants", options.participants, "How many")->required()->check(CLI::Range(1, 100000));
  command.add_option("--model", options.model, "A model's name, or guess")->required()->type_name("NAME");
  command
      .add_option("--noise", options.noise, "Trial-by-trial noise in perception, attention, sensitivity or similarity")
      ->type_name("NAME");
  add_data_folder(command, options.data);
  command.add_option("--condition", options.condition, "Use only this condition")->type_name("NAME");
  command.add_option("--seed", options.seed, "The same seed gives the same people")->check(CLI::NonNegativeNumber);
}

CLI::Option* add_settings_config(CLI::App& command, std::filesystem::path& config) {
  return command.add_option("--config", config, "Use the analysis settings that this study's file has now")
      ->type_name("FILE");
}

void add_map(CLI::App& command, std::filesystem::path& map) {
  command.add_option("--map", map, "JSON that says what a foreign table's columns mean, or a shipped map's name")
      ->type_name("MAP");
}

void add_analyze(CLI::App& app) {
  auto [command, options] = add_command(app, "analyze", "Fit the models and label each participant", analyze);
  command.add_option("INPUT", options.inputs, "Data folders, journals, export folders or trial tables")
      ->required()
      ->type_name("");
  command.add_option("--out", options.out, "Where to put the tables and reports")->required()->type_name("DIR");
  add_map(command, options.map);
  add_settings_config(command, options.config)->excludes("--map");
  command.add_option("--experiment-version", options.version, "If the experiment changed: one version, or all")
      ->type_name("VERSION");
  add_settings(command, options.settings);
}

void add_export(CLI::App& app) {
  auto [command, options] = add_command(app, "export", "Write a study's trials as tables", export_tables);
  command.add_option("DATA", options.data, "A data folder")->required()->type_name("");
  command.add_option("--out", options.out, "Where to put the tables")->required()->type_name("DIR");
  const auto format = [&chosen = options.choices.format](const std::string& name) {
    chosen = name == "bids" ? ExportFormat::bids : ExportFormat::csv;
  };
  command.add_option_function<std::string>("--format", format, "Tidy tables (the default), or a BIDS data set")
      ->transform(CLI::IsMember({"csv", "bids"}, CLI::ignore_case));
  add_settings_config(command, options.config);
  command.add_flag("--identifying", options.choices.identifying,
                   "Include notes, and the intake fields and answers that count as identifying");
  command.add_flag("--regressors", options.choices.regressors, "Fit the models, and add what each says of every trial");
}

void add_variability(CLI::App& app) {
  auto [command, options] =
      add_command(app, "variability", "Simulate what trial-by-trial noise does to answers and fits", variability);
  command.add_option("CONFIG", options.configs, "The studies' JSON files, or shipped studies' names")
      ->required()
      ->type_name("");
  command.add_option("--out", options.out, "Where to put the tables and the report")->required()->type_name("DIR");
  command.add_option("--runs", options.runs, "For each condition (default: 500)")->check(CLI::Range(3, 10000));
  command.add_option("--seed", options.seed, "The same seed gives the same results")->check(CLI::NonNegativeNumber);
  command.add_option("--threads", options.threads, "How many to use (default: all cores)")->check(CLI::Range(0, 1024));
}

void add_plan(CLI::App& app) {
  auto [command, options] = add_command(app, "plan", "Simulate how often a design's labels would be right", plan);
  command.add_option("DESIGN", options.designs, "A config, a shipped study, trial tables, an export or a data folder")
      ->required()
      ->type_name("");
  command.add_option("--out", options.out, "Where to put the tables and the report")->required()->type_name("DIR");
  add_map(command, options.map);
  command.add_option("--participants", options.participants, "For each condition and generator (default: 100 or more)")
      ->check(CLI::Range(1, 100000));
  const auto c = [&range = options.c](const std::string& text) { range = parse_sensitivity_range(text); };
  command.add_option_function<std::string>("--c", c, "The simulated people's sensitivity (default: 5:20 if binary)")
      ->type_name("LOW:HIGH");
  const auto phase = [&role = options.phase](const std::string& name) {
    role = name == name_of(Role::recognition) ? Role::recognition : Role::categorization;
  };
  command.add_option_function<std::string>("--phase", phase, "The test to plan for (default: categorization)")
      ->transform(CLI::IsMember({"categorization", "recognition"}, CLI::ignore_case));
  command.add_option("--task", options.task, "The task to plan for (default: the first)")->type_name("NAME");
  CLI::Option* const improve = command.add_flag("--improve", options.improve, "Also search for better test items");
  command.add_flag("--drop-old", options.drop_old, "The search may drop the training items")->needs(improve);
  command.add_flag("--unbalanced", options.unbalanced, "It may favour one category")->needs(improve);
  command.add_flag("--no-boundary", options.no_boundary, "It may not use items between categories")->needs(improve);
  CLI::Option* const training =
      command.add_flag("--training", options.training, "It also chooses the training items")->needs(improve);
  TrainingRules& rules = options.training_rules;
  command.add_option("--training-size", rules.size, "How many in each category (default: as now)")
      ->check(CLI::Range(2, 50))
      ->needs(training);
  command.add_option("--coherence", rules.coherence, "Their share of typical features (default: as now)")
      ->check(CLI::Range(0.5, 1.0))
      ->needs(training);
  command.add_flag("--equal-features", rules.equal_features, "Make every feature equally predictive")->needs(training);
  command.add_option("--separable", rules.separable, "Whether they are linearly separable (default: as now)")
      ->type_name("yes|no")
      ->needs(training);
  command
      .add_option("--shares", options.shares,
                  "A condition's shares of strategies; give two, for the number of people needed")
      ->type_name("NAME=SHARE,...")
      ->allow_extra_args(false);
  add_settings(command, options.settings);
}

void add_typicality(CLI::App& app) {
  auto [command, options] =
      add_command(app, "typicality", "Fit the models to typicality and similarity ratings", typicality);
  CLI::Option* const data =
      command.add_option("DATA", options.data, "A study's data folder, journals or export")->type_name("");
  command.add_option("--similarity", options.files.similarities, "A matrix for each category")
      ->type_name("FILE")
      ->excludes(data);
  command.add_option("--ratings", options.files.ratings, "Typicality ratings for each")
      ->type_name("FILE")
      ->excludes(data);
  command.add_option("--frequencies", options.files.frequencies, "Weights for the items of each")
      ->type_name("FILE")
      ->excludes(data);
  command.add_flag("--dissimilarities", options.files.dissimilarities, "High numbers in the matrices mean unlike")
      ->excludes(data);
  command.add_option("--out", options.out, "Where to put the tables and the report")->required()->type_name("DIR");
  TypicalitySettings& fitting = options.fitting;
  const auto dimensions = [&fitting](const std::string& text) { fitting.dimensions = parse_dimensions(text); };
  const auto scaling = [&fitting](const std::string& name) {
    if (name == name_of(models::Scaling::metric)) fitting.scaling = models::Scaling::metric;
  };
  command.add_option_function<std::string>("--dimensions", dimensions, "Of the spaces (default: 2:7)")
      ->type_name("LOW:HIGH");
  command
      .add_option_function<std::string>("--scaling", scaling,
                                        "Fit the similarities' order (the default), or their values")
      ->transform(CLI::IsMember({"non-metric", "metric"}, CLI::ignore_case));
  command.add_option("--min-sd", options.fitting.min_sd, "Leave out raters with a lower SD (default: 1)")
      ->check(CLI::NonNegativeNumber);
  command.add_flag("--shuffle-raters", options.fitting.shuffle_raters,
                   "Test each rater by permutation, as well as the mean");
  for (const auto& [name, help] : {std::pair{"permutations", "Shuffles for each test; 0 fits only (default: 1000)"},
                                   {"seed", "For the shuffles and the scaling's starts"},
                                   {"threads", "How many to use (default: all cores)"}}) {
    const auto store = [&texts = options.settings, key = name](const std::string& value) { texts[key] = value; };
    command.add_option_function<std::string>(std::string("--") + name, store, help)->type_name("N");
  }
  command.add_option("--experiment-version", options.version, "If the experiment changed: one version, or all")
      ->type_name("VERSION")
      ->needs(data);
}

void add_manual(CLI::App& app) {
  auto [command, options] = add_command(app, "manual", "List the manual's pages, or print one", manual);
  command.add_option("PAGE", options.page, "Such as config")->type_name("");
}

// CLI11 appends its checks to the name of a value: "INT:NONNEGATIVE", "TEXT:{csv,bids}".
std::string value_name(const CLI::Option& option) {
  if (option.get_items_expected_max() == 0) return "";
  std::string name = option.get_type_name();
  if (name.ends_with('}')) {
    name.pop_back();
    std::ranges::replace(name, ',', '|');
    return name.substr(name.find('{') + 1);
  }
  return name.starts_with("UINT") ? "N" : name.starts_with("FLOAT") ? "X" : name;
}

CommandUsage usage_of(const CLI::App& command) {
  CommandUsage usage{command.get_name(), command.get_description()};
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group().empty()) continue;
    usage.options.push_back({option->get_name(), value_name(*option), option->get_description(), option->get_required(),
                             option->get_items_expected_max() > 1});
  }
  for (const CLI::App* inner : command.get_subcommands([](const CLI::App* app) { return !app->get_group().empty(); }))
    usage.commands.push_back(usage_of(*inner));
  return usage;
}

// For the build and the shells, so --help leaves them out.
void add_hidden_commands(CLI::App& app) {
  app.add_subcommand("man-page")->group("")->callback([&app] { print_man_page(usage_of(app)); });
  auto words = std::make_shared<std::vector<std::string>>();
  CLI::App* const complete = app.add_subcommand("complete")->group("");
  complete->add_option("WORDS", *words)->required();
  complete->callback([&app, words] { print_completions(usage_of(app), *words); });
}

int dispatch(int argc, char** argv) {
  CLI::App app("Kindred runs category-learning experiments and finds each participant's strategy.", "kindred");
  app.allow_windows_style_options(false);  // a path may begin with a slash
  app.set_version_flag("--version", fmt::format("kindred {}", program_version()));
  app.footer("With no command, Kindred opens its console.");
  app.require_subcommand(0, 1);
  for (const auto add :
       {add_run, add_new, add_check, add_simulate, add_analyze, add_export, add_plan, add_typicality, add_variability})
    add(app);
  app.add_subcommand("models", "List the models, their parameters and their sources")->callback(list_models);
  add_timing(app);
  add_manual(app);
  add_hidden_commands(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? EXIT_SUCCESS : bad_input_status;
  }
  if (app.get_subcommands().empty()) open_console(home_folder(), app.help());
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace kindred::commands

int main(int argc, char** argv) {
  kindred::use_utf8_streams();
  try {
    const int status = kindred::commands::dispatch(argc, argv);
    if (!std::cout.flush() || std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      kindred::fail_to_write("The standard output", std::make_error_code(std::errc::io_error));
    return status;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kindred: %s\n", error.what());
    const bool bad_input = dynamic_cast<const kindred::InputError*>(&error) != nullptr;
    return bad_input ? kindred::commands::bad_input_status : EXIT_FAILURE;
  }
}
