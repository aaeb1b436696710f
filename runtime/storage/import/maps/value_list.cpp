#include "runtime/storage/import/maps/value_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "runtime/common/spelling.hpp"
#include "runtime/common/text.hpp"
#include "runtime/storage/import/maps/name_pattern.hpp"

namespace kindred {

std::string cell_text(const Json& json) {
  if (json.is_list() || json.is_object()) json.fail("Write a text or a number.");
  return json.is_text() ? trimmed(json.text()) : json.compact();
}

ValueList::ValueList(const Json& json) {
  if (json.is_object()) {
    for (const Json& value : json.members()) {
      if (!add(trimmed(value.key()), cell_text(value), value))
        value.fail("This value is listed twice, in two spellings. Keep one.");
    }
    return;
  }
  for (const Json& value : json.is_list() ? std::span(json.items()) : std::span(&json, 1))
    add(cell_text(value), "", value);
}

bool ValueList::add(const std::string& value, const std::string& translation, const Json& place) {
  if (!exact_.emplace(spelling_key(value), translation).second) return false;
  if (value.find('*') != std::string::npos) patterns_.emplace_back(value, translation);
  const std::size_t dash = value.find('-', 1);
  if (dash == std::string::npos) return true;
  const auto low = parse_number(trimmed(value.substr(0, dash)));
  const auto high = dash + 1 == value.size() ? HUGE_VAL : parse_number(trimmed(value.substr(dash + 1)));
  if (!low || !high || *low > *high) return true;
  ranges_.push_back({*low, *high, translation, place});
  return true;
}

const std::string* ValueList::find_exact(const std::string& cell) const {
  const auto found = exact_.find(spelling_key(cell));
  return found != exact_.end() ? &found->second : nullptr;
}

const std::string* ValueList::find(const std::string& cell) const {
  if (const std::string* const exact = find_exact(cell); exact != nullptr || cell.empty()) return exact;
  const Range* within = nullptr;
  std::string plain = cell;
  std::ranges::replace(plain, ',', '.');
  const auto number = ranges_.empty() ? std::nullopt : parse_number(plain);
  for (const Range& range : ranges_) {
    if (!number || *number < range.low || *number > range.high) continue;
    if (within != nullptr && within->translation != range.translation)
      range.place.fail(fmt::format("This range and an earlier one both take {}. Make them end apart.", cell));
    within = &range;
  }
  if (within != nullptr) return &within->translation;
  const auto fitting =
      std::ranges::find_if(patterns_, [&](const auto& pattern) { return fits_pattern(pattern.first, cell); });
  return fitting != patterns_.end() ? &fitting->second : nullptr;
}

}  // namespace kindred
