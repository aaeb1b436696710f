#pragma once

#include <string>

#include "runtime/analysis/study/result_tables.hpp"

namespace kindred {

template <auto write>
std::string whole_table(const StudyResult& study) {
  std::string text;
  write(study, [&](const std::string& lines) { text += lines; });
  return text;
}

inline constexpr auto predictions_csv = whole_table<write_predictions_csv>;
inline constexpr auto intervals_csv = whole_table<write_intervals_csv>;

}  // namespace kindred
