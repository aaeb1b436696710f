#pragma once

#include <filesystem>
#include <string>

// Files that name each value of each trial, turned into tables with a column for every name. Failures are InputErrors.
namespace kindred {

// E-Prime's text log. Each innermost frame is a row, on the line where it starts, and also has the values of the frames
// around it and of the header. Where an outer frame uses a name again, its column is called name[level].
bool is_eprime_log(std::string_view text);
std::string eprime_as_csv(const std::filesystem::path& file, std::string_view text);

// A JSON list with an object for each trial, as jsPsych saves.
bool is_json_list(std::string_view text);
std::string json_list_as_csv(const std::filesystem::path& file, std::string_view text);

}  // namespace kindred
