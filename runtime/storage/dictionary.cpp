#include "runtime/storage/dictionary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/common/role.hpp"
#include "runtime/common/text.hpp"

namespace kindred {
namespace {

using Entry = std::pair<std::string_view, std::string_view>;

constexpr auto meanings = std::to_array<Entry>({
    {"participant", "The participant's ID. Read it as text: 007 is not 7."},
    {"study", "The study's name."},
    {"condition", "The between-participant condition."},
    {"origin", "real for a person, simulated for a model, pilot for a trial run."},
    {"finished", "1 if the session reached its end, otherwise 0."},
    {"trials", "How many rows the participant has in trials.csv."},
    {"phase", "training, recognition or categorization."},
    {"segment", "Tells repeated tests apart. Tests with different segments are fitted separately."},
    {"block", "The block's number."},
    {"trial", "The trial's number. Rows are in order of presentation."},
    {"stimulus",
     "The binary features as one code. Read it as text, or use f1, f2, ...: spreadsheets drop leading zeros."},
    {"kind", "prototype (without features where the design gives none), old for a training item, or new."},
    {"category", "The item's category. Empty where it has none."},
    {"response", "A category's name, or old or new in recognition. Empty for a missed trial."},
    {"count", "How many responses the row stands for."},
    {"rt", "The response time in seconds. Empty for a missed trial."},
    {"old", "1 for one of the participant's training items, otherwise 0."},
    {"typicality", "How many binary features the item shares with its category's prototype. Empty without one."},
    {"correct", "1 or 0. Empty for a missed trial, and for the categorization of an item that has no category."},
    {"coherence", "The training items' mean share of features in common with their prototype."},
    {"set_size", "How many training items each category has."},
});

}  // namespace

std::string meaning_of_column(std::string_view column) {
  const auto* const found = std::ranges::find(meanings, column, &Entry::first);
  if (found != meanings.end()) return std::string(found->second);
  if (column.starts_with('f') && parse_number(column.substr(1))) {
    return fmt::format("The item's value on feature {}, which name_{} in participants.csv names.", column.substr(1),
                       column);
  }
  if (column.starts_with("name_f")) return fmt::format("The name of the feature in column {}.", column.substr(5));
  for (const std::string_view role : role_names) {
    if (column == fmt::format("{}_accuracy", role))
      return fmt::format("The share of {} answers that were correct.", role);
    if (column == fmt::format("{}_missed", role)) return fmt::format("The share of {} trials with no answer.", role);
  }
  return "A further value recorded with the session. Analyses ignore it.";
}

}  // namespace kindred
