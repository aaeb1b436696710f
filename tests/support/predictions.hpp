#pragma once

#include <string>

#include "runtime/analysis/study/result_tables.hpp"

namespace kindred {

inline std::string predictions_csv(const StudyResult& study) {
  std::string text;
  write_predictions_csv(study, [&](const std::string& lines) { text += lines; });
  return text;
}

}  // namespace kindred
