#pragma once

#include <map>
#include <memory>
#include <set>

#include "models/core/formula.hpp"

// All that resampling, simulation and analysis ask of a model.
namespace kindred::models {

// The negative log-likelihood, or the summed squared deviations of response proportions: of the first response if
// there are two, otherwise of all.
enum class Loss { nll, ssd };
// Searches multiply the loss by this, so that one set of tolerances serves both.
constexpr double loss_scale(Loss loss) { return loss == Loss::ssd ? 50 : 1; }
// Two fits closer than this, once so multiplied, count as equal. The last descent goes a hundred times closer.
inline constexpr double fit_accuracy = 1e-4;

// A quick search is for simulated responses whose fits matter only in bulk. It misses a few more optima.
enum class Effort { full, quick };

struct FitRequest {
  std::vector<Design> designs;  // several share their attention weights, and nothing else
  Counts counts;                // the observed ones, design by design
  NamedValues fixed;
  double max_c = 700;
  Loss loss = Loss::nll;
};

struct Fit {
  std::vector<double> point;  // means something only to its Fitter
  double loss = 0;
  std::vector<double> block_losses;  // by design
  std::size_t starts = 0;
};

// A point in the user's terms, for one design.
struct Estimates {
  std::vector<Parameter> parameters;
  std::vector<double> values;
  std::size_t free_parameters = 0;
  std::set<std::string> at_bound;  // those that only the limit of the search kept from going further

  [[nodiscard]] NamedValues named() const {
    NamedValues all;
    for (std::size_t i = 0; i < values.size(); ++i) all[parameters[i].name] = values[i];
    return all;
  }
};

// What a learning model is like as it meets an item, before any feedback.
struct LearningState {
  std::vector<double> attention;  // each feature's share
  double recognition = 0;         // how strongly the item calls up what has been learnt
  std::optional<double> clusters;
  std::optional<double> winning_cluster;   // counting from 1
  std::optional<double> prediction_error;  // that the feedback then brought, at the unit of the category that it named
};

// For each point in turn.
struct Predictions {
  std::vector<double> log_probabilities;  // laid out as Counts
  std::vector<double> log_similarities;   // one for each probe, summed over the categories; none without similarity
  std::vector<LearningState> states;      // one for each probe, from a learning model that is given a single point
};

// A model, made ready for one request. Threads may share it.
class Fitter {
 public:
  virtual ~Fitter() = default;
  // Fits each of the sets of responses that lie end to end in `counts`. No fit depends on another set.
  [[nodiscard]] virtual std::vector<Fit> fit(std::span<const double> counts, Effort effort = Effort::full) const = 0;
  // At each of `count` points that lie end to end. It leaves out the similarities.
  [[nodiscard]] virtual Predictions predict(std::span<const double> points, std::size_t count = 1) const = 0;
  [[nodiscard]] virtual Estimates estimates(std::span<const double> point, std::size_t design) const = 0;
  // Appends the point at which the first design's parameters have these values, in the units of their bounds.
  virtual void add_point(std::span<const double> values, std::vector<double>& points) const = 0;
};

}  // namespace kindred::models
