#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

// The benchmark's sections. Each prints Markdown tables; docs/performance.md explains them.
namespace kindred::benchmark {

struct ReferenceOptions {
  std::size_t starts = 400;
  std::filesystem::path cache = "build/baseline_fits.txt";
};

struct SpeedOptions {
  std::filesystem::path table = "../shared/data/houser/trials.csv";
  std::size_t participants = 6;
  std::size_t shuffles = 10000;
  std::size_t baseline_shuffles = 200;
  std::size_t checked_shuffles = 10;
  std::vector<std::string> targets;  // empty for all
  ReferenceOptions reference;
};
void speed(const SpeedOptions& options);

struct OptimaOptions {
  std::size_t participants = 63;
  std::size_t shuffles = 1;
  std::uint64_t seed = 1;
  bool verbose = false;
  std::vector<std::filesystem::path> known{"../shared/data/simulated", "../shared/data/houser"};
  ReferenceOptions reference;
};
void optima(const OptimaOptions& options);

struct ScaleOptions {
  std::size_t shuffles = 10000;
};
void scale(const ScaleOptions& options);

struct SettingsOptions {
  std::size_t participants = 6;
  std::size_t shuffles = 10000;
};
void settings(const SettingsOptions& options);

struct ContinuousOptions {
  std::size_t participants = 24;
  std::size_t shuffles = 3;
  std::uint64_t seed = 1;
  bool verbose = false;
  ReferenceOptions reference{.starts = 100};
};
void continuous(const ContinuousOptions& options);

struct VerdictOptions {
  std::filesystem::path table = "../shared/data/four-strategies/trials.csv";
  std::size_t participants = 160;
  std::uint64_t seed = 1;
};
void verdicts(const VerdictOptions& options);

struct AdaptiveOptions {
  std::filesystem::path table = "../shared/data/houser/trials.csv";
  std::filesystem::path scratch = "build/adaptive_study.json";
  std::size_t participants = 136;
  std::uint64_t seed = 1;
};
void adaptive(const AdaptiveOptions& options);

struct SharesOptions {
  std::size_t studies = 40;
  std::size_t participants = 25;
  std::uint64_t seed = 1;
};
void shares(const SharesOptions& options);

struct LearningOptions {
  std::filesystem::path table = "../shared/data/devraj/trials.csv";
  std::filesystem::path cache = "build/learning_fits.txt";
  std::size_t runs = 8;
  std::size_t generations = 160;
};
void learning(const LearningOptions& options);

struct BoundsOptions {
  std::filesystem::path folder = "../shared/data/bounds";
};
void bounds(const BoundsOptions& options);

void photographs();

struct LargeOptions {
  std::size_t sessions = 2000;
};
void large(const LargeOptions& options);

struct PeakOptions {
  std::size_t descents = 2048;
  std::size_t rounds = 5;
};
void peak(const PeakOptions& options);

}  // namespace kindred::benchmark
