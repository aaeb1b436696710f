#include "runtime/storage/sessions/lab_session.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <system_error>
#include <tuple>

#include "models/core/errors.hpp"
#include "runtime/common/file_errors.hpp"
#include "runtime/common/names.hpp"
#include "runtime/common/text.hpp"
#include "runtime/session/seeds.hpp"
#include "runtime/storage/sessions/amendments.hpp"
#include "runtime/storage/sessions/journal_summary.hpp"
#include "runtime/storage/sessions/study_folder.hpp"
#include "runtime/storage/sessions/versions.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

// What the earlier real sessions mean for the next one.
struct History {
  fs::path first;           // the earliest one's journal
  std::vector<Place> held;  // by this PC's sessions, but for those who have dropped out
  std::vector<StoppedSession> stopped;
};

void note_place(const JournalSummary& journal, const fs::path& path, std::span<const Amendment> amendments,
                History& history) {
  const bool stopped = !journal.finished && !is_being_written(path);
  if (stopped && has_dropped_out(amendments)) return;
  history.held.push_back({Cell{journal.condition, journal.condition_version}.name(), journal.number_in_cell});
  if (!stopped) return;
  history.stopped.push_back(
      {path.parent_path(), amended_id(amendments, journal.first_id), journal.started, journal.trials, journal.visit});
}

History history_of(const StudyFolder& folder, std::string_view id_prefix) {
  History history;
  SummaryReader reader;
  std::string earliest;
  for (const fs::path& path : folder.real_journals()) {
    try {
      const JournalSummary journal = reader.read(path);
      const std::vector<Amendment> amendments = read_amendments(path.parent_path());
      if (journal.id_prefix == id_prefix) note_place(journal, path, amendments, history);
      if (history.first.empty() || journal.started < earliest)
        std::tie(history.first, earliest) = std::pair(path, journal.started);
    } catch (const InputError&) {
      continue;  // analyses cannot use it either, and they name it
    }
  }
  return history;
}

std::vector<IntakeAnswer> intake_answers(const Study& study, const SessionRequest& request) {
  std::vector<IntakeAnswer> answers;
  answers.reserve(study.intake.size());
  for (const IntakeField& field : study.intake) {
    const auto given = request.intake.find(field.name);
    const std::string typed = given == request.intake.end() ? "" : given->second;
    answers.push_back(
        {field.name, request.pilot && typed.empty() ? "" : intake_value(field, typed), field.identifying});
  }
  return answers;
}

Json consent_json(const Consent& consent) {
  Json pages = Json::list();
  for (const Step& step : consent.steps) {
    if (const auto* page = std::get_if<TextStep>(&step)) pages.add(page->text);
  }
  const auto& question = std::get<QuestionStep>(consent.steps.back());
  return Json::object({{"pages", pages}, {"question", question.text}, {"answer", question.choices.front().label}});
}

std::optional<fs::path> requested_session(const StudyFolder& folder, const SessionRequest& request) {
  const std::string participant = checked_participant_id(request.participant);
  const auto found = request.pilot ? folder.latest_pilot_of(participant) : folder.session_of(participant);
  if (!found || origin_of_folder(*found) == Origin::simulated) return std::nullopt;
  return *found / journal_file_name;
}

// The study in which this participant began from this very file, whatever it now holds; or else the one that it names.
std::string study_to_resume(const SessionRequest& request) {
  const auto has_session = [&](const std::string& study) {
    return fs::is_directory(request.data / study) && requested_session(StudyFolder(request.data, study), request);
  };
  std::string problem;
  try {
    std::string named = study_name(Json::read(request.config));
    if (has_session(named)) return named;
  } catch (const InputError& error) {
    problem = fmt::format(" {}", error.what());
  }
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(request.data, absent)) {
    std::string study = entry.path().filename().string();
    try {
      const auto path = requested_session(StudyFolder(request.data, study), request);
      if (!path) continue;
      const SessionHeader header = read_journal(*path).header;
      if (header.config_file == fs::weakly_canonical(fs::absolute(request.config))) return study;
    } catch (const InputError&) {
      continue;  // not a study's folder, or not ours
    }
  }
  require_sound_disk(request.data, absent);
  throw InputError(fmt::format(
      "{} has no {}session of participant \"{}\" in this study. Check the ID, --data and --pilot, or leave out "
      "--resume to start a new session.{}",
      request.data.string(), request.pilot ? "pilot " : "", checked_participant_id(request.participant), problem));
}

}  // namespace

OpenSession::OpenSession(fs::path path, std::unique_ptr<AppendFile> file)
    : journal_path(std::move(path)),
      contents(read_journal(journal_path)),
      journal(std::move(file), contents.header.schedule, contents.end) {}

