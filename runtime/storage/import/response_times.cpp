#include "runtime/storage/import/response_times.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/core/spread.hpp"
#include "runtime/common/text.hpp"

namespace kindred {
namespace {

// In seconds. Any usual median lies between them, and outside once it is wrong by a factor of 1,000.
constexpr double quickest_median = 0.05;
constexpr double slowest_median = 50;

// Some programs write 0 or -1 for a time that was not measured.
std::optional<double> median_time(const Participant& person) {
  std::vector<double> times;
  for (const Trial& trial : person.trials) {
    if (trial.rt > 0) times.push_back(*trial.rt);
  }
  if (times.empty()) return std::nullopt;
  return models::upper_median_of(std::move(times));
}

}  // namespace

void note_unlikely_times(Dataset& data) {
  const auto is_unlikely = [](const Participant& person) {
    const std::optional<double> median = median_time(person);
    return median && (*median < quickest_median || *median > slowest_median);
  };
  const auto first = std::ranges::find_if(data.participants, is_unlikely);
  if (first == data.participants.end()) return;
  data.notices.push_back(fmt::format(
      R"(The response times of {} seem to be in the wrong unit: the median of "{}" is {:.4g} seconds. Give rt in )"
      R"(seconds or, with a map, correct its "unit". No fit depends on them.)",
      counted(std::ranges::count_if(data.participants, is_unlikely), "participant"), first->id,
      median_time(*first).value_or(0)));
}

}  // namespace kindred
