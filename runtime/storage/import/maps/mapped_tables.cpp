#include "runtime/storage/import/maps/mapped_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <variant>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/feature_columns.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/data/lone_category.hpp"
#include "runtime/platform/system.hpp"
#include "runtime/storage/import/maps/mapped_items.hpp"
#include "runtime/storage/import/maps/mapped_trial.hpp"
#include "runtime/storage/import/response_times.hpp"
#include "runtime/storage/import/trial_gatherer.hpp"

namespace kindred {
namespace {

class MappedImport {
 public:
  explicit MappedImport(const TableMap& map) : map_(map) {}

  void read(const std::filesystem::path& file) {
    const std::string bytes = read_file(file);
    record_.inputs.push_back({file.string(), checksum(bytes)});
    if (const auto [twin, is_new] = by_checksum_.try_emplace(record_.inputs.back().checksum, file); !is_new) {
      throw InputError(
          fmt::format("{} and {} hold the same trials. Leave one out.", twin->second.string(), file.string()));
    }
    const CsvRow own_columns =
        map_.usual.headless.empty() && map_.wide.empty() && map_.look_ups.empty() ? map_.columns : CsvRow();
    for (TableText& text : tables_named(file, bytes, map_.sheet, own_columns)) {
      MappedRows rows(file, std::move(text), map_, record_);
      read_table(rows);
    }
  }

  // Cells that are read under the wrong names fail in ways that do not show it.
  [[nodiscard]] std::string likely_cause() const {
    if (short_phases_.empty()) return "";
    return fmt::format(
        R"( Rows of {} have fewer cells than "columns" names. If they leave some out, give that phase its )"
        R"(own "columns" under "phases".)",
        fmt::join(short_phases_, " and "));
  }

  Dataset finish() {
    note_absent_columns();
    std::ranges::for_each(gatherer_.people(), name_other_categories);
    data_.participants =
        std::move(gatherer_).finish({.categories = !map_.usual.category.values.empty() || !map_.training_items.empty(),
                                     .tasks = map_.usual.task.is_given()});
    for (Participant& person : data_.participants) {
      require_training(person);
      drop_listed_items_that_were_shown(person);
      order_by_visit(person);
      // A flagged item is met in the middle of a test, but was learnt before it.
      if (!map_.training_where.empty()) {
        std::ranges::stable_partition(person.trials, [](const Trial& trial) { return trial.role == Role::training; });
      }
      give_prototypes(person, map_.prototypes_where.empty() ? map_.prototypes : noted(person).prototypes);
    }
    for (const auto& [reason, rows] : left_out_)
      data_.notices.push_back(fmt::format("Rows left out because {}: {}.", reason, rows));
    note_joined_files();
    items_.settle(data_, map_);
    note_unlikely_times(data_);
    std::ranges::copy(map_.notices, std::back_inserter(data_.notices));
    data_.inputs = std::move(record_.inputs);
    return std::move(data_);
  }

 private:
  static constexpr std::size_t opening_length = 30;
  static inline const PackedDetails listed_mark{{"listed", "1"}};  // of a training row that comes from the map

  using PersonInTask = std::pair<std::string, std::string>;  // the ID, and the task's spelling key
  struct Noted {
    std::set<std::pair<std::string, models::Stimulus>> trained;
    ItemsByCategory prototypes;
    std::vector<std::pair<std::filesystem::path, std::vector<Trial>>> openings;  // the first trials in each file
  };

  [[nodiscard]] const Noted& noted(const Participant& person) const {
    return people_.at({person.id, spelling_key(person.task)});
  }

  // Without a header, a phase's rows may have columns of their own, and then only those show the phase.
  const TrialFields& layout_of(MappedRows& row) const {
    for (const auto& [role, fields] : map_.by_phase) {
      if (fields.headless == map_.usual.headless) continue;
      row.read_as(fields);
      try {
        if (role_named(row.table(), row.get(map_.phase)) == role) return fields;
      } catch (const InputError&) {
        continue;  // the row is not laid out like that
      }
    }
    row.read_as(map_.usual);
    return map_.usual;
  }

  // The row's phase or, if it is no trial, why not.
  std::variant<Role, std::string> phase_of(MappedRows& row) const {
    static const std::string no_item = "they show no item";
    if (auto reason = row.objection(layout_of(row).keep)) return *reason;
    const auto shows_item = [&](const auto& phase) { return MappedItems::is_shown(row, phase.second.item); };
    if (!MappedItems::is_shown(row, map_.usual.item) && std::ranges::none_of(map_.by_phase, shows_item)) {
      // Reading a column that the file lacks says so.
      for (const MapField& field : map_.usual.item.fields) {
        if (map_.by_phase.empty() && row.is_absent(field)) row.get(field);
      }
      return no_item;
    }
    const std::string phase = row.get(map_.phase);
    if (phase.empty() && (!row.is_blank(map_.phase) || lists_blank(map_.phase))) return "they belong to no phase";
    const Role role = role_named(row.table(), phase);
    if (auto reason = row.objection(map_.fields_for(role).keep)) return *reason;
    if (!MappedItems::is_shown(row, map_.fields_for(role).item)) return no_item;
    return role;
  }

