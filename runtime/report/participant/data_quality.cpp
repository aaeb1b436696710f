#include "runtime/report/participant/data_quality.hpp"

#include <fmt/format.h>

#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

constexpr double fast_guess_seconds = 0.2;

struct QualityTally {
  double trials = 0;
  double answered = 0;
  std::map<std::string, double> responses;
  // Each is unset where the data do not record it.
  std::optional<double> fast;
  std::optional<double> late;
  std::optional<double> interrupted;

  void add(const Trial& trial) {
    const auto note = [&](std::optional<double>& count, bool counts) {
      count = count.value_or(0) + (counts ? trial.count : 0);
    };
    trials += trial.count;
    if (trial.is_answered()) answered += trial.count;
    if (trial.is_answered()) responses[trial.said()] += trial.count;
    if (trial.rt) note(fast, *trial.rt < fast_guess_seconds);
    if (trial.late_frames) note(late, *trial.late_frames > 0);
    if (trial.interrupted) note(interrupted, *trial.interrupted);
  }

  [[nodiscard]] std::vector<TableCell> row(const std::string& title) const {
    const auto of_all = [&](std::optional<double> count) -> TableCell {
      if (!count) return {"–"};
      return {*count < 1e-9 ? "0" : fmt::format("{:.10g} ({})", *count, percent(*count / trials))};
    };
    const auto commonest = std::ranges::max_element(responses, {}, &std::pair<const std::string, double>::second);
    return {{capitalised(title)},
            {answered > 0 ? fmt::format("{} ({})", commonest->first, percent(commonest->second / answered)) : "–"},
            {fmt::format("{:.10g}", trials)},
            of_all(trials - answered),
            of_all(fast),
            of_all(late),
            of_all(interrupted)};
  }
};

}  // namespace

void add_data_quality(Document& document, const ParticipantResult& result) {
  if (result.group_size > 0) return;
  const Participant& participant = result.participant;
  std::map<std::pair<Role, std::string>, QualityTally> tallies;
  for (const Trial& trial : participant.trials) {
    if (trial.is_watched()) continue;
    tallies[{trial.role, trial.role == Role::training ? "" : *trial.segment}].add(trial);
  }
  Table table{{"Phase", "Commonest answer", "Trials", "Missed", "Fast guesses", "Late frames", "Interrupted"}, 2};
  for (const auto& [phase, tally] : tallies) {
    // A table may list the training items without anyone's answers to them.
    if (phase.first == Role::training && tally.responses.empty()) continue;
    table.rows.push_back(tally.row(test_title(phase.first, phase.second)));
  }
  if (table.rows.empty()) return;

  std::vector<std::string> facts{result.excluded.empty() ? "No rule excludes this participant."
                                                         : fmt::format("Excluded: {}.", result.excluded)};
  if (participant.unsynchronised) {
    facts.emplace_back(
        "The display was not synchronised, so onsets may be a frame off, and the count of late frames means little.");
  }
  facts.push_back(fmt::format(
      "A fast guess came within {} ms of the stimulus. The last two columns count trials; a dash means not recorded.",
      fast_guess_seconds * 1000));
  document.add_section("Data quality", std::move(table), Paragraph{fmt::to_string(fmt::join(facts, " "))});
}

}  // namespace kindred::report
