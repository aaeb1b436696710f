#include "models/bounds/probit.hpp"

#include "models/fit/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/bounds/probit.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>

#include "models/bounds/normal_tail.hpp"

HWY_BEFORE_NAMESPACE();
namespace kindred::models::HWY_NAMESPACE {

#include "models/fit/simd/lanes.hpp"
// clang-format on

constexpr std::size_t probit_step = lane_count<Doubles>;
static_assert(probit_lanes % probit_step == 0);

HWY_INLINE Doubles trials_at(const double* values) { return hn::LoadU(hn::DFromV<Doubles>(), values); }
HWY_INLINE void put_trials(Doubles values, double* place) { hn::StoreU(values, hn::DFromV<Doubles>(), place); }
HWY_INLINE double total_of(Doubles values) { return hn::GetLane(hn::SumOfLanes(hn::DFromV<Doubles>(), values)); }

struct NormalSide {
  Doubles z;
  Doubles below;
  Doubles above;
  Doubles density;  // 0 where z is clipped
};

// Stands in for a second side, with every trial infinitely far inside it.
HWY_INLINE NormalSide no_side() { return {all<Doubles>(0), all<Doubles>(1), all<Doubles>(0), all<Doubles>(0)}; }

HWY_INLINE NormalSide normal_side(Doubles z, double z_limit, const TailPolynomial& tail) {
  const auto limit = all<Doubles>(z_limit > 0 ? std::min(z_limit, farthest_z) : farthest_z);
  const Doubles distance = hn::Min(hn::Abs(z), limit);
  const Doubles density = decay_of(all<Doubles>(0.5) * distance * distance) * all<Doubles>(peak_density);
  const Doubles x = (all<Doubles>(tail_pivot) - distance) / (all<Doubles>(tail_pivot) + distance);
  // Odd and even powers apart, so that neither waits for the other.
  const Doubles square = x * x;
  Doubles even = all<Doubles>(0);
  Doubles odd = all<Doubles>(0);
  for (std::size_t power = tail.size(); power > 0; power -= 2) {
    odd = hn::MulAdd(odd, square, all<Doubles>(tail[power - 1]));
    even = hn::MulAdd(even, square, all<Doubles>(tail[power - 2]));
  }
  const Doubles beyond = density * hn::MulAdd(odd, x, even);
  const Doubles within = all<Doubles>(1) - beyond;
  const auto inside = z > all<Doubles>(0);
  return {z, hn::IfThenElse(inside, within, beyond), hn::IfThenElse(inside, beyond, within),
          hn::IfThenElseZero(distance < limit, density)};
}

// Of the loss of some trials: by each side's z-score, and then by each pair of them.
enum Derivative : std::size_t { by_first, by_second, by_first_twice, by_both, by_second_twice, derivative_count };

// Gives the trials' losses, and puts each derivative in a row of its own.
HWY_INLINE Doubles weigh_trials(const NormalSide& first, const NormalSide& second, Doubles inside, Doubles outside,
                                Loss loss, double* derivatives, std::size_t rows) {
  const Doubles p = first.below * second.below;
  const Doubles q = hn::MulAdd(first.below, second.above, first.above);
  const Doubles rise_1 = first.density * second.below;
  const Doubles rise_2 = first.below * second.density;
  Doubles value;
  Doubles slope;  // by p
  std::array<Doubles, 3> bends;
  if (loss == Loss::nll) {
    // Where each item was seen once, one logarithm is enough.
    if (any<Doubles>(hn::Min(inside, outside) > all<Doubles>(0))) {
      value = hn::Neg(inside * log_of(p) + outside * log_of(q));
    } else {
      value = hn::Neg((inside + outside) * log_of(hn::IfThenElse(inside > all<Doubles>(0), p, q)));
    }
    const Doubles over_both = all<Doubles>(1) / (p * q);
    const Doubles over_p = q * over_both;
    const Doubles over_q = p * over_both;
    slope = outside * over_q - inside * over_p;
    // In this order, nothing leaves the range of a double.
    const Doubles bend_1 = inside * (rise_1 * over_p) * over_p + outside * (rise_1 * over_q) * over_q;
    const Doubles bend_2 = inside * (rise_2 * over_p) * over_p + outside * (rise_2 * over_q) * over_q;
    bends = {bend_1 * rise_1, bend_1 * rise_2, bend_2 * rise_2};
  } else {
    const auto answered = inside + outside > all<Doubles>(0);
    const Doubles weight = hn::IfThenElseZero(answered, all<Doubles>(2 * loss_scale(Loss::ssd)));
    const Doubles error = p - hn::IfThenElseZero(answered, inside / (inside + outside));
    slope = weight * error;
    value = all<Doubles>(0.5) * slope * error;
    bends = {weight * rise_1 * rise_1, weight * rise_1 * rise_2, weight * rise_2 * rise_2};
  }
  put_trials(slope * rise_1, derivatives + by_first * rows);
  put_trials(slope * rise_2, derivatives + by_second * rows);
  put_trials(bends[0] - slope * rise_1 * first.z, derivatives + by_first_twice * rows);
  put_trials(bends[1] + slope * first.density * second.density, derivatives + by_both * rows);
  put_trials(bends[2] - slope * rise_2 * second.z, derivatives + by_second_twice * rows);
  return value;
}

template <std::size_t sides>
void sum_derivatives(const ProbitTerms& problem, ProbitLoss& loss) {
  const std::size_t rows = problem.rows;
  const std::size_t size = problem.coordinates;
  const auto term = [&](std::size_t side, std::size_t coordinate, std::size_t row)
                        HWY_ATTR { return trials_at(&problem.terms[(side * size + coordinate) * rows + row]); };
  const auto derivative = [&](Derivative which, std::size_t row)
                              HWY_ATTR { return trials_at(&loss.scratch[which * rows + row]); };
  for (std::size_t i = 0; i < size; ++i) {
    Doubles slope = all<Doubles>(0);
    for (std::size_t row = 0; row < rows; row += probit_step) {
      slope += derivative(by_first, row) * term(0, i, row);
      if constexpr (sides == 2) slope += derivative(by_second, row) * term(1, i, row);
    }
    loss.gradient[i] = total_of(slope);
    for (std::size_t j = 0; j <= i; ++j) {
      Doubles bend = all<Doubles>(0);
      for (std::size_t row = 0; row < rows; row += probit_step) {
        Doubles own = derivative(by_first_twice, row) * term(0, i, row) * term(0, j, row);
        if constexpr (sides == 2) {
          own += derivative(by_both, row) * (term(0, i, row) * term(1, j, row) + term(1, i, row) * term(0, j, row)) +
                 derivative(by_second_twice, row) * term(1, i, row) * term(1, j, row);
        }
        bend += own;
      }
      loss.curvature[i * size + j] = total_of(bend);
    }
  }
}

template <std::size_t sides>
void probit_loss_of(const ProbitTerms& problem, ProbitAnswers answers, std::span<const double> point,
                    ProbitLoss& loss) {
  const TailPolynomial& tail = tail_polynomial();
  const auto side_at = [&](std::size_t side, std::size_t row) HWY_ATTR {
    Doubles z = all<Doubles>(0);
    for (std::size_t i = 0; i < point.size(); ++i)
      z = hn::MulAdd(all<Doubles>(point[i]), trials_at(&problem.terms[(side * point.size() + i) * problem.rows + row]),
                     z);
    return normal_side(z, problem.z_limit, tail);
  };
  Doubles sum = all<Doubles>(0);
  for (std::size_t row = 0; row < problem.rows; row += probit_step) {
    sum += weigh_trials(side_at(0, row), sides == 2 ? side_at(1, row) : no_side(), trials_at(answers.inside + row),
                        trials_at(answers.outside + row), problem.loss, &loss.scratch[row], problem.rows);
  }
  loss.value = total_of(sum);
  sum_derivatives<sides>(problem, loss);
}

void probit_loss_here(const ProbitTerms& problem, ProbitAnswers answers, std::span<const double> point,
                      ProbitLoss& loss) {
  [[maybe_unused]] const FlushTinyNumbers flush;
  loss.gradient.resize(point.size());
  loss.curvature.resize(point.size() * point.size());
  loss.scratch.resize(derivative_count * problem.rows);
  (problem.sides == 2 ? probit_loss_of<2> : probit_loss_of<1>)(problem, answers, point, loss);
}

void probit_logs_here(std::span<const double> z, std::size_t rows, double z_limit, std::span<double> logs) {
  const TailPolynomial& tail = tail_polynomial();
  for (std::size_t row = 0; row < rows; row += probit_step) {
    const NormalSide first = normal_side(trials_at(&z[row]), z_limit, tail);
    const NormalSide second = z.size() > rows ? normal_side(trials_at(&z[rows + row]), z_limit, tail) : no_side();
    put_trials(log_of(first.below * second.below), &logs[row]);
    put_trials(log_of(hn::MulAdd(first.below, second.above, first.above)), &logs[rows + row]);
  }
}

}  // namespace kindred::models::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kindred::models {

HWY_EXPORT(probit_loss_here);
HWY_EXPORT(probit_logs_here);

void probit_loss(const ProbitTerms& terms, ProbitAnswers answers, std::span<const double> point, ProbitLoss& loss) {
  HWY_DYNAMIC_DISPATCH(probit_loss_here)(terms, answers, point, loss);
}

void probit_logs(std::span<const double> z, std::size_t rows, double z_limit, std::span<double> logs) {
  HWY_DYNAMIC_DISPATCH(probit_logs_here)(z, rows, z_limit, logs);
}

}  // namespace kindred::models
#endif