  static bool lists_blank(const MapField& field) {
    return field.values.find_exact("") != nullptr || std::ranges::any_of(field.parts, lists_blank);
  }

  void read_table(MappedRows& row) {
    std::map<PersonInTask, std::vector<Trial>> openings;
    while (row.next()) {
      const auto phase = phase_of(row);
      if (const auto* const reason = std::get_if<std::string>(&phase)) {
        ++left_out_[*reason];
        continue;
      }
      const TrialFields& fields = map_.fields_for(std::get<Role>(phase));
      const PersonInTask who{id_of(row, fields), spelling_key(row.get(fields.task))};
      if (row.table().cell_count() < fields.headless.size()) short_phases_.emplace(name_of(std::get<Role>(phase)));
      Trial trial = trial_in(row, fields, std::get<Role>(phase));
      items_.read(row, fields.item, trial);
      if (std::vector<Trial>& opening = openings[who]; opening.size() < opening_length) opening.push_back(trial);
      add(row, fields, who, std::move(trial));
    }
    if (openings.empty()) {
      row.table().fail(fmt::format(
          R"(this file has no trial that the map keeps. Check "keep" and "features", or leave the file out.{})",
          absent_columns().empty()
              ? ""
              : fmt::format(R"( The header lacks "{}".)", fmt::join(absent_columns(), R"(", ")"))));
    }
    for (auto& [who, opening] : openings) refuse_repeat(row.table().place(), who, std::move(opening));
  }

  [[nodiscard]] CsvRow absent_columns() const {
    CsvRow absent = map_.columns;
    std::erase_if(absent, [&](const std::string& column) { return record_.columns_seen.contains(column); });
    return absent;
  }

  void note_absent_columns() {
    if (const CsvRow absent = absent_columns(); !absent.empty()) {
      throw InputError(
          fmt::format(R"({}: the header lacks "{}", as does every other file's. Correct the map. {:.300})",
                      record_.inputs.front().path, absent.front(),
                      suggestion(absent.front(), CsvRow(record_.columns_seen.begin(), record_.columns_seen.end()))));
    }
    for (const auto& [column, files] : record_.files_lacking) {
      if (map_.usual.headless.empty())
        data_.notices.push_back(fmt::format(R"(The column "{}" is not in {}, and counts as empty there.)", column,
                                            counted(files.size(), "file")));
    }
  }

  std::string id_of(MappedRows& row, const TrialFields& fields) {
    const CsvReader& table = row.table();
    const MapField& field = fields.participant;
    std::string id = row.get(field);
    if (!field.values.empty() || !field.patterns.empty()) return id;
    const CsvRow parts = row.parts(field);
    CsvRow& earlier = id_parts_[id];
    if (earlier.empty()) earlier = parts;
    if (earlier != parts) {
      table.fail(fmt::format(R"("{}" and "{}" would both make the ID "{}". Change one.)",
                             fmt::join(earlier, R"(" with ")"), fmt::join(parts, R"(" with ")"), id));
    }
    return id;
  }

  void add(MappedRows& row, const TrialFields& fields, const PersonInTask& who, Trial trial) {
    const CsvReader& table = row.table();
    const TrialGatherer::Whose whose{who.first, row.get(fields.condition), row.get(fields.task)};
    const std::string_view remedy =
        fields.item.form == ItemFields::Form::code ? restore_codes : "Give every item the same features.";
    Noted& person = people_[who];
    const auto list = [&](const std::string& category, const models::Stimulus& item) {
      person.trained.emplace(spelling_key(category), item);
      gatherer_.add(table, whose, {.features = item, .category = category, .details = listed_mark}, remedy);
    };
    if (person.trained.empty()) {
      for (const auto& [category, items] : map_.training_items) {
        for (const models::Stimulus& item : items) list(category, item);
      }
    }
    if (!map_.training_items.empty() && trial.role == Role::training &&
        !person.trained.contains({spelling_key(trial.category), trial.features})) {
      table.fail(R"(this training trial is not among the map's "training" items. Correct the list, or leave it out.)");
    }
    if (!map_.training_where.empty() && !row.objection(map_.training_where) &&
        !person.trained.contains({spelling_key(trial.category), trial.features})) {
      list(trial.category, trial.features);
    }
    if (!map_.prototypes_where.empty() && !row.objection(map_.prototypes_where)) {
      std::vector<models::Stimulus>& known = person.prototypes[spelling_key(trial.category)];
      if (known.empty()) known.push_back(trial.features);
      if (known.front() != trial.features)
        table.fail(fmt::format(R"(this is a second prototype of "{}". Correct the row, or the map's "prototypes".)",
                               trial.category));
    }
    gatherer_.add(table, whose, std::move(trial), remedy);
  }

