#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/common/json.hpp"
#include "runtime/data/analysis_settings.hpp"
#include "runtime/design/schedule/intake.hpp"
#include "runtime/design/schedule/schedule.hpp"
#include "runtime/design/structure/structure.hpp"
#include "runtime/stimuli/stimulus_set.hpp"

namespace kindred {

using ItemKey = std::pair<models::Stimulus, std::string>;

// What a task's items look like.
struct Appearance : FeatureMapping {
  StimulusSet set;
  std::size_t set_index = 0;  // among Study::stimulus_sets

  // What data and sheets call an item: its own name, its code, or its numbers to `digits` digits, such as "8.53; 11".
  [[nodiscard]] std::string name_of(const Item& item, int digits = 7) const;
  // The same for items that look the same.
  [[nodiscard]] ItemKey key_of(const Item& item) const { return {item.features, set->goes_by_name() ? item.name : ""}; }
};

// A plan's texts still hold the blanks that depend on the participant, such as "{keys}".
struct PicturePlan {
  enum class Kind { file, item, prototype };
  Kind kind = Kind::file;
  std::string name;  // a file's or a category's
  std::string caption;
  Item item;
};

struct PagePlan {
  std::string text;
  std::vector<PicturePlan> pictures;
};

// An interval that is drawn for each trial: from `values` if there are any, otherwise between `low` and `high`.
struct Jitter {
  double Timing::* interval = nullptr;
  double low = 0;
  double high = 0;
  std::vector<double> values;
};

struct CriterionPlan {
  double accuracy = 1;
  std::size_t blocks = 1;  // the latest ones, taken together
};

struct ScannerPlan {
  std::string text;
  double lead_in = 0;  // from the pulse to the block's first stimulus
};

// A row of a phase's own list of trials.
struct ListedTrial {
  Item item;              // whose category is the right answer on this trial
  std::size_t block = 0;  // from 1; 0 if it comes in every block
  std::vector<std::pair<double Timing::*, double>> intervals;
};

// A number for the items of one name, code or category.
struct ItemSetting {
  std::string items;  // empty for all
  double value = 0;
  std::string place;  // in the config
};

// Which items a phase shows, and how often.
struct Selection {
  ItemChoice from_pool;
  std::vector<Item> listed;
  std::optional<std::size_t> as_in;          // an earlier phase of the task, whose items are shown again
  std::vector<std::size_t> only_categories;  // all, if there are none
  std::optional<std::size_t> limit;
  bool new_draws = false;  // of the fresh items and within the limit, in every block
  std::vector<ItemSetting> frequencies;
  std::vector<ItemSetting> validities;
  std::vector<ListedTrial> trials;  // in place of the rest
};

// With `by_category`, each block rates one category.
enum class Order { mixed, listed, blocked, interleaved, same_category, by_category };

struct AdaptivePlan {
  std::size_t trials = 0;  // that are chosen, at most; the phase's own items come besides
  models::AdaptiveRules rules;
  bool repeats_given = false;  // otherwise their limit is raised to suit a small pool
  bool has_fixed_items = false;
  std::optional<Selection> pool;  // by default, every item that the stimuli allow
};

struct PhasePlan {
  Phase phase;        // a jittered interval is given as its mean
  std::string place;  // in the config, for messages
  std::vector<PagePlan> instructions;
  std::string rest;            // empty for no break
  std::size_t rest_every = 0;  // trials; 0 for between blocks
  double rest_minimum = 0;
  Selection items;
  std::size_t blocks = 1;   // each training block has every item; a test shares its items among its blocks
  std::size_t repeats = 1;  // passes through a block's items
  Order order = Order::mixed;
  double same_category = 0;                   // in that order, the share of trials that keep to the last one's
  std::optional<std::size_t> pairs_per_item;  // in similarity; if unset, every pair within a category
  std::optional<std::size_t> max_run;
  std::vector<Jitter> jitters;
  std::optional<CriterionPlan> criterion;
  std::optional<ScannerPlan> scanner;
  std::size_t after_block = 0;  // of the training before it, which this test interrupts; 0 for any other phase
  std::optional<AdaptivePlan> adaptive;
};

// What varies from one participant to the next within a cell.
struct Counterbalance {
  bool keys = false;
  bool labels = false;
  bool features = false;
  bool values = false;
  bool tasks = false;  // their order
  bool operator==(const Counterbalance&) const = default;
};

// One set of stimuli and categories with its phases, as one cell has it.
struct TaskPlan {
  std::string name;  // empty in a study that has only the one
  Appearance appearance;
  std::vector<std::string> categories;
  std::vector<std::string> category_labels;
  Structure structure;
  std::vector<PhasePlan> phases;
  Counterbalance counterbalance;
  // The steps of forms and of the ends of visits, by how many of `phases` come before them.
  std::map<std::size_t, std::vector<Step>> interludes;
};

// One of the groups that participants are shared among: a condition, or one version of it.
struct Cell {
  std::string condition;
  std::string version;
  std::size_t weight = 1;
  std::map<std::string, std::string> levels;  // as in Schedule
  std::vector<TaskPlan> tasks;
  std::string continue_key = "space";
  std::string continue_button;
  std::string continue_text;
  std::string thanks = "Thank you for taking part.";
  std::string pulse_key;
  Language language;
  Equipment equipment;
  std::vector<Step> before_tasks;  // these three are as TaskPlan::interludes
  std::vector<Step> between_tasks;
  std::vector<Step> after_tasks;

