#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runtime/data/analysis_settings.hpp"

// Each command prints its results to standard output and throws on failure.
namespace kindred::commands {

struct RunOptions {
  std::filesystem::path config;
  std::string participant;
  std::filesystem::path data;
  std::string condition;
  std::vector<std::string> intake;
  std::vector<std::string> dropped_out;
  bool keep_places = false;
  bool windowed = false;
  bool pilot = false;
  bool resume = false;
};
void run(const RunOptions& options);

struct NewOptions {
  std::filesystem::path name;
  std::string from = "demo";
};
void new_study(const NewOptions& options);

struct CheckOptions {
  std::filesystem::path config;
  std::filesystem::path out;
};
void check(const CheckOptions& options);

struct SimulateOptions {
  std::filesystem::path config;
  std::size_t participants = 0;
  std::string model;
  std::string noise = "none";
  std::filesystem::path data;
  std::string condition;
  std::optional<std::uint64_t> seed;
};
void simulate(const SimulateOptions& options);

struct AnalyzeOptions {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path map;
  std::filesystem::path config;
  std::filesystem::path out;
  SettingTexts settings;
  std::string version;
};
void analyze(const AnalyzeOptions& options);

struct ExportOptions {
  std::filesystem::path data;
  std::filesystem::path out;
  std::filesystem::path config;
  std::string format = "csv";
  bool identifying = false;
};
void export_tables(const ExportOptions& options);

struct PlanOptions {
  std::filesystem::path design;
  std::filesystem::path out;
  std::optional<std::size_t> participants;
  std::optional<std::string> c;
  std::string phase;
  SettingTexts settings;
  bool improve = false;
  bool drop_old = false;
  bool unbalanced = false;
  bool no_boundary = false;
};
void plan(const PlanOptions& options);

struct TypicalityOptions {
  std::vector<std::filesystem::path> data;
  std::vector<std::filesystem::path> similarities;
  std::vector<std::filesystem::path> ratings;
  std::vector<std::filesystem::path> frequencies;
  std::filesystem::path out;
  std::optional<std::string> dimensions;
  std::string scaling;
  std::optional<double> min_sd;
  bool dissimilarities = false;
  bool shuffle_raters = false;
  SettingTexts settings;
  std::string version;
};
void typicality(const TypicalityOptions& options);

struct VariabilityOptions {
  std::vector<std::filesystem::path> configs;
  std::filesystem::path out;
  std::size_t runs = 500;
  std::uint64_t seed = 1;
  std::size_t threads = 0;
};
void variability(const VariabilityOptions& options);

struct ManualOptions {
  std::filesystem::path page;
};
void manual(const ManualOptions& options);

// Without a display, prints `help` and the reason.
void open_console(const std::filesystem::path& home, const std::string& help);

void list_models();
void timing();

}  // namespace kindred::commands
