#pragma once

#include <string>
#include <string_view>

// When two names are one.
namespace kindred {

// The same for names that differ only in letter case, or in how an accent is encoded.
std::string comparable_name(std::string_view name);

// The same for names that differ only in letter case, or as 1 and 1.0 do.
std::string spelling_key(const std::string& name);

// Spreadsheets and web pages leave no-break spaces among the ordinary ones.
std::string without_padding(std::string_view cell);

// The same for names that would be one once written to a table and read again, by Kindred or as numbers by R.
std::string key_in_a_table(std::string_view name);

}  // namespace kindred
