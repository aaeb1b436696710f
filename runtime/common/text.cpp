#include "runtime/common/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

namespace kindred {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      diagonal =
          std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == to[i - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

}  // namespace

std::string trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(blanks) - first + 1));
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::size_t start_of_last_character(std::string_view text) {
  std::size_t start = text.empty() ? 0 : text.size() - 1;
  while (start > 0 && (static_cast<unsigned char>(text[start]) & 0xC0) == 0x80) --start;
  return start;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  if (trimmed(text).empty()) return pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    pieces.push_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return pieces;
}

std::size_t place_among(std::vector<std::string>& names, const std::string& name) {
  const std::size_t place = std::ranges::find(names, name) - names.begin();
  if (place == names.size()) names.push_back(name);
  return place;
}

std::optional<double> parse_number(std::string_view text) {
  double value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || stop != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string counted(double count, std::string_view noun) {
  std::string digits = fmt::format("{:.10g}", count);
  for (std::size_t end = std::min(digits.find('.'), digits.size()); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return fmt::format("{} {}{}", digits, noun, count == 1 ? "" : "s");
}

bool could_be_slip(std::string_view typed, std::string_view meant) {
  const auto letters = [](std::string_view name) {
    std::string text = ascii_lower(name);
    std::erase_if(text, [](char letter) { return letter >= '0' && letter <= '9'; });
    return text;
  };
  const std::string one = letters(typed);
  const std::string other = letters(meant);
  const std::size_t edits = edit_distance(one, other);
  return other.size() > 2 &&
         (edits == 1 || (edits == 2 && (other.size() > 5 || std::ranges::is_permutation(one, other))));
}

std::string suggestion(std::string_view typed, std::span<const std::string> choices) {
  const std::string lower = ascii_lower(typed);
  const auto distance = [&](const std::string& choice) { return edit_distance(lower, ascii_lower(choice)); };
  const auto closest = std::ranges::min_element(choices, {}, distance);
  if (closest != choices.end() && distance(*closest) <= std::max<std::size_t>(2, closest->size() / 3)) {
    return fmt::format("Did you mean \"{}\"?", *closest);
  }
  return fmt::format("The choices are: {}.", fmt::join(choices, ", "));
}

}  // namespace kindred
