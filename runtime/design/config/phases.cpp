// A config's phases: what each is for, which items it shows, and how they follow one another.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/common/blanks.hpp"
#include "runtime/design/config/sections.hpp"

namespace kindred::config {
namespace {

ItemChoice read_items(const Json& json, const Appearance& appearance) {
  const std::size_t features = appearance.feature_names.size();
  json.allow_keys({"training", "prototypes", "transfer", "fresh"});
  ItemChoice items{.training = read_flag(json, "training"),
                   .prototypes = read_flag(json, "prototypes"),
                   .transfer = read_flag(json, "transfer")};
  const Json* fresh = json.find("fresh");
  if (fresh != nullptr && appearance.set->feature_type == FeatureType::continuous) {
    if (const Json* distances = fresh->find("distances")) {
      distances->fail(
          "With continuous features, fresh items are drawn from their category's distribution, at any distance. Remove "
          "this.");
    }
    fresh->allow_keys({"each"});
    items.fresh_each = fresh->at("each").whole(1, 1000);
  } else if (fresh != nullptr) {
    fresh->allow_keys({"distances", "each"});
    items.fresh_each = fresh->at("each").whole(1, 1000);
    for (const Json& distance : read_list(fresh->at("distances"), 1, features, "distances")) {
      if (std::ranges::count(items.fresh_distances, distance.whole(1, features)) > 0) {
        distance.fail("This distance is given twice. Keep only one.");
      }
      items.fresh_distances.push_back(distance.whole());
    }
  }
  if (!items.training && !items.prototypes && !items.transfer && items.fresh_each == 0) {
    json.fail(R"(This test has no items. Add, for example, "training": true.)");
  }
  return items;
}

// A key that belongs to another role gets its own message, since no spelling would put it right.
Role read_role(const Json& json) {
  std::vector<std::string> keys = Task::keys();
  keys.insert(keys.end(), {"role", "name", "instructions", "items", "blocks", "repeats", "max-run", "break", "timing",
                           "feedback", "practice", "item-limit", "criterion", "after-blocks", "break-every",
                           "break-minimum", "scanner", "order", "pairs-per-item"});
  json.allow_keys(keys);
  const auto role = static_cast<Role>(json.at("role").one_of({role_names.begin(), role_names.end()}));
  const auto only_if = [&](bool fits, std::string_view key) {
    if (!fits) refuse_key_of_other_role(json, key, role);
  };
  only_if(role == Role::training, "feedback");
  only_if(role != Role::training, "after-blocks");
  only_if(role != Role::training || read_flag(json, "practice"), "items");
  only_if(rates_items(role), "order");
  only_if(role == Role::similarity, "pairs-per-item");
  return role;
}

// A scanner may go on pulsing outside its blocks, so no phase can use its key.
void check_pulse_key(const Json& scanner, const Study& study, const Phase& phase) {
  const Controls controls = phase.task.controls();
  std::vector<std::string> keys = controls.scale != nullptr ? controls.scale->keys_used() : std::vector<std::string>{};
  keys.push_back(study.continue_key);
  for (const Choice& choice : controls.choices) keys.push_back(choice.key);
  if (std::ranges::count(keys, study.pulse_key) == 0) return;
  scanner.fail(fmt::format(
      R"(The scanner's pulse is the key {}, which also answers or continues in the phase "{}". Change that key, or "pulse-key" under "equipment".)",
      key_label(study.pulse_key), phase.name));
}

// After the phase's course, whose blocks it may replace.
void read_rating_order(const Json& json, const Study& study, PhasePlan& plan) {
  if (const Json* pairs = json.find("pairs-per-item")) plan.pairs_per_item = pairs->whole(1, 1000);
  const Json* order = json.find("order");
  plan.by_category = order != nullptr ? order->one_of({"by-category", "mixed"}) == 0 : !plan.phase.practice;
  if (!plan.by_category) return;
  for (const std::string_view key : {"blocks", "max-run"})
    refuse_key(json, key, R"(Each category is rated in a block of its own. Remove this, or add "order": "mixed".)");
  plan.blocks = study.categories.size();
}

PhasePlan read_phase(const Json& json, const PhaseContext& context, bool trained) {
  PhasePlan plan{.phase = {.role = read_role(json), .practice = read_flag(json, "practice")}, .place = json.place()};
  Phase& phase = plan.phase;
  const Appearance& appearance = context.study.appearance;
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
  if (named) {
    if (const Json* items = json.find("items")) items->fail("Every item of every category is rated. Remove this.");
    plan.items = {.training = false, .transfer = true};
  } else if ((phase.role != Role::training && !rating) || json.find("items") != nullptr) {
    plan.items = read_items(json.at("items"), appearance);
  }
  if (const Json* limit = json.find("item-limit")) {
    if (!phase.practice) limit->fail(R"(Only practice can leave items out. Remove this, or add "practice": true.)");
    plan.item_limit = limit->whole(1, 1000);
  }
  read_course(json, plan);
  if (rating) read_rating_order(json, context.study, plan);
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
  if (host == plans.rend() || host->phase.role != Role::training || host->phase.practice || host->blocks < 2) {
    blocks.fail(
        "There are no training blocks to come between. Put this test straight after a training phase of two or more "
        "blocks.");
  }
  const std::size_t last = host->blocks - 1;
  const std::string name = test.phase.name;
  for (const Json& block : read_list(blocks, 1, last, "blocks")) {
    test.after_block = block.whole(1, last);
    test.phase.name = fmt::format("{} after block {}", name, test.after_block);
    if (std::ranges::count(names, test.phase.name) > 0) block.fail("This block is given twice. Keep only one.");
    claim_name(test.phase.name, block, names);
    plans.push_back(test);
  }
}

void name_segments(std::vector<PhasePlan>& plans) {
  for (const Role role : {Role::recognition, Role::categorization, Role::typicality, Role::similarity}) {
    const auto analysed = [&](const PhasePlan& plan) { return plan.phase.role == role && !plan.phase.practice; };
    if (std::ranges::count_if(plans, analysed) < 2) continue;
    for (PhasePlan& plan : plans) {
      if (analysed(plan)) plan.phase.segment = plan.phase.name;
    }
  }
}

}  // namespace

std::vector<PhasePlan> read_phases(const Json& json, const PhaseContext& context) {
  std::vector<PhasePlan> plans;
  std::vector<std::string> names;
  bool trained = false;
  for (const Json& phase : read_list(json, 1, 100, "phases")) {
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
    json.fail("Every phase is practice. Add a training phase or a rating phase that counts.");
  }
  for (const Json& phase : json.items()) {
    const Json* const scanner = phase.find("scanner");
    if (scanner == nullptr) continue;
    for (const PhasePlan& plan : plans) check_pulse_key(*scanner, context.study, plan.phase);
  }
  name_segments(plans);
  return plans;
}

}  // namespace kindred::config
