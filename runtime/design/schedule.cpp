#include "runtime/design/schedule.hpp"

#include <algorithm>

#include "runtime/design/wording.hpp"

namespace kindred {
namespace {

// Binary features are written as a code, which is a quarter of a list's size and easier to read.
Json stimulus_json(const models::Stimulus& stimulus) {
  std::string code;
  for (const double value : stimulus) {
    if (value != 0 && value != 1) return stimulus;
    code += value == 1 ? '1' : '0';
  }
  return code;
}

models::Stimulus read_stimulus(const Json& json) {
  models::Stimulus stimulus;
  if (json.is_list()) {
    for (const Json& value : json.items()) stimulus.push_back(value.number());
    return stimulus;
  }
  if (json.text().find_first_not_of("01") != std::string::npos) json.fail("A code may hold only 0 and 1.");
  for (const char digit : json.text()) stimulus.push_back(digit - '0');
  return stimulus;
}

models::Stimulus read_features(const Json& json, const Schedule& schedule) {
  models::Stimulus features = read_stimulus(json);
  if (features.size() != schedule.feature_names.size()) json.fail("This item has the wrong number of features.");
  return features;
}

Json phase_json(const Phase& phase) {
  Json choices = Json::list();
  for (const Choice& choice : phase.choices) {
    choices.add(Json::object({{"response", choice.response}, {"label", choice.label}, {"key", choice.key}}));
  }
  const Timing& timing = phase.timing;
  Json json = Json::object({{"name", phase.name},
                            {"role", name_of(phase.role)},
                            {"prompt", phase.prompt},
                            {"choices", choices},
                            {"timing", Json::object({{"prompt_delay", timing.prompt_delay},
                                                     {"stimulus", timing.stimulus},
                                                     {"response_window", timing.response_window},
                                                     {"feedback_delay", timing.feedback_delay},
                                                     {"feedback", timing.feedback},
                                                     {"fixation", timing.fixation}})}});
  if (const auto& texts = phase.feedback) {
    json.set("feedback",
             Json::object({{"correct", texts->correct}, {"wrong", texts->wrong}, {"missed", texts->missed}}));
  }
  return json;
}

Phase read_phase(const Json& json) {
  const Json& timing = json.at("timing");
  Phase phase{.name = json.at("name").text(),
              .role = static_cast<Role>(json.at("role").one_of({role_names.begin(), role_names.end()})),
              .prompt = json.at("prompt").text(),
              .timing = {.prompt_delay = timing.at("prompt_delay").number(),
                         .feedback_delay = timing.at("feedback_delay").number(),
                         .feedback = timing.at("feedback").number(),
                         .fixation = timing.at("fixation").number()}};
  if (const Json* seconds = timing.find("stimulus")) phase.timing.stimulus = seconds->number();
  if (const Json* seconds = timing.find("response_window")) phase.timing.response_window = seconds->number();
  for (const Json& choice : json.at("choices").items()) {
    phase.choices.push_back({choice.at("response").text(), choice.at("label").text(), choice.at("key").text()});
  }
  if (const Json* texts = json.find("feedback")) {
    phase.feedback = Feedback{texts->at("correct").text(), texts->at("wrong").text(), texts->at("missed").text()};
  }
  return phase;
}

Json step_json(const TextStep& step) {
  return Json::object({{step.kind == TextStep::Kind::rest ? "rest" : "instructions", step.text}});
}

Json step_json(const TrialStep& trial) {
  Json stimuli = Json::list();
  for (const ShownStimulus& shown : trial.stimuli) {
    Json stimulus = Json::object({{"features", stimulus_json(shown.features)}});
    if (shown.displayed != shown.features) stimulus.set("displayed", stimulus_json(shown.displayed));
    stimuli.add(std::move(stimulus));
  }
  return Json::object({{"phase", trial.phase},
                       {"block", trial.block},
                       {"stimuli", stimuli},
                       {"category", trial.category},
                       {"old", trial.old}});
}

Step read_step(const Json& json, const Schedule& schedule) {
  if (const Json* text = json.find("instructions")) return TextStep{TextStep::Kind::instructions, text->text()};
  if (const Json* text = json.find("rest")) return TextStep{TextStep::Kind::rest, text->text()};
  TrialStep trial{.phase = json.at("phase").whole(0, schedule.phases.size() - 1),
                  .block = static_cast<int>(json.at("block").whole(1, std::numeric_limits<int>::max())),
                  .old = json.at("old").boolean()};
  if (const Json& category = json.at("category"); !category.text().empty()) {
    trial.category = schedule.categories[category.one_of(schedule.categories)];
  }
  for (const Json& stimulus : json.at("stimuli").items()) {
    const models::Stimulus features = read_features(stimulus.at("features"), schedule);
    const Json* displayed = stimulus.find("displayed");
    trial.stimuli.push_back({features, displayed != nullptr ? read_stimulus(*displayed) : features});
  }
  if (trial.stimuli.empty()) json.fail("This trial has no stimulus.");
  return trial;
}

}  // namespace

std::string correct_response(const Phase& phase, const TrialStep& trial) {
  if (phase.role == Role::recognition) return std::string(trial.old ? old_response : new_response);
  return trial.category;
}

std::string feedback_text(const Phase& phase, const TrialStep& trial, const std::string& response) {
  const std::string right = correct_response(phase, trial);
  const auto choice = std::ranges::find(phase.choices, right, &Choice::response);
  const Feedback& texts = phase.feedback.value();
  const std::string& text = response.empty() ? texts.missed : response == right ? texts.correct : texts.wrong;
  return filled_in(text, "category", choice == phase.choices.end() ? right : choice->label);
}

std::string observation_text(const Schedule& schedule, const TrialStep& trial) {
  const auto category = std::ranges::find(schedule.categories, trial.category) - schedule.categories.begin();
  return filled_in(schedule.phases.at(trial.phase).observation.value(), "category",
                   schedule.category_labels.at(category));
}

Json to_json(const Schedule& schedule) {
  Json prototypes = Json::list();
  for (const models::Stimulus& prototype : schedule.prototypes) prototypes.add(stimulus_json(prototype));
  Json phases = Json::list();
  for (const Phase& phase : schedule.phases) phases.add(phase_json(phase));
  Json steps = Json::list();
  for (const Step& step : schedule.steps) steps.add(std::visit([](const auto& one) { return step_json(one); }, step));
  return Json::object({{"study", schedule.study},
                       {"condition", schedule.condition},
                       {"version", schedule.version},
                       {"seed", schedule.seed},
                       {"feature_names", schedule.feature_names},
                       {"categories", schedule.categories},
                       {"prototypes", prototypes},
                       {"continue_key", schedule.continue_key},
                       {"phases", phases},
                       {"steps", steps},
                       {"thanks", schedule.thanks}});
}

Schedule schedule_from_json(const Json& json) {
  Schedule schedule{.study = json.at("study").text(),
                    .condition = json.at("condition").text(),
                    .version = json.at("version").text(),
                    .seed = json.at("seed").whole(),
                    .feature_names = json.at("feature_names").texts(),
                    .categories = json.at("categories").texts(),
                    .continue_key = json.at("continue_key").text(),
                    .thanks = json.at("thanks").text()};
  for (const Json& item : json.at("prototypes").items()) schedule.prototypes.push_back(read_features(item, schedule));
  if (!schedule.prototypes.empty() && schedule.prototypes.size() != schedule.categories.size()) {
    json.at("prototypes").fail("There is not one prototype for each category.");
  }
  for (const Json& phase : json.at("phases").items()) schedule.phases.push_back(read_phase(phase));
  if (schedule.phases.empty()) json.at("phases").fail("This schedule has no phase.");
  for (const Json& step : json.at("steps").items()) schedule.steps.push_back(read_step(step, schedule));
  return schedule;
}

}  // namespace kindred
