#include "models/library/learners.hpp"

#include "models/core/logistic.hpp"
#include "models/fit/simd/targets.hpp"
#include "models/learning/learning_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/library/learners.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace kindred::models::HWY_NAMESPACE {

#include "models/fit/simd/lanes.hpp"
#include "models/learning/lane_learner.hpp"
#include "models/library/alcove.hpp"
#include "models/library/sustain.hpp"
// clang-format on

std::vector<Learner> learners_here() { return {learner_of<Alcove>(), learner_of<Sustain>()}; }

}  // namespace kindred::models::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kindred::models {

HWY_EXPORT(learners_here);

std::vector<Component> library::learners() {
  std::vector<Component> components(HWY_DYNAMIC_DISPATCH(learners_here)().size());
  for (std::size_t i = 0; i < components.size(); ++i)
    components[i] = learning_model([i] { return HWY_DYNAMIC_DISPATCH(learners_here)()[i]; });
  return components;
}

}  // namespace kindred::models
#endif
