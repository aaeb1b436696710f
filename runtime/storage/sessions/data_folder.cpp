#include "runtime/storage/sessions/data_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "models/core/errors.hpp"
#include "runtime/common/file_errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/names.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/forms_and_visits.hpp"
#include "runtime/storage/journal/journal_format.hpp"
#include "runtime/storage/sessions/amendments.hpp"
#include "runtime/storage/sessions/session_participants.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

SettingTexts settings_not_in_config(const SessionHeader& header) {
  SettingTexts rest = header.analysis;
  if (const Json* const given = header.config.find("analysis"))
    std::erase_if(rest, [&](const auto& setting) { return given->find(setting.first) != nullptr; });
  return rest;
}

// What is kept of a journal while the others are read.
struct Session {
  std::vector<Participant> tasks;  // those with a trial, which all have the same ID
  std::string session;
  std::string started;
  SettingTexts analysis;
  SettingTexts suited;  // those of them that its config did not give
  fs::path config_file;
  InputFile file;
  std::string original_id;  // comparable, as the journal has it
  std::size_t steps_done = 0;

  [[nodiscard]] const Participant& person() const { return tasks.front(); }
  [[nodiscard]] auto extent() const { return std::tuple(tasks.size(), tasks.back().trials.size(), steps_done); }
  [[nodiscard]] auto identity() const { return std::tie(original_id, session); }
};

void apply_amendments(std::span<const Amendment> amendments, Participant& participant) {
  participant.id = amended_id(amendments, participant.id);
  participant.excluded = standing_exclusion(amendments);
  for (auto& [name, value] : participant.details) {
    if (name == awaited_visit_column && has_dropped_out(amendments)) value.clear();
  }
  std::vector<std::string> notes;
  for (const Amendment& amendment : amendments) {
    if (amendment.kind == Amendment::Kind::note) notes.push_back(fmt::format("{}: {}", amendment.date, amendment.text));
  }
  if (!notes.empty()) participant.details.emplace_back("notes", fmt::to_string(fmt::join(notes, "\n")));
}

// A folder's name begins with the ID as it was first typed, which must not reach the results once it is withdrawn.
std::string path_without_id(const fs::path& journal) {
  const std::string identity = session_identity(journal);
  const std::string folder = "*_" + identity.substr(identity.rfind('_') + 1);
  return (journal.parent_path().parent_path() / folder / journal.filename()).string();
}

std::vector<fs::path> without_erased(std::span<const fs::path> journals, Erasures erasures,
                                     std::vector<std::string>& notices) {
  std::set<fs::path> studies;
  for (const fs::path& path : journals) studies.insert(whole_path(path).parent_path().parent_path());
  for (const fs::path& study : studies) erasures.read(study);
  std::vector<fs::path> kept;
  for (const fs::path& path : journals) {
    if (!erasures.covers(path)) {
      kept.push_back(path);
    } else {
      notices.push_back(fmt::format("{}: is a copy of an erased session, and is left out. Delete its folder.",
                                    path_without_id(path)));
    }
  }
  return kept;
}

// For each journal, those of all its copies, even of one that holds no trial or cannot be read.
std::vector<std::vector<Amendment>> amendments_of_all_copies(std::span<const fs::path> journals) {
  std::vector<std::string> identities;
  std::map<std::string, std::vector<Amendment>> by_identity;
  for (const fs::path& path : journals) {
    std::vector<Amendment>& all = by_identity[identities.emplace_back(session_identity(path))];
    all = merged_amendments(all, read_amendments(path.parent_path()));
  }
  std::vector<std::vector<Amendment>> amendments;
  amendments.reserve(journals.size());
  for (const std::string& identity : identities) amendments.push_back(by_identity[identity]);
  return amendments;
}

