#include "models/bounds/bound_fitter.hpp"

#include <fmt/format.h>

#include <numeric>

#include "models/bounds/bound_search.hpp"
#include "models/core/errors.hpp"

namespace kindred::models {
namespace {

ProbitTerms terms_for(const BoundForm& form, const Design& design, Loss loss) {
  ProbitTerms all{
      form.blank.sides.size(), form.coordinates.size(), probit_rows(design.probes.size()), {}, design.z_limit, loss};
  all.terms.resize(all.sides * all.coordinates * all.rows);
  for (std::size_t row = 0; row < design.probes.size(); ++row) {
    const std::vector<double> own = terms_of(design.probes[row].features, form.blank.sides.front().size());
    for (std::size_t i = 0; i < all.coordinates; ++i) {
      for (const auto& [side, term, sign] : form.coordinates[i])
        all.terms[(side * all.coordinates + i) * all.rows + row] = sign * own[term];
    }
  }
  return all;
}

// How fast a z-score changes from place to place, as a root mean square over the probes.
double steepness(const Polynomial& side, const Design& design) {
  double squares = 0;
  for (const Probe& probe : design.probes) {
    for (std::size_t k = 0; k < probe.features.size(); ++k) {
      // For a quadratic, a central difference is exact.
      Stimulus moved = probe.features;
      moved[k] += 0.5;
      const double ahead = value_of(side, moved);
      moved[k] -= 1;
      squares += std::pow(ahead - value_of(side, moved), 2);
    }
  }
  return std::sqrt(squares / design.probes.size());
}

}  // namespace

BoundFitter::BoundFitter(const BoundKind& kind, const FitRequest& request)
    : kind_(kind), parameters_(kind.parameters(request.designs.front().features())), fixed_(request.fixed) {
  const Design& design = request.designs.front();
  standard_ = {.prototypes = design.prototypes, .probes = design.probes, .z_limit = design.z_limit};
  for (const auto [low, high] : feature_extents(design.items())) {
    origins_.push_back(std::midpoint(low, high));
    lengths_.push_back(high > low ? high - low : 1);
  }
  for (Probe& probe : standard_.probes) {
    for (std::size_t k = 0; k < origins_.size(); ++k)
      probe.features[k] = (probe.features[k] - origins_[k]) / lengths_[k];
  }

  std::vector<std::size_t> used;
  for (std::size_t k = 0; const auto original : feature_originals({&design, 1})) {
    if (original == k++) used.push_back(*original);
  }
  if (!used.empty()) forms_ = kind.forms(design.features(), used);
  std::erase_if(fixed_, [&](const auto& value) { return !find_parameter(parameters_, value.first); });
  for (const auto& fixed : fixed_) {
    if (!forms_.empty() && !forms_.front().features.contains(fixed.first)) {
      throw InputError(
          fmt::format("A decision bound cannot be fitted with its {} fixed. Only its choice of features can be: leave "
                      "that out of --fix.",
                      fixed.first));
    }
    std::erase_if(forms_, [&](const BoundForm& form) { return form.features.at(fixed.first) != fixed.second; });
  }
  if (forms_.empty())
    throw InputError(
        "Too few features vary on their own for one of the decision bounds. Leave it out, or fix no feature.");
  for (const BoundForm& form : forms_) terms_.push_back(terms_for(form, standard_, request.loss));
}

Fit BoundFitter::fit_one(std::span<const double> counts, Effort effort) const {
  const std::size_t rows = terms_.front().rows;
  std::vector<double> by_response(2 * rows);
  for (std::size_t cell = 0; cell < counts.size(); ++cell) by_response[cell % 2 * rows + cell / 2] = counts[cell];
  std::vector<BoundSearch> searches;
  searches.reserve(forms_.size());
  for (const BoundForm& form : forms_) {
    const std::size_t inside = form.blank.inside;
    searches.emplace_back(terms_[searches.size()],
                          ProbitAnswers{&by_response[inside * rows], &by_response[(1 - inside) * rows]});
    searches.back().start_from(form.starts);
  }
  // Clipping forgives outliers, and each set of them that could be forgiven makes a peak of its own. That matters only
  // where a bound is steep enough to be clipped, and so does far better than guessing.
  if (standard_.z_limit > 0) {
    const double best = std::ranges::min_element(searches, {}, &BoundSearch::loss)->loss();
    const double guessing = terms_.front().loss == Loss::nll ? response_rate_loss(counts, 2)
                                                             : loss_scale(Loss::ssd) * proportion_variation(counts, 2);
    constexpr double gain_by_luck = 6;
    const double hops = std::clamp(12 * (guessing - best - gain_by_luck), 0.0, effort == Effort::full ? 240.0 : 40.0);
    for (BoundSearch& search : searches) {
      if (search.loss() - best < (guessing - best) * 0.75) search.hop(static_cast<std::size_t>(hops));
    }
  }
  const auto best = std::ranges::min_element(searches, {}, &BoundSearch::loss);
  best->finish();
  const double loss = best->loss() / loss_scale(terms_.front().loss);
  return {
      kind_.values(forms_[best - searches.begin()].at(best->point()), origins_.size()), loss, {loss}, best->starts()};
}

std::vector<Fit> BoundFitter::fit(std::span<const double> counts, Effort effort) const {
  const std::size_t cells = 2 * standard_.probes.size();
  std::vector<Fit> fits;
  for (std::size_t first = 0; first < counts.size(); first += cells)
    fits.push_back(fit_one(counts.subspan(first, cells), effort));
  return fits;
}

Predictions BoundFitter::predict(std::span<const double> points, std::size_t count) const {
  Predictions predicted;
  for (std::size_t point = 0; point < count; ++point) {
    const auto values = points.subspan(point * parameters_.size(), parameters_.size());
    add_bound_predictions(kind_.boundary(values, origins_.size()), standard_, predicted);
  }
  return predicted;
}

Estimates BoundFitter::estimates(std::span<const double> point, std::size_t /*design*/) const {
  Boundary boundary = kind_.boundary(point, origins_.size());
  // With no item near the bound, any less noise would fit as well.
  const double near = standard_.z_limit > 0 ? std::min(0.999 * standard_.z_limit, 4.0) : 4;
  const bool sharp = std::ranges::none_of(
      standard_.probes, [&](const Probe& probe) { return std::abs(boundary.depth(probe.features)) < near; });
  for (Polynomial& side : boundary.sides) side = in_other_units(side, origins_, lengths_);
  Estimates found{parameters_, kind_.values(boundary, origins_.size()), forms_.front().coordinates.size()};
  if (sharp) found.at_bound.insert(noise_parameter().name);
  return found;
}

void BoundFitter::add_point(std::span<const double> values, std::vector<double>& points) const {
  points.insert(points.end(), values.begin(), values.end());
  const auto own = std::span(points).last(values.size());
  if (kind_.reconcile != nullptr) kind_.reconcile(own, origins_.size());
  for (const auto& [name, value] : fixed_) own[find_parameter(parameters_, name).value()] = value;
}

std::vector<double> BoundFitter::blurred(std::span<const double> point, double shift, double noise) const {
  Boundary boundary = kind_.boundary(point, origins_.size());
  for (Polynomial& side : boundary.sides) {
    const double scale = steepness(side, standard_) * noise;
    for (double& coefficient : side) coefficient /= scale;
    side.front() -= shift / noise;
  }
  return kind_.values(boundary, origins_.size());
}

void add_bound_predictions(const Boundary& boundary, const Design& design, Predictions& predictions) {
  const std::size_t rows = probit_rows(design.probes.size());
  std::vector<double> z(boundary.sides.size() * rows);
  for (std::size_t side = 0; side < boundary.sides.size(); ++side) {
    for (std::size_t row = 0; row < design.probes.size(); ++row)
      z[side * rows + row] = value_of(boundary.sides[side], design.probes[row].features);
  }
  std::vector<double> logs(2 * rows);
  probit_logs(z, rows, design.z_limit, logs);
  for (std::size_t row = 0; row < design.probes.size(); ++row) {
    for (const std::size_t response : {0, 1})
      predictions.log_probabilities.push_back(logs[(response == boundary.inside ? 0 : rows) + row]);
  }
}

}  // namespace kindred::models
