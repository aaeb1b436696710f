#pragma once

#include <functional>

#include "models/core/random.hpp"
#include "models/fit/kernel.hpp"
#include "tests/models/oracle.hpp"

// Random designs, and the models that can be applied to them.
namespace kindred::models::cases {

inline constexpr std::array both_tasks{Task::categorization, Task::recognition};

struct Shape {
  Task task = Task::categorization;
  std::size_t features = 4;
  std::size_t categories = 2;
  bool continuous = false;
  std::size_t memories = 1;
  std::size_t probes = 13;
  bool euclidean = false;
  bool gaussian = false;
};
std::string describe(const Shape& shape);

// Each memory has an item that was trained under two categories. A quarter of the probes are training items.
Design random_design(const Shape& shape, RandomStream& random);
// From 0 to 3 in each cell.
Counts random_counts(std::size_t cells, RandomStream& random);

// Every base model that is made of steps, with every set of modifiers, except those that refuse the design.
std::vector<std::string> catalogue_for(const Design& design);
// A few of those, drawn at random, for checks too slow to make on all.
std::vector<std::string> some_models_for(const Design& design, std::size_t count, RandomStream& random);
Problem free_problem(const std::string& model, const Design& design, double max_c = 700, Loss loss = Loss::nll);

oracle::Values values_at(const Problem& problem, std::span<const double> point, std::size_t block = 0);
// What the oracle predicts at a point of a problem, block after block.
oracle::Prediction expected_at(const std::string& model, const Problem& problem, std::span<const double> point);

oracle::Real expected_loss(const std::string& model, const Problem& problem, std::span<const double> point,
                           std::span<const double> counts, Loss loss);

struct Losses {
  double whole;
  double sum_of_blocks;
};
Losses losses_at(Kernel& kernel, std::vector<double> point, std::span<const double> counts);

void on_every_simd_target(const std::function<void()>& check);

}  // namespace kindred::models::cases
