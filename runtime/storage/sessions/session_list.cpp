#include "runtime/storage/sessions/session_list.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"
#include "runtime/platform/durable_file.hpp"
#include "runtime/storage/journal/journal_format.hpp"
#include "runtime/storage/sessions/erasures.hpp"
#include "runtime/storage/sessions/versions.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

void list_journal(const fs::path& path, ListedSession& listed) {
  using Status = ListedSession::Status;
  JournalContents journal = parse_journal(read_file(path), path.string());
  listed.status = Status::finished;
  if (!journal.finished()) listed.status = is_being_written(path) ? Status::running : Status::unfinished;
  listed.origin = journal.header.origin();
  listed.visit = due_visit(journal);
  listed.first_id = listed.id = journal.header.participant;
  listed.session = journal.header.session;
  listed.started = journal.header.started.value_or("");
  listed.condition = journal.header.schedule.condition;
  listed.version = experiment_version(journal.header);
  listed.trials = journal.state.trials.size();
  listed.problems = std::move(journal.damage);
}

ListedSession listed_session(const fs::path& folder, const ListedSession* known) {
  ListedSession listed{.folder = folder, .origin = origin_of_folder(folder), .id = folder.filename().string()};
  try {
    listed.journal_size = fs::file_size(folder / journal_file_name);
    if (known != nullptr && known->journal_size == listed.journal_size) {
      listed = *known;
    } else {
      list_journal(folder / journal_file_name, listed);
    }
    listed.amendments = read_amendments(folder);
    listed.id = amended_id(listed.amendments, listed.first_id);
    listed.exclusion = standing_exclusion(listed.amendments);
    if (fs::exists(folder / session_labels_name)) listed.labels = trimmed(read_file(folder / session_labels_name));
  } catch (const std::runtime_error& error) {
    listed.status = ListedSession::Status::unreadable;
    listed.problems.emplace_back(error.what());
  }
  return listed;
}

}  // namespace

std::vector<ListedSession> list_sessions(const fs::path& study_folder, std::span<const ListedSession> known,
                                         const Progress& progress) {
  if (!fs::exists(study_folder)) return {};
  std::unordered_map<std::string, const ListedSession*> finished;
  for (const ListedSession& session : known) {
    if (session.status == ListedSession::Status::finished) finished.emplace(session.folder.string(), &session);
  }
  const Erasures erasures = erasures_in(study_folder);
  std::vector<fs::path> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(study_folder)) {
    if (erasures.covers(entry.path() / journal_file_name)) continue;
    std::error_code unreadable;  // another account's session, which is listed as such
    if (fs::exists(entry.path() / journal_file_name, unreadable) || unreadable) folders.push_back(entry.path());
  }
  std::vector<ListedSession> sessions;
  sessions.reserve(folders.size());
  for (const fs::path& folder : folders) {
    sessions.push_back(listed_session(folder, finished[folder.string()]));
    progress(static_cast<double>(sessions.size()) / static_cast<double>(folders.size()));
  }
  std::ranges::sort(sessions, [](const ListedSession& a, const ListedSession& b) {
    return std::tie(b.started, a.id) < std::tie(a.started, b.id);
  });
  return sessions;
}

std::vector<ListedSession> awaited_sessions(std::vector<ListedSession> copies) {
  std::ranges::stable_sort(copies, [](const ListedSession& a, const ListedSession& b) {
    return std::tie(a.session, b.journal_size) < std::tie(b.session, a.journal_size);
  });
  copies.erase(std::ranges::unique(copies, {}, &ListedSession::session).begin(), copies.end());
  std::erase_if(copies, [](const ListedSession& one) {
    return !one.visit || one.origin != Origin::real || has_dropped_out(one.amendments);
  });
  std::ranges::stable_sort(copies, {}, [](const ListedSession& one) { return one.visit.value().opens(); });
  return copies;
}

}  // namespace kindred