std::vector<Session> read_sessions(std::span<const fs::path> journals, TrialColumns columns,
                                   std::vector<std::string>& notices) {
  SessionParticipants participants(columns);
  std::vector<Session> sessions;
  for (std::size_t i = 0; const std::vector<Amendment>& amendments : amendments_of_all_copies(journals)) {
    const fs::path& path = journals[i++];
    const std::string text = read_file(path);
    const std::string source = amended_id(amendments, "").empty() ? path.string() : path_without_id(path);
    try {
      const JournalContents journal = parse_journal(text, source);
      const SessionHeader& header = journal.header;
      notices.insert(notices.end(), journal.damage.begin(), journal.damage.end());
      std::vector<Participant> tasks;
      for (std::size_t task = 0; task < header.schedule.tasks.size(); ++task)
        apply_amendments(amendments, tasks.emplace_back(participants.of(journal, task)));
      std::erase_if(tasks, [](const Participant& task) { return task.trials.empty(); });
      if (tasks.empty()) {
        if (!header.pilot) notices.push_back(fmt::format("{}: holds no trial, and is left out.", source));
        continue;
      }
      sessions.push_back({std::move(tasks),
                          header.session,
                          header.started.value_or(""),
                          header.analysis,
                          settings_not_in_config(header),
                          header.config_file,
                          {source, checksum(text)},
                          comparable_name(header.participant),
                          journal.state.next_step});
    } catch (const InputError& error) {
      notices.push_back(fmt::format("A journal whose first line cannot be read is left out. {}", error.what()));
    }
  }
  return sessions;
}

void require_one_study(const std::vector<Session>& sessions) {
  std::set<std::string> studies;
  for (const Session& session : sessions) studies.insert(session.person().study);
  if (studies.size() > 1) {
    throw InputError(
        fmt::format("These sessions belong to different studies: {}. Name one study's folder, such as DATA/{}.",
                    fmt::join(studies, ", "), *studies.begin()));
  }
}

// Unless there is nothing else.
void drop_origin(Origin origin, std::string_view name, std::vector<Session>& sessions,
                 std::vector<std::string>& notices) {
  const auto matches = [&](const Session& session) { return session.person().origin == origin; };
  if (std::ranges::all_of(sessions, matches)) return;
  if (const std::size_t dropped = std::erase_if(sessions, matches); dropped > 0) {
    notices.push_back(fmt::format("{} sessions are left out: {}. Name their own folders to read them.", name, dropped));
  }
}

// Of a session's copies the fullest is kept, since one may have been made while it ran.
void drop_copies(std::vector<Session>& sessions, std::vector<std::string>& notices) {
  std::ranges::sort(sessions, [](const Session& a, const Session& b) {
    if (a.identity() != b.identity()) return a.identity() < b.identity();
    return std::pair(b.extent(), a.file.path) < std::pair(a.extent(), b.file.path);
  });
  std::vector<Session> kept;
  for (Session& session : sessions) {
    if (!kept.empty() && kept.back().identity() == session.identity()) {
      notices.push_back(fmt::format("{}: is a copy of {}, and counts once.", session.file.path, kept.back().file.path));
    } else {
      kept.push_back(std::move(session));
    }
  }
  sessions = std::move(kept);
}

void separate_shared_ids(std::vector<Session>& sessions, std::vector<std::string>& notices) {
  std::map<std::string, std::vector<Session*>> by_id;
  for (Session& session : sessions) by_id[spelling_key(session.person().id)].push_back(&session);
  for (const auto& [id, sharers] : by_id) {
    if (sharers.size() == 1) continue;
    const std::string shared = sharers.front()->person().id;
    std::vector<std::string> names;
    for (Session* const session : sharers) {
      for (Participant& task : session->tasks) task.id += "_" + session->session;
      names.push_back(session->person().id);
    }
    notices.push_back(fmt::format("The ID \"{}\" was used for {} sessions. They are kept apart, as {}.", shared,
                                  sharers.size(), fmt::join(names, " and ")));
  }
}

