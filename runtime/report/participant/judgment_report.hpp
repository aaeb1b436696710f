#pragma once

#include "runtime/analysis/results.hpp"
#include "runtime/report/document/document.hpp"

// One participant's probability judgments.
namespace kindred::report {

Callout judgment_finding(const JudgmentResult& test);
void add_judgments(Document& document, const JudgmentResult& test, const Participant& participant);

// A row of shares for each true source, from the counts in its signature.
Table noise_confusion_table(std::span<const models::NoiseSignature> signatures);

}  // namespace kindred::report
