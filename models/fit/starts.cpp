#include "models/fit/starts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

#include "models/core/random.hpp"

namespace kindred::models {
namespace {

// Appends the coordinates for a = c * w and a value for the scales.
void place(const Problem& problem, std::span<const double> attention, double scale, RandomStream& random,
           std::vector<double>& points) {
  const std::size_t size = problem.attention_size();
  const double c = std::accumulate(attention.begin(), attention.end(), 0.0);
  points.insert(points.end(), attention.begin(), attention.begin() + size);
  settle_attention(problem, std::span(points).last(size));
  for (const Coordinate& coordinate : std::span(problem.coordinates()).subspan(size)) {
    double value = coordinate.kind == Kind::scale ? scale : 0;
    if (coordinate.kind == Kind::share) value = 1;
    if (coordinate.kind == Kind::rate) value = coordinate.high * std::pow(random.uniform(0.1, 1), 2);
    // Weights that are fixed, or shared between sensitivities, say less about a good one.
    if (coordinate.kind == Kind::sensitivity) value = c * random.log_uniform(0.1, size > 0 ? 3 : 30);
    points.push_back(std::clamp(value * coordinate.unit, coordinate.low, coordinate.high));
  }
}

// The same for every problem of one shape: starts owe nothing to the seed or the responses.
class FamilyDrawer {
 public:
  FamilyDrawer(const Problem& problem, const Recipe& recipe, std::vector<double>& points)
      : problem_(problem),
        recipe_(recipe),
        points_(points),
        attention_(std::max<std::size_t>(problem.attention_size(), 1)) {}

  // Members share a pattern of attention, and differ in its strength and details.
  void add_graded() {
    std::vector<double> pattern = subset(attention_.size() * std::pow(random_.uniform(), 0.75));
    for (double& a : pattern) a *= a > 0 ? std::pow(random_.exponential(), 0.75) : 0;
    if (problem_.blocks().size() > 1) return add_ladder(pattern);
    const double scale = draw_scale();
    double level = random_.log_uniform(0.17, recipe_.strongest_attention) * offsetting(scale);
    if (random_.uniform() < recipe_.sharp_share) level = problem_.largest_sensitivity() / 6;
    for (std::size_t member = 0; member < CostTable::family_size; ++member) {
      const double strength = level * random_.jitter(0.8 * recipe_.jitter);
      for (std::size_t k = 0; k < pattern.size(); ++k)
        attention_[k] = pattern[k] > 0 ? pattern[k] * strength * random_.jitter(recipe_.jitter) : 0;
      place(problem_, attention_, scale, random_, points_);
    }
  }

  void add_wide() {
    std::vector<double> pattern(attention_.size());
    for (double& a : pattern) a = random_.log_uniform(0.002, 1);
    const double level = random_.log_uniform(3, 2000) / std::accumulate(pattern.begin(), pattern.end(), 0.0);
    for (std::size_t member = 0; member < CostTable::family_size; ++member) {
      for (std::size_t k = 0; k < pattern.size(); ++k) attention_[k] = pattern[k] * level * random_.jitter(0.2);
      place(problem_, attention_, 1, random_, points_);
    }
  }

  // Members share their gates, and differ in which other features get slight attention.
  void add_gated() {
    const auto draw_gates = [this] {
      return subset(std::min<double>(attention_.size(), recipe_.most_gates) * random_.uniform());
    };
    std::vector<double> gates = draw_gates();
    if (problem_.blocks().size() > 1) return add_ladder(around(gates, 1, random_.log_uniform(0.004, 0.4)));
    for (int tries = 0; tries < 20 && !gates_used_.insert(gates).second; ++tries) gates = draw_gates();
    const double scale = draw_scale();
    for (std::size_t member = 0; member < CostTable::family_size; ++member) {
      const double slight = member == 0 ? 0 : 0.75 * offsetting(scale);
      place(problem_, around(gates, recipe_.gate / std::sqrt(scale), slight), scale, random_, points_);
    }
  }

 private:
  // A larger scale does much of what a larger sensitivity does.
  static double offsetting(double scale) { return std::pow(scale, scale < 1 ? -1.4 : -0.57); }

  // Of one more feature than the whole part of `size`.
  std::vector<double> subset(double size) {
    std::vector<double> chosen(attention_.size(), 0.0);
    std::fill_n(chosen.begin(), 1 + static_cast<std::size_t>(size), 1.0);
    random_.shuffle(chosen);
    return chosen;
  }

  std::span<double> around(std::span<const double> gates, double gate, double slight) {
    for (std::size_t k = 0; k < gates.size(); ++k) {
      attention_[k] = gates[k] > 0 ? gate * random_.jitter(0.14) : 0;
      if (gates[k] == 0 && random_.below(3) == 0) attention_[k] = slight * random_.jitter(recipe_.slight_jitter);
    }
    return attention_;
  }

