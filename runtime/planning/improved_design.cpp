#include "runtime/planning/improved_design.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "models/core/errors.hpp"
#include "runtime/common/csv.hpp"
#include "runtime/common/files.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/planning/analysis_checks.hpp"
#include "runtime/planning/item_search.hpp"
#include "runtime/storage/export/output_folder.hpp"

namespace kindred {
namespace {
namespace fs = std::filesystem;

constexpr const char* table_name = "design_improved.csv";
constexpr const char* config_name = "design_improved.json";

std::string design_table(const DesignSet& set) {
  std::string table =
      csv_line({"participant", "condition", "phase", "segment", "stimulus", "category", "response", "count"});
  for (const PlannedDesign& design : set.designs) {
    for (const Trial& trial : design.participant.trials) {
      if (design.adaptive && trial.role != Role::training) continue;  // a table cannot hold such a test
      table += csv_line({design.participant.id, design.condition, std::string(name_of(trial.role)), trial.segment,
                         code_of(trial.features), trial.category, "", number_cell(trial.count)});
    }
  }
  return table;
}

bool has_derived_prototypes(const PlannedDesign& design) {
  return design.test.design.prototypes == derived_prototypes(design.participant);
}

bool tests_old_items(const PlannedDesign& design) {
  return std::ranges::count(design.test.design.old_probes(), true) > 0;
}

// A config's "structure", with the test's new items as its transfer items.
Json listed_structure(const PlannedDesign& design) {
  const models::Design& test = design.test.design;
  std::vector<std::vector<Code>> members(test.categories());
  for (const models::Exemplar& exemplar : test.memories.back()) {
    if (std::ranges::count(exemplar.shares, 0.0) + 1 != std::ssize(exemplar.shares)) {
      throw InputError(fmt::format("{} is trained in more than one category.", code_of(exemplar.features)));
    }
    members[std::ranges::max_element(exemplar.shares) - exemplar.shares.begin()].push_back(code_of(exemplar.features));
  }
  Json prototypes = Json::object();
  Json training = Json::object();
  for (std::size_t category = 0; category < test.categories(); ++category) {
    prototypes.set(design.participant.categories[category], code_of(test.prototypes[category]));
    training.set(design.participant.categories[category], members[category]);
  }
  std::vector<Code> transfer;
  std::vector<models::Probe> probes = test.probes;
  if (design.adaptive) {
    probes.clear();
    for (const Item& item : design.cell->tasks.front().structure.listed.transfer) probes.push_back({item.features});
  }
  for (const models::Probe& probe : probes) {
    if (test.studied(probe) == nullptr) transfer.push_back(code_of(probe.features));
  }
  Json structure = Json::object();
  const std::set distinct(test.prototypes.begin(), test.prototypes.end());
  if (std::ranges::all_of(distinct, models::is_binary) && distinct.size() == test.categories())
    structure.set("prototypes", prototypes);
  structure.set("training", training);
  if (!transfer.empty()) structure.set("transfer", transfer);
  return structure;
}

Json test_items(const DesignSet& set) {
  const PlannedDesign& first = set.designs.front();
  return Json::object({{"training", tests_old_items(first)},
                       {"transfer", std::ranges::count(first.test.design.old_probes(), false) > 0}});
}

std::string version_name(const PlannedDesign& design, const DesignSet& set) {
  if (design.cell == nullptr) return design.participant.id;
  const auto draws = set.designs.size() / set.study->cells.size();
  if (draws == 1) return design.cell->version;
  const std::size_t draw = (&design - set.designs.data()) % draws + 1;
  return fmt::format("{}{}{}", design.cell->version, design.cell->version.empty() ? "" : "-", draw);
}

// Gives the config its conditions, each with a version for every design.
void set_structures(Json& config, const DesignSet& set) {
  Json conditions = Json::list();
  for (const std::string& name : set.conditions()) {
    Json condition = Json::object({{"name", name.empty() ? "all" : name}});
    Json versions = Json::list();
    std::set<std::string> seen;
    for (const PlannedDesign& design : set.designs) {
      if (design.condition != name) continue;
      if (design.cell != nullptr && design.cell->weight > 1) condition.set("weight", design.cell->weight);
      const Json structure = listed_structure(design);
      if (design.cell != nullptr || seen.insert(structure.compact()).second)
        versions.add(Json::object({{"name", version_name(design, set)}, {"structure", structure}}));
    }
    if (versions.items().size() > 1) {
      condition.set("versions", versions);
    } else if (name.empty() && set.conditions().size() == 1) {
      config.set("structure", versions.items().front().at("structure"));
      return;
    } else {
      condition.set("structure", versions.items().front().at("structure"));
    }
    conditions.add(condition);
  }
  config.set("conditions", conditions);
}

// Rewrites the paths in a config that moves to another folder.
struct ConfigMove {
  fs::path from;
  fs::path to;

