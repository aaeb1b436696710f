#pragma once

#include <filesystem>

#include "models/core/progress.hpp"
#include "models/noise/noise_recovery.hpp"
#include "runtime/planning/designs.hpp"

// The simulation of Seitz et al., on the designs of any configs.
namespace kindred {

inline constexpr std::string_view variability_model = "exemplar+softmax";

struct VariabilityRequest {
  std::size_t runs = 500;  // for each condition
  std::uint64_t seed = 1;
  std::size_t threads = 0;  // 0 for all cores
};

// One simulated person, on exemplars of their own.
struct VariabilityRun {
  std::string condition;
  std::size_t number = 0;                  // from 1, within the condition
  std::vector<double> truth;               // for StructureVariability::parameters
  std::vector<models::Stimulus> items;     // sorted
  std::vector<models::NoisyRun> by_noise;  // its estimates are for those parameters too
};

// Errors are shares of the parameter's range.
struct NoiseRecovery {
  std::optional<double> correlation;
  double absolute_error = 0;  // the mean
  double signed_error = 0;
};

// Over the runs.
struct NoisyItem {
  double mean_share = 0;
  double share_variance = 0;
  double mean_prediction = 0;
  double median_sd = 0;  // of the predictions within a run
};

// Of one condition, or of them all.
struct VariabilitySummary {
  std::optional<std::string> condition;
  std::size_t runs = 0;
  std::vector<std::vector<NoiseRecovery>> recovery;  // by noise, then parameter
  // The first run's. None unless every run has the same items or, for all conditions together, items in the same order
  // on every feature, as a grid has.
  std::vector<models::Stimulus> items;
  std::vector<std::vector<NoisyItem>> profiles;  // by noise, then item
};

struct StructureVariability {
  std::shared_ptr<const Study> study;
  AnalysisSettings settings;
  std::vector<std::string> conditions;
  std::string category;  // whose shares and predictions are given
  std::vector<models::Noise> forms;
  std::vector<models::Parameter> parameters;  // the free ones, with their ranges; of two weights, only the first
  std::vector<VariabilityRun> runs;           // by condition
  std::vector<VariabilitySummary> summaries;  // each condition's, and then, of several, all together
};

struct Variability {
  VariabilityRequest request;
  std::vector<StructureVariability> structures;
  std::vector<InputFile> inputs;
  std::vector<std::string> notices;
};

// Leaves the runs and summaries to simulate_variability(). Throws InputError for a config that cannot be simulated.
Variability prepare_variability(std::span<const std::filesystem::path> configs, const VariabilityRequest& request);
void simulate_variability(Variability& variability, const Progress& progress);

}  // namespace kindred
