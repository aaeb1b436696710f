#include "models/fit/starts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "models/core/random.hpp"

namespace kindred::models {
namespace {

using Kind = Parameter::Kind;

double log_uniform(RandomStream& random, double low, double high) {
  return low * std::exp(std::log(high / low) * random.uniform());
}

bool has(const Problem& problem, Kind kind) {
  return std::ranges::count(problem.coordinates(), kind, &Coordinate::kind) > 0;
}

// Appends the coordinates for a = c * w and a value for the scales.
void place(const Problem& problem, std::span<const double> attention, double scale, std::vector<double>& points) {
  const double c = std::accumulate(attention.begin(), attention.end(), 0.0);
  const auto budget = problem.attention_budget();
  for (const double a : attention.first(problem.attention_size())) {
    points.push_back(a * (budget ? std::min(1.0, *budget / c) : attention.size() / c));
  }
  for (const Coordinate& coordinate : std::span(problem.coordinates()).subspan(problem.attention_size())) {
    const double value = coordinate.kind == Kind::sensitivity ? c : coordinate.kind == Kind::scale ? scale : 0;
    points.push_back(std::clamp(value, coordinate.low, coordinate.high));
  }
}

// The same for every problem of one shape: starts owe nothing to the seed or the responses.
class FamilyDrawer {
 public:
  explicit FamilyDrawer(const Problem& problem)
      : problem_(problem), features_(std::max<std::size_t>(problem.attention_size(), 1)) {}

  void add_graded(std::vector<double>& points) {
    std::vector<double> pattern = subset(1 + random_.below(features_));
    for (double& a : pattern) a *= std::sqrt(random_.exponential());
    const double scale = draw_scale();
    const double level = log_uniform(random_, 0.3, 8.0) / std::pow(scale, 0.7);
    for (std::size_t member = 0; member < CostTable::family_size; ++member) {
      std::vector<double> attention = pattern;
      const double strength = level * log_uniform(random_, 1 / 1.5, 1.5);
      for (double& a : attention) a *= strength * random_.uniform(1 / 1.5, 1.5);
      place(problem_, attention, scale, points);
    }
  }

  void add_gated(std::vector<double>& points) {
    std::vector<double> gates;
    for (int tries = 0; tries < 20; ++tries) {
      gates = subset(1 + random_.below(std::min<std::size_t>(features_, 6.0)));
      if (gates_used_.insert(gates).second) break;
    }
    const double scale = draw_scale();
    const double gate = 5.0 / std::pow(scale, 0.5);
    const double slight = 1.0 / std::pow(scale, 0.7);
    for (std::size_t member = 0; member < CostTable::family_size; ++member) {
      std::vector<double> attention = gates;
      for (double& a : attention) {
        a = a > 0                                    ? gate * random_.uniform(1 / 1.2, 1.2)
            : member > 0 && random_.uniform() < 0.25 ? slight * random_.uniform(1 / 1.5, 1.5)
                                                     : 0;
      }
      place(problem_, attention, scale, points);
    }
  }

 private:
  std::vector<double> subset(std::size_t size) {
    std::vector<double> chosen(features_, 0.0);
    std::fill_n(chosen.begin(), size, 1.0);
    random_.shuffle(chosen);
    return chosen;
  }

  double draw_scale() { return has(problem_, Kind::scale) ? log_uniform(random_, 0.03, 30.0) : 1; }

  const Problem& problem_;
  std::size_t features_;
  RandomStream random_{StreamKey(0.0)};
  std::set<std::vector<double>> gates_used_;
};

// The same totals, spread evenly over the probes.
Counts flattened(const Problem& problem, std::span<const double> counts) {
  Counts flat(counts.size());
  for (const Block& block : problem.blocks()) {
    const std::size_t responses = block.formula.design.responses();
    const std::size_t probes = block.formula.design.probes.size();
    const std::vector<double> totals = response_totals(block.counts_in(counts), responses);
    for (std::size_t cell = 0; cell < probes * responses; ++cell)
      flat[block.first_count + cell] = totals[cell % responses] / probes;
  }
  return flat;
}

// Sets each point's offsets so that it predicts the right rate of each response.
void calibrate(const Problem& problem, Kernel& kernel, std::span<const double> counts, std::span<double> points) {
  const Counts flat = flattened(problem, counts);
  std::vector<Attempt> attempts;
  for (std::size_t first = 0; first < points.size(); first += problem.coordinates().size()) {
    attempts.push_back({.counts = flat.data(), .point = &points[first]});
  }
  kernel.descend(attempts, {.tolerance = 0.05, .damping = 1, .max_steps = 30, .offsets_only = true});
}

std::size_t whole_tiles(double families) {
  return static_cast<std::size_t>(std::ceil(families / CostTable::tile)) * CostTable::tile;
}

}  // namespace

std::vector<double> plain_start(const Problem& problem) {
  std::vector<double> point;
  place(problem, std::vector<double>(problem.attention_size(), 0.1), 1, point);
  return point;
}

StartLibrary::StartLibrary(const Problem& problem, std::span<const double> counts)
    : size_(problem.coordinates().size()) {
  constexpr std::size_t members = CostTable::family_size;
  constexpr std::size_t tile = CostTable::tile;
  const double subsets = std::pow(2.0, std::min<std::size_t>(problem.attention_size(), 10));
  const double variety = has(problem, Kind::scale) ? 3.0 : 1;
  graded_ = whole_tiles(subsets * 0.125 * variety);
  const std::size_t families = graded_ + whole_tiles(subsets * 0.7 * variety);
  FamilyDrawer drawer(problem);
  for (std::size_t family = 0; family < graded_; ++family) drawer.add_graded(points_);
  for (std::size_t family = graded_; family < families; ++family) drawer.add_gated(points_);
  const auto kernel = make_kernel(problem, Precision::rough);
  if (has(problem, Kind::offset)) calibrate(problem, *kernel, counts, points_);

  const std::size_t cells = problem.count_size();
  const std::size_t entries = families * members * cells;
  storage_.resize(entries + tile);
  void* aligned = storage_.data();
  std::size_t room = storage_.size() * sizeof(float);
  table_ = {families, cells, {static_cast<float*>(std::align(64, entries * sizeof(float), aligned, room)), entries}};
  for (std::size_t first = 0; first < families; first += tile) {
    const Predictions predicted = kernel->predict(std::span(points_).subspan(first * members * size_), tile * members);
    for (std::size_t point = 0; point < tile * members; ++point) {
      for (std::size_t cell = 0; cell < cells; ++cell) {
        const std::size_t entry = first * members * cells + (cell * members + point % members) * tile + point / members;
        // Capped, because a small move can mend one hopeless item.
        table_.costs[entry] = std::min<double>(-predicted.log_probabilities[point * cells + cell], 20.0);
      }
    }
  }
}

std::span<const double> StartLibrary::point(std::size_t family, std::size_t member) const {
  return std::span(points_).subspan((family * CostTable::family_size + member) * size_, size_);
}

}  // namespace kindred::models
