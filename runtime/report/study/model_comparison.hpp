#pragma once

#include "runtime/analysis/study/study_statistics.hpp"
#include "runtime/planning/own_recovery.hpp"
#include "runtime/report/document/document.hpp"

// How the models fare over the whole group.
namespace kindred::report {

// Null where the test has no verdicts.
const TestShares* shares_of(const StudyResult& study, Role role, const std::string& segment);
// A sentence on the likeliest one.
std::string commonest_strategy(const GroupShares& group);

void add_model_comparison(Document& document, const StudyResult& study, const StudyTest& test);
// Verdicts and accuracy over the tests of a role that has several. Gives the roles that have.
std::set<Role> add_repeated_tests(Document& document, const StudyResult& study, std::span<const StudyTest> tests);
void add_own_recovery(Document& document, const OwnRecovery& recovery);

}  // namespace kindred::report
