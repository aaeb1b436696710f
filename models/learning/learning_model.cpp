#include "models/learning/learning_model.hpp"

#include <cmath>

#include "models/learning/rugged_search.hpp"

namespace kindred::models {
namespace {

// From a coordinate between 0 and 1. Equal steps are equal ratios, down to values too small to matter.
double value_along(const Parameter& parameter, double coordinate) {
  const double small = parameter.prior(0.02);
  const double value = small * std::expm1(coordinate * std::log1p((parameter.high - parameter.low) / small));
  return std::min(parameter.low + value, parameter.high);
}

// A point is the values of the parameters.
class LearningFitter final : public Fitter {
 public:
  LearningFitter(Learner learner, const FitRequest& request)
      : learner_(std::move(learner)),
        sequence_(request.designs.front()),
        parameters_(learner_.parameters(sequence_.training_items)),
        fixed_(parameters_.size()) {
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (const auto fixed = request.fixed.find(parameters_[i].name); fixed != request.fixed.end()) {
        fixed_[i] = fixed->second;
      } else if (i == learner_.response_scale) {
        free_scale_ = parameters_[i];
      } else {
        searched_.push_back(i);
      }
    }
  }

  [[nodiscard]] std::vector<Fit> fit(std::span<const double> counts, Effort effort) const override {
    const std::size_t cells = sequence_.probes * sequence_.categories;
    const auto kernel = learner_.kernel(sequence_);
    std::vector<Fit> fits;
    for (std::size_t first = 0; first < counts.size(); first += cells) {
      const auto own = counts.subspan(first, cells);
      Fit& fit = fits.emplace_back();
      const auto losses = [&](std::span<const double> places) {
        std::vector<double> points = points_at(places, places.size() / searched_.size());
        fit.starts += places.size() / searched_.size();
        return kernel->losses(points, own, free_scale_);
      };
      fit.point =
          points_at(searched_.empty() ? std::vector<double>() : lowest_place(searched_.size(), losses, effort), 1);
      fit.block_losses = kernel->losses(fit.point, own, free_scale_);
      fit.loss = fit.block_losses.front();
    }
    return fits;
  }

  [[nodiscard]] Predictions predict(std::span<const double> points, std::size_t /*count*/) const override {
    return learner_.kernel(sequence_)->predict(points);
  }

  [[nodiscard]] Estimates estimates(std::span<const double> point, std::size_t /*design*/) const override {
    Estimates found{parameters_, {point.begin(), point.end()}};
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (fixed_[i]) continue;
      ++found.free_parameters;
      if (point[i] >= 0.999 * parameters_[i].high || (point[i] > 0 && point[i] == parameters_[i].low))
        found.at_bound.insert(parameters_[i].name);
    }
    return found;
  }

  void add_point(std::span<const double> values, std::vector<double>& points) const override {
    for (std::size_t i = 0; i < values.size(); ++i) points.push_back(fixed_[i].value_or(values[i]));
  }

 private:
  [[nodiscard]] std::vector<double> points_at(std::span<const double> places, std::size_t count) const {
    std::vector<double> points;
    std::vector<double> values(parameters_.size());
    for (auto coordinate = places.begin(); count > 0; --count) {
      for (const std::size_t i : searched_) values[i] = value_along(parameters_[i], *coordinate++);
      add_point(values, points);
    }
    return points;
  }

  Learner learner_;
  Sequence sequence_;
  std::vector<Parameter> parameters_;
  std::vector<std::optional<double>> fixed_;
  std::vector<std::size_t> searched_;
  std::optional<Parameter> free_scale_;
};

}  // namespace

Component learning_model(const std::function<Learner()>& learner) {
  Component component = learner().component;
  const auto parameters = learner().parameters;
  component.parameters = parameters(1);
  component.similarity = [parameters](Formula& formula, const std::vector<Parameter>& /*own*/) {
    const std::vector<Memory>& memories = formula.design.memories;
    for (const Parameter& parameter : parameters(memories.empty() ? 1 : memories.back().size())) formula.add(parameter);
  };
  component.own_way = OwnWay{
      .predict =
          [learner](const Design& design, const NamedValues& values) {
            std::vector<double> point;
            for (const Parameter& parameter : learner().parameters(1)) point.push_back(values.at(parameter.name));
            const Sequence sequence(design);
            return learner().kernel(sequence)->predict(point);
          },
      .fitter = [learner](const FitRequest& request) { return std::make_unique<LearningFitter>(learner(), request); },
      .learns = true};
  return component;
}

}  // namespace kindred::models
