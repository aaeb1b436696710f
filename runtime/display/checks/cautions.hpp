#pragma once

#include <string>
#include <vector>

#include "runtime/design/schedule/study.hpp"

namespace kindred {

// What is allowed, but is more often a slip than meant. check_screens adds those about the stimuli.
std::vector<std::string> cautions_about(const Study& study);

}  // namespace kindred
