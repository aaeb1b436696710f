#pragma once

#include "models/core/model.hpp"
#include "models/learning/sequence.hpp"

// A learning model gives each category an output, and answers in proportion to exp(scale * output). That scale has no
// part in what it learns, so its best value is found exactly for each setting of the other parameters.
namespace kindred::models {

// A learning model compiled for this processor, with a set of parameters in each SIMD lane. It holds working memory, so
// each thread needs its own; the sequence must outlive it. Points are the parameters' values, end to end.
class LearningKernel {
 public:
  virtual ~LearningKernel() = default;
  // The negative log-likelihood at each point. With a `free_scale`, each point is given its best within that one's
  // range.
  virtual std::vector<double> losses(std::span<double> points, std::span<const double> counts,
                                     const std::optional<Parameter>& free_scale) = 0;
  virtual Predictions predict(std::span<const double> points) = 0;
};

struct Learner {
  Component component;  // with its name, meaning and source
  // Each has a prior. Their typical values may depend on how many different items are trained.
  std::vector<Parameter> (*parameters)(std::size_t items) = nullptr;
  std::size_t response_scale = 0;  // among those
  std::unique_ptr<LearningKernel> (*kernel)(const Sequence&) = nullptr;
};

// `learner` gives the model as it is compiled for the instruction set in use.
Component learning_model(const std::function<Learner()>& learner);

}  // namespace kindred::models
