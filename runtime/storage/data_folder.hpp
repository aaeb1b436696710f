#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/storage/trials.hpp"

// The data folder: DATA/<study>/<participant>_<session>/journal.jsonl.
namespace kindred {

inline constexpr std::string_view journal_file_name = "journal.jsonl";

// The journals at any depth in a folder, in a fixed order; or the path itself if it is a .jsonl file; otherwise none.
std::vector<std::filesystem::path> find_journals(const std::filesystem::path& path);

// One participant for each session, sorted by ID, with the analysis settings of the study's config. Give it every
// journal of an analysis in one call, because it looks across them:
// - pilots are left out among any others, and simulated sessions among real ones, with a notice;
// - a copy of a journal counts once;
// - sessions that share an ID, in any letter case, stay apart as "<ID>_<session>", with a notice;
// - where analysis settings differ, a notice says so and the latest session's apply;
// - a damaged line or file is named in a notice, and the rest is kept;
// - sessions of different studies are refused with an InputError, as are journals that hold no trial among them.
Dataset read_journals(std::span<const std::filesystem::path> journals);

}  // namespace kindred
