#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runtime/app/use_cases/use_cases.hpp"

// Each command prints its results to standard output and throws on failure.
namespace kindred::commands {

struct RunOptions : RunRequest {
  std::vector<std::string> intake;
  std::vector<std::string> dropped_out;
  bool keep_places = false;
  bool windowed = false;
  bool json = false;  // for the console
};
void run(const RunOptions& options);

struct NewOptions {
  std::filesystem::path name;
  std::string from = "demo";
};
void new_study(const NewOptions& options);

void check(const CheckRequest& options);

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

void analyze(const AnalyzeRequest& options);
void export_tables(const ExportRequest& options);
void plan(const PlanRequest& options);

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
