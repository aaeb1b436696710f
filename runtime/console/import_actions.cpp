// The part of Console that imports another program's files.

#include <fmt/format.h>

#include "runtime/app/output_files.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/names.hpp"
#include "runtime/common/text.hpp"
#include "runtime/console/console.hpp"
#include "runtime/platform/system.hpp"
#include "runtime/storage/import/import_summary.hpp"
#include "runtime/storage/import/maps/map_proposal.hpp"
#include "runtime/storage/import/maps/mapped_tables.hpp"

namespace kindred::console {
namespace fs = std::filesystem;
namespace {

// The same for files that have the same columns.
std::string mark_of_columns(const TableSurvey& survey) {
  std::set<std::string> names;
  for (const SurveyedColumn& column : survey.columns) names.insert(column.name);
  return checksum(fmt::to_string(fmt::join(names, "\n"))).substr(0, 12);
}

// Empty if there is none.
fs::path latest_map(const fs::path& folder, const TableSurvey& survey) {
  fs::path latest;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (entry.path().filename().string().ends_with(mark_of_columns(survey) + ".json") &&
        (latest.empty() || entry.last_write_time() > fs::last_write_time(latest)))
      latest = entry.path();
  }
  return latest;
}

// An earlier map is never replaced, since an analysis names it among its inputs.
fs::path save_map(const fs::path& folder, const ImportState& import) {
  const std::string text = import.map().indented();
  for (int number = 1;; ++number) {
    const fs::path file = folder / fmt::format("{}-{}-{}.json", safe_folder_name(import.folder.filename().string()),
                                               number, mark_of_columns(*import.survey));
    if (fs::exists(file) && read_file(file) != text) continue;
    replace_file(file, text);
    return file;
  }
}

std::shared_ptr<const TableSurvey> survey_items(const fs::path& file) {
  return std::make_shared<const TableSurvey>(survey_tables({.files = {file}, .unnamed = "item column"}));
}

void take_saved_map(ImportState& import) {
  const Json map = Json::read(import.saved_map);
  if (const auto choices = choices_in(map)) {
    import.choices = *choices;
    if (fs::exists(choices->item_table)) import.items = survey_items(choices->item_table);
  } else {
    import.edited_map = map;
  }
}

// Those that were written as this one was: with its ending, and most of its columns.
std::vector<fs::path> files_like(const fs::path& chosen, std::span<const fs::path> others, const Progress& progress) {
  const TableSurvey own = survey_tables({{chosen}});
  std::vector<fs::path> alike;
  for (const fs::path& file : others) {
    progress(static_cast<double>(&file - others.data()) / others.size());
    if (file.extension() != chosen.extension()) continue;
    try {
      const TableSurvey other = survey_tables({{file}, own.sheet});
      const auto shared =
          std::ranges::count_if(other.columns, [&](const SurveyedColumn& column) { return own.find(column.name); });
      if (4 * shared > 3 * std::max(std::ssize(own.columns), std::ssize(other.columns))) alike.push_back(file);
    } catch (const InputError&) {
      continue;  // it stays in the list, unticked
    }
  }
  return alike;
}

std::string what_is_still_needed(const Json& map) {
  constexpr std::array<std::pair<const char*, const char*>, 4> needs{{{"participant", "the participant"},
                                                                      {"features", "the item's features"},
                                                                      {"category", "the right category"},
                                                                      {"response", "the response"}}};
  std::vector<std::string> lacking;
  for (const auto& [key, words] : needs) {
    const auto member = std::ranges::find(map.members(), key, &Json::key);
    if (member != map.members().end() && member->is_null()) lacking.emplace_back(words);
  }
  return lacking.empty() ? "" : fmt::format("Say which column has {}.", fmt::join(lacking, ", and which has "));
}

}  // namespace

void Console::open_for_import(const fs::path& path) {
  act("Opening", [this, path](const Progress& progress) -> Task::Finish {
    const fs::path target = fs::weakly_canonical(typed_path(path));
    const bool is_folder = fs::is_directory(target);
    FolderListing listing = list_folder(is_folder ? target : target.parent_path());
    std::ranges::sort(listing.files, in_natural_order);
    const std::vector<fs::path> chosen =
        is_folder ? std::vector<fs::path>() : files_like(target, listing.files, progress);
    return [this, listing, chosen] {
      state_.imported = {listing.path, listing.folders, listing.files};
      if (!chosen.empty()) survey({chosen});
    };
  });
}

