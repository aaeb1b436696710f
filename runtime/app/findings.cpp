#include "runtime/app/findings.hpp"

#include <algorithm>
#include <set>

#include "runtime/app/output_files.hpp"
#include "runtime/data/forms_and_visits.hpp"
#include "runtime/report/participant/answers_report.hpp"
#include "runtime/report/participant/data_quality.hpp"
#include "runtime/report/participant/participant_report.hpp"
#include "runtime/report/study/study_report.hpp"
#include "runtime/report/study/typicality_report.hpp"

namespace kindred {
namespace {

Progress part_of(const Progress& progress, double start, double share) {
  return [=](double done) {
    if (progress) progress(start + share * done);
  };
}

bool has_learning(const Dataset& data) {
  return !has_item_ratings(data) || std::ranges::any_of(data.participants, [](const Participant& person) {
    return !std::ranges::all_of(person.trials, rates_items, &Trial::role);
  });
}

// A task that only rates items has no place among the results of learning.
void drop_rating_tasks(std::vector<Participant>& participants) {
  std::set<std::string> learnt;
  for (const Participant& person : participants) {
    if (!std::ranges::all_of(person.trials, rates_items, &Trial::role)) learnt.insert(person.task);
  }
  if (!learnt.empty())
    std::erase_if(participants, [&](const Participant& person) { return !learnt.contains(person.task); });
}

std::filesystem::path folder_for_ratings(const std::filesystem::path& out, bool with_learning) {
  return with_learning ? out / report::ratings_subfolder : out;
}

report::Document with_ratings(report::Document learning, const Findings& findings) {
  if (!findings.ratings) return learning;
  if (roster_of(findings.learning.value()).names_tasks()) {
    // Each task's findings come first, and the ratings belong under none of the tasks of learning.
    const std::string summary = report::typicality_summary(*findings.ratings);
    const auto is_finding = [](const report::Element& element) {
      const auto* const callout = std::get_if<report::Callout>(&element);
      return callout != nullptr && callout->tone == report::Tone::finding;
    };
    learning.elements.insert(
        std::ranges::find_if_not(learning.elements, is_finding),
        report::Callout{report::Tone::finding, "Ratings · " + summary.substr(0, summary.find('\n'))});
    learning.subtitle += " · with ratings of items";
    learning.add(report::Heading{"Ratings of items", true});
  }
  report::add_typicality(learning, *findings.ratings);
  return learning;
}

}  // namespace

std::filesystem::path Findings::ratings_folder(const std::filesystem::path& out) const {
  return folder_for_ratings(out, learning.has_value());
}

Findings find_all(Dataset data, const SettingTexts& overrides, const Progress& progress, const Illustrate& illustrate,
                  const HearVerdicts& hear) {
  Findings findings;
  const bool rated = has_item_ratings(data);
  const bool learnt = has_learning(data);
  const double share = rated && learnt ? 0.5 : 1;
  if (rated) findings.ratings = analyze_typicality(data, overrides, part_of(progress, 0, share));
  if (learnt) {
    drop_rating_tasks(data.participants);
    findings.learning = analyze(std::move(data), overrides, part_of(progress, 1 - share, share), hear);
    if (illustrate) illustrate(*findings.learning);
  }
  return findings;
}

Findings analyze_into(const std::filesystem::path& out, Dataset data, const SettingTexts& overrides,
                      const Progress& progress, const Illustrate& illustrate) {
  if (has_learning(data)) report::prepare_analysis_folder(out, data.inputs, data.participants);
  if (has_item_ratings(data))
    report::prepare_typicality_folder(out, data.inputs, folder_for_ratings({}, has_learning(data)));
  constexpr double fitting = 0.9;
  Findings findings = find_all(std::move(data), overrides, part_of(progress, 0, fitting), illustrate);
  if (findings.learning) findings.recovery = own_recovery(*findings.learning, part_of(progress, fitting, 1 - fitting));
  if (progress) progress(1);
  report::write_findings(findings, out);
  return findings;
}

report::Document session_report(const Findings& findings, const Participant& participant) {
  if (!findings.learning) {
    const ParticipantResult person{
        .participant = participant,
        .excluded = participant.finished ? participant.excluded : why_unfinished(participant)};
    report::Document document = report::typicality_report(findings.ratings.value());
    document.title = "Participant " + participant.id;
    document.subtitle = "Typicality report · " + participant.study;
    report::add_answers(document, participant);
    report::add_data_quality(document, person);
    return document;
  }
  const StudyResult& study = *findings.learning;
  return with_ratings(report::person_report(by_person(study.participants).at(0), study.settings), findings);
}

report::Document whole_study_report(const Findings& findings) {
  if (!findings.learning) return report::typicality_report(findings.ratings.value());
  return with_ratings(report::study_report(*findings.learning, findings.recovery), findings);
}

}  // namespace kindred
