// A config's keys, texts and pictures.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/common/text.hpp"
#include "runtime/design/config/sections.hpp"
#include "runtime/stimuli/svg/svg_layer.hpp"
#include "runtime/common/blanks.hpp"

namespace kindred::config {
namespace {

constexpr std::size_t most_box_buttons = 32;
constexpr double longest_break = 3600;

Feedback read_feedback(const Json& json) {
  json.allow_keys({"correct", "wrong", "missed"});
  const auto text = [&](std::string_view key, const std::string& verdict) {
    const Json* given = json.find(key);
    return given != nullptr ? read_wording(*given, {"category"}) : verdict + " The answer is {category}.";
  };
  return {text("correct", "Correct."), text("wrong", "Wrong."), text("missed", "Too slow.")};
}

Item read_pictured_item(const Json& json, const Study& study) {
  if (study.appearance.set.kind != StimulusSet::Kind::named) return {read_item(json, study.appearance)};
  std::vector<std::string> names;
  for (const Item& item : study.cells.front().structure.listed.transfer) names.push_back(item.name);
  return {.name = names[json.one_of(names)]};
}

PicturePlan read_picture(const Json& json, const PhaseContext& context, const std::vector<std::string>& blanks) {
  json.allow_keys({"file", "item", "prototype", "caption"});
  const Json* file = json.find("file");
  const Json* item = json.find("item");
  const Json* prototype = json.find("prototype");
  if (std::ranges::count(std::array{file, item, prototype}, nullptr) != 2) {
    json.fail(R"(Give a picture just one of "file", "item" and "prototype".)");
  }
  const std::string caption = json.find("caption") != nullptr ? read_wording(json.at("caption"), blanks) : "";
  if (file != nullptr)
    return {PicturePlan::Kind::file, add_picture_file(*file, context.folder, context.study.files), caption};
  const Study& study = context.study;
  if (prototype != nullptr) {
    if (study.appearance.set.kind == StimulusSet::Kind::named)
      prototype->fail(R"(Named items have no prototype. Show an "item".)");
    return {PicturePlan::Kind::prototype, study.categories[prototype->one_of(study.categories)], caption};
  }
  return {PicturePlan::Kind::item, "", caption, read_pictured_item(*item, study)};
}

PagePlan read_page(const Json& json, const PhaseContext& context, const std::vector<std::string>& blanks) {
  if (!json.is_object()) return {read_wording(json, blanks)};
  json.allow_keys({"text", "pictures"});
  PagePlan page{json.find("text") != nullptr ? read_wording(json.at("text"), blanks) : ""};
  for (const Json& picture : read_list(json.at("pictures"), 1, 6, "pictures")) {
    page.pictures.push_back(read_picture(picture, context, blanks));
  }
  return page;
}

void read_break(const Json& json, std::vector<std::string> blanks, PhasePlan& plan) {
  const Json* every = json.find("break-every");
  const Json* minimum = json.find("break-minimum");
  const Json* text = json.find("break");
  if (text == nullptr) {
    if (every != nullptr || minimum != nullptr) json.fail(R"(This phase's breaks have no text. Add a "break".)");
    return;
  }
  if (every != nullptr) plan.rest_every = every->whole(1, 10000);
  if (minimum != nullptr) plan.rest_minimum = minimum->number(0, longest_break);
  blanks.insert(blanks.end(), {"trial", "trials"});
  if (every == nullptr) blanks.insert(blanks.end(), {"block", "blocks"});
  plan.rest = read_wording(*text, blanks);
  if (plan.rest.empty()) text->fail(R"(This text is empty. Write one, or remove "break".)");
}

}  // namespace

std::vector<std::string> answer_blanks(const Study& study, const Phase& phase) {
  std::vector<std::string> blanks{"keys"};
  for (const std::string& category : study.categories) blanks.push_back("label:" + category);
  for (const Choice& choice : phase.choices) blanks.push_back("key:" + choice.response);
  if (phase.choices.empty()) blanks.erase(blanks.begin());
  return blanks;
}

std::string add_picture_file(const Json& json, const std::filesystem::path& folder, std::vector<StimulusFile>& files) {
  const StimulusFile& file = add_study_file(json, folder, files);
  if (is_svg(file.name)) {
    read_svg(file.contents, folder / file.name);
  } else if (!file.contents.starts_with("\x89PNG") && !is_jpeg(file.contents)) {
    json.fail("This file is not a picture that can be shown. Save it as JPEG, PNG or SVG.");
  }
  return file.name;
}

std::string key_named(std::string_view name, const Json& place) {
  const std::vector<std::string> named{"Space", "Return", "Left", "Right", "Up", "Down"};
  std::string key = ascii_lower(trimmed(name));
  if (key == "enter") return "return";
  if (key.size() == 1 && ((key[0] >= 'a' && key[0] <= 'z') || (key[0] >= '0' && key[0] <= '9'))) return key;
  if (std::ranges::count(named, key_label(key)) > 0) return key;
  place.fail(fmt::format("\"{}\" is not a key that can be used. Give a letter from A to Z, a digit or a key's name. {}",
                         name, suggestion(key, named)));
}

std::string read_key(const Json& json) { return key_named(json.is_number() ? json.compact() : json.text(), json); }

std::string read_button(const Json& json) {
  const Json* given = json.find("button");
  if (given == nullptr) return {};
  if (given->is_number()) return std::to_string(given->whole(1, most_box_buttons));
  const std::vector<std::string> named{"a",      "b",       "x",    "y",      "leftshoulder", "rightshoulder",
                                       "dpleft", "dpright", "dpup", "dpdown", "start",        "back"};
  std::string button = ascii_lower(trimmed(given->text()));
  if (std::ranges::count(named, button) > 0) return button;
  for (std::size_t number = 1; number <= most_box_buttons; ++number) {
    if (button == std::to_string(number)) return button;
  }
  given->fail(
      fmt::format("{} is not a button. Give a button box's by its number, from 1 to {}, or a gamepad's by its name. {}",
                  given->compact(), most_box_buttons, suggestion(button, named)));
}

void add_choice(std::vector<Choice>& choices, const Json& json, const std::string& response, const Study& study) {
  const std::string key = read_key(json.at("key"));
  if (key == study.continue_key || std::ranges::count(choices, key, &Choice::key) > 0) {
    json.at("key").fail(fmt::format("{} already {}. Choose another key.", key_label(key),
                                    key == study.continue_key ? "continues" : "gives another answer"));
  }
  const std::string button = read_button(json);
  if (!button.empty() &&
      (button == study.continue_button || std::ranges::count(choices, button, &Choice::button) > 0)) {
    json.at("button").fail("This button is already in use. Choose another.");
  }
  if (!choices.empty() && choices.front().button.empty() != button.empty()) {
    json.fail(R"(Only some of these answers have a "button". Give one to each, or to none.)");
  }
  const Json* label = json.find("label");
  choices.push_back({response, label != nullptr ? read_wording(*label) : response, key, button});
}

void read_screens(const Json& json, const PhaseContext& context, PhasePlan& plan) {
  Phase& phase = plan.phase;
  const std::vector<std::string> blanks = answer_blanks(context.study, phase);
  if (const Json* pages = json.find("instructions")) {
    for (const Json& page : pages->items()) plan.instructions.push_back(read_page(page, context, blanks));
  }
  read_break(json, blanks, plan);
  if (const Json* prompt = json.find("prompt")) phase.prompt = read_wording(*prompt, blanks);
  if (phase.observation && !phase.timing.stimulus) *phase.observation += '\n' + context.study.continue_text;
  if (phase.role == Role::training && !phase.observation) phase.feedback = read_feedback(section_of(json, "feedback"));
}

}  // namespace kindred::config