IntakeValues parse_intake(const Study& study, std::span<const std::string> pairs) {
  std::vector<std::string> names(study.intake.size());
  std::ranges::transform(study.intake, names.begin(), &IntakeField::name);
  IntakeValues values;
  for (const std::string& pair : pairs) {
    const std::size_t sign = pair.find('=');
    if (sign == std::string::npos) throw InputError(fmt::format("--intake {}: write it as NAME=VALUE.", pair));
    const std::string name = ascii_lower(trimmed(pair.substr(0, sign)));
    const auto field = std::ranges::find(study.intake, name, &IntakeField::name);
    if (field == study.intake.end()) {
      throw InputError(fmt::format("--intake {}: the config has no such field. {}", name,
                                   names.empty() ? "Declare it under \"intake\"." : suggestion(name, names)));
    }
    if (!values.emplace(name, intake_value(*field, pair.substr(sign + 1))).second) {
      throw InputError(fmt::format("--intake {}: it is given twice. Give it once.", name));
    }
  }
  return values;
}

std::string check_before_start(const Study& study, const SessionRequest& request) {
  const std::string participant = checked_participant_id(request.participant);
  next_place(study, request.id_prefix, {}, request.condition);
  const StudyFolder folder(request.data, study.name);
  folder.require_room();
  if (request.pilot) return "";
  folder.require_unused(participant, request.id_prefix);

  const fs::path earliest = history_of(folder, request.id_prefix).first;
  if (earliest.empty()) return "";
  const SessionHeader first = read_journal(earliest).header;
  const SessionHeader next = header_for(study, {});
  const std::vector<std::string> differences = experiment_differences(first, next);
  if (differences.empty()) return "";
  return fmt::format(
      "The experiment differs from that of the study's first participant, {}. If you go on, this session is of "
      "version {}, which analyses keep apart from {}.\n\n{}",
      amended_id(read_amendments(earliest.parent_path()), first.participant), experiment_version(next),
      experiment_version(first), fmt::join(differences, "\n"));
}

std::vector<StoppedSession> stopped_sessions(const Study& study, const SessionRequest& request) {
  std::vector<StoppedSession> stopped = history_of(StudyFolder(request.data, study.name), request.id_prefix).stopped;
  std::ranges::stable_sort(stopped, {}, &StoppedSession::started);
  return stopped;
}

std::unique_ptr<OpenSession> begin_session(const Study& study, const SessionRequest& request,
                                           const SetUpDisplay& set_up) {
  StudyFolder folder(request.data, study.name);
  const Place place =
      next_place(study, request.id_prefix, history_of(folder, request.id_prefix).held, request.condition);
  SessionHeader header = header_for(study, draw_schedule(study, cell_of(study, place), fresh_seed(), place.number));
  if (set_up) header.display = set_up(header.schedule);
  const std::tm now = fmt::gmtime(std::time(nullptr));
  header.participant = checked_participant_id(request.participant);
  header.session = fmt::format("{}{:%Y%m%d-%H%M%S}-{:08x}", request.pilot ? pilot_session_prefix : "", now,
                               static_cast<std::uint32_t>(fresh_seed()));
  header.started = utc_date();
  header.pilot = request.pilot;
  header.id_prefix = request.id_prefix;
  header.intake = intake_answers(study, request);
  header.config_file = fs::weakly_canonical(request.config);
  for (std::size_t set = 0; set < study.stimulus_sets.size(); ++set)
    header.stimulus_sets[set].folder = fs::weakly_canonical(study.stimulus_sets[set]->folder);
  header.backup = study.backup;
  if (request.consented) header.consent = consent_json(study.consent.value());
  auto [path, file] = folder.create_journal(header);
  return std::make_unique<OpenSession>(std::move(path), std::move(file));
}

std::unique_ptr<OpenSession> resume_session(const SessionRequest& request) {
  const StudyFolder folder(request.data, study_to_resume(request));
  folder.require_room();
  const fs::path path = requested_session(folder, request).value();
  std::unique_ptr<AppendFile> file;
  try {
    file = open_for_append(path);
    // A kill can leave lines that are written but not yet synced, and the session is about to build on them.
    if (file) file->sync();
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("{}: cannot be written to ({}). Use the account that began the session.",
                                 path.string(), error.code().message()));
  }
  if (!file) {
    throw InputError(fmt::format("{}: another Kindred is running this session. Use that one, or quit it first.",
                                 path.parent_path().string()));
  }
  auto session = std::make_unique<OpenSession>(path, std::move(file));
  if (!session->contents.header_intact) {
    throw InputError(fmt::format(
        "{}, line 1: is damaged or was edited, so its schedule cannot be trusted. Restore the journal from a copy to "
        "resume it. Its trials can still be analysed.",
        path.string()));
  }
  if (has_dropped_out(read_amendments(path.parent_path())))
    add_amendment(path.parent_path(), Amendment::Kind::come_back, "");
  return session;
}

}  // namespace kindred
