#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "runtime/data/trials.hpp"
#include "runtime/storage/sessions/erasures.hpp"
#include "runtime/storage/sessions/session_folder.hpp"

// The data folder: DATA/<study>/<participant>_<session>/journal.jsonl.
namespace kindred {

// The journals at any depth in a folder, in a fixed order; or the path itself if it is a .jsonl file; otherwise none.
std::vector<std::filesystem::path> find_journals(const std::filesystem::path& path);

// One participant for each session, sorted by ID. Give it every journal of an analysis in one call, because it looks
// across them:
// - pilots are left out among any others, and simulated sessions among real ones, with a notice;
// - a copy of a journal counts once, with the amendments of all copies;
// - a session is left out if `erasures`, or the folder of any journal's study, marks it as erased;
// - sessions that share an ID, in any letter case, stay apart as "<ID>_<session>", with a notice;
// - the analysis settings are those that `config` has now or, without one, the latest session's;
// - a damaged line or file is named in a notice, and the rest is kept;
// - sessions of different studies are refused with an InputError, as are journals that hold no trial among them.
// An ID that has been corrected is nowhere in the result, not even in a path.
Dataset read_journals(std::span<const std::filesystem::path> journals, const std::filesystem::path& config = {},
                      Erasures erasures = {}, TrialColumns columns = TrialColumns::all);

}  // namespace kindred
