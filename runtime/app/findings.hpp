#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "runtime/analysis/results.hpp"
#include "runtime/analysis/study/analyze.hpp"
#include "runtime/analysis/typicality/typicality.hpp"
#include "runtime/planning/own_recovery.hpp"
#include "runtime/report/document/document.hpp"

// A study may hold category learning, ratings of items, or both. The end of a session, the console and the command line
// all come through here, so that none of them leaves out a part.
namespace kindred {

// Adds pictures to results, which takes the display's code.
using Illustrate = std::function<void(StudyResult&)>;

// At least one is set.
struct Findings {
  std::optional<StudyResult> learning;
  std::optional<TypicalityResult> ratings;
  std::vector<OwnRecovery> recovery;

  // Where the ratings' files go, which have the same names as the others.
  [[nodiscard]] std::filesystem::path ratings_folder(const std::filesystem::path& out) const;
};

Findings find_all(Dataset data, const SettingTexts& overrides, const Progress& progress, const Illustrate& illustrate,
                  const HearVerdicts& hear = {});
// The same, with every table and report written to `out`, which is checked before the long work.
Findings analyze_into(const std::filesystem::path& out, Dataset data, const SettingTexts& overrides,
                      const Progress& progress, const Illustrate& illustrate);

// For the findings on one person.
report::Document session_report(const Findings& findings, const Participant& participant);
report::Document whole_study_report(const Findings& findings);

}  // namespace kindred
