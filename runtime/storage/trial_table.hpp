#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "runtime/storage/trials.hpp"

namespace kindred {

// The words in a table's origin column. Other labs may mean something else by it, so any other word is a real person.
std::string origin_name(Origin origin);
Origin origin_named(std::string_view name);

// The people in a trial table, in order of first appearance. Throws InputError for anything that would need a guess.
// `known` holds what an export's other files say about them; those people come first, with their trials added.
std::vector<Participant> read_trial_table(const std::filesystem::path& file, std::string_view bytes,
                                          std::vector<Participant> known = {});

}  // namespace kindred
