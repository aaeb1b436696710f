#pragma once

#include <filesystem>
#include <span>

#include "runtime/storage/trials.hpp"

namespace kindred {

// Reads data folders, journals, export folders and trial tables into one data set.
// Throws InputError if they repeat a participant, disagree on a setting, or mix real people with simulated ones.
Dataset read_inputs(std::span<const std::filesystem::path> inputs);

}  // namespace kindred