  // For blocks that share their weights, members differ only in sensitivity, so that each block can choose its own.
  void add_ladder(std::span<double> weights) {
    constexpr double lowest_rung = 0.6;
    constexpr double rung_ratio = 2.6;
    normalise_shared(weights);
    const double scale = draw_scale();
    double c = lowest_rung * random_.log_uniform(1, rung_ratio);
    for (std::size_t member = 0; member < CostTable::family_size; ++member, c *= rung_ratio) {
      place(problem_, weights, scale, random_, points_);
      const auto point = std::span(points_).last(problem_.coordinates().size());
      for (std::size_t i = 0; i < point.size(); ++i) {
        const auto& [low, high, kind, unit] = problem_.coordinates()[i];
        if (kind == Kind::sensitivity) point[i] = std::clamp(c * unit, low, high);
      }
    }
  }

  double draw_scale() { return problem_.has(Kind::scale) ? random_.log_uniform(recipe_.least_scale, 100) : 1; }

  const Problem& problem_;
  const Recipe& recipe_;
  std::vector<double>& points_;
  std::vector<double> attention_;
  RandomStream random_{StreamKey(0)};
  std::set<std::vector<double>> gates_used_;
};

// Two continuous features make a plane of attention that can be mapped whole, which takes far fewer descents than
// sampling it. A row is one sensitivity, from its bound down. The columns run from one feature alone to the other.
constexpr std::array grid_log_odds{-700.0, -10.0, -7.5, -5.5, -3.8, -2.4, -1.3, -0.4,
                                   0.4,    1.3,   2.4,  3.8,  5.5,  7.5,  10.0, 700.0};
constexpr std::size_t grid_columns = Starts::grid_columns;
static_assert(grid_log_odds.size() == grid_columns && CostTable::tile == 2 * grid_columns);

// Under a low bound on the sensitivity, there are few hills and the drawn families reach them all.
bool suits_grid(const Problem& problem) {
  if (problem.has_binary_features() || problem.attention_size() != 2 || !problem.attention_budget()) return false;
  return *problem.attention_budget() >
         rough_sensitivity_limit * std::max(problem.coordinates()[0].unit, problem.coordinates()[1].unit);
}

// Each family is one cell. Its members share the cell out by sensitivity, unless they are to differ in a scale.
std::vector<double> grid_points(const Problem& problem) {
  constexpr std::size_t members = CostTable::family_size;
  constexpr double row_step = 0.35;  // in log c
  const double least_unit = std::min(problem.coordinates()[0].unit, problem.coordinates()[1].unit);
  const double top = *problem.attention_budget() / least_unit;
  RandomStream random{StreamKey(0)};
  std::vector<double> points;
  for (std::size_t row = 0; row % 2 == 1 || top * std::exp(-row_step * row) > 0.2; ++row) {
    for (std::size_t cell = 0; cell < grid_columns * members; ++cell) {
      const double within = problem.has(Kind::scale) ? 0 : 1.0 * (cell % members) / members;
      const double c = top * std::exp(-row_step * (row + within));
      const double odds = std::exp(grid_log_odds[cell / members]);
      place(problem, std::array{c * (odds / (1 + odds)), c / (1 + odds)}, 1, random, points);
    }
  }
  return points;
}

// The SD of the log-odds over a block's probes; where it has no offset, their root mean square.
double amplitude_of(const Block& block, std::span<const float> log_probabilities, std::size_t stride) {
  const Design& design = block.formula.design;
  double sum = 0;
  double squares = 0;
  for (std::size_t probe = 0; probe < design.probes.size(); ++probe) {
    const std::size_t cell = block.first_count + probe * design.responses();
    const double log_odds = log_probabilities[cell * stride] - log_probabilities[(cell + 1) * stride];
    sum += log_odds;
    squares += log_odds * log_odds;
  }
  const double mean = design.task == Task::recognition ? sum / design.probes.size() : 0;
  return std::sqrt(std::max(squares / design.probes.size() - mean * mean, 1e-18));
}

// Log-odds grow in proportion to a scale, so it can give each point's a chosen amplitude. Points of equal amplitude
// rank by the shape of their predictions alone. A family's members step up from `amplitude` by `ratio`.
void set_amplitudes(const Problem& problem, Kernel& kernel, std::span<double> points, double amplitude, double ratio) {
  constexpr std::size_t count = CostTable::tile * CostTable::family_size;
  const std::size_t size = problem.coordinates().size();
  std::vector<double> unmixed(points.begin(), points.end());  // a rate of guessing would cap the log-odds
  for (std::size_t i = 0; i < unmixed.size(); ++i)
    unmixed[i] *= problem.coordinates()[i % size].kind == Kind::rate ? 0 : 1;
  std::vector<float> log_probabilities(count * problem.count_size());
  for (std::size_t point = 0; point * size < points.size(); ++point) {
    if (point % count == 0) kernel.tabulate(std::span(unmixed).subspan(point * size), count, log_probabilities);
    const double wanted = amplitude * std::pow(ratio, point % CostTable::family_size);
    for (const Block& block : problem.blocks()) {
      const auto own = std::span(problem.coordinates()).subspan(block.coordinates.first, block.coordinates.count);
      const auto scale = std::ranges::find(own, Kind::scale, &Coordinate::kind);
      if (scale == own.end()) continue;
      double& value = points[point * size + block.coordinates.first + (scale - own.begin())];
      value *= wanted / amplitude_of(block, std::span(log_probabilities).subspan(point % count), count);
      value = std::clamp(value, scale->low, scale->high);
    }
  }
}

std::size_t discrete_combinations(const Problem& problem) {
  std::size_t combinations = 1;
  for (const Coordinate& coordinate : problem.coordinates()) {
    if (coordinate.kind == Kind::discrete)
      combinations *= static_cast<std::size_t>(coordinate.high - coordinate.low) + 1;
  }
  return combinations;
}

// Gives the families each combination of discrete values in turn, and all the same rates, so that they compete fairly.
void deal_discrete_values(const Problem& problem, std::span<double> points) {
  const std::size_t size = problem.coordinates().size();
  for (std::size_t point = 0; point * size < points.size(); ++point) {
    std::size_t combination = point / CostTable::family_size;
    for (std::size_t i = 0; i < size; ++i) {
      const Coordinate& coordinate = problem.coordinates()[i];
      double& value = points[point * size + i];
      if (coordinate.kind == Kind::rate)
        value = coordinate.high * (point % CostTable::family_size + 0.5) / CostTable::family_size;
      if (coordinate.kind != Kind::discrete) continue;
      const std::size_t values = static_cast<std::size_t>(coordinate.high - coordinate.low) + 1;
      value = coordinate.low + combination % values;
      combination /= values;
    }
  }
}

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

std::size_t whole_tiles(double families) {
  return static_cast<std::size_t>(std::ceil(families / CostTable::tile)) * CostTable::tile;
}

// Sets each point's offsets so that it predicts the overall rate of each response in `counts`.
void match_response_rates(const Problem& problem, Kernel& kernel, std::span<const double> counts,
                          std::span<double> points) {
  static constexpr DescentOptions options{.tolerance = 0.05, .damping = 1, .max_steps = 30, .offsets_only = true};
  const Counts flat = flattened(problem, counts);
  std::vector<Attempt> attempts;
  for (std::size_t first = 0; first < points.size(); first += problem.coordinates().size()) {
    attempts.push_back({flat.data(), &points[first], &options});
  }
  descend(kernel, attempts);
}

Starts draw_families(const Problem& problem, const Recipe& recipe) {
  const double subsets = std::pow(2.0, std::min<std::size_t>(problem.attention_size(), 10));
  const std::size_t wide = whole_tiles(recipe.wide_families);
  Starts starts{
      .graded = wide + whole_tiles(std::max<double>(subsets * recipe.graded_families, discrete_combinations(problem)))};
  const std::size_t families = starts.graded + whole_tiles(subsets * recipe.gated_families);
  starts.points.reserve(families * CostTable::family_size * problem.coordinates().size());
  FamilyDrawer drawer(problem, recipe, starts.points);
  for (std::size_t family = 0; family < wide; ++family) drawer.add_wide();
  for (std::size_t family = wide; family < starts.graded; ++family) drawer.add_graded();
  for (std::size_t family = starts.graded; family < families; ++family) drawer.add_gated();
  if (problem.has(Kind::discrete)) deal_discrete_values(problem, starts.points);
  return starts;
}

}  // namespace

Starts draw_starts(const Problem& problem, const Recipe& recipe, Kernel& kernel, std::span<const double> counts) {
  Starts starts =
      suits_grid(problem) ? Starts{.points = grid_points(problem), .is_grid = true} : draw_families(problem, recipe);
  if (starts.is_grid) starts.graded = starts.points.size() / problem.coordinates().size() / CostTable::family_size;
  if (problem.has(Kind::scale))
    set_amplitudes(problem, kernel, starts.points, recipe.amplitude, recipe.amplitude_ratio);
  if (problem.has(Kind::offset)) match_response_rates(problem, kernel, counts, starts.points);
  return starts;
}

void settle_attention(const Problem& problem, std::span<double> attention) {
  for (std::size_t k = 0; k < attention.size(); ++k) {
    attention[k] = std::min(attention[k] * problem.coordinates()[k].unit, problem.coordinates()[k].high);
  }
  const double spent = std::accumulate(attention.begin(), attention.end(), 0.0);
  const double budget = problem.attention_budget().value_or(spent);
  for (double& a : attention) a *= spent > budget ? budget / spent : 1;
}

double normalise_shared(std::span<double> weights) {
  constexpr double useful_sum = 7;
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight *= useful_sum / sum;
  return sum;
}

}  // namespace kindred::models
