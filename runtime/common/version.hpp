#pragma once

#include <string_view>

namespace kindred {

std::string_view program_version();

}  // namespace kindred