void Console::survey(SurveyRequest request, bool afresh) {
  if (task_) return;
  const ImportState before = state_.imported;
  state_.imported = {before.folder, before.folders, before.offered, std::move(request)};
  if (state_.imported.request.files.empty()) return;
  act("Reading the files",
      [this, blank = state_.imported, before, afresh, maps = maps_folder()](const Progress& progress) -> Task::Finish {
        ImportState import = blank;
        import.survey = std::make_shared<const TableSurvey>(survey_tables(import.request, progress));
        const bool is_as_before = before.survey && mark_of_columns(*before.survey) == mark_of_columns(*import.survey) &&
                                  before.survey->sheet == import.survey->sheet;
        if (is_as_before && !afresh) {
          std::tie(import.choices, import.items, import.saved_map, import.edited_map) =
              std::tie(before.choices, before.items, before.saved_map, before.edited_map);
        } else {
          import.choices = propose_map(*import.survey);
          import.saved_map = afresh ? fs::path() : latest_map(maps, *import.survey);
          if (!import.saved_map.empty()) take_saved_map(import);
        }
        import.is_stale = true;
        return [this, import] { state_.imported = import; };
      });
}

void Console::use_item_table(const fs::path& path) {
  act("Reading the item table", [this, path, import = state_.imported](const Progress&) -> Task::Finish {
    const fs::path file = path.empty() ? path : fs::weakly_canonical(typed_path(path));
    const auto items = file.empty() ? nullptr : survey_items(file);
    MapChoices choices = items ? import.choices : propose_map(*import.survey);
    if (items) propose_item_table(choices, *import.survey, *items, file);
    return [this, items, choices] {
      state_.imported.items = items;
      choose_meanings(choices);
    };
  });
}

void Console::choose_meanings(MapChoices choices) {
  ImportState& import = state_.imported;
  import.choices = std::move(choices);
  import.saved_map.clear();
  import.edited_map.reset();
  import.is_stale = true;
}

void Console::try_map() {
  begin("Reading the trials", [this, import = state_.imported](const Progress& progress) -> Task::Finish {
    const Json map = import.map();
    ImportState outcome{.problem = what_is_still_needed(map)};
    try {
      if (outcome.problem.empty()) {
        const Dataset data = read_mapped_tables(
            import.request.files,
            read_table_map(Json::parse(map.indented(), "The map"), import.saved_map.parent_path()), progress);
        outcome.summary = import_summary(data);
        outcome.notices = data.notices;
        outcome.has_tests = std::ranges::any_of(data.participants, [](const Participant& person) {
          return std::ranges::any_of(person.trials, is_test, &Trial::role);
        });
      }
    } catch (const InputError& error) {
      outcome.problem = error.what();
    } catch (const Task::Cancelled&) {
      outcome.problem = "Reading was cancelled. Change a choice to read again.";
    }
    return [this, outcome, tried = map.compact()] {
      ImportState& now = state_.imported;
      std::tie(now.problem, now.summary, now.notices, now.has_tests) =
          std::tie(outcome.problem, outcome.summary, outcome.notices, outcome.has_tests);
      now.is_stale = now.map().compact() != tried;
    };
  });
}

void Console::analyse_import(const fs::path& out, const SettingTexts& settings) {
  if (!state_.imported.is_ready()) return;
  act("Analysing the files", [=, this, import = state_.imported, maps = maps_folder()](const Progress& progress) {
    const fs::path target = typed_path(out);
    const fs::path map = import.saved_map.empty() ? save_map(maps, import) : import.saved_map;
    const StudyAnalysis done = analyze_study(
        {.inputs = import.request.files, .out = target, .map = map, .settings = settings}, one_bar(progress));
    return showing(
        whole_study_report(done.findings), target / report::report_file,
        {false, {"The tables and reports are in " + target.string(), "The map is saved as " + map.string()}});
  });
}

}  // namespace kindred::console