  [[nodiscard]] Json with_path(Json object, std::string_view key) const {
    const Json* const path = object.find(key);
    if (path == nullptr || !path->is_text() || fs::path(path->text()).is_absolute()) return object;
    object.set(key, fs::proximate(from / path->text(), to).generic_string());
    return object;
  }

  // Within phases, these two keys always name files.
  [[nodiscard]] Json with_pictures(const Json& json) const {
    if (json.is_list()) {
      Json list = Json::list();
      for (const Json& item : json.items()) list.add(with_pictures(item));
      return list;
    }
    if (!json.is_object()) return json;
    Json object = Json::object();
    for (const Json& member : json.members()) object.set(member.key(), with_pictures(member));
    return with_path(with_path(object, "trials"), "file");
  }
};

const PhasePlan& planned_phase(const TaskPlan& task, const TestTaken& test) {
  return *std::ranges::find_if(task.phases, [&](const PhasePlan& plan) {
    return !plan.phase.practice && plan.phase.role == test.role && plan.phase.segment == test.segment;
  });
}

// The improved config writes each condition anew, as a structure.
void require_plain_conditions(const Study& study) {
  bool more = study.config.find("factors") != nullptr || study.config.find("tasks") != nullptr;
  if (const Json* const conditions = study.config.find("conditions")) {
    for (const Json& condition : conditions->items()) {
      const Json* const versions = condition.find("versions");
      more = more || !changes_only_items(condition) ||
             (versions != nullptr && !std::ranges::all_of(versions->items(), changes_only_items));
    }
  }
  if (more) throw InputError("Its conditions or tasks differ in more than their items. Copy the new items into yours.");
}

Json revised_config(const DesignSet& set, const fs::path& folder, std::vector<std::string>& notices) {
  const Study& study = *set.study;
  const TaskPlan& task = study.cells.front().tasks.front();
  require_plain_conditions(study);
  const ConfigMove move{fs::absolute(set.inputs.front().path).parent_path(), fs::absolute(folder)};
  Json config = Json::object();
  for (const Json& member : study.config.members()) {
    if (member.key() != "structure" && member.key() != "conditions") config.set(member.key(), member);
  }
  config = move.with_path(config, "backup");
  if (const Json* schema = config.find("$schema"); schema != nullptr && schema->is_text()) {
    if (schema->text().find("://") == std::string::npos) config = move.with_path(config, "$schema");
  }
  if (const Json* language = config.find("language")) config.set("language", move.with_path(*language, "font"));
  const Json* set_name = config.at("stimuli").find("set");
  std::error_code shipped;  // and so not beside the config
  if (set_name != nullptr && equivalent(move.from / set_name->text(), task.appearance.set->folder, shipped))
    config.set("stimuli", move.with_path(config.at("stimuli"), "set"));

  const PhasePlan& planned = planned_phase(task, set.designs.front().test);
  const auto pooled = [&](const PhasePlan& other) {
    return &other != &planned && !other.phase.practice && other.phase.role == planned.phase.role &&
           other.phase.segment == planned.phase.segment;
  };
  if (std::ranges::any_of(task.phases, pooled) ||
      std::ranges::any_of(task.structure.listed.training, [](const Item& item) { return item.times != 1; }))
    throw InputError("It has pooled tests, or frequencies from a table. Copy the new items into yours.");
  Json phases = Json::list();
  for (const Json& phase : study.config.at("phases").items()) {
    Json revised = move.with_pictures(phase);
    if (phase.place() == planned.place && !planned.adaptive) revised.set("items", test_items(set));
    phases.add(revised);
  }
  for (const PhasePlan& other : task.phases) {
    if (&other == &planned || planned.adaptive || !(other.items.from_pool.transfer || other.place == planned.place))
      continue;
    notices.push_back(
        fmt::format(R"(In the improved config, the phase "{}" shows the new transfer items too.)", other.phase.name));
  }
  config.set("phases", phases);
  set_structures(config, set);
  return config;
}

Json plain_stimuli(std::size_t features) {
  const StimulusSet animal = load_stimulus_set(resource_folder() / "assets" / "stimuli" / "animal");
  if (features > animal->features.size()) {
    throw InputError(
        fmt::format("The design has {} features, and the shipped animal {}.", features, animal->features.size()));
  }
  Json names = Json::list();
  for (std::size_t k = 0; k < features; ++k) names.add(animal->features[k].name);
  return Json::object({{"set", "animal"}, {"features", names}});
}

// One training phase and the planned test, with wording and keys for the researcher to change.
Json plain_config(const DesignSet& set, std::vector<std::string>& notices) {
  constexpr std::string_view keys = "FJDKSLAGHQWERTYUIOPZXCVBNM1234567890";
  constexpr std::size_t training_blocks = 8;
  const PlannedDesign& first = set.designs.front();
  const std::vector<std::string>& names = first.participant.categories;
  for (const PlannedDesign& design : set.designs) {
    if (design.participant.categories != names) throw InputError("The participants' categories have different names.");
  }
  Json categories = Json::list();
  for (std::size_t i = 0; i < names.size(); ++i) {
    categories.add(Json::object({{"name", names[i]}, {"key", keys.substr(i % keys.size(), 1)}}));
  }
  const auto page = [](const std::string& text) { return std::vector{text + "\n\n{keys}"}; };
  const Json training =
      Json::object({{"role", "training"},
                    {"instructions", page("Sort each animal into its family. Guess at first, and learn as you go.")},
                    {"blocks", training_blocks}});
  const bool recognition = first.test.role == Role::recognition;
  Json test = Json::object({{"role", name_of(first.test.role)},
                            {"instructions", page(recognition ? "Say whether you have seen exactly this animal before."
                                                              : "Sort the animals again. No answers will be shown.")},
                            {"items", test_items(set)},
                            {"repeats", std::lround(first.test.answered / first.test.design.probes.size())}});
  if (recognition) {
    test.set("answers", Json::object({{"old", Json::object({{"label", "Old"}, {"key", "F"}})},
                                      {"new", Json::object({{"label", "New"}, {"key", "J"}})}}));
  }
  Json config = Json::object({{"name", "improved"},
                              {"stimuli", plain_stimuli(first.test.design.features())},
                              {"categories", categories},
                              {"phases", std::vector{training, test}}});
  set_structures(config, set);
  notices.emplace_back(
      "The improved config has Kindred's animal, and plain training, wording and timing. Make them your own.");
  return config;
}

// A config shows each of a test's items equally often, and its old items to everyone or to nobody. A table need not.
std::optional<std::string> difference_notice(const Study& study, const DesignSet& set) {
  const auto as_shown = [](const PlannedDesign& design) {
    std::vector<models::Stimulus> items;
    items.reserve(design.test.design.probes.size());
    for (const models::Probe& probe : design.test.design.probes) items.push_back(probe.features);
    return std::pair(items, design.test.counts);
  };
  std::set<std::pair<std::vector<models::Stimulus>, models::Counts>> scored;
  for (const PlannedDesign& design : set.designs) scored.insert(as_shown(design));
  for (const Cell& cell : study.cells) {
    const PlannedDesign written =
        design_of(participant_given(draw_schedule(study, cell, 0)), set.designs.front().test.role, set.settings)
            .value();
    if (scored.contains(as_shown(written))) continue;
    return fmt::format(
        "A config shows each test item equally often, and all of the training items or none. So the improved config's "
        "test, of {} trials, differs from the table's, which is the one scored. Plan the config for its own rates.",
        written.test.answered);
  }
  return std::nullopt;
}

// Apart from the plan's results, so that planning again does not take away a config that is in use.
OutputKind improved_files() { return {"design", {table_name, config_name}}; }

// Only once it has passed the checks that running it would make, in the folder from which its paths start.
void add_config(const DesignSet& set, const fs::path& folder, OutputFolder& out, WrittenDesign& written) {
  const fs::path draft = folder / ".kindred-draft.json";
  try {
    std::vector<std::string> notices;
    const std::string config =
        (set.study ? revised_config(set, folder, notices) : plain_config(set, notices)).indented();
    replace_file(draft, config);
    const Study study = load_study(draft);
    check_analysis(study);
    if (const auto notice = set.designs.front().adaptive ? std::nullopt : difference_notice(study, set))
      notices.push_back(*notice);
    out.add(config_name, config);
    written.files.push_back(folder / config_name);
    written.notices.insert(written.notices.end(), notices.begin(), notices.end());
  } catch (const InputError& error) {
    written.notices.push_back(
        fmt::format("No config can hold the improved design, so only its table is written. {}", error.what()));
  }
  fs::remove(draft);
}

}  // namespace

void prepare_improved_design(const DesignSet& designs, const fs::path& folder) {
  OutputFolder(folder, improved_files(), designs.inputs).require_free(improved_files().files);
}

WrittenDesign write_improved_design(const DesignSet& improved, const fs::path& folder) {
  OutputFolder out(folder, improved_files(), improved.inputs);
  WrittenDesign written{.files = {folder / table_name}};
  out.add(table_name, design_table(improved));
  if (!std::ranges::all_of(improved.designs, has_derived_prototypes)) {
    written.notices.emplace_back(
        "A trial table holds no prototypes, and these are not the training items' commonest values. Use the improved "
        "config, or give the table's with --prototypes.");
  }
  add_config(improved, folder, out, written);
  out.commit();
  return written;
}

}  // namespace kindred
