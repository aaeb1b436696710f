#include "runtime/storage/import/maps/mapped_items.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <ranges>

#include "runtime/common/spelling.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/feature_columns.hpp"

namespace kindred {
namespace {

void change_items(Dataset& data, const std::function<void(models::Stimulus&)>& edit) {
  for (Participant& person : data.participants) {
    std::ranges::for_each(person.prototypes, edit);
    for (Trial& trial : person.trials) trial.features.change(edit);
  }
}

// Binary features are often coded 1 and 2, or -1 and 1. Left so, they would count as continuous.
void recode_two_values(Dataset& data) {
  std::set<double> values;
  for (const Participant& person : data.participants) {
    for (const Trial& trial : person.trials) {
      values.insert(trial.features.begin(), trial.features.end());
      if (values.size() > 2) return;
    }
  }
  if (values.size() < 2 || values == std::set{0.0, 1.0}) return;
  const double low = *values.begin();
  const double high = *values.rbegin();
  change_items(data, [&](models::Stimulus& item) {
    for (double& value : item) value = (value - low) / (high - low);
  });
  data.notices.push_back(fmt::format("Every feature is {} or {}, so they are read as binary: 0 and 1.", low, high));
}

// Of two values, the later in the alphabet is 1. Of more, each becomes a feature that an item has or lacks.
void spread_out(Dataset& data, std::size_t feature, const std::map<std::string, double>& levels) {
  const auto own = std::ranges::subrange(levels.size() == 2 ? std::next(levels.begin()) : levels.begin(), levels.end());
  change_items(data, [&](models::Stimulus& item) {
    if (item.size() <= feature) return;
    const double value = item[feature];
    auto place = item.erase(item.begin() + feature);
    for (const auto& level : own) place = item.insert(place, level.second == value ? 1 : 0) + 1;
  });
  for (Participant& person : data.participants) {
    CsvRow& names = person.feature_names;
    if (names.size() <= feature) continue;
    const std::string name = names[feature];
    auto place = names.erase(names.begin() + feature);
    for (const auto& level : own) place = names.insert(place, fmt::format("{}={}", name, level.first)) + 1;
    if (names.size() > models::max_features) {
      throw InputError(fmt::format(R"(With a feature for each value of "{}", there are more than the limit of {}. )"
                                   "Leave it out of the map, or translate its values into numbers.",
                                   name, models::max_features));
    }
  }
}

std::string first_column_of(const MapField& field) {
  if (!field.parts.empty()) return first_column_of(field.parts.front());
  return field.source == MapField::Source::column ? field.text : "";
}

void name_features(Dataset& data, const ItemFields& item) {
  if (item.form != ItemFields::Form::features) return;
  CsvRow names;
  for (const MapField& field : item.fields) place_among(names, first_column_of(field));
  if (std::ranges::count(names, "") > 0) return;
  for (Participant& person : data.participants) {
    if (names.size() == person.feature_names.size() && names.size() == item.fields.size()) person.feature_names = names;
  }
}

}  // namespace

models::Stimulus numbers_in(std::string_view text, std::vector<bool>* hyphens) {
  constexpr std::string_view digits = "0123456789";
  text.remove_prefix(text.find_last_of("/\\") + 1);  // a picture's folders say nothing of its features
  const auto end_of_digits = [&](std::size_t from) {
    return std::min(text.find_first_not_of(digits, from), text.size());
  };
  // A hyphen or a point after a word or a number only parts the two.
  const auto is_led_by = [&](std::size_t start, char mark) {
    return start > 0 && text[start - 1] == mark &&
           (start == 1 || std::isalnum(static_cast<unsigned char>(text[start - 2])) == 0);
  };
  models::Stimulus numbers;
  for (std::size_t start = 0; (start = text.find_first_of(digits, start)) != std::string_view::npos;) {
    std::size_t end = end_of_digits(start);
    if (is_led_by(start, '.')) {
      --start;
    } else if (text.substr(end).starts_with('.') && end_of_digits(end + 1) > end + 1) {
      end = end_of_digits(end + 1);
    }
    const bool negative = is_led_by(start, '-');
    if (hyphens != nullptr) hyphens->push_back(!negative && start > 0 && text[start - 1] == '-');
    numbers.push_back((negative ? -1 : 1) * parse_number(text.substr(start, end - start)).value_or(0));
    start = end;
  }
  return numbers;
}

models::Stimulus MappedItems::numbers_of(MappedRows& row, const std::string& text) {
  std::vector<bool> hyphens;
  models::Stimulus numbers = numbers_in(text, &hyphens);
  if (hyphens_.empty()) hyphens_ = hyphens;
  if (hyphens.size() == hyphens_.size() && hyphens != hyphens_) {
    row.table().fail(fmt::format(
        R"(a hyphen stands before a number in some items but not in others, such as "{}", so it may be a minus. Read each feature by a pattern, such as "*ori{{}}.png".)",
        text));
  }
  return numbers;
}

bool MappedItems::is_shown(MappedRows& row, const ItemFields& item) {
  return !std::ranges::all_of(item.fields, [&](const MapField& field) { return row.is_blank(field); });
}

double MappedItems::feature_value(MappedRows& row, const MapField& field, std::size_t place) {
  const std::string name =
      first_column_of(field).empty() ? fmt::format("feature {}", place + 1) : first_column_of(field);
  const std::string text = row.get(field);
  const std::string key = spelling_key(text);
  if (text.empty())
    row.table().fail(fmt::format(R"({} is empty. Fill it in, or leave such rows out with "keep".)", name));
  Feature& feature = features_[place];
  feature.unordered = feature.unordered || field.unordered;
  const bool is_word = key.find_first_of("0123456789") == std::string::npos && key != "true" && key != "false";
  if (!field.unordered && (is_word ? feature.has_numbers : !feature.words.empty())) {
    row.table().fail(
        fmt::format(R"({} is "{}", but earlier it is a {}. Correct the cell, or mark the feature as "unordered".)",
                    name, text, is_word ? "number" : "word"));
  }
  if (is_word || field.unordered) {
    const std::size_t word = place_among(feature.words, key_in_a_table(text));
    if (word >= models::max_features)
      row.table().fail(fmt::format("{} has over {} different values. Give it as a number, or leave it out.", name,
                                   models::max_features));
    feature.uses.resize(feature.words.size());
    ++feature.uses[word];
    return static_cast<double>(word);
  }
  feature.has_numbers = true;
  if (key == "true" || key == "false") return key == "true" ? 1 : 0;
  return row.table().number_in(text, name).value();
}

void MappedItems::read(MappedRows& row, const ItemFields& item, Trial& trial) {
  using enum ItemFields::Form;
  if (item.form == features) {
    models::Stimulus values;
    values.reserve(item.fields.size());
    for (const MapField& field : item.fields) values.push_back(feature_value(row, field, values.size()));
    trial.features = std::move(values);
    return;
  }
  const std::string text = row.get(item.fields.front());
  const std::string key = spelling_key(text.substr(text.starts_with('\'') ? 1 : 0));
  if (item.form == numbers) {
    trial.features = numbers_of(row, text);
  } else if (item.form == code) {
    const auto digits = digits_of(key);
    if (!digits) row.table().fail(fmt::format("the code \"{}\" is not a string of digits. {}", text, restore_codes));
    trial.features = *digits;
  } else if (item.named.empty()) {
    trial.item = text;
  } else if (item.named.contains(key)) {
    trial.features = item.named.at(key);
  } else {
    row.table().fail(fmt::format(R"(the stimulus "{}" is not among the map's "items". Add it.)", text));
  }
  for (std::size_t k = 0; item.fields.front().unordered && k < trial.features.size(); ++k)
    features_[k].unordered = true;
}

// Each value's name and number, in the order of the names. Nothing for a feature that is a quantity.
std::map<std::string, double> MappedItems::levels_of(std::size_t feature, const Dataset& data) const {
  const Feature& own = features_.at(feature);
  std::map<std::string, double> levels;
  for (std::size_t word = 0; word < own.words.size(); ++word) {
    levels[own.words[word]] = static_cast<double>(word);
    for (std::size_t other = 0; other < own.words.size() && !own.unordered; ++other) {
      if (10 * own.uses[word] >= own.uses[other] || !could_be_slip(own.words[word], own.words[other])) continue;
      throw InputError(fmt::format(
          R"(The value "{}" of feature {} is rare, and may be a slip for "{}". Correct it, or mark the feature as "unordered".)",
          own.words[word], feature + 1, own.words[other]));
    }
  }
  if (!own.unordered || !levels.empty()) return levels;
  for (const Participant& person : data.participants) {
    for (const Trial& trial : person.trials) {
      if (feature < trial.features.size()) levels[fmt::to_string(trial.features[feature])] = trial.features[feature];
    }
  }
  return levels;
}

void MappedItems::settle(Dataset& data, const TableMap& map) const {
  name_features(data, map.fields_for(Role::training).item);
  // From the last, so that the places of the rest stay as they are.
  std::vector<std::string> notices;
  for (const auto& [place, feature] : std::views::reverse(features_)) {
    const std::map<std::string, double> levels = levels_of(place, data);
    if (levels.empty()) continue;
    spread_out(data, place, levels);
    CsvRow names;
    for (const auto& level : levels) names.push_back(level.first);
    notices.push_back(fmt::format(
        "Feature {} has the values {}, {}.", place + 1, fmt::join(names, ", "),
        names.size() == 2 ? "which are read as 0 and 1" : "which have no order, so each counts as a feature"));
  }
  data.notices.insert(data.notices.end(), notices.rbegin(), notices.rend());
  recode_two_values(data);
}

}  // namespace kindred
