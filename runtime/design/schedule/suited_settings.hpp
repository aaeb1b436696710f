#pragma once

#include "runtime/design/schedule/study.hpp"

namespace kindred {

// The analysis settings that suit a study better than the usual defaults; none if its config names its models. Where
// two categories differ on two continuous features, as gratings do, these are the decision bounds, block by block.
SettingTexts suited_settings(const Study& study);

}  // namespace kindred
