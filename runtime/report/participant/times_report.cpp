#include "runtime/report/participant/times_report.hpp"

#include <fmt/core.h>

#include "runtime/report/charts/samples.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/report/participant/curves.hpp"

namespace kindred::report {
namespace {

struct TimeSamples {
  Sample all;
  Sample right;
  Sample wrong;

  void add(const ResponseTimes& times) {
    note_value(all, times.all);
    note_value(right, times.right);
    note_value(wrong, times.wrong);
  }
};

struct GatheredTimes {
  std::vector<std::string> phases;
  std::map<std::size_t, ByCondition<TimeSamples>> by_phase;
  std::map<std::size_t, TimeSamples> pooled;
  ByCondition<std::vector<Sample>> in_training;
  bool by_block = true;

  void add(const Participant& person, Role role, const std::string& segment) {
    const ResponseTimes times = response_times(person, role, segment);
    if (!times.all) return;
    const std::size_t place = place_among(phases, capitalised(test_title(role, segment)));
    by_phase[place][condition_of(person)].add(times);
    pooled[place].add(times);
    if (role != Role::training) return;
    by_block = by_block && training_parts(person).by_block;
    for (std::size_t part = 0; const std::optional<double> time : training_times(person))
      note_at(in_training[condition_of(person)], part++, time);
  }
};

}  // namespace

void add_response_times(Document& document, std::span<const ParticipantResult> results) {
  const bool is_group = results.size() > 1;
  GatheredTimes times;
  for (const ParticipantResult& result : results) {
    if (is_group && !result.excluded.empty()) continue;
    times.add(result.participant, Role::training, "");
    std::set<std::pair<Role, std::string>> seen;
    for (const Trial& trial : result.participant.trials) {
      if (is_test(trial.role) && seen.emplace(trial.role, trial.segment).second)
        times.add(result.participant, trial.role, trial.segment);
    }
  }
  if (times.phases.empty()) return;
  Table table{{"Phase", "Condition", "All answers", "Right", "Wrong"}, 2};
  std::vector<GroupMean> rows;
  for (const auto& [place, groups] : times.by_phase) {
    add_mean(rows, times.phases[place] + ", right", times.pooled[place].right, colours::blue);
    add_mean(rows, "wrong", times.pooled[place].wrong, colours::vermilion);
    for (const auto& [condition, own] : groups) {
      table.rows.push_back({{times.phases[place]},
                            {condition.name.empty() ? "–" : condition.name},
                            mean_cell(own.all),
                            mean_cell(own.right),
                            mean_cell(own.wrong)});
    }
  }
  const std::string note(is_group ? error_note : "");
  Figures figures;
  if (!rows.empty()) figures.push_back({"Right and wrong answers", note, mean_rows(rows, "Seconds")});
  add_condition_lines(figures, times.in_training, {"Seconds to answer in training", note}, part_axis(times.by_block));
  document.add_section(
      "Response times",
      Paragraph{fmt::format("{} in seconds from the stimulus's onset. Interrupted trials are left out.",
                            is_group ? "Means of people's medians, with standard errors in brackets," : "Medians,")},
      std::move(figures), std::move(table));
}

}  // namespace kindred::report
