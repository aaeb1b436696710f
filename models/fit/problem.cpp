#include "models/fit/problem.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kindred::models {
namespace {

// The bound on the sum of a = c * w, if the search can run over those products.
std::optional<double> merged_budget(const std::vector<Part>& parts, double max_c) {
  const auto& [formula, fixed] = parts.front();
  const Input& attention = formula.inputs.front();
  if (parts.size() > 1 || !attention.scale || !attention.share) return std::nullopt;
  const Parameter& sensitivity = formula.parameters[*attention.scale];
  if (fixed.contains(sensitivity.name)) return std::nullopt;
  bool any_free = false;
  for (const Parameter& parameter : formula.parameters) {
    if (parameter.kind != Kind::weight) continue;
    const auto value = fixed.find(parameter.name);
    if (value != fixed.end() && value->second != 0) return std::nullopt;
    any_free = any_free || value == fixed.end();
  }
  return any_free ? std::optional(std::min(sensitivity.high, max_c)) : std::nullopt;
}

double attention_unit(const Design& design, std::size_t feature) {
  const auto value = [feature](const Stimulus& item) { return item[feature]; };
  const std::vector<Stimulus> items = design.items();
  const auto [low, high] = std::ranges::minmax_element(items, {}, value);
  return value(*high) > value(*low) ? std::pow(value(*high) - value(*low), design.gaussian ? -2 : -1) : 1;
}

Term product(const Term& scale, const Term& share) {
  return {scale.factor * share.factor, scale.scale ? scale.scale : share.scale, share.share, share.among};
}

}  // namespace

double Term::at(std::span<const double> x) const {
  const double scaled = scale ? factor * x[*scale] : factor;
  if (!share) return scaled;
  const auto group = x.subspan(among.first, among.count);
  return scaled * x[*share] / std::accumulate(group.begin(), group.end(), 0.0);
}

Problem::Problem(std::vector<Part> parts, double max_c, Loss loss, Units units)
    : loss_(loss),
      units_(units == Units::standard ? StandardUnits(parts) : StandardUnits()),
      attention_budget_(merged_budget(parts, max_c)) {
  std::vector<NamedValues> given;
  for (Part& part : parts) {
    given.push_back(part.fixed);
    units_.standardize(part);
  }
  const std::vector<Term> weights = place_shares(parts.front(), Kind::weight, attention_budget_);
  attention_size_ = coordinates_.size();
  for (std::size_t part = 0; part < parts.size(); ++part) {
    add_block(std::move(parts[part]), weights, max_c);
    blocks_.back().fixed = std::move(given[part]);
  }
  if (attention_size_ > 0) blocks_.front().free_parameters += attention_budget_ ? attention_size_ : attention_size_ - 1;
}

// For the parameters of one kind, which sum to 1.
std::vector<Term> Problem::place_shares(const Part& part, Kind kind, std::optional<double> budget) {
  std::vector<Term> shares;
  std::vector<std::size_t> free;
  double unclaimed = 1;
  double least = 0;
  for (const Parameter& parameter : part.formula.parameters) {
    if (parameter.kind != kind) continue;
    const auto fixed = part.fixed.find(parameter.name);
    if (fixed == part.fixed.end()) free.push_back(shares.size());
    shares.push_back({.factor = fixed == part.fixed.end() ? 0 : fixed->second});
    unclaimed -= shares.back().factor;
    least = parameter.low;
  }
  if (!budget && (free.size() == 1 || unclaimed < 1e-12)) {
    for (const std::size_t share : free) shares[share].factor = std::max(unclaimed, least);
    return shares;
  }
  const CoordinateRange group{coordinates_.size(), free.size()};
  for (const std::size_t share : free) {
    const std::size_t place = coordinates_.size();
    shares[share] = budget ? Term{.scale = place} : Term{unclaimed, std::nullopt, place, group};
    const double unit = kind == Kind::weight ? attention_unit(part.formula.design, share) : 1;
    coordinates_.push_back({least, budget.value_or(1000 * unit), kind, unit});
  }
  return shares;
}

