#pragma once

#include <string>
#include <variant>
#include <vector>

#include "models/core/stimulus.hpp"

// What the participant sees, as parts that each have their own place on the screen.
namespace kindred::screen {

// Instructions, a break or the thanks.
struct Page {
  std::string text;
  auto operator<=>(const Page&) const = default;
};

struct Fixation {
  auto operator<=>(const Fixation&) const = default;
};

struct Picture {
  models::Stimulus displayed;  // one value for each feature of the stimulus set
  auto operator<=>(const Picture&) const = default;
};

struct Option {
  std::string key;
  std::string label;
  auto operator<=>(const Option&) const = default;
};

struct Prompt {
  std::string question;
  std::vector<Option> options;
  auto operator<=>(const Prompt&) const = default;
};

enum class Verdict { correct, wrong, missed };

struct Feedback {
  Verdict verdict = Verdict::correct;
  std::string text;
  auto operator<=>(const Feedback&) const = default;
};

using Part = std::variant<Page, Fixation, Picture, Prompt, Feedback>;

// Blank when empty.
using Screen = std::vector<Part>;

}  // namespace kindred::screen
