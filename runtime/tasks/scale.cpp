#include "runtime/tasks/scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/common/blanks.hpp"
#include "runtime/common/text.hpp"

namespace kindred {
namespace {

using config::read_key;
using config::read_list;
using config::read_wording;

constexpr std::size_t max_scale_keys = 11;
constexpr std::size_t max_anchors = 11;
constexpr double max_scale_value = 1e6;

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

void read_scale_texts(const Json& json, const ScaleUse& use, const TaskSetting& study, Scale& scale) {
  std::vector<std::string> blanks = use.blanks;
  if (const Json* anchors = json.find("anchors")) {
    scale.anchors.clear();
    for (const Json& anchor : read_list(*anchors, 2, std::min(max_anchors, scale.points), "anchors")) {
      scale.anchors.push_back(read_wording(anchor, blanks));
    }
  } else if (scale.anchors.size() > scale.points) {
    scale.anchors = {scale.anchors.front(), scale.anchors.back()};
  }
  if (use.names_category) blanks.emplace_back("category");
  if (const Json* question = json.find("question")) scale.question = read_wording(*question, blanks);

  const bool slider = scale.keys.empty();
  scale.hint = slider ? "Click on the line, or use the arrow keys and then {key}." : "Press one of the keys shown.";
  if (const Json* hint = json.find("hint")) scale.hint = read_wording(*hint, {"key"});
  scale.hint = filled_in(scale.hint, "key", key_label(study.continue_key, study.key_names));
}

}  // namespace

std::vector<std::string> Scale::keys_used() const {
  return keys.empty() ? std::vector<std::string>{"left", "right"} : keys;
}

std::vector<std::string*> Scale::texts() {
  std::vector all{&question, &hint};
  for (std::string& anchor : anchors) all.push_back(&anchor);
  return all;
}

screen::RatingScale Scale::on_screen(const std::string& category_label) const {
  return {filled_in(question, "category", category_label), points, anchors, keys, hint};
}

Scale read_scale(const Json& phase, const ScaleUse& use, const TaskSetting& study) {
  const Json given = config::section_of(phase, use.key);
  const Json& place = phase.find(use.key) != nullptr ? given : phase;
  if (!given.is_object()) given.fail("Write {} for the usual scale, or remove this.");
  std::vector<std::string> keys{"question", "anchors", "from", "to", "points", "keys", "hint"};
  if (use.is_probability) keys.emplace_back("category");
  given.allow_keys(keys);

  Scale scale = use.usual;
  read_points(given, use.is_probability, scale);
  if (std::ranges::count(scale.keys_used(), study.continue_key) > 0) {
    place.fail(
        fmt::format(R"(This scale uses {}, which already continues. Give it other "keys", or change "continue".)",
                    key_label(study.continue_key)));
  }
  read_scale_texts(given, use, study, scale);
  return scale;
}

void write_scale(Json& phase, const Scale& scale, const std::string& rated_category) {
  phase.set("scale", Json::object({{"question", scale.question},
                                   {"low", scale.low},
                                   {"high", scale.high},
                                   {"points", scale.points},
                                   {"anchors", scale.anchors},
                                   {"keys", scale.keys},
                                   {"hint", scale.hint}}));
  phase.set("rated_category", rated_category);
}

Scale scale_in_journal(const Json& phase) {
  const Json& json = phase.at("scale");
  Scale scale{json.at("question").text(), json.at("low").number(),
              json.at("high").number(),   json.at("points").whole(2, max_scale_points),
              json.at("anchors").texts(), json.at("keys").texts(),
              json.at("hint").text()};
  if (scale.high <= scale.low) json.fail("This scale's high end is not above its low end.");
  if (scale.anchors.size() < 2) json.fail("This scale has fewer than two anchors.");
  if (!scale.keys.empty() && scale.keys.size() != scale.points) json.fail("There is not one key for each point.");
  return scale;
}

}  // namespace kindred
