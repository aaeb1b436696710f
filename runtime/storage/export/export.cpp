#include "runtime/storage/export/export.hpp"

#include "runtime/common/json.hpp"
#include "runtime/storage/export/bids_export.hpp"
#include "runtime/storage/export/dictionary.hpp"
#include "runtime/storage/export/output_folder.hpp"
#include "runtime/storage/export/tidy_tables.hpp"

namespace kindred {
namespace {
namespace fs = std::filesystem;

// Defaults are spelled out, so that the export keeps its meaning if a later version changes one.
std::string settings_json(const SettingTexts& settings) {
  Json json = Json::object();
  for (const auto& [name, value] : setting_texts(parse_settings(settings))) json.set(name, value);
  return json.indented();
}

void write_trials(const TidyTables& tables, std::span<const Participant> participants, const TakeLines& take) {
  take(csv_line(tables.trial_header()));
  for (const Participant& participant : participants) {
    for (const CsvRow& row : tables.trial_rows(participant)) take(csv_line(row));
  }
}

void write_csv_export(const Dataset& data, const TidyTables& tables, const fs::path& folder) {
  const std::string settings = settings_json(data.settings);
  std::string stimuli = csv_line(tables.stimulus_header());
  std::string people = csv_line(tables.participant_header());
  for (const Participant& participant : data.participants) {
    for (const CsvRow& row : tables.stimulus_rows(participant)) stimuli += csv_line(row);
    people += csv_line(tables.participant_row(participant));
  }
  std::string dictionary = csv_line({"file", "column", "meaning"});
  for (const auto& [file, header] : {std::pair(export_file::trials, tables.trial_header()),
                                     std::pair(export_file::stimuli, tables.stimulus_header()),
                                     std::pair(export_file::participants, tables.participant_header())}) {
    for (const std::string& column : header)
      dictionary += csv_line({std::string(file), column, meaning_of_column(column, data.participants)});
  }
  OutputFolder out(
      folder,
      {"export",
       {std::string(export_file::trials), std::string(export_file::stimuli), std::string(export_file::participants),
        std::string(export_file::settings), std::string(export_file::dictionary)}},
      data.inputs);
  out.add(export_file::settings, settings);
  out.add(export_file::dictionary, marked_as_utf8(std::move(dictionary)));
  out.add(export_file::stimuli, marked_as_utf8(std::move(stimuli)));
  out.add(export_file::participants, marked_as_utf8(std::move(people)));
  out.add_table(export_file::trials, [&](const TakeLines& take) { write_trials(tables, data.participants, take); });
  out.commit();
}

}  // namespace

std::string trials_csv(std::span<const Participant> participants) {
  std::string text;
  write_trials(TidyTables(participants, false), participants, [&](const std::string& lines) { text += lines; });
  return marked_as_utf8(std::move(text));
}

void write_export(const Dataset& data, const fs::path& folder, const ExportChoices& choices) {
  const TidyTables tables(data.participants, choices.identifying);
  if (choices.format == ExportFormat::csv) {
    write_csv_export(data, tables, folder);
  } else {
    write_bids(data.participants, tables, folder);
  }
}

}  // namespace kindred
