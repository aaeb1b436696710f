#pragma once

#include "runtime/report/document/document.hpp"

namespace kindred::report {

// The report as it is shown. Its leading figures are repeated after its findings, and every section is folded.
// One that has no such figures stays as it is.
Document answer_first(Document document);

}  // namespace kindred::report
