// A config's forms, the ends of its visits, and its consent.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/common/blanks.hpp"
#include "runtime/common/text.hpp"
#include "runtime/design/config/sections.hpp"

namespace kindred::config {
namespace {

using QuestionKind = QuestionStep::Kind;

constexpr std::size_t most_form_choices = 10;
constexpr double longest_interval_days = 3650;

std::string wording_or(const Json& json, std::string_view key, const std::string& usual) {
  if (json.find(key) == nullptr) return usual;
  std::string text = trimmed(read_wording(json.at(key)));
  if (text.empty()) json.at(key).fail("This text is empty. Write one.");
  return text;
}

TextStep plain_page(const std::string& text, const Cell& cell) { return {.text = cell.with_way_on(text)}; }

std::vector<Step> plain_pages(const std::vector<Json>& pages, const Cell& cell) {
  std::vector<Step> steps;
  steps.reserve(pages.size() + 1);
  for (const Json& page : pages) steps.emplace_back(plain_page(read_wording(page), cell));
  return steps;
}

std::vector<screen::Option> keyed_choices(const std::vector<std::string>& labels, const Json* keys) {
  std::vector<screen::Option> choices;
  choices.reserve(labels.size());
  for (const std::string& label : labels) {
    std::string key = std::to_string((choices.size() + 1) % 10);
    if (keys != nullptr) {
      const Json& given = read_list(*keys, labels.size(), labels.size(), "keys")[choices.size()];
      key = read_key(given);
      if (key == "return" || std::ranges::count(choices, key, &screen::Option::key) > 0)
        given.fail("This key already chooses or confirms. Give each choice one of its own.");
    }
    choices.push_back({key, label});
  }
  return choices;
}

std::string usual_hint(const QuestionStep& question) {
  if (question.scale) return question.scale->hint;
  if (question.kind == QuestionKind::choice) return "Choose with the keys shown or the arrows, then press {key}.";
  if (question.kind == QuestionKind::text) return "Type your answer, then press {key}.";
  return fmt::format("Type {}, then press {{key}}.",
                     number_wanted(question.kind == QuestionKind::whole, question.low, question.high));
}

// Return confirms whatever is typed or chosen. So does the continue key, where it has no other use.
std::string read_hint(const Json& json, const QuestionStep& question, const Cell& cell) {
  const bool taken = question.is_typed() || cell.continue_key == "up" || cell.continue_key == "down" ||
                     std::ranges::count(question.choices, cell.continue_key, &screen::Option::key) > 0;
  const std::string hint = json.find("hint") != nullptr
                               ? read_wording(json.at("hint"), {"key"})
                               : usual_hint(question) + (question.required ? "" : " Tab skips this question.");
  return filled_in(hint, "key",
                   key_label(taken && !question.scale ? "return" : cell.continue_key, cell.language.key_names));
}

QuestionKind read_question_kind(const Json& json) {
  QuestionKind kind = QuestionKind::text;
  if (json.find("min") != nullptr || json.find("max") != nullptr) kind = QuestionKind::number;
  if (json.find("scale") != nullptr) kind = QuestionKind::scale;
  if (json.find("choices") != nullptr) kind = QuestionKind::choice;
  if (const Json* type = json.find("type")) kind = static_cast<QuestionKind>(type->one_of(question_kinds()));
  const bool numeric = kind == QuestionKind::whole || kind == QuestionKind::number;
  for (const auto& [key, fits] : {std::pair{"choices", kind == QuestionKind::choice},
                                  {"keys", kind == QuestionKind::choice},
                                  {"scale", kind == QuestionKind::scale},
                                  {"min", numeric},
                                  {"max", numeric}}) {
    if (fits) continue;
    refuse_key(json, key,
               fmt::format(R"(A question of type "{}" has no such key. Remove it, or change the "type".)",
                           question_kinds().at(static_cast<std::size_t>(kind))));
  }
  return kind;
}

QuestionStep read_question(const Json& json, const Cell& cell, std::vector<std::string>& names) {
  json.allow_keys(
      {"name", "text", "type", "choices", "keys", "scale", "min", "max", "required", "identifying", "hint"});
  QuestionStep question{.kind = read_question_kind(json),
                        .name = read_column_name(trimmed(json.at("name").text()), json.at("name"), names),
                        .text = read_wording(json.at("text")),
                        .required = json.find("required") == nullptr || read_flag(json, "required")};
  question.identifying =
      json.find("identifying") != nullptr ? read_flag(json, "identifying") : question.kind == QuestionKind::text;
  if (const Json* low = json.find("min")) question.low = low->number();
  if (const Json* high = json.find("max")) question.high = question.low ? high->number(*question.low) : high->number();
  if (question.kind == QuestionKind::whole) {
    for (const std::string_view end : {"min", "max"}) {
      if (json.find(end) != nullptr && json.at(end).number() != std::floor(json.at(end).number()))
        json.at(end).fail(R"(Write a whole number, or set "type" to "number".)");
    }
  }
  if (question.kind == QuestionKind::choice) {
    std::vector<std::string> labels;
    for (const Json& choice : read_list(json.at("choices"), 2, most_form_choices, "choices")) read_name(choice, labels);
    question.choices = keyed_choices(labels, json.find("keys"));
  }
  if (question.kind == QuestionKind::scale) {
    const Scale usual{.low = 1, .high = 7, .points = 7, .anchors = {"Not at all", "Very much"}};
    question.scale = read_scale(json, {.key = "scale", .usual = usual},
                                {.continue_key = cell.continue_key, .key_names = cell.language.key_names});
  }
  question.hint = read_hint(json, question, cell);
  if (question.scale) question.scale->hint.clear();
  return question;
}

std::vector<Step> read_form(const Json& json, const Cell& cell, std::vector<std::string>& names) {
  json.allow_keys({"role", "name", "instructions", "questions"});
  const Json* const pages = json.find("instructions");
  std::vector<Step> steps = pages != nullptr ? plain_pages(pages->items(), cell) : std::vector<Step>();
  for (const Json& question : read_list(json.at("questions"), 1, 200, "questions"))
    steps.emplace_back(read_question(question, cell, names));
  return steps;
}

std::vector<Step> read_next_visit(const Json& json, const Cell& cell) {
  json.allow_keys({"role", "name", "interval", "text", "welcome"});
  VisitStep visit{wording_or(json, "text", "That is all for now. Thank you, and see you next time.")};
  if (const Json* interval = json.find("interval")) {
    constexpr std::string_view remedy = R"(Write the least and the most, as {"hours": [20, 28]} or {"days": [6, 8]}.)";
    if (!interval->is_object()) interval->fail(remedy);
    interval->allow_keys({"hours", "days"});
    if (interval->members().size() != 1) interval->fail(remedy);
    const Json& range = interval->members().front();
    if (!range.is_list() || range.items().size() != 2) range.fail(remedy);
    const double hours = range.key() == "days" ? 24 : 1;
    const double most = longest_interval_days * 24 / hours;
    const double least = range.items()[0].number(0, most);
    if (range.items()[1].number(0, most) <= least)
      range.fail("Nobody could come within this. Raise the second number.");
    visit.earliest = hours * least;
    visit.latest = hours * range.items()[1].number();
  }
  return {visit, plain_page(wording_or(json, "welcome", "Welcome back."), cell)};
}

std::vector<Step> read_interlude_list(const Json& config, std::string_view key, const Cell& cell,
                                      std::vector<std::string>& questions) {
  std::vector<Step> steps;
  if (config.find(key) == nullptr) return steps;
  std::vector<std::string> names;
  for (const Json& entry : read_list(config.at(key), 0, 100, "forms and visits")) {
    if (!is_interlude(entry))
      entry.at("role").fail(R"(Only a "form" or a "next-visit" goes here. Move this to "phases".)");
    if (entry.find("name") != nullptr) read_name(entry.at("name"), names);
    std::ranges::move(read_interlude(entry, cell, questions), std::back_inserter(steps));
  }
  return steps;
}

// A letter for each entry of a list: '|' for the end of a visit.
std::string course_of(const Json& config, std::string_view key) {
  std::string course;
  if (config.find(key) == nullptr) return course;
  for (const Json& entry : config.at(key).items()) course += entry.at("role").text() == "next-visit" ? '|' : 'x';
  return course;
}

}  // namespace

bool is_interlude(const Json& entry) {
  std::vector<std::string> roles(role_names.begin(), role_names.end());
  roles.insert(roles.end(), {"form", "next-visit"});
  return entry.find("role") != nullptr && entry.at("role").one_of(roles) >= role_names.size();
}

std::vector<Step> read_interlude(const Json& json, const Cell& cell, std::vector<std::string>& questions) {
  return json.at("role").text() == "form" ? read_form(json, cell, questions) : read_next_visit(json, cell);
}

std::vector<std::string> read_session_interludes(const Json& config, Cell& cell) {
  std::vector<std::string> questions;
  cell.before_tasks = read_interlude_list(config, "before-tasks", cell, questions);
  cell.between_tasks = read_interlude_list(config, "between-tasks", cell, questions);
  cell.after_tasks = read_interlude_list(config, "after-tasks", cell, questions);
  return questions;
}

void refuse_empty_visits(std::span<const TaskConfig> tasks, const Cell& cell) {
  const Json& shared = tasks.front().config;
  const auto check = [&](const std::vector<const TaskConfig*>& order) {
    std::string course = '|' + course_of(shared, "before-tasks");
    for (const TaskConfig* const task : order) {
      if (task != order.front()) course += course_of(shared, "between-tasks");
      course += course_of(task->config, "phases");
    }
    if ((course + course_of(shared, "after-tasks") + '|').find("||") == std::string::npos) return;
    order.front()->config.at("phases").fail(fmt::format(
        R"(A visit{} would hold nothing, as a "next-visit" comes first, last or straight after another. Remove it, or, to part two tasks, put it in "between-tasks".)",
        cell.condition.empty() ? "" : " in condition " + cell.name()));
  };
  std::vector<const TaskConfig*> listed(tasks.size());
  std::ranges::transform(tasks, listed.begin(), [](const TaskConfig& task) { return &task; });
  check(listed);
  if (std::ranges::none_of(cell.tasks, [](const TaskPlan& task) { return task.counterbalance.tasks; })) return;
  for (const TaskConfig* const first : listed) {
    for (const TaskConfig* const second : listed) {
      if (first != second) check({first, second});
    }
  }
}

void refuse_pulse_in_forms(const Cell& cell, const Json& config) {
  const auto check = [&](const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      const auto* const question = std::get_if<QuestionStep>(&step);
      if (question == nullptr || !question->scale || std::ranges::count(question->scale->keys, cell.pulse_key) == 0)
        continue;
      config.fail(fmt::format(
          R"(The scanner's pulse is the key {}, which also answers the question "{}". Change its scale's "keys", or "pulse-key" under "equipment".)",
          key_label(cell.pulse_key), question->name));
    }
  };
  for (const auto* const steps : {&cell.before_tasks, &cell.between_tasks, &cell.after_tasks}) check(*steps);
  for (const TaskPlan& task : cell.tasks) {
    for (const auto& [phases_done, steps] : task.interludes) check(steps);
  }
}

Consent read_consent(const Json& json, const Cell& cell) {
  json.allow_keys({"pages", "question", "agree", "decline", "keys", "hint", "declined"});
  std::vector<std::string> labels;
  claim_name(wording_or(json, "agree", "I agree to take part"), json, labels);
  claim_name(wording_or(json, "decline", "I do not want to take part"), json, labels);
  QuestionStep question{.kind = QuestionKind::choice,
                        .name = "consent",
                        .text = wording_or(json, "question", "Do you agree to take part?"),
                        .choices = keyed_choices(labels, json.find("keys"))};
  question.hint = read_hint(json, question, cell);
  Consent consent{plain_pages(read_list(json.at("pages"), 1, 100, "pages"), cell),
                  wording_or(json, "declined", "Thank you for your time. Please tell the experimenter.")};
  consent.steps.emplace_back(std::move(question));
  return consent;
}

}  // namespace kindred::config
