#pragma once

#include <filesystem>
#include <span>

#include "runtime/storage/trials.hpp"

namespace kindred {

// Reads data folders, journals, export folders and trial tables into one data set. Throws InputError if they repeat a
// participant, mix real people with simulated ones, or disagree on a setting that `overrides` does not decide.
Dataset read_inputs(std::span<const std::filesystem::path> inputs, const SettingTexts& overrides = {});

}  // namespace kindred
