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
  bool json = false;  // for the console
};
void run(const RunOptions& options);

struct NewOptions {
  std::filesystem::path name;
  std::string from = "demo";
};
void new_study(const NewOptions& options);

void check(const CheckRequest& options);

void simulate(const SimulateRequest& options);

void analyze(const AnalyzeRequest& options);
void export_tables(const ExportRequest& options);
void plan(const PlanRequest& options);

void typicality(const TypicalityRequest& options);
void variability(const NoiseStudyRequest& options);

struct ManualOptions {
  std::filesystem::path page;
};
void manual(const ManualOptions& options);

// Without a display, prints `help` and the reason.
void open_console(const std::filesystem::path& home, const std::string& help);

void list_models();

struct TimingOptions : TimingRequest {
  bool json = false;  // for the console
};
void timing(const TimingOptions& options);

}  // namespace kindred::commands