  [[nodiscard]] std::string name() const;  // "8x75 (a)"
  // Its name and the task's, as far as they have any: "8x75 (a), animals".
  [[nodiscard]] std::string name_with(const TaskPlan& task) const;
  // A page's text, and then how to continue.
  [[nodiscard]] std::string with_way_on(const std::string& text) const;
};

struct Consent {
  std::vector<Step> steps;  // pages, and then a question whose first choice agrees
  std::string declined;     // the last screen for someone who does not
};

// A config that has passed every check: any seed gives a schedule in any cell.
struct Study {
  std::string name;  // safe as a folder's name
  Json config;       // as written, without its comments
  std::vector<Cell> cells;
  StimulusSets stimulus_sets;       // of every cell, each once
  std::vector<StimulusFile> files;  // all others that the config names, by those names
  SettingTexts analysis;
  std::vector<IntakeField> intake;
  std::filesystem::path backup;  // absolute; empty for none
  std::uint64_t assignment_seed = 0;
  std::optional<Consent> consent;
};

// In their order; one empty name if there are no conditions.
std::vector<std::string> condition_names(const std::vector<Cell>& cells);

// Throws InputError, with the place and a remedy, for any mistake.
Study load_study(const std::filesystem::path& file);

// Each of these reads one part, which a config with mistakes elsewhere still has.
std::string study_name(const Json& config);
StimulusSets study_stimuli(const Json& config, const std::filesystem::path& config_folder);
std::filesystem::path study_backup(const Json& config, const std::filesystem::path& config_folder);
SettingTexts study_settings(const Json& config);
std::vector<Cell> study_cells(const Json& config);  // with only their names, weights and levels

// Of a config's condition or version, apart from any versions within it.
bool changes_only_items(Json condition);

// The cell of participant number `sequence`, from 0. While `seed` stays the same, each round of participants fills
// every cell as often as its weight, in a fresh random order. A `condition` allows only its own cells; an unknown one
// is an InputError.
const Cell& choose_cell(const Study& study, std::uint64_t seed, std::size_t sequence, std::string_view condition = {});

// A place in the study: a cell, and a number within it, from 0, that settles the counterbalancing.
struct Place {
  std::string cell;  // Cell::name()
  std::size_t number = 0;
  bool operator==(const Place&) const = default;
};

// The first place in the sequence of the PC with ID prefix `prefix` that is not among `held`, the places of that PC's
// sessions that still count. So a dropout's place, with its counterbalancing, goes to the next participant. If the
// dropout then comes back and a place is held twice, one of the two counts as the cell's next place with the same
// counterbalancing. A `condition` allows only its own cells.
Place next_place(const Study& study, std::string_view prefix, std::span<const Place> held,
                 std::string_view condition = {});
const Cell& cell_of(const Study& study, const Place& place);

// `number` is Place::number.
Schedule draw_schedule(const Study& study, const Cell& cell, std::uint64_t seed, std::size_t number = 0);
// For a study that asks for consent. Nobody has a cell yet, so it has the language and equipment of the first.
Schedule consent_schedule(const Study& study);
bool has_visits(const Study& study);

}  // namespace kindred
