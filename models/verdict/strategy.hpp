#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/core/fitter.hpp"
#include "models/core/logistic.hpp"
#include "models/core/model.hpp"
#include "models/verdict/posterior.hpp"

namespace kindred::models {

inline constexpr std::string_view rule_name = "rule";
inline constexpr std::string_view chance_name = "chance";

// What a verdict chooses among: the models, a rule on one feature unless one of them is that, and guessing.
std::vector<std::string> strategy_names(std::span<const Model> models, Task task);

// A way of answering one test, with a prior over its parameters.
class Strategy {
 public:
  virtual ~Strategy() = default;
  [[nodiscard]] virtual std::size_t dimensions() const = 0;
  // At each point, as posterior_of() gives them, the probability of each response to each probe.
  [[nodiscard]] virtual std::vector<double> probabilities(std::span<const double> points) const = 0;

  [[nodiscard]] Posterior posterior(std::span<const double> counts, std::size_t draws, StreamKey key) const;

 protected:
  using Score = std::function<double(std::span<const double> probabilities)>;

 private:
  // Where the prior depends on what a point predicts, the log of a factor that it is multiplied by. Otherwise empty.
  [[nodiscard]] virtual Score prior_factor() const { return {}; }
  [[nodiscard]] Posterior weighed_by(const Score& score, std::size_t cells, std::size_t draws, StreamKey key) const;
};

// How well a strategy accounts for the answers.
struct Account {
  Evidence evidence;
  std::vector<double> probabilities;  // laid out as Counts, for each of a few draws from its posterior
};
inline constexpr std::size_t draws_in_an_account = 50;
Account account_of(const Strategy& strategy, const Posterior& posterior);

// Guessing, with a bias towards some responses.
Account account_of_guessing(const Design& design, std::span<const double> counts);
std::unique_ptr<Strategy> guessing_strategy(const Design& design);

}  // namespace kindred::models
