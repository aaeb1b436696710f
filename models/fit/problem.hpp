#pragma once

#include <span>

#include "models/fit/standard_units.hpp"

namespace kindred::models {

using Kind = Parameter::Kind;

// What the solver moves.
struct Coordinate {
  double low = 0;
  double high = 0;
  Kind kind = Kind::scale;
  double unit = 1;  // a change that matters: for attention, 1 over the feature's range
};

struct CoordinateRange {
  std::size_t first = 0;
  std::size_t count = 0;
};

// A value as a function of the coordinates x: factor * x[scale] * x[share] / (the sum of x over `among`).
// Dividing by the sum lets weights that must add up to 1 move inside plain bounds.
struct Term {
  double factor = 1;
  std::optional<std::size_t> scale;
  std::optional<std::size_t> share;
  CoordinateRange among;

  [[nodiscard]] double at(std::span<const double> x) const;
};

struct Block {
  Formula formula;               // in the problem's units
  NamedValues fixed;             // in the data's
  std::vector<Term> parameters;  // for formula.parameters; with merged attention, c and the weights come from `inputs`
  std::vector<Term> inputs;      // for formula.inputs
  std::size_t first_count = 0;   // where its responses begin in a Counts
  std::size_t free_parameters = 0;
  CoordinateRange coordinates;  // its own, which follow the attention

  [[nodiscard]] std::span<const double> counts_in(std::span<const double> all) const {
    return all.subspan(first_count, formula.design.probes.size() * formula.design.responses());
  }
};

// Blocks of data, a map from coordinates to their formulas' inputs, and bounds. Blocks share their attention weights,
// as the first block fixes them, and nothing else.
class Problem {
 public:
  // Those of the coordinates, and so of `max_c` and the parameters' own bounds.
  enum class Units { standard, as_given };
  Problem(std::vector<Part> parts, double max_c, Loss loss = Loss::nll, Units units = Units::standard);

  [[nodiscard]] Loss loss() const { return loss_; }
  [[nodiscard]] double loss_scale() const { return models::loss_scale(loss_); }

  [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_; }
  [[nodiscard]] const std::vector<Coordinate>& coordinates() const { return coordinates_; }
  [[nodiscard]] bool has(Parameter::Kind kind) const;  // among its coordinates
  [[nodiscard]] std::size_t count_size() const { return count_size_; }

  // The coordinates of the free attention weights, which come first.
  [[nodiscard]] std::size_t attention_size() const { return attention_size_; }
  // Where one free sensitivity multiplies free weights, those coordinates are a = c * w, and this bounds their sum.
  [[nodiscard]] std::optional<double> attention_budget() const { return attention_budget_; }
  [[nodiscard]] double largest_sensitivity() const;
  [[nodiscard]] double sensitivity_at(std::span<const double> x) const;  // the largest free one
  [[nodiscard]] bool is_convex() const;
  [[nodiscard]] bool has_binary_features() const;

  // The same problem, with no free sensitivity above `max_c`.
  [[nodiscard]] Problem limited_to(double max_c) const;
  // The values of a block's parameters, in its formula's order and the data's own units.
  [[nodiscard]] std::vector<double> parameters_at(std::span<const double> x, std::size_t block) const;
  // The same in the units of the bounds.
  [[nodiscard]] std::vector<double> standard_parameters_at(std::span<const double> x, std::size_t block) const;

 private:
  std::vector<Term> place_shares(const Part& part, Kind kind, std::optional<double> budget);
  void add_block(Part part, const std::vector<Term>& weights, double max_c);

  Loss loss_;
  StandardUnits units_;
  std::vector<Block> blocks_;
  std::vector<Coordinate> coordinates_;
  std::size_t count_size_ = 0;
  std::size_t attention_size_ = 0;
  std::optional<double> attention_budget_;
};

}  // namespace kindred::models
