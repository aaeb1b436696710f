#pragma once

#include "runtime/tasks/task_kind.hpp"

namespace kindred::tasks {

// The item is sorted into a category or, in recognition, called old or new.
struct Choose {
  std::string question;
  std::vector<Choice> choices;
  std::optional<Scale> confidence;
  bool operator==(const Choose&) const = default;

  static constexpr std::array<std::string_view, 3> keys{"prompt", "answers", "confidence"};

  static std::optional<Choose> from_config(const Json& phase, Role role, const TaskSetting& study) {
    config::refuse_key(
        phase, "scale",
        R"(Say what this scale is for: rename it "confidence" or, in a categorization phase, "probability".)");
    Choose task{.choices = study.category_choices};
    if (role == Role::recognition) {
      task.choices = read_old_and_new(phase.at("answers"), study);
    } else {
      config::refuse_key(phase, "answers",
                         R"(Only recognition has answers of its own. Remove this, or change the "role".)");
      if (task.choices.empty()) phase.fail(R"(This phase asks for a category. Give each of the "categories" a "key".)");
    }
    const std::vector<std::string> blanks = config::answer_blanks(study.categories, task.choices);
    if (const Json* prompt = phase.find("prompt")) task.question = config::read_wording(*prompt, blanks);
    if (phase.find("confidence") != nullptr) {
      task.confidence =
          read_scale(phase, {"confidence", {"How sure are you?", 1, 5, 5, {"Guessing", "Certain"}}, blanks}, study);
    }
    return task;
  }

  static std::optional<Choose> from_journal(const Json& phase, Role /*role*/,
                                            const std::vector<std::string>& /*categories*/) {
    Choose task{phase.at("prompt").text(), choices_in_journal(phase)};
    if (phase.find("scale") != nullptr) task.confidence = scale_in_journal(phase);
    return task;
  }

  void to_journal(Json& phase) const {
    phase.set("prompt", question);
    if (confidence) write_scale(phase, *confidence);
  }

  std::vector<std::string*> texts() {
    std::vector<std::string*> all = confidence ? confidence->texts() : std::vector<std::string*>();
    all.push_back(&question);
    for (Choice& choice : choices) all.push_back(&choice.label);
    return all;
  }

  [[nodiscard]] Controls controls() const {
    return {Controls::Reply::choice, choices, confidence ? &*confidence : nullptr};
  }
  [[nodiscard]] screen::Part prompt(const Asked& /*trial*/) const { return prompt_for(question, choices); }

  static std::string right_response(const Asked& trial) {
    if (trial.role != Role::recognition) return trial.step.category;
    return std::string(trial.step.old ? old_response : new_response);
  }

  [[nodiscard]] Answer answer(const Asked& /*trial*/, const Given& given) const {
    if (!given.value) return Chosen{given.response};
    return Chosen{given.response, std::clamp(confidence.value().share_of(*given.value), 0.0, 1.0)};
  }

  // Confidence is how far the probability of the choice is above chance.
  Intent simulate(const Asked& trial, Mind& mind) const {
    const auto intent = [chance = 1.0 / choices.size()](std::string_view response, double probability) {
      return Intent{std::string(response), std::max(0.0, (probability - chance) / (1 - chance))};
    };
    if (trial.role == Role::recognition) {
      const double old = mind.old_probability(trial.item());
      return mind.random().uniform() < old ? intent(old_response, old) : intent(new_response, 1 - old);
    }
    const std::vector<double> probabilities = mind.category_probabilities(trial.item());
    const std::size_t category = mind.random().choose(probabilities);
    return intent(trial.categories[category], probabilities[category]);
  }

 private:
  static std::vector<Choice> read_old_and_new(const Json& json, const TaskSetting& study) {
    const std::vector<std::string> responses{std::string(old_response), std::string(new_response)};
    json.allow_keys(responses);
    std::vector<Choice> read;
    for (const std::string& response : responses) {
      json.at(response).allow_keys({"label", "key", "button"});
      config::add_choice(read, json.at(response), response, study);
    }
    // The first is shown on the left.
    if (json.members().front().key() == new_response) std::ranges::reverse(read);
    return read;
  }
};

}  // namespace kindred::tasks
