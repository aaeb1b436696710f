#include "runtime/analysis/choices/fitting.hpp"

#include <fmt/core.h>

#include "models/fit/apply.hpp"

namespace kindred {
namespace {

// The test of the other phase that has the same segment, or else that phase's only test.
const TestTaken* partner_of(const TestTaken& test, std::span<const TestTaken> tests) {
  std::vector<const TestTaken*> others;
  for (const TestTaken& other : tests) {
    if (other.role == test.role || !is_test(other.role)) continue;
    if (other.segment == test.segment) return &other;
    others.push_back(&other);
  }
  return others.size() == 1 ? others.front() : nullptr;
}

}  // namespace

TestFitting::TestFitting(const TestTaken& test, std::span<const TestTaken> tests, const AnalysisSettings& settings)
    : test_(test), settings_(settings), parts_{&test} {
  const bool recognition = test.role == Role::recognition;
  const bool joint = settings.recognition_fit == RecognitionFit::joint && is_test(test.role);
  if (joint || (recognition && settings.recognition_fit == RecognitionFit::categorization_weights)) {
    const TestTaken* const partner = partner_of(test, tests);
    lacks_partner_ = partner == nullptr || (joint && partner_of(*partner, tests) != &test);
    if (!lacks_partner_ && joint) parts_.insert(recognition ? parts_.begin() : parts_.end(), partner);
    if (!lacks_partner_ && !joint) weights_from_ = partner;
  }

  std::vector<models::Design> designs;
  for (const TestTaken* part : parts_) {
    designs.push_back(part->design);
    counts_.insert(counts_.end(), part->counts.begin(), part->counts.end());
  }
  originals_ = models::feature_originals(designs);
  // Weights that are borrowed, or that the user has fixed, are used just as they are.
  bool given = weights_from_ != nullptr;
  for (std::size_t k = 0; k < originals_.size(); ++k) given = given || settings.fixed.contains(models::weight_name(k));
  for (std::size_t k = 0; given && k < originals_.size(); ++k) originals_[k] = k;
}

models::FitRequest TestFitting::request(const models::Model& model) const {
  models::NamedValues fixed = settings_.fixed;
  for (std::size_t k = 0; k < originals_.size(); ++k) {
    if (originals_[k] != k) fixed[models::weight_name(k)] = 0;
  }
  if (weights_from_ != nullptr) {
    const TestFitting source(*weights_from_, {}, settings_);
    const auto fitter = models::fitter_for(model, source.request(model));
    const std::vector<double> weights =
        source.weights(fitter->estimates(fitter->fit(source.counts()).front().point, 0));
    for (std::size_t k = 0; k < weights.size(); ++k) fixed[models::weight_name(k)] = weights[k];
  }
  models::FitRequest request{
      {}, counts_, fixed, settings_.max_c, settings_.least_squares ? models::Loss::ssd : models::Loss::nll};
  for (const TestTaken* part : parts_) request.designs.push_back(part->design);
  return request;
}

std::vector<double> TestFitting::weights(const models::Estimates& estimates) const {
  const std::vector<double>& values = estimates.values;
  const auto first = models::find_parameter(estimates.parameters, models::weight_name(0));
  if (!first) return {};
  std::vector<double> weights(originals_.size());
  const auto c = models::find_parameter(estimates.parameters, models::sensitivity_parameter().name);
  if (c && values[*c] == 0 && parts_.size() == 1 && weights_from_ == nullptr)
    return std::vector(weights.size(), 1.0 / weights.size());
  for (std::size_t k = 0; k < weights.size(); ++k) {
    if (originals_[k]) weights[k] = values[*first + *originals_[k]] / std::ranges::count(originals_, originals_[k]);
  }
  return weights;
}

std::vector<std::string> TestFitting::notices(const std::vector<std::string>& feature_names) const {
  std::vector<std::string> notices;
  if (lacks_partner_)
    notices.emplace_back("No single test of the other phase goes with this one, so it is fitted separately.");
  for (std::size_t k = 0; k < originals_.size(); ++k) {
    if (!originals_[k]) {
      notices.push_back(
          fmt::format("The feature {} never varies, so it has no weight and adds no parameter.", feature_names[k]));
    } else if (*originals_[k] != k) {
      notices.push_back(
          fmt::format("The feature {} always changes with {}, so they share a weight equally as one parameter.",
                      feature_names[k], feature_names[*originals_[k]]));
    }
  }
  return notices;
}

}  // namespace kindred
