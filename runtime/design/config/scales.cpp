// A config's rating scales.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/common/text.hpp"
#include "runtime/design/config/sections.hpp"
#include "runtime/common/blanks.hpp"

namespace kindred::config {
namespace {

constexpr std::size_t max_scale_keys = 11;
constexpr std::size_t max_anchors = 11;
constexpr double max_scale_value = 1e6;

// The key under which this phase has its scale, if it can have one.
std::string_view scale_key(const Json& json, Role role) {
  if (rates_items(role)) return "scale";
  return json.find("probability") != nullptr ? "probability" : "confidence";
}

Scale usual_scale(const Phase& phase, const Study& study) {
  if (phase.role == Role::typicality) {
    return {"How typical is this of the category “{category}”?", 1, 7, 7, {"Very atypical", "Very typical"}};
  }
  if (phase.role == Role::similarity)
    return {"How similar are these two?", 1, 9, 9, {"Very different", "Very similar"}};
  if (phase.rated_category.empty()) return {"How sure are you?", 1, 5, 5, {"Guessing", "Certain"}};
  const std::string& other = study.categories[study.categories[0] == phase.rated_category ? 1 : 0];
  return {"How likely is it that this belongs to {category}?",
          0,
          100,
          101,
          {"Certainly {label:" + other + "}", "Equally likely", "Certainly {category}"}};
}

std::string read_rated_category(const Json& json, const Study& study) {
  if (study.categories.size() != 2) {
    json.fail(R"(A probability's two ends stand for two categories. With more, ask for choices and "confidence".)");
  }
  return study.categories[json.find("category") != nullptr ? json.at("category").one_of(study.categories) : 1];
}

std::vector<std::string> read_listed_keys(const Json& json) {
  std::vector<std::string> keys;
  for (const Json& key : read_list(json, 2, max_scale_keys, "keys")) {
    if (std::ranges::count(keys, read_key(key)) > 0) key.fail("This key is listed twice. Give each point its own.");
    keys.push_back(read_key(key));
  }
  return keys;
}

// Whatever is left out follows from what is given, in steps of 1 where that can be. A probability keeps its ends.
void read_values(const Json& json, bool probability, Scale& scale) {
  std::optional<std::size_t> points;
  if (!scale.keys.empty()) points = scale.keys.size();
  if (const Json* given = json.find("points")) {
    if (points && given->whole() != points) given->fail(fmt::format("There are {} keys. Remove this.", *points));
    points = given->whole(2, max_scale_points);
  }
  if (const Json* from = json.find("from")) scale.low = from->number(-max_scale_value, max_scale_value);
  if (const Json* to = json.find("to")) {
    scale.high = to->number(-max_scale_value, max_scale_value);
  } else if (points && !probability) {
    scale.high = scale.low + static_cast<double>(*points - 1);
  }
  if (scale.high <= scale.low) {
    json.fail(
        fmt::format(R"(This scale would run from {} to {}. Give a "to" above its "from".)", scale.low, scale.high));
  }
  const double span = scale.high - scale.low;
  const bool stepped = span == std::round(span) && span > 1 && span < max_scale_points;
  scale.points = points.value_or(stepped ? static_cast<std::size_t>(span) + 1 : 101);
}

// Each value's own digit if it has one; otherwise along the keyboard from 1. None if there are too many points.
std::vector<std::string> digit_keys(const Scale& scale) {
  const bool from_zero = scale.low == 0 && scale.high == static_cast<double>(scale.points - 1);
  std::vector<std::string> keys(scale.points <= 10 ? scale.points : 0);
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = std::to_string((from_zero ? i : i + 1) % 10);
  return keys;
}

void read_points(const Json& json, bool probability, Scale& scale) {
  const Json* keys = json.find("keys");
  const bool listed = keys != nullptr && (keys->is_list() || keys->is_text());
  if (listed) scale.keys = read_listed_keys(*keys);
  read_values(json, probability, scale);
  if (listed || !(keys != nullptr ? keys->boolean() : !probability)) return;
  scale.keys = digit_keys(scale);
  if (keys != nullptr && scale.keys.empty()) {
    keys->fail(fmt::format(R"(There are 10 digits for {} points. Give fewer "points", or remove this for a slider.)",
                           scale.points));
  }
}

void read_scale_texts(const Json& json, const Phase& phase, const Study& study, Scale& scale) {
  std::vector<std::string> blanks = answer_blanks(study, phase);
  if (!phase.rated_category.empty()) blanks.emplace_back("category");
  if (const Json* anchors = json.find("anchors")) {
    scale.anchors.clear();
    for (const Json& anchor : read_list(*anchors, 2, std::min(max_anchors, scale.points), "anchors")) {
      scale.anchors.push_back(read_wording(anchor, blanks));
    }
  } else if (scale.anchors.size() > scale.points) {
    scale.anchors = {scale.anchors.front(), scale.anchors.back()};
  }
  // After a choice, the item's category would give the answer away.
  if (rates_items(phase.role)) blanks.emplace_back("category");
  if (const Json* question = json.find("question")) scale.question = read_wording(*question, blanks);
  if (!phase.rated_category.empty()) {
    const std::string label = "{label:" + phase.rated_category + "}";
    scale.question = filled_in(scale.question, "category", label);
    for (std::string& anchor : scale.anchors) anchor = filled_in(anchor, "category", label);
  }

  const bool slider = scale.keys.empty();
  scale.hint = slider ? "Click on the line, or use the arrow keys and then {key}." : "Press one of the keys shown.";
  if (const Json* hint = json.find("hint")) scale.hint = read_wording(*hint, {"key"});
  scale.hint = filled_in(scale.hint, "key", key_label(study.continue_key, study.language.key_names));
}

}  // namespace

std::vector<std::string> keys_of(const Scale& scale) {
  return scale.keys.empty() ? std::vector<std::string>{"left", "right"} : scale.keys;
}

void read_scale(const Json& json, const Study& study, Phase& phase) {
  const std::string_view key = scale_key(json, phase.role);
  if (json.find(key) == nullptr && !rates_items(phase.role)) return;
  const Json given = section_of(json, key);
  const Json& place = json.find(key) != nullptr ? given : json;
  if (!given.is_object()) given.fail("Write {} for the usual scale, or remove this.");
  const bool probability = key == "probability";
  std::vector<std::string> keys{"question", "anchors", "from", "to", "points", "keys", "hint"};
  if (probability) keys.emplace_back("category");
  given.allow_keys(keys);
  if (probability) phase.rated_category = read_rated_category(given, study);

  Scale scale = usual_scale(phase, study);
  read_points(given, probability, scale);
  if (std::ranges::count(keys_of(scale), study.continue_key) > 0) {
    place.fail(
        fmt::format(R"(This scale uses {}, which already continues. Give it other "keys", or change "continue".)",
                    key_label(study.continue_key)));
  }
  read_scale_texts(given, phase, study, scale);
  phase.scale = std::move(scale);
}

}  // namespace kindred::config
