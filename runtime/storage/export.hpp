#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "runtime/storage/trials.hpp"

namespace kindred {

// The text of trials.csv. Each trial's details become further columns.
std::string trials_csv(std::span<const Participant> participants);

// Writes trials.csv and the files that go with it.
void write_export(const Dataset& data, const std::filesystem::path& folder);

}  // namespace kindred
