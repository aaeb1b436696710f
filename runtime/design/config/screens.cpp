// A config's keys, texts and pictures.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/common/blanks.hpp"
#include "runtime/common/text.hpp"
#include "runtime/design/config/sections.hpp"

namespace kindred::config {
namespace {

constexpr double longest_break = 3600;

Sound read_sound(const Json& json, const TaskContext& context) {
  const Json* const tone = json.find("tone");
  if (tone == nullptr) refuse_key(json, "tone-length", R"(There is no "tone". Add one, or remove this.)");
  if (const Json* const file = json.find("sound")) {
    refuse_key(json, "tone", R"(There is a "sound" already. Remove one of the two.)");
    const StimulusFile& wav = add_study_file(*file, context.folder, context.files);
    if (!wav.contents().starts_with("RIFF")) file->fail("This file is not a sound that can be played. Save it as WAV.");
    return {wav.name};
  }
  if (tone == nullptr) return {};
  const Json* const length = json.find("tone-length");
  return {"", tone->number(20, 20000), length != nullptr ? length->number(0.02, 10) : 0.2};
}

Consequence read_consequence(const Json& json, const TaskContext& context) {
  json.allow_keys({"text", "picture", "sound", "tone", "tone-length", "points"});
  const Json* const picture = json.find("picture");
  const Json* const points = json.find("points");
  return {picture != nullptr ? add_picture_file(*picture, context.folder, context.files) : "",
          read_sound(json, context), points != nullptr ? points->number(-1e6, 1e6) : 0};
}

FeedbackTexts read_feedback(const Json& json, const TaskContext& context, const Phase& phase) {
  json.allow_keys({outcome_names.begin(), outcome_names.end()});
  FeedbackTexts feedback{"Correct.", "Wrong.", "Too slow."};
  for (std::size_t outcome = 0; std::string* const text : {&feedback.correct, &feedback.wrong, &feedback.missed}) {
    const Json* given = json.find(outcome_names.at(outcome));
    if (given != nullptr && given->is_object()) {
      feedback.consequences.at(outcome) = read_consequence(*given, context);
      given = given->find("text");
    }
    if (!phase.task.controls().offers_items) *text += " The answer is {category}.";
    if (given != nullptr) *text = read_wording(*given, {"category", "points"});
    ++outcome;
  }
  return feedback;
}

PicturePlan read_picture(const Json& json, const TaskContext& context, const std::vector<std::string>& blanks) {
  json.allow_keys({"file", "item", "prototype", "caption"});
  const Json* file = json.find("file");
  const Json* item = json.find("item");
  const Json* prototype = json.find("prototype");
  if (std::ranges::count(std::array{file, item, prototype}, nullptr) != 2) {
    json.fail(R"(Give a picture just one of "file", "item" and "prototype".)");
  }
  const std::string caption = json.find("caption") != nullptr ? read_wording(json.at("caption"), blanks) : "";
  if (file != nullptr)
    return {PicturePlan::Kind::file, add_picture_file(*file, context.folder, context.files), caption};
  const TaskPlan& task = context.task;
  if (prototype != nullptr) {
    if (task.appearance.set->feature_type == FeatureType::absent)
      prototype->fail(R"(Named items have no prototype. Show an "item".)");
    return {PicturePlan::Kind::prototype, task.categories[prototype->one_of(task.categories)], caption};
  }
  return {PicturePlan::Kind::item, "", caption, read_item(*item, task)};
}

PagePlan read_page(const Json& json, const TaskContext& context, const std::vector<std::string>& blanks) {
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
  if (plan.phase.task.is_answered_by(Controls::Reply::choice)) blanks.emplace_back("accuracy");
  if (every == nullptr) blanks.insert(blanks.end(), {"block", "blocks"});
  plan.rest = read_wording(*text, blanks);
  if (plan.rest.empty()) text->fail(R"(This text is empty. Write one, or remove "break".)");
}

}  // namespace

void read_screens(const Json& json, const TaskContext& context, PhasePlan& plan) {
  Phase& phase = plan.phase;
  std::vector<std::string> blanks = answer_blanks(context.task.categories, phase.task.controls().choices);
  blanks.emplace_back("points");
  if (const Json* pages = json.find("instructions")) {
    for (const Json& page : pages->items()) plan.instructions.push_back(read_page(page, context, blanks));
  }
  read_break(json, blanks, plan);
  if (phase.feedback) phase.feedback = read_feedback(section_of(json, "feedback"), context, phase);
  if (const Json* const mask = json.find("mask")) {
    if (phase.timing.mask == 0) mask->fail(R"(Say how long the mask lasts: add "mask" to this phase's "timing".)");
    phase.mask_file = add_picture_file(*mask, context.folder, context.files);
  }
}

}  // namespace kindred::config
