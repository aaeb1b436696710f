#include "runtime/storage/sessions/amendments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "models/core/errors.hpp"
#include "runtime/common/file_errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/json.hpp"
#include "runtime/common/text.hpp"
#include "runtime/platform/durable_file.hpp"
#include "runtime/storage/sessions/session_folder.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

const std::vector<std::string> amendment_kinds{"note", "exclude", "include", "correct-id", "drop-out", "come-back"};

// Rewritten whole, so that a power cut cannot leave half a line.
void replace_amendments(const fs::path& folder, const std::vector<Amendment>& before,
                        const std::vector<Amendment>& after) {
  if (after == before) return;
  const auto corrections = [](const std::vector<Amendment>& amendments) {
    return std::ranges::count(amendments, Amendment::Kind::correct_id, &Amendment::kind);
  };
  if (corrections(after) != corrections(before)) {
    for (const std::string_view name : {session_trials_name, session_report_name}) fs::remove(folder / name);
  }
  std::string lines;
  for (const auto& [kind, text, date] : after) {
    const std::string& name = amendment_kinds[static_cast<std::size_t>(kind)];
    lines += Json::object({{"kind", name}, {"text", text}, {"date", date}}).compact() + '\n';
  }
  save_verified(folder / amendments_file_name, lines);
}

// Within one second an exclusion comes last, so that nothing lifts it by chance.
auto rank_of_amendment(const Amendment& amendment) {
  return std::tuple(amendment.date, amendment.kind == Amendment::Kind::exclude, amendment.kind, amendment.text);
}

Amendment next_amendment(const std::vector<Amendment>& one, const std::vector<Amendment>& other) {
  if (one.empty() || other.empty()) return one.empty() ? other.front() : one.front();
  const bool one_waits = std::ranges::count(other, one.front()) > 0;
  const bool other_waits = std::ranges::count(one, other.front()) > 0;
  if (one_waits != other_waits) return one_waits ? other.front() : one.front();
  return std::ranges::min(one.front(), other.front(), {}, rank_of_amendment);
}

}  // namespace

std::vector<Amendment> read_amendments(const fs::path& session_folder) {
  const fs::path file = session_folder / amendments_file_name;
  std::vector<Amendment> amendments;
  if (!fs::exists(visible_status(file))) return amendments;
  for (std::size_t number = 0; const std::string& line : split(read_file(file), '\n')) {
    ++number;
    if (line.empty()) continue;
    const Json json = Json::parse(line, file.string(), number);
    amendments.push_back({static_cast<Amendment::Kind>(json.at("kind").one_of(amendment_kinds)), json.at("text").text(),
                          json.at("date").text()});
  }
  return amendments;
}

void add_amendment(const fs::path& session_folder, Amendment::Kind kind, const std::string& text) {
  try {
    const FolderLock one_writer(session_folder);
    const std::vector<Amendment> before = read_amendments(session_folder);
    std::vector<Amendment> after = before;
    after.push_back({kind, text, utc_date()});
    replace_amendments(session_folder, before, after);
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("{}: cannot be written ({}). Use the account that ran the session.",
                                 (session_folder / amendments_file_name).string(), error.code().message()));
  }
}

std::vector<Amendment> merged_amendments(std::vector<Amendment> one, std::vector<Amendment> other) {
  std::vector<Amendment> all;
  while (!one.empty() || !other.empty()) {
    all.push_back(next_amendment(one, other));
    for (std::vector<Amendment>* const rest : {&one, &other}) {
      if (const auto found = std::ranges::find(*rest, all.back()); found != rest->end()) rest->erase(found);
    }
  }
  return all;
}

void share_amendments(const fs::path& session_folder, const fs::path& copy) {
  const std::vector<Amendment> own = read_amendments(session_folder);
  const std::vector<Amendment> copied = read_amendments(copy);
  const std::vector<Amendment> all = merged_amendments(own, copied);
  replace_amendments(copy, copied, all);
  replace_amendments(session_folder, own, all);
}

std::string amended_id(std::span<const Amendment> amendments, const std::string& original) {
  std::string id = original;
  for (const Amendment& amendment : amendments) {
    if (amendment.kind == Amendment::Kind::correct_id) id = amendment.text;
  }
  return id;
}

std::string standing_exclusion(std::span<const Amendment> amendments) {
  std::string reason;
  for (const Amendment& amendment : amendments) {
    if (amendment.kind == Amendment::Kind::exclude) reason = amendment.text;
    if (amendment.kind == Amendment::Kind::include) reason.clear();
  }
  return reason;
}

bool has_dropped_out(std::span<const Amendment> amendments) {
  bool gone = false;
  for (const Amendment& amendment : amendments) {
    if (amendment.kind == Amendment::Kind::drop_out) gone = true;
    if (amendment.kind == Amendment::Kind::come_back) gone = false;
  }
  return gone;
}

}  // namespace kindred
