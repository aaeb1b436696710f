// A config's phases, and the keys and texts in them.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/common/text.hpp"
#include "runtime/design/config_sections.hpp"
#include "runtime/design/wording.hpp"

namespace kindred::config {
namespace {

constexpr double longest_duration = 90;  // seconds; anything longer was meant in milliseconds
constexpr double shortest_display = 0.001;

std::optional<double> read_seconds(const Json& timing, std::string_view key, double least = 0) {
  const Json* json = timing.find(key);
  if (json == nullptr) return std::nullopt;
  if (json->number() > longest_duration) {
    json->fail(fmt::format("Times are in seconds, up to {}. For {} milliseconds, write {}.", longest_duration,
                           json->number(), json->number() / 1000));
  }
  return json->number(least, longest_duration);
}

Timing read_timing(const Json& json, bool training) {
  std::vector<std::string> keys{"prompt-delay", "stimulus", "response-window", "fixation"};
  if (training) keys.insert(keys.end(), {"feedback-delay", "feedback"});
  json.allow_keys(keys);
  const Timing timing{.prompt_delay = read_seconds(json, "prompt-delay").value_or(0),
                      .stimulus = read_seconds(json, "stimulus", shortest_display),
                      .response_window = read_seconds(json, "response-window"),
                      .feedback_delay = read_seconds(json, "feedback-delay").value_or(0),
                      .feedback = read_seconds(json, "feedback", shortest_display).value_or(training ? 1 : 0),
                      .fixation = read_seconds(json, "fixation").value_or(0.5)};
  if (timing.response_window && *timing.response_window <= timing.prompt_delay) {
    json.at("response-window")
        .fail(R"(This leaves no time to answer. It counts from the stimulus, so make it longer than "prompt-delay".)");
  }
  return timing;
}

Feedback read_feedback(const Json& json) {
  json.allow_keys({"correct", "wrong", "missed"});
  const auto text = [&](std::string_view key, const std::string& verdict) {
    const Json* given = json.find(key);
    return given != nullptr ? read_wording(*given, {"category"}) : verdict + " The answer is {category}.";
  };
  return {text("correct", "Correct."), text("wrong", "Wrong."), text("missed", "Too slow.")};
}

std::vector<Choice> read_old_and_new(const Json& json, const std::string& continue_key) {
  const std::vector<std::string> responses{std::string(old_response), std::string(new_response)};
  json.allow_keys(responses);
  std::vector<Choice> choices;
  for (const std::string& response : responses) {
    json.at(response).allow_keys({"label", "key"});
    add_choice(choices, json.at(response), response, continue_key);
  }
  // The first is shown on the left.
  if (json.members().front().key() == new_response) std::ranges::reverse(choices);
  return choices;
}

ItemChoice read_items(const Json& json, std::size_t features) {
  json.allow_keys({"training", "prototypes", "transfer", "fresh"});
  const auto wanted = [&](std::string_view key) { return json.find(key) != nullptr && json.at(key).boolean(); };
  ItemChoice items{.training = wanted("training"), .prototypes = wanted("prototypes"), .transfer = wanted("transfer")};
  if (const Json* fresh = json.find("fresh")) {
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
  json.allow_keys({"role", "name", "instructions", "prompt", "answers", "items", "blocks", "repeats", "max-run",
                   "break", "timing", "feedback"});
  const auto role = static_cast<Role>(json.at("role").one_of({role_names.begin(), role_names.end()}));
  const auto only_if = [&](bool fits, std::string_view key) {
    const Json* given = json.find(key);
    if (fits || given == nullptr) return;
    given->fail(fmt::format(R"(A {} phase takes no "{}". Remove it, or change the "role".)", name_of(role), key));
  };
  only_if(role == Role::training, "feedback");
  only_if(role != Role::training, "items");
  only_if(role == Role::recognition, "answers");
  return role;
}

void read_screens(const Json& json, const PhaseContext& context, PhasePlan& plan) {
  std::string keys;
  for (const Choice& choice : plan.phase.choices) {
    keys += fmt::format("{}{}: {}", keys.empty() ? "" : "\n", key_label(choice.key), choice.label);
  }
  const auto screen = [&](const Json& text, const std::vector<std::string>& blanks) {
    return trimmed(filled_in(read_wording(text, blanks), "keys", keys) + "\n\n" + context.continue_text);
  };
  if (const Json* pages = json.find("instructions")) {
    for (const Json& page : pages->items()) plan.instructions.push_back(screen(page, {"keys"}));
  }
  if (const Json* rest = json.find("break")) plan.rest = screen(*rest, {"keys", "block", "blocks"});
  if (const Json* prompt = json.find("prompt")) plan.phase.prompt = read_wording(*prompt);
}

PhasePlan read_phase(const Json& json, const PhaseContext& context, std::vector<std::string>& names) {
  const auto section = [&](std::string_view key) { return json.find(key) != nullptr ? json.at(key) : Json::object(); };
  PhasePlan plan{.phase = {.role = read_role(json)}, .place = json.place()};
  Phase& phase = plan.phase;
  const bool training = phase.role == Role::training;
  if (names.empty() && !training) json.fail("A test needs something learned. Put a training phase before it.");
  phase.name = read_name(json.at(json.find("name") != nullptr ? "name" : "role"), names);
  phase.choices =
      phase.role == Role::recognition ? read_old_and_new(json.at("answers"), context.continue_key) : context.categories;
  phase.timing = read_timing(section("timing"), training);
  if (training) {
    phase.feedback = read_feedback(section("feedback"));
  } else {
    plan.items = read_items(json.at("items"), context.features);
  }
  if (const Json* blocks = json.find("blocks")) plan.blocks = blocks->whole(1, 1000);
  if (const Json* repeats = json.find("repeats")) plan.repeats = repeats->whole(1, 1000);
  if (const Json* max_run = json.find("max-run")) plan.max_run = max_run->whole(1, 1000);
  read_screens(json, context, plan);
  return plan;
}

}  // namespace

std::string read_key(const Json& json) {
  const std::vector<std::string> named{"Space", "Return", "Left", "Right", "Up", "Down"};
  std::string key = json.is_number() ? json.compact() : ascii_lower(trimmed(json.text()));
  if (key == "enter") return "return";
  if (key.size() == 1 && ((key[0] >= 'a' && key[0] <= 'z') || (key[0] >= '0' && key[0] <= '9'))) return key;
  if (std::ranges::count(named, key_label(key)) > 0) return key;
  json.fail(fmt::format("{} is not a key that can be used. Give a letter from A to Z, a digit or a key's name. {}",
                        json.compact(), suggestion(key, named)));
}

std::string read_wording(const Json& json, const std::vector<std::string>& blanks) {
  if (json.is_list()) {
    std::string text;
    for (const Json& paragraph : json.items()) text += (text.empty() ? "" : "\n\n") + read_wording(paragraph, blanks);
    return text;
  }
  const std::string& text = json.text();
  for (auto open = text.find('{'); open != std::string::npos; open = text.find('{', open + 1)) {
    const auto close = text.find('}', open);
    if (close == std::string::npos) break;
    const std::string blank = text.substr(open + 1, close - open - 1);
    if (std::ranges::count(blanks, blank) > 0) continue;
    json.fail(fmt::format("{{{}}} cannot be filled in here. {}", blank,
                          blanks.empty() ? "Remove the braces." : suggestion(blank, blanks)));
  }
  return text;
}

void add_choice(std::vector<Choice>& choices, const Json& json, const std::string& response,
                const std::string& continue_key) {
  const std::string key = read_key(json.at("key"));
  if (key == continue_key || std::ranges::count(choices, key, &Choice::key) > 0) {
    json.at("key").fail(fmt::format("{} already {}. Choose another key.", key_label(key),
                                    key == continue_key ? "continues" : "gives another answer"));
  }
  const Json* label = json.find("label");
  choices.push_back({response, label != nullptr ? read_wording(*label) : response, key});
}

std::vector<PhasePlan> read_phases(const Json& json, const PhaseContext& context) {
  std::vector<PhasePlan> plans;
  std::vector<std::string> names;
  for (const Json& phase : read_list(json, 1, 100, "phases")) plans.push_back(read_phase(phase, context, names));
  return plans;
}

}  // namespace kindred::config
