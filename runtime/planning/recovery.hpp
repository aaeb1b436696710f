#pragma once

#include <array>
#include <optional>

#include "models/core/progress.hpp"
#include "models/verdict/mixture.hpp"
#include "runtime/analysis/results.hpp"
#include "runtime/planning/simulated_people.hpp"

// How well an analysis finds out what simulated people really did.
namespace kindred {

inline constexpr std::array<std::string_view, 4> label_methods{"verdict", "permutation", "aic", "bic"};
// Fitted values against true ones. Rank correlation and median error are there because a fitted c can be huge.
struct ParameterRecovery {
  std::size_t values = 0;
  std::optional<double> correlation;  // none where either side does not vary
  std::optional<double> rank_correlation;
  double median_error = 0;  // absolute
  double rms_error = 0;
};
// Nothing for no values.
std::optional<ParameterRecovery> parameter_recovery(std::span<const double> truth, std::span<const double> fitted);

// A share of simulated people, with its Monte Carlo standard error.
struct Rate {
  double share = 0;
  double error = 0;
};
Rate rate_of(double count, double total);

struct Recovery {
  std::string condition;
  std::size_t people = 0;          // for each generator
  double trials = 0;               // their mean number of test trials
  std::vector<std::string> kinds;  // the right label for each generator: the models, any rule, and chance
  // How many of each generator's people got each label. Empty for a method that the settings turn off.
  std::array<std::vector<std::map<std::string, std::size_t>>, label_methods.size()> labels;
  std::vector<models::Verdicts> verdicts;  // of each generator's people
  // For each model's own users: the best fits, and then the posterior medians, as "c_median". The weights are pooled.
  std::vector<std::vector<std::pair<std::string, ParameterRecovery>>> parameters;

  [[nodiscard]] std::size_t model_count() const { return parameters.size(); }
  // Null where that model has none of the name.
  [[nodiscard]] const ParameterRecovery* recovered(std::size_t model, std::string_view parameter) const;
  [[nodiscard]] std::vector<std::size_t> methods() const;                      // those that gave labels
  [[nodiscard]] std::vector<std::string> labels_of(std::size_t method) const;  // that it can give
  [[nodiscard]] Rate rate(std::size_t method, std::size_t generator, const std::string& label) const;
  [[nodiscard]] Rate right_rate(std::size_t method, std::size_t generator) const {
    return rate(method, generator, kinds[generator]);
  }
  // The mean over all but the guessers of the share with this label; by default, with the right one.
  [[nodiscard]] Rate mean_rate(std::size_t method, const std::string& label = "") const;
};

struct DesignScore {
  double length = 1;  // of the test, as a multiple of the design's own
  std::vector<Recovery> conditions;
  Recovery all;
};

struct RecoveryRequest {
  std::size_t people = 0;  // for each condition and generator
  SensitivityRange c;
  double length = 1;    // 0.5 keeps a random half of each person's trials; a whole number repeats them all. An adaptive
                        // test is that much longer
  std::string purpose;  // names the random streams, so that another purpose gets fresh people
};

// Simulates people of each strategy that a verdict knows, taking each condition's designs in turn, and analyses
// them as real people are.
DesignScore score_designs(const DesignSet& set, const RecoveryRequest& request, const Progress& progress);

}  // namespace kindred
