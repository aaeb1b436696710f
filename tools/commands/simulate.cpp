#include <fmt/core.h>

#include <map>

#include "runtime/design/schedule/study.hpp"
#include "runtime/session/seeds.hpp"
#include "runtime/session/session.hpp"
#include "runtime/session/simulated/simulated_participant.hpp"
#include "runtime/storage/journal/journal_writer.hpp"
#include "runtime/storage/sessions/study_folder.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/shipped.hpp"
#include "tools/commands/terminal.hpp"

namespace kindred::commands {

void simulate(const SimulateOptions& options) {
  const Study study = load_study(shipped_studies().find(options.config));
  const AnalysisSettings settings = parse_settings(study.analysis);
  const models::Noise noise = models::find_noise(options.noise);
  const std::uint64_t seed = options.seed ? *options.seed : fresh_seed();
  const Progress progress = progress_bar("Simulating");
  std::optional<StudyFolder> folder;  // made only once the condition and the model have proved to exist
  std::size_t id_number = 0;
  std::map<std::string, std::size_t> people_in_cell;

  for (std::size_t person = 0; person < options.participants; ++person) {
    const models::StreamKey key = models::StreamKey(seed).with(options.model).with(options.condition).with(person);
    const Cell& cell = choose_cell(study, seed, person, options.condition);
    SessionHeader header = header_for(study, draw_schedule(study, cell, seed_from(key), people_in_cell[cell.name()]++));
    SessionState state;
    SimulatedParticipant participant(options.model, header.schedule, state, key, settings, noise);
    JournalText journal(header.schedule);
    run_session(header.schedule, state, {participant, participant, participant, journal});

    if (!folder) folder.emplace(options.data, study.name);
    do {
      header.participant = fmt::format("sim{:04}", ++id_number);
    } while (folder->session_of(header.participant));
    header.session = fmt::format("{}{:012x}", simulated_session_prefix,
                                 seed_from(key.with(study.config.compact()).with(models::noise_name(noise))));
    header.simulation = {options.model, seed, participant.parameters(), std::string(models::noise_name(noise))};
    folder->create_journal(header, journal.lines());
    progress(static_cast<double>(person + 1) / static_cast<double>(options.participants));
  }
  fmt::print("Simulated {} participant{} (model {}, seed {}) in {}\n", options.participants,
             options.participants == 1 ? "" : "s", options.model, seed, folder->path().string());
}

}  // namespace kindred::commands
