#include "runtime/drawing/svg/svg_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <numbers>

#include "runtime/common/text.hpp"

namespace kindred::svg {
namespace {

std::optional<Colour> hex_colour(const std::string& digits) {
  if (digits.find_first_not_of("0123456789abcdef") != std::string::npos) return std::nullopt;
  std::string pairs;
  for (const char digit : digits) pairs.append(digits.size() <= 4 ? 2 : 1, digit);
  if (pairs.size() == 6) pairs += "ff";
  if (pairs.size() != 8) return std::nullopt;
  return Colour{"#" + pairs.substr(0, 6), std::stoi(pairs.substr(6), nullptr, 16) / 255.0};
}

// What stands between the brackets of "rgb(255, 0, 0)" or "rgb(100% 0% 0% / 0.5)".
std::optional<Colour> rgb_colour(const std::string& inside) {
  const bool commas = inside.find(',') != std::string::npos;
  const std::vector<std::string> parts = commas ? split(inside, ',') : words_of(inside, " /");
  if (parts.size() != 3 && parts.size() != 4) return std::nullopt;
  if (!commas && (parts.size() == 4) != (inside.find('/') != std::string::npos)) return std::nullopt;
  Colour colour{"#"};
  for (std::size_t index = 0; index < 3; ++index) {
    const bool percent = parts[index].ends_with('%');
    const std::optional<double> level = percent ? length_of(parts[index], 255) : parse_number(parts[index]);
    if (!level || (commas && percent != parts[0].ends_with('%'))) return std::nullopt;
    colour.hex += fmt::format("{:02x}", std::lround(std::clamp(*level, 0.0, 255.0)));
  }
  const std::optional<double> alpha = parts.size() == 4 ? share_of(parts[3]) : 1;
  if (!alpha) return std::nullopt;
  colour.alpha = *alpha;
  return colour;
}

std::optional<Axes> axes_of(const std::string& name, const std::vector<double>& values) {
  const std::size_t count = values.size();
  if (count == 0) return std::nullopt;
  const double angle = values[0] * std::numbers::pi / 180;
  if (name == "matrix" && count == 6) return Axes{{values[0], values[1]}, {values[2], values[3]}};
  if (name == "translate" && count <= 2) return Axes{};
  if (name == "scale" && count <= 2) return Axes{{values[0], 0}, {0, values.back()}};
  if (name == "rotate" && (count == 1 || count == 3)) {
    return Axes{{std::cos(angle), std::sin(angle)}, {-std::sin(angle), std::cos(angle)}};
  }
  if (name == "skewX" && count == 1) return Axes{.y = {std::tan(angle), 1}};
  if (name == "skewY" && count == 1) return Axes{.x = {1, std::tan(angle)}};
  return std::nullopt;
}

// Any such transform is the sum of one that turns and one that mirrors. These are their sizes, the lesser first.
std::pair<double, double> turning_and_mirroring(const Axes& axes) {
  const Point turned = axes.y * Point(0, 1);
  return std::minmax({std::abs(axes.x - turned) / 2, std::abs(axes.x + turned) / 2});
}

}  // namespace

bool among(std::string_view word, std::string_view list) {
  for (std::size_t start = 0; start < list.size();) {
    const std::size_t end = std::min(list.find(' ', start), list.size());
    if (list.substr(start, end - start) == word) return true;
    start = end + 1;
  }
  return false;
}

std::vector<std::string> words_of(std::string text, std::string_view separators) {
  std::ranges::replace_if(text, [&](char each) { return separators.find(each) != std::string_view::npos; }, ' ');
  std::vector<std::string> words = split(text, ' ');
  std::erase(words, "");
  return words;
}

void skip_separators(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n,"), text.size()));
}

std::optional<double> take_number(std::string_view& text) {
  const char* const end = text.data() + text.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
  if (error != std::errc() || !std::isfinite(value) || *(stop - 1) == '.') return std::nullopt;
  text = {stop, end};
  return value;
}

std::optional<std::vector<double>> numbers_of(std::string_view text) {
  std::vector<double> numbers;
  for (skip_separators(text); !text.empty(); skip_separators(text)) {
    const std::optional<double> number = take_number(text);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<double> length_of(std::string_view text, double whole) {
  static const std::map<std::string, double> pixels{{"", 1},           {"px", 1},         {"pt", 96.0 / 72}, {"pc", 16},
                                                    {"mm", 96 / 25.4}, {"cm", 96 / 2.54}, {"in", 96}};
  const std::optional<double> number = take_number(text);
  if (number && text == "%") return *number * whole / 100;
  const auto unit = pixels.find(ascii_lower(text));
  if (!number || unit == pixels.end()) return std::nullopt;
  return *number * unit->second;
}

std::optional<double> share_of(std::string_view text) {
  const std::optional<double> number = take_number(text);
  if (!number || (!text.empty() && text != "%")) return std::nullopt;
  return std::clamp(text.empty() ? *number : *number / 100, 0.0, 1.0);
}

std::optional<std::string> id_in_url(std::string_view text) {
  const std::vector<std::string> words = words_of(std::string(text), "()'\"");
  if (!text.starts_with("url(") || words.size() < 2 || !words[1].starts_with('#')) return std::nullopt;
  return words[1].substr(1);
}

std::optional<Colour> colour_of(std::string_view text) {
  static const std::map<std::string, std::string> named{
      {"black", "000"},       {"white", "fff"},   {"grey", "808080"},   {"gray", "808080"},   {"silver", "c0c0c0"},
      {"red", "f00"},         {"lime", "0f0"},    {"blue", "00f"},      {"yellow", "ff0"},    {"cyan", "0ff"},
      {"aqua", "0ff"},        {"magenta", "f0f"}, {"fuchsia", "f0f"},   {"maroon", "800000"}, {"green", "008000"},
      {"navy", "000080"},     {"teal", "008080"}, {"purple", "800080"}, {"olive", "808000"},  {"orange", "ffa500"},
      {"transparent", "0000"}};
  const std::string colour = ascii_lower(text);
  if (named.contains(colour)) return hex_colour(named.at(colour));
  if (colour.starts_with('#')) return hex_colour(colour.substr(1));
  const std::size_t open = colour.find('(');
  if (!colour.ends_with(')') || !among(colour.substr(0, open), "rgb rgba")) return std::nullopt;
  return rgb_colour(colour.substr(open + 1, colour.size() - open - 2));
}

double Axes::scale() const { return turning_and_mirroring(*this).second; }
double Axes::distortion() const { return turning_and_mirroring(*this).first; }

std::optional<Transform> transform_of(std::string_view text) {
  Transform transform;
  if (text == "none") return transform;
  for (skip_separators(text); !text.empty(); skip_separators(text)) {
    const std::size_t open = text.find('(');
    const std::size_t close = text.find(')', open);
    if (close == std::string_view::npos) return std::nullopt;
    const std::string name = trimmed(text.substr(0, open));
    const auto values = numbers_of(text.substr(open + 1, close - open - 1)).value_or(std::vector<double>());
    const std::optional<Axes> axes = axes_of(name, values);
    if (!axes) return std::nullopt;
    transform.text += fmt::format("{}({}) ", name, fmt::join(values, " "));
    transform.axes = transform.axes * *axes;
    text.remove_prefix(close + 1);
  }
  return transform;
}

}  // namespace kindred::svg
