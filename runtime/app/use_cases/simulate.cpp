#include <fmt/core.h>

#include <map>
#include <numeric>

#include "runtime/app/use_cases/use_cases.hpp"
#include "runtime/design/schedule/study.hpp"
#include "runtime/planning/analysis_checks.hpp"
#include "runtime/session/item_chooser.hpp"
#include "runtime/session/seeds.hpp"
#include "runtime/session/session.hpp"
#include "runtime/session/simulated/simulated_participant.hpp"
#include "runtime/storage/journal/journal_writer.hpp"
#include "runtime/storage/sessions/study_folder.hpp"

namespace kindred {

SimulateResult simulate_study(const SimulateRequest& request, const Observer& observer) {
  const Study study = load_study(request.config);
  const AnalysisSettings settings = parse_settings(study.analysis);
  check_adaptive_tests(study);
  const models::Noise noise = models::find_noise(request.noise);
  const std::uint64_t seed = request.seed ? *request.seed : fresh_seed();
  const Progress progress = observer.stage("Simulating");
  std::optional<StudyFolder> folder;  // made only once the condition and the model have proved to exist
  StrategyTables tables(settings);
  std::size_t id_number = 0;
  std::map<std::string, std::size_t> people_in_cell;

  for (std::size_t person = 0; person < request.participants; ++person) {
    const models::StreamKey key = models::StreamKey(seed).with(request.model).with(request.condition).with(person);
    const Cell& cell = choose_cell(study, seed, person, request.condition);
    SessionHeader header = header_for(study, draw_schedule(study, cell, seed_from(key), people_in_cell[cell.name()]++));
    Schedule schedule = header.schedule;  // an adaptive test writes its items into it
    SessionState state;
    SimulatedParticipant participant(request.model, schedule, state, key, settings, noise);
    JournalText journal(schedule);
    const Devices devices{participant, participant, participant, journal};
    ItemChooser chooser(schedule, state, tables);
    SessionOptions options{.chooser = &chooser, .looks_ahead = false};
    run_session(schedule, state, devices, options);
    while (const auto* const visit = step_as<VisitStep>(schedule, state.next_step)) {
      options.resumed = "";
      options.visit = {.step = state.next_step, .hours = std::midpoint(visit->earliest, visit->latest.value_or(0))};
      run_session(schedule, state, devices, options);
    }

    if (!folder) folder.emplace(request.data, study.name);
    do {
      header.participant = fmt::format("sim{:04}", ++id_number);
    } while (folder->session_of(header.participant));
    header.session = fmt::format("{}{:012x}", simulated_session_prefix,
                                 seed_from(key.with(study.config.compact()).with(models::noise_name(noise))));
    header.simulation = {request.model, seed, participant.parameters(), std::string(models::noise_name(noise))};
    folder->create_journal(header, journal.lines());
    progress(static_cast<double>(person + 1) / static_cast<double>(request.participants));
  }
  return {seed, folder.value().path()};
}

}  // namespace kindred
