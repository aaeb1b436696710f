#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "runtime/data/trials.hpp"

namespace kindred {

// Reads data folders, journals, export folders and trial tables into one data set. Throws InputError if they repeat a
// participant, mix real people with simulated ones, or disagree on a setting that `overrides` does not decide.
// Versions of the experiment are pooled only if `version` is "all": see choose_version. Sessions get the
// analysis settings that `config` has now or, without one, those of the latest among them.
Dataset read_inputs(std::span<const std::filesystem::path> inputs, const SettingTexts& overrides = {},
                    const std::string& version = {}, const std::filesystem::path& config = {},
                    TrialColumns columns = TrialColumns::all);

// A line for the terminal: where the settings came from, and which of them are not the defaults.
std::string settings_summary(const Dataset& data, const SettingTexts& overrides = {});

}  // namespace kindred
