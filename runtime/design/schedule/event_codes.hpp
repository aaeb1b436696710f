#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "runtime/tasks/trial_step.hpp"

namespace kindred {

// The codes for an event that follows an answer. A 0 leaves it with the event's own code.
struct CodesByAnswer {
  std::uint8_t correct = 0;
  std::uint8_t wrong = 0;
  bool operator==(const CodesByAnswer&) const = default;
};

// What a recording device is told at each event.
struct EventCodes {
  using ByName = std::map<std::string, std::uint8_t>;

  std::uint8_t onset = 1;
  std::uint8_t response = 2;
  std::uint8_t feedback = 3;
  CodesByAnswer response_by_answer;
  CodesByAnswer feedback_by_answer;
  // An onset has its item's code, or else its category's, or else `onset`.
  ByName items;
  ByName categories;
  std::uint8_t items_from = 0;  // if set, each schedule fills `items` with its own, from this code up
  bool operator==(const EventCodes&) const = default;
};

// As EventCodes::items has it. A pair goes by its left item.
std::string coded_item(const TrialStep& trial);

std::uint8_t onset_code(const EventCodes& codes, const TrialStep& trial);
// `given` and `right` are responses, and empty where there is none.
std::uint8_t code_after_answer(std::uint8_t plain, CodesByAnswer codes, const std::string& given,
                               const std::string& right);

struct Schedule;
// Carries out `items_from`. Throws InputError, without a place, if the items outnumber the codes.
void number_items(Schedule& schedule);

}  // namespace kindred
