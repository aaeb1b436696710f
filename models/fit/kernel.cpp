#include "models/fit/kernel.hpp"

#include "models/fit/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/fit/kernel.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace kindred::models::HWY_NAMESPACE {

#include "models/fit/simd/lanes.hpp"
#include "models/fit/simd/similarity.hpp"
#include "models/fit/simd/sum_plan.hpp"
#include "models/fit/simd/product_tables.hpp"
#include "models/fit/simd/matching.hpp"
#include "models/fit/simd/response.hpp"
#include "models/fit/simd/stages.hpp"
#include "models/fit/simd/block_objective.hpp"
#include "models/fit/simd/objective.hpp"
#include "models/fit/simd/bounded_step.hpp"
#include "models/fit/simd/secant.hpp"
#include "models/fit/simd/descent.hpp"
#include "models/fit/simd/scoring.hpp"
// clang-format on

std::unique_ptr<Kernel> make_kernel_here(const Problem& problem, Precision precision) {
  if (precision == Precision::rough) return std::make_unique<LaneKernel<hn::Vec<hn::ScalableTag<float>>>>(problem);
  return std::make_unique<LaneKernel<hn::Vec<hn::ScalableTag<double>>>>(problem);
}

std::string target_here() { return hwy::TargetName(HWY_TARGET); }

}  // namespace kindred::models::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kindred::models {

HWY_EXPORT(make_kernel_here);
HWY_EXPORT(score_families_here);
HWY_EXPORT(lowest_here);
HWY_EXPORT(target_here);

std::unique_ptr<Kernel> make_kernel(const Problem& problem, Precision precision) {
  return HWY_DYNAMIC_DISPATCH(make_kernel_here)(problem, precision);
}

void descend(Kernel& kernel, std::span<Attempt> attempts) {
  struct Listed final : AttemptQueue {
    std::span<Attempt> left;
    Attempt* next() override { return left.empty() ? nullptr : std::exchange(left, left.subspan(1)).data(); }
    void ended(const Attempt& /*attempt*/) override {}
  } queue;
  queue.left = attempts;
  kernel.descend(queue);
}

FamilyScores score_families(const CostTable& table, const RowWeights& weights) {
  return HWY_DYNAMIC_DISPATCH(score_families_here)(table, weights);
}

std::size_t lowest(std::span<const CostTable::Fixed> scores) { return HWY_DYNAMIC_DISPATCH(lowest_here)(scores); }

std::string simd_target() { return HWY_DYNAMIC_DISPATCH(target_here)(); }

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

void use_simd_target(std::string_view name) {
  hwy::SetSupportedTargetsForTest(0);
  if (name.empty()) return;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    if (name != hwy::TargetName(target)) continue;
    hwy::SetSupportedTargetsForTest(target);
    return;
  }
  throw std::invalid_argument("This processor cannot run " + std::string(name));
}

}  // namespace kindred::models
#endif