void note_who_is_awaited(const std::vector<Session>& sessions, std::vector<std::string>& notices) {
  std::vector<std::string> ids;
  for (const Session& session : sessions) {
    if (!detail_named(session.person(), awaited_visit_column).empty()) ids.push_back(session.person().id);
  }
  if (ids.empty()) return;
  notices.push_back(
      fmt::format("Still waiting for a visit, so their data are not complete: {}.", fmt::join(ids, ", ")));
}

SettingTexts settings_with(const Json& config, const Session& session) {
  SettingTexts settings = study_settings(config);
  if (!settings.contains("models")) settings.insert(session.suited.begin(), session.suited.end());
  return settings;
}

void take_settings_of_config(const fs::path& config, const Session& session, Dataset& data) {
  const Json json = Json::read(config);
  if (study_name(json) != session.person().study) {
    json.at("name").fail(
        fmt::format("These sessions belong to the study \"{}\". Give its config.", session.person().study));
  }
  data.settings = settings_with(json, session);
  data.settings_source = config.string();
}

bool config_has_other_settings_now(const Session& session) {
  try {
    return settings_with(Json::read(session.config_file), session) != session.analysis;
  } catch (const InputError&) {
    return false;  // it may be on another PC
  }
}

void take_settings_of_latest(const std::vector<Session>& sessions, Dataset& data) {
  const Session& latest = *std::ranges::max_element(sessions, {}, &Session::started);
  data.settings = latest.analysis;
  data.settings_source = fmt::format("the latest session, {}", latest.person().id);
  if (config_has_other_settings_now(latest)) {
    data.settings_source +=
        fmt::format(" (its config has others now: for those, add --config \"{}\")", latest.config_file.string());
  }
  if (std::ranges::count(sessions, latest.analysis, &Session::analysis) < std::ssize(sessions)) {
    data.notices.push_back(
        fmt::format("The analysis settings changed during this study. Those of the latest session, \"{}\", are used.",
                    latest.person().id));
  }
}

}  // namespace

std::vector<fs::path> find_journals(const fs::path& path) {
  if (!fs::is_directory(path)) return path.extension() == ".jsonl" ? std::vector{path} : std::vector<fs::path>{};
  std::vector<fs::path> journals;
  try {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
      if (entry.path().filename() == journal_file_name) journals.push_back(entry.path());
    }
  } catch (const fs::filesystem_error& error) {
    require_sound_disk(error.path1().empty() ? path : error.path1(), error.code());
    throw InputError(fmt::format("{}: not all of it can be read ({}). Use the account that ran the sessions.",
                                 path.string(), error.code().message()));
  }
  std::ranges::sort(journals);
  return journals;
}

Dataset read_journals(std::span<const fs::path> journals, const fs::path& config, Erasures erasures,
                      TrialColumns columns) {
  Dataset data;
  std::vector<Session> sessions =
      read_sessions(without_erased(journals, std::move(erasures), data.notices), columns, data.notices);
  if (sessions.empty()) throw InputError(fmt::format("No session holds a trial. {}", fmt::join(data.notices, " ")));
  drop_origin(Origin::pilot, "Pilot", sessions, data.notices);
  drop_origin(Origin::simulated, "Simulated", sessions, data.notices);
  require_one_study(sessions);
  drop_copies(sessions, data.notices);
  separate_shared_ids(sessions, data.notices);
  std::ranges::sort(sessions, {}, [](const Session& session) { return comparable_name(session.person().id); });
  note_who_is_awaited(sessions, data.notices);

  if (config.empty()) {
    take_settings_of_latest(sessions, data);
  } else {
    take_settings_of_config(config, sessions.front(), data);
  }
  for (Session& session : sessions) {
    std::ranges::move(session.tasks, std::back_inserter(data.participants));
    data.inputs.push_back(std::move(session.file));
  }
  return data;
}

}  // namespace kindred
