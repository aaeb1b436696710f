#include "runtime/display/window/sync_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "models/core/spread.hpp"

namespace kindred {
namespace {

constexpr int warm_up_flips = 5;
constexpr double period_tolerance = 0.2;
constexpr double least_steady_share = 0.8;
constexpr Seconds largest_flip_sd = 0.001;
constexpr double slowest_display = 23;  // Hz
constexpr double fastest_display = 600;

std::vector<Seconds> time_flips(const std::function<Seconds()>& flip, std::size_t count) {
  std::vector<Seconds> intervals(count);
  for (Seconds last = flip(); Seconds& interval : intervals) {
    const Seconds now = flip();
    interval = now - last;
    last = now;
  }
  return intervals;
}

// Slow drawing, or a driver that sleeps, can keep a steady pace too. Only a display keeps its beat through a pause.
bool keeps_its_beat(const std::function<Seconds()>& flip, const std::function<void(Seconds)>& pause, Seconds period) {
  double periods = 1;  // the pauses differ, so that no speed of drawing can put most of them on the beat
  const auto late_flip = [&] {
    pause(std::exchange(periods, periods + 0.1) * period);
    return flip();
  };
  const std::vector<Seconds> intervals = time_flips(late_flip, 8);
  const auto on_beat = [&](Seconds interval) {
    return std::abs(std::remainder(interval, period)) < period_tolerance * period;
  };
  return std::ranges::count_if(intervals, on_beat) >= 6;
}

}  // namespace

SyncResult test_sync(const std::function<Seconds()>& flip, const std::function<void(Seconds)>& pause,
                     double nominal_rate, std::size_t flips) {
  for (int i = 0; i < warm_up_flips; ++i) flip();
  std::vector<Seconds> intervals = time_flips(flip, flips);
  const Seconds typical = models::upper_median_of(intervals);
  SyncResult result{.flips = flips};
  result.dropped =
      std::ranges::count_if(intervals, [&](Seconds gap) { return gap > (1 + period_tolerance) * typical; });
  std::erase_if(intervals, [&](Seconds gap) { return std::abs(gap - typical) > period_tolerance * typical; });
  const auto steady = static_cast<double>(intervals.size());
  result.period = std::reduce(intervals.begin(), intervals.end()) / steady;
  for (const Seconds interval : intervals) result.sd += std::pow(interval - result.period, 2) / steady;
  result.sd = std::sqrt(result.sd);

  const double rate = 1 / result.period;
  if (nominal_rate > 0 && std::abs(rate / nominal_rate - 1) > 0.05) {
    result.fault = fmt::format("the picture changes {:.0f} times a second on a {:.0f} Hz display", rate, nominal_rate);
  } else if (rate < slowest_display || rate > fastest_display) {
    result.fault = fmt::format("the picture changes {:.0f} times a second, which is no display's rate", rate);
  } else if (steady < least_steady_share * static_cast<double>(flips) || result.sd > largest_flip_sd) {
    result.fault = "the picture changes at uneven intervals";
  } else if (!keeps_its_beat(flip, pause, result.period)) {
    result.fault = "the picture changes whenever it is ready, without waiting for the display";
  }
  return result;
}

}  // namespace kindred
