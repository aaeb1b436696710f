#pragma once

#include <string>
#include <vector>

#include "runtime/design/schedule/study.hpp"

namespace kindred {

// What is allowed, but is more often a slip than meant. For a study that has passed check_screens.
std::vector<std::string> cautions_about(const Study& study);

}  // namespace kindred
