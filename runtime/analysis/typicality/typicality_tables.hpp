#pragma once

#include <string>

#include "runtime/analysis/typicality/typicality.hpp"

// The text of the files that `kindred typicality` writes; docs/typicality.md describes their columns.
namespace kindred::typicality_file {

std::string fits(const TypicalityResult& result);
std::string comparisons(const TypicalityResult& result);
std::string sign_tests(const TypicalityResult& result);
std::string stress(const TypicalityResult& result);
std::string coordinates(const TypicalityResult& result);
std::string items(const TypicalityResult& result);
std::string left_out(const TypicalityResult& result);
std::string analysis(const TypicalityResult& result);

}  // namespace kindred::typicality_file
