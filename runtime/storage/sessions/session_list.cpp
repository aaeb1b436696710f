#include "runtime/storage/sessions/session_list.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "models/core/workers.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"
#include "runtime/platform/durable_file.hpp"
#include "runtime/storage/sessions/erasures.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

using Status = ListedSession::Status;

ListedSession listed_session(const fs::path& folder, const ListedSession* known, SummaryReader& reader) {
  ListedSession listed{{.origin = origin_of_folder(folder)}, folder};
  listed.id = folder.filename().string();
  try {
    const fs::path journal = folder / journal_file_name;
    listed.journal_size = fs::file_size(journal);
    listed.journal_written = fs::last_write_time(journal);
    const bool unchanged = known != nullptr && known->journal_size == listed.journal_size &&
                           known->journal_written == listed.journal_written;
    static_cast<JournalSummary&>(listed) = unchanged ? JournalSummary(*known) : reader.read(journal);
    listed.status = Status::finished;
    if (!listed.finished) listed.status = is_being_written(journal) ? Status::running : Status::unfinished;
    listed.id = listed.first_id;  // in case the amendments cannot be read
    listed.amendments = read_amendments(folder);
    listed.id = amended_id(listed.amendments, listed.first_id);
    listed.exclusion = standing_exclusion(listed.amendments);
    if (fs::exists(folder / session_labels_name)) listed.labels = trimmed(read_file(folder / session_labels_name));
  } catch (const std::runtime_error& error) {
    listed.status = Status::unreadable;
    listed.problems.emplace_back(error.what());
  }
  return listed;
}

}  // namespace

std::vector<ListedSession> list_sessions(const fs::path& study_folder, std::span<const ListedSession> known,
                                         const Progress& progress) {
  if (!fs::exists(study_folder)) return {};
  std::unordered_map<std::string, const ListedSession*> readable;
  for (const ListedSession& session : known) {
    if (session.status != Status::unreadable) readable.emplace(session.folder.string(), &session);
  }
  const Erasures erasures = erasures_in(study_folder);
  std::vector<fs::path> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(study_folder)) {
    if (erasures.covers(entry.path() / journal_file_name)) continue;
    std::error_code unreadable;  // another account's session, which is listed as such
    if (fs::exists(entry.path() / journal_file_name, unreadable) || unreadable) folders.push_back(entry.path());
  }
  std::vector<ListedSession> sessions(folders.size());
  SummaryReader reader;
  ProgressCounter counter(progress, folders.size());
  models::Workers(0).for_each(folders.size(), [&](std::size_t i) {
    const auto earlier = readable.find(folders[i].string());
    sessions[i] = listed_session(folders[i], earlier == readable.end() ? nullptr : earlier->second, reader);
    counter.advance();
  });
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
