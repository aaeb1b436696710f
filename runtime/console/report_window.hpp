#pragma once

#include "runtime/report/document/document.hpp"

namespace kindred {

// Opens a window of its own, titled "Kindred report", and returns when that is closed or Escape is pressed.
// It takes every SDL event meanwhile, so close the participant's window first.
void show_report(const report::Document& document);

}  // namespace kindred
