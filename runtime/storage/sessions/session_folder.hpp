#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>

#include "runtime/data/origin.hpp"

// A session's folder: DATA/<study>/<participant>_<session>.
namespace kindred {

inline constexpr std::string_view journal_file_name = "journal.jsonl";
inline constexpr std::string_view amendments_file_name = "amendments.jsonl";
// Made from those two, and kept beside them.
inline constexpr std::string_view session_trials_name = "trials.csv";
inline constexpr std::string_view session_report_name = "report.html";
inline constexpr std::string_view session_labels_name = "labels.txt";  // so that listing sessions fits no model

// In a backup, it says that a PC has begun a sitting whose data are not there yet. That PC has the same file.
inline constexpr std::string_view sitting_file_name = "sitting.txt";

// These begin a session's ID, so that a folder's name says what it holds.
inline constexpr std::string_view simulated_session_prefix = "simulated-";
inline constexpr std::string_view pilot_session_prefix = "pilot-";
Origin origin_of_folder(const std::filesystem::path& session_folder);

// What all copies of a session share, even if one is renamed, damaged or half deleted. For a person's session this is
// its ID, from the start of the journal or else from the folder's name. For any other it is the folder's name.
std::string session_identity(const std::filesystem::path& journal);

// The folder as an absolute path that ends in its name.
std::filesystem::path whole_path(const std::filesystem::path& folder);

using Moment = std::chrono::sys_seconds;
Moment present_moment();
// As the record writes it.
std::string utc_date_of(Moment moment);
inline std::string utc_date() { return utc_date_of(present_moment()); }

}  // namespace kindred
