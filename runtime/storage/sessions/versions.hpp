#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/data/trials.hpp"
#include "runtime/storage/journal/journal_format.hpp"

// A version of an experiment is its config and its stimulus files, apart from comments, layout, the order of keys and
// the settings that no participant meets.
namespace kindred {

// Among a participant's details.
inline constexpr std::string_view version_column = "experiment_version";

// A short name that is the same on every PC.
std::string experiment_version(const SessionHeader& header);

// One line for each key or file that differs; none if the versions are the same.
std::vector<std::string> experiment_differences(const SessionHeader& before, const SessionHeader& now);

// Keeps the people of the `wanted` version, or everyone for "all", with a notice. If `wanted` is empty and there are
// several versions, throws an InputError that lists them.
void choose_version(Dataset& data, const std::string& wanted);

}  // namespace kindred
