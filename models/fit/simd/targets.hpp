#pragma once

// A file of kernels includes this first, and then hwy/foreach_target.h.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>
#include <stdexcept>
#include <utility>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "models/fit/kernel.hpp"

// The kernels keep vectors in arrays, which rules out the targets whose width is known only at run time.
// Few processors have SSSE3 without SSE4, so that one is not worth its build time.
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