  // The rows that showed an item give its frequency, and the map's mention of it must not add to that.
  static void drop_listed_items_that_were_shown(Participant& person) {
    std::set<std::pair<std::string, models::Stimulus>> shown;
    for (const Trial& trial : person.trials) {
      if (trial.role == Role::training && trial.details != listed_mark) shown.emplace(trial.category, trial.features);
    }
    std::erase_if(person.trials, [&](const Trial& trial) {
      return trial.details == listed_mark && shown.contains({trial.category, trial.features});
    });
    for (Trial& trial : person.trials) {
      if (trial.details == listed_mark) trial.details = {};
    }
  }

  // A file saved twice, or a copy made while the session ran, opens with the same trials.
  void refuse_repeat(const std::filesystem::path& file, const PersonInTask& who, std::vector<Trial> opening) {
    const auto facts = [](const Trial& trial) {
      return std::tie(trial.role, trial.segment, trial.features, trial.answer, trial.block, trial.number, trial.rt);
    };
    for (const auto& [other, earlier] : people_[who].openings) {
      const std::size_t length = std::min(earlier.size(), opening.size());
      if (!std::ranges::equal(std::span(earlier).first(length), std::span(opening).first(length), {}, facts, facts))
        continue;
      throw InputError(fmt::format(
          R"({} and {} begin with the same trials of participant "{}". Leave one out or, if they are different runs, map a column that tells them apart.)",
          other.string(), file.string(), who.first));
    }
    people_[who].openings.emplace_back(file, std::move(opening));
  }

  // A careless pattern can make one person of several.
  void note_joined_files() {
    const auto joined = [](const auto& person) { return person.second.openings.size() > 1; };
    const auto first = std::ranges::find_if(people_, joined);
    if (first == people_.end()) return;
    const auto& files = first->second.openings;
    data_.notices.push_back(
        fmt::format(R"(Participants joined from several files: {}. For instance, "{}" is from {} files, {} to {}.)",
                    std::ranges::count_if(people_, joined), first->first.first, files.size(),
                    files.front().first.filename().string(), files.back().first.filename().string()));
  }

  void require_training(const Participant& person) const {
    std::set<std::string> trained;
    for (const Trial& trial : person.trials) {
      if (trial.role == Role::training) trained.insert(trial.category);
    }
    if (!map_.training_where.empty() && noted(person).trained.empty()) trained.clear();
    if (trained.size() > 1 || (!trained.empty() && lone_category(person.categories))) return;
    throw InputError(fmt::format(
        R"({}: participant "{}" has training items in {} categories, and needs two. Check the ID, and the map's "phase", "keep" and "training".)",
        noted(person).openings.front().first.string(), person.id, trained.size()));
  }

  void give_prototypes(Participant& person, const ItemsByCategory& given) const {
    if (map_.prototypes_where.empty() && given.empty()) return;
    for (const std::string& category : person.categories) {
      const auto found =
          std::ranges::find(given, spelling_key(category), [](const auto& entry) { return spelling_key(entry.first); });
      if (found == given.end() || found->second.size() != 1 ||
          found->second.front().size() != person.feature_names.size()) {
        throw InputError(fmt::format(
            R"(The map's "prototypes" must give participant "{}" one item of {} features for "{}". Correct it, or leave it out.)",
            person.id, person.feature_names.size(), category));
      }
      person.prototypes.push_back(found->second.front());
    }
  }

  const TableMap& map_;
  TrialGatherer gatherer_;
  std::map<PersonInTask, Noted> people_;
  std::map<std::string, CsvRow> id_parts_;
  std::map<std::string, std::size_t> left_out_;
  std::map<std::string, std::filesystem::path> by_checksum_;
  ImportRecord record_;
  MappedItems items_;
  std::set<std::string> short_phases_;
  Dataset data_;
};

}  // namespace

Dataset read_mapped_tables(std::span<const std::filesystem::path> files, const TableMap& map,
                           const Progress& progress) {
  std::vector ordered(files.begin(), files.end());
  std::ranges::sort(ordered, in_natural_order);
  MappedImport import(map);
  ProgressCounter counter(progress, ordered.size());
  try {
    for (const std::filesystem::path& file : ordered) {
      import.read(file);
      counter.advance();
    }
    return import.finish();
  } catch (const InputError& error) {
    if (import.likely_cause().empty()) throw;
    throw InputError(error.what() + import.likely_cause());
  }
}

Dataset read_with_map(std::span<const std::filesystem::path> files, const std::filesystem::path& map) {
  Dataset data = read_mapped_tables(files, read_table_map(Json::read(map), map.parent_path()));
  data.inputs.push_back({map.string(), checksum(read_file(map))});
  return data;
}

}  // namespace kindred
