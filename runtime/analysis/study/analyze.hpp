#pragma once

#include "models/core/progress.hpp"
#include "runtime/analysis/results.hpp"

namespace kindred {

// Fits and labels every test of every participant, under the data's own settings with `overrides` on top.
StudyResult analyze(Dataset data, const SettingTexts& overrides, const Progress& progress);

}  // namespace kindred
