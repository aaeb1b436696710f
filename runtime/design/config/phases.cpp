// A config's phases: what each is for, which items it shows, and how they follow one another.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "models/core/errors.hpp"
#include "runtime/common/blanks.hpp"
#include "runtime/design/config/sections.hpp"

namespace kindred::config {
namespace {

// A key that belongs to another role gets its own message, since no spelling would put it right.
Role read_role(const Json& json) {
  std::vector<std::string> keys = Task::keys();
  keys.insert(keys.end(), {"role",           "name",         "instructions", "items",         "blocks",   "repeats",
                           "max-run",        "break",        "timing",       "feedback",      "practice", "item-limit",
                           "criterion",      "after-blocks", "break-every",  "break-minimum", "scanner",  "order",
                           "pairs-per-item", "trials",       "new-draws",    "frequencies",   "validity", "fit-as"});
  keys.insert(keys.end(), {"mask", "adaptive"});
  for (const std::string_view key : {"categories", "stimuli", "structure"})
    refuse_key(json, key, R"(This cannot change from phase to phase. To change it within a session, use "tasks".)");
  json.allow_keys(keys);
  const auto role = static_cast<Role>(json.at("role").one_of({role_names.begin(), role_names.end()}));
  const auto only_if = [&](bool fits, std::string_view key) {
    if (!fits) refuse_key_of_other_role(json, key, role);
  };
  only_if(role == Role::training || role == Role::categorization, "feedback");
  only_if(role != Role::training, "after-blocks");
  only_if(role == Role::training, "validity");
  only_if(role != Role::training, "fit-as");
  only_if(role == Role::categorization, "adaptive");
  only_if(role != Role::similarity, "frequencies");
  only_if(role == Role::similarity, "pairs-per-item");
  return role;
}

PhasePlan read_phase(const Json& json, const TaskContext& context, bool trained) {
  PhasePlan plan{.phase = {.role = read_role(json), .practice = read_flag(json, "practice")}, .place = json.place()};
  Phase& phase = plan.phase;
  const Appearance& appearance = context.task.appearance;
  const bool named = appearance.set->feature_type == FeatureType::absent;
  const bool rating = rates_items(phase.role);
  if (named && !rating) {
    json.at("role").fail(
        R"(Named items have no features to learn. Make this "typicality" or "similarity", or use "stimuli".)");
  }
  if (!trained && phase.role != Role::training && !rating && !phase.practice) {
    json.fail("A test needs something learned. Put a training phase before it.");
  }
  phase.task = Task::from_config(json, phase.role, context.setting);
  if (!phase.task.is_answered_by(Controls::Reply::choice)) {
    refuse_key(json, "feedback", "Only a choice can have feedback. Remove this.");
  } else if (phase.role == Role::training || json.find("feedback") != nullptr) {
    phase.feedback.emplace();
  }
  read_course(json, plan);
  read_selection(json, context, plan);
  if (const Json* criterion = json.find("criterion")) plan.criterion = read_criterion(*criterion, plan);
  if (const Json* pooled = json.find("fit-as")) {
    std::vector<std::string> none_yet;
    phase.segment = read_name(*pooled, none_yet);
  }
  read_screens(json, context, plan);
  if (plan.scanner && phase.task.controls().second_scale() != nullptr) {
    json.at("scanner").fail(
        R"(Confidence is self-paced, so it cannot keep to a scanner's clock. Remove this or "confidence".)");
  }
  return plan;
}

// Each time that the test is given becomes a phase of its own.
void add_interim_tests(const Json& blocks, PhasePlan test, std::vector<PhasePlan>& plans,
                       std::vector<std::string>& names) {
  const auto host = std::ranges::find(plans.rbegin(), plans.rend(), 0U, &PhasePlan::after_block);
  if (host == plans.rend() || host->phase.role != Role::training || host->phase.practice) {
    blocks.fail("There are no training blocks to follow. Put this test straight after a training phase.");
  }
  const std::size_t last = host->blocks;
  const std::string name = test.phase.name;
  for (const Json& block : read_list(blocks, 1, last, "blocks")) {
    test.after_block = block.whole(1, last);
    test.phase.name = fmt::format("{} after block {}", name, test.after_block);
    if (std::ranges::count(names, test.phase.name) > 0) block.fail("This block is given twice. Keep only one.");
    claim_name(test.phase.name, block, names);
    plans.push_back(test);
  }
}

}  // namespace

void read_phases(const Json& json, const TaskContext& context, std::vector<std::string> questions) {
  std::vector<PhasePlan>& plans = context.task.phases;
  std::vector<std::string> names;
  bool trained = false;
  for (const Json& phase : read_list(json, 1, 100, "phases")) {
    if (is_interlude(phase)) {
      if (phase.find("name") != nullptr) read_name(phase.at("name"), names);
      std::ranges::move(read_interlude(phase, context.cell, questions),
                        std::back_inserter(context.task.interludes[plans.size()]));
      continue;
    }
    PhasePlan plan = read_phase(phase, context, trained);
    trained = trained || (plan.phase.role == Role::training && !plan.phase.practice);
    if (phase.find("name") == nullptr && plan.phase.practice && std::ranges::count(names, "practice") == 0) {
      plan.phase.name = names.emplace_back("practice");
    } else {
      plan.phase.name = read_name(phase.at(phase.find("name") != nullptr ? "name" : "role"), names);
    }
    if (const Json* blocks = phase.find("after-blocks")) {
      add_interim_tests(*blocks, std::move(plan), plans, names);
    } else {
      plans.push_back(std::move(plan));
    }
  }
  if (std::ranges::all_of(plans, [](const PhasePlan& plan) { return plan.phase.practice; })) {
    json.fail(fmt::format("{} Add a training phase or a rating phase that counts.",
                          plans.empty() ? "There are no trials." : "Every phase is practice."));
  }
}

void name_segments(std::vector<Cell>& cells) {
  using Kind = std::pair<std::string, Role>;
  std::map<Kind, std::vector<Phase*>> phases;
  std::set<Kind> told_apart;
  for (Cell& cell : cells) {
    for (TaskPlan& task : cell.tasks) {
      std::set<Role> seen;
      for (PhasePlan& plan : task.phases) {
        Phase& phase = plan.phase;
        if (phase.practice) continue;
        phases[{task.name, phase.role}].push_back(&phase);
        const bool second_test = phase.role != Role::training && !seen.insert(phase.role).second;
        if (second_test || !phase.segment.empty()) told_apart.emplace(task.name, phase.role);
      }
    }
  }
  for (const Kind& kind : told_apart) {
    for (Phase* const phase : phases[kind]) {
      if (phase->segment.empty()) phase->segment = phase->name;
    }
  }
}

// A scanner may go on pulsing outside its blocks, so no phase can use its key.
void settle_pulse_key(Cell& cell) {
  std::vector<const PhasePlan*> plans;
  for (const TaskPlan& task : cell.tasks) {
    for (const PhasePlan& plan : task.phases) plans.push_back(&plan);
  }
  const auto scanned = std::ranges::find_if(plans, [](const PhasePlan* plan) { return plan->scanner.has_value(); });
  if (scanned == plans.end()) return cell.pulse_key.clear();
  for (const PhasePlan* const plan : plans) {
    const Controls controls = plan->phase.task.controls();
    std::vector<std::string> keys =
        controls.scale != nullptr ? controls.scale->keys_used() : std::vector<std::string>{};
    keys.push_back(cell.continue_key);
    for (const Choice& choice : controls.choices) keys.push_back(choice.key);
    if (std::ranges::count(keys, cell.pulse_key) == 0) continue;
    throw InputError(fmt::format(
        R"({}.scanner: The scanner's pulse is the key {}, which also answers or continues in the phase "{}". Change that key, or "pulse-key" under "equipment".)",
        (*scanned)->place, key_label(cell.pulse_key), plan->phase.name));
  }
}

}  // namespace kindred::config
