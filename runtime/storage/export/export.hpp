#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/data/trials.hpp"

namespace kindred {

namespace export_file {
inline constexpr std::string_view trials = "trials.csv";
inline constexpr std::string_view stimuli = "stimuli.csv";
inline constexpr std::string_view participants = "participants.csv";
inline constexpr std::string_view settings = "analysis_settings.json";
inline constexpr std::string_view dictionary = "dictionary.csv";
}  // namespace export_file

// The text of trials.csv. Each trial's details become further columns.
std::string trials_csv(std::span<const Participant> participants);

enum class ExportFormat { csv, bids };

struct ExportChoices {
  ExportFormat format = ExportFormat::csv;
  bool identifying = false;  // also write notes, identifying intake fields and answers, and the display's name
  bool regressors = false;   // fit the models first, for their trial-by-trial quantities
};

// Writes every export_file, or a BIDS data set. Throws InputError, before writing anything, if an input or other
// people's files would be replaced.
void write_export(const Dataset& data, const std::filesystem::path& folder, const ExportChoices& choices = {});

}  // namespace kindred
