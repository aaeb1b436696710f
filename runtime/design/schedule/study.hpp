#pragma once

#include <cstdint>
#include <filesystem>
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

// What the study's items look like.
struct Appearance : FeatureMapping {
  StimulusSet set;

  [[nodiscard]] ShownStimulus show(const models::Stimulus& features) const { return {features, displayed(features)}; }
  // What data and sheets call an item: its own name, its code, or its numbers to `digits` digits, such as "8.53; 11".
  [[nodiscard]] std::string name_of(const Item& item, int digits = 7) const;
};

// One of the groups that participants are shared among: a condition, or one version of it.
struct Cell {
  std::string condition;
  std::string version;
  std::size_t weight = 1;
  Structure structure;

  [[nodiscard]] std::string name() const;  // "8x75 (a)"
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

struct PhasePlan {
  Phase phase;        // a jittered interval is given as its mean
  std::string place;  // in the config, for messages
  std::vector<PagePlan> instructions;
  std::string rest;            // empty for no break
  std::size_t rest_every = 0;  // trials; 0 for between blocks
  double rest_minimum = 0;
  ItemChoice items;
  std::optional<std::size_t> item_limit;  // in practice
  std::size_t blocks = 1;    // each training block has every item; a test shares its items among its blocks
  std::size_t repeats = 1;   // passes through a block's items
  bool by_category = false;  // each block rates one category, in a random order
  std::optional<std::size_t> pairs_per_item;  // in similarity; if unset, every pair within a category
  std::optional<std::size_t> max_run;
  std::vector<Jitter> jitters;
  std::optional<CriterionPlan> criterion;
  std::optional<ScannerPlan> scanner;
  std::size_t after_block = 0;  // of the training before it, which this test interrupts; 0 for any other phase
};

// What varies from one participant to the next within a cell.
struct Counterbalance {
  bool keys = false;
  bool labels = false;
  bool features = false;
  bool values = false;
};

// A config that has passed every check: any seed gives a schedule in any cell.
struct Study {
  std::string name;  // safe as a folder's name
  Json config;       // as written, without its comments
  Appearance appearance;
  std::vector<std::string> categories;
  std::vector<Cell> cells;
  std::vector<PhasePlan> phases;
  std::string continue_key;
  std::string thanks;
  SettingTexts analysis;
  std::vector<StimulusFile> files;  // instruction pictures and the font, named as in the config
  std::vector<IntakeField> intake;
  std::filesystem::path backup;  // absolute; empty for none
  std::uint64_t assignment_seed = 0;
  std::vector<std::string> category_labels;
  std::string continue_button;
  std::string continue_text;
  std::string pulse_key;
  Counterbalance counterbalance;
  Language language;
  Equipment equipment;
};

// Throws InputError, with the place and a remedy, for any mistake.
Study load_study(const std::filesystem::path& file);

// Each of these reads one part, which a config with mistakes elsewhere still has.
std::string study_name(const Json& config);
std::filesystem::path study_backup(const Json& config, const std::filesystem::path& config_folder);
SettingTexts study_settings(const Json& config);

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

}  // namespace kindred