void Problem::add_block(Part part, const std::vector<Term>& weights, double max_c) {
  const std::size_t before = coordinates_.size();
  const std::vector<Term> shares = place_shares(part, Kind::share, std::nullopt);
  Block block{.formula = std::move(part.formula), .first_count = count_size_};
  if (coordinates_.size() > before) block.free_parameters = coordinates_.size() - before - 1;
  auto weight = weights.begin();
  auto share = shares.begin();
  for (const Parameter& parameter : block.formula.parameters) {
    const bool sensitivity = parameter.kind == Kind::sensitivity;
    if (parameter.kind == Kind::weight) {
      block.parameters.push_back(*weight++);
    } else if (parameter.kind == Kind::share) {
      block.parameters.push_back(*share++);
    } else if (const auto fixed = part.fixed.find(parameter.name); fixed != part.fixed.end()) {
      block.parameters.push_back({.factor = fixed->second});
    } else if (sensitivity && attention_budget_) {
      block.parameters.emplace_back();
    } else {
      block.parameters.push_back({.scale = coordinates_.size()});
      coordinates_.push_back({parameter.low, parameter.high, parameter.kind});
      if (sensitivity)
        coordinates_.back() = {parameter.low, std::min(parameter.high, max_c), parameter.kind,
                               standard_sensitivity(block.formula.design, part.fixed)};
      ++block.free_parameters;
    }
  }
  const auto term = [&](std::optional<std::size_t> parameter) {
    return parameter ? block.parameters[*parameter] : Term{};
  };
  for (const Input& input : block.formula.inputs) block.inputs.push_back(product(term(input.scale), term(input.share)));
  block.coordinates = {before, coordinates_.size() - before};
  count_size_ += block.formula.design.probes.size() * block.formula.design.responses();
  blocks_.push_back(std::move(block));
}

bool Problem::has(Kind kind) const { return std::ranges::count(coordinates_, kind, &Coordinate::kind) > 0; }

double Problem::largest_sensitivity() const {
  double largest = attention_budget_.value_or(0);
  for (const Block& block : blocks_) {
    for (std::size_t index = 0; index < block.parameters.size(); ++index) {
      if (block.formula.parameters[index].kind != Kind::sensitivity) continue;
      const Term& term = block.parameters[index];
      largest = std::max(largest, term.scale ? coordinates_[*term.scale].high : term.factor);
    }
  }
  return largest;
}

double Problem::sensitivity_at(std::span<const double> x) const {
  double largest = attention_budget_ ? std::accumulate(x.begin(), x.begin() + attention_size_, 0.0) : 0;
  for (std::size_t i = attention_size_; i < x.size(); ++i) {
    if (coordinates_[i].kind == Kind::sensitivity) largest = std::max(largest, x[i]);
  }
  return largest;
}

bool Problem::is_convex() const {
  return attention_budget_ && loss_ == Loss::nll && blocks_.front().formula.is_logistic();
}

bool Problem::has_binary_features() const {
  return std::ranges::all_of(blocks_.front().formula.design.probes, is_binary, &Probe::features);
}

Problem Problem::limited_to(double max_c) const {
  Problem limited = *this;
  if (attention_budget_) limited.attention_budget_ = std::min(*attention_budget_, max_c);
  for (Coordinate& coordinate : limited.coordinates_) {
    if (coordinate.kind == (attention_budget_ ? Kind::weight : Kind::sensitivity)) {
      coordinate.high = std::min(coordinate.high, max_c);
    }
  }
  return limited;
}

std::vector<double> Problem::parameters_at(std::span<const double> x, std::size_t block) const {
  const auto& formula = blocks_[block].formula;
  std::vector<double> values = standard_parameters_at(x, block);
  units_.restore(formula, values);
  for (const auto& [name, value] : blocks_[block].fixed) {
    if (const auto place = formula.find(name)) values[*place] = value;  // without the rounding of a round trip
  }
  return values;
}

std::vector<double> Problem::standard_parameters_at(std::span<const double> x, std::size_t block) const {
  const Block& chosen = blocks_[block];
  std::vector<double> values;
  values.reserve(chosen.parameters.size());
  for (const Term& term : chosen.parameters) values.push_back(term.at(x));
  if (!attention_budget_) return values;

  const double c = std::accumulate(x.begin(), x.begin() + attention_size_, 0.0);
  for (std::size_t index = 0; index < values.size(); ++index) {
    const Kind kind = chosen.formula.parameters[index].kind;
    if (kind == Kind::sensitivity) values[index] = std::min(c, *attention_budget_);
    if (kind == Kind::weight && chosen.parameters[index].scale) {
      values[index] = c > 0 ? values[index] / c : 1.0 / attention_size_;
    }
  }
  return values;
}

}  // namespace kindred::models
