#pragma once

#include <functional>
#include <span>

#include "models/core/progress.hpp"
#include "runtime/analysis/results.hpp"

namespace kindred {

// The verdict on one test. It points into an analysis that is still under way.
struct EarlyVerdict {
  const Participant* participant = nullptr;
  const PhaseResult* test = nullptr;
};
using HearVerdicts = std::function<void(std::span<const EarlyVerdict>)>;

// Fits and labels every test of every participant, under the data's own settings with `overrides` on top.
// `hear` gets all the verdicts, if there are any, before the first shuffle. That holds everyone's fits in memory at
// once, so it suits a single session.
StudyResult analyze(Dataset data, const SettingTexts& overrides, const Progress& progress,
                    const HearVerdicts& hear = {});

}  // namespace kindred
