#pragma once

#include <stdexcept>

namespace kindred {

// A mistake that the user can put right. The message gives the place, the cause and the remedy; the exit status is 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace kindred
