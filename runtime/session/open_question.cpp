#include "runtime/session/open_question.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/common/text.hpp"
#include "runtime/session/keys.hpp"

namespace kindred {
namespace {

// In bytes.
constexpr std::size_t longest_typed_text = 3000;
constexpr std::size_t longest_typed_number = 20;

bool is_key(const KeyPress& press, std::string_view key) {
  return press.device == Device::keyboard && press.key == key;
}

}  // namespace

screen::Screen screen_of(const QuestionStep& question) {
  using Box = screen::Question::Box;
  screen::Question part{.text = question.text, .hint = question.hint, .options = question.choices};
  if (question.is_typed()) part.box = question.kind == QuestionStep::Kind::text ? Box::paragraph : Box::line;
  screen::Screen shown{part};
  if (question.scale) shown.emplace_back(question.scale->on_screen());
  return shown;
}

screen::Screen OpenQuestion::shown() const {
  screen::Screen parts = screen_of(question_);
  auto& part = std::get<screen::Question>(parts.front());
  part.chosen = chosen_;
  part.typed = stage_.state().typed + composing_;
  part.refused = refused_;
  if (const auto marker = scale_ ? scale_->marker() : std::nullopt) parts.emplace_back(*marker);
  return parts;
}

AnswerRecord OpenQuestion::await_answer(Seconds onset) {
  if (question_.scale)
    scale_.emplace(stage_.schedule(), *question_.scale, onset, never).follow({"", onset, Device::mouse});
  // Whatever is waiting is read before the screen is drawn again, so that it never trails a fast typist.
  for (bool drawn = true;;) {
    const Seconds next_move = scale_ ? scale_->next_move() : never;
    const Seconds deadline = drawn ? next_move : stage_.now();
    const Heard heard = stage_.listen(deadline, true);
    if (heard.press && heard.press->time < onset) continue;
    if (const std::optional<std::string> value = take(heard, deadline))
      return {stage_.state().next_step, *value, onset, heard.press ? heard.press->time : stage_.now()};
    drawn = !heard.press && !heard.touch && !heard.release && !heard.typed;
    if (const screen::Screen now = shown(); drawn && !stage_.shows(now)) {
      stage_.prepare(now);
      stage_.flip(now);
    }
  }
}

std::optional<std::string> OpenQuestion::take(const Heard& heard, Seconds deadline) {
  if (heard.hurry || (heard.press && is_key(*heard.press, "tab") && !question_.required)) return "";
  if (scale_) return take_on_scale(heard, deadline);
  if (heard.typed && question_.is_typed()) type(*heard.typed);
  if (!heard.press) return std::nullopt;
  return question_.is_typed() ? take_edit(*heard.press) : take_choice(*heard.press);
}

std::optional<std::string> OpenQuestion::take_on_scale(const Heard& heard, Seconds deadline) {
  OpenScale& scale = scale_.value();
  std::optional<Rating> rating;
  if (heard.press) {
    rating = scale.take(*heard.press);
  } else if (heard.touch) {
    rating = scale.take(*heard.touch);
  } else if (heard.release) {
    scale.take(*heard.release);
  } else if (!heard.typed) {
    scale.advance_to(deadline);
  }
  return rating ? std::optional(fmt::format("{:.10g}", rating->value)) : std::nullopt;
}

std::optional<std::string> OpenQuestion::take_choice(const KeyPress& press) {
  const std::vector<screen::Option>& choices = question_.choices;
  const bool pad = press.device == Device::gamepad;
  const bool click = press.device == Device::mouse;
  if (click && !stage_.schedule().equipment.mouse) return std::nullopt;
  const auto keyed = pad ? choices.end() : std::ranges::find(choices, press.key, &screen::Option::key);
  refused_ = false;
  if (keyed != choices.end()) {
    const std::size_t number = keyed - choices.begin() + 1;
    if (std::exchange(chosen_, number) == number && click) return keyed->label;
  } else if (press.key == (pad ? "dpdown" : "down")) {
    chosen_ = std::min(chosen_ + 1, choices.size());
  } else if (press.key == (pad ? "dpup" : "up")) {
    chosen_ = std::max<std::size_t>(chosen_, 2) - 1;
  } else if (is_key(press, "return") || (!click && continues(stage_.schedule(), press))) {
    if (chosen_ > 0) return choices[chosen_ - 1].label;
    refused_ = true;
  }
  return std::nullopt;
}

std::optional<std::string> OpenQuestion::take_edit(const KeyPress& press) {
  const std::string& typed = stage_.state().typed;
  if (!composing_.empty()) return std::nullopt;  // the keys are the input method's
  if (is_key(press, "backspace") && !typed.empty()) {
    stage_.log(TypingRecord{stage_.state().next_step, start_of_last_character(typed)});
    refused_ = false;
  }
  if (!is_key(press, "return")) return std::nullopt;
  std::optional<std::string> value = question_.value_of(typed);
  refused_ = !value;
  return value;
}

void OpenQuestion::type(const TypedText& text) {
  const std::string& typed = stage_.state().typed;
  composing_ = text.composing ? text.text : "";
  // A space that is still held from the page before is no part of the answer.
  if (text.composing || (typed.empty() && trimmed(text.text).empty())) return;
  refused_ = typed.size() + text.text.size() >
             (question_.kind == QuestionStep::Kind::text ? longest_typed_text : longest_typed_number);
  if (!refused_) stage_.log(TypingRecord{stage_.state().next_step, typed.size(), text.text});
}

}  // namespace kindred
