#pragma once

#include <string>
#include <string_view>

namespace kindred {

// What a column of an exported table holds, for the data dictionary.
std::string meaning_of_column(std::string_view column);

}  // namespace kindred
