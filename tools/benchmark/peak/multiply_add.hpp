#pragma once

#include "models/fit/kernel.hpp"

namespace kindred::benchmark {

// Does nothing but multiply-add in registers, at the kernel's vector width. Returns how many operations that was.
double multiply_add_loop(models::Precision precision, std::size_t turns);

}  // namespace kindred::benchmark
