#include "tools/benchmark/peak/multiply_add.hpp"

// As in the kernel, vectors are kept in an array, which needs their width at compile time.
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tools/benchmark/peak/multiply_add.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kindred::benchmark::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Number>
double spin(std::size_t turns) {
  constexpr std::size_t chains = 12;  // enough to hide the latency, and few enough for sixteen registers
  const hn::ScalableTag<Number> tag;
  volatile Number opaque = 0.5;  // so that the compiler can neither work the loop out nor drop it
  const auto factor = hn::Set(tag, opaque);
  hn::Vec<decltype(tag)> values[chains];
  for (auto& value : values) value = hn::Set(tag, opaque);
  for (std::size_t turn = 0; turn < turns; ++turn) {
#pragma GCC unroll 12
    for (auto& value : values) value = hn::MulAdd(value, factor, factor);
  }
  for (const auto& value : values) opaque = hn::GetLane(hn::SumOfLanes(tag, value));
  return 2.0 * chains * hn::Lanes(tag) * turns;
}

double multiply_add_here(models::Precision precision, std::size_t turns) {
  return precision == models::Precision::rough ? spin<float>(turns) : spin<double>(turns);
}

}  // namespace kindred::benchmark::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kindred::benchmark {

HWY_EXPORT(multiply_add_here);

double multiply_add_loop(models::Precision precision, std::size_t turns) {
  return HWY_DYNAMIC_DISPATCH(multiply_add_here)(precision, turns);
}

}  // namespace kindred::benchmark
#endif
