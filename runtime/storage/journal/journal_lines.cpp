#include "runtime/storage/journal/journal_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <utility>

#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"

namespace kindred {
namespace {

constexpr std::string_view serial_key = R"(,"serial":)";
constexpr std::string_view check_key = R"(,"check":")";
constexpr std::size_t check_digits = 8;

std::string seal_of(std::string_view body) {
  return std::string(check_key).append(checksum(body), 0, check_digits).append("\"}");
}

// Nothing unless the line is just as it was written.
std::optional<std::size_t> serial_of(std::string_view line) {
  const std::string_view body = line.substr(0, line.rfind(check_key));
  const std::size_t key = body.rfind(serial_key);
  if (key == std::string_view::npos || line.substr(body.size()) != seal_of(body)) return std::nullopt;
  std::size_t serial = 0;
  std::from_chars(body.data() + key + serial_key.size(), body.data() + body.size(), serial);
  return serial;
}

std::string_view next_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

// A line is one record, unless damage took a line feed and so joined a sound record to something else.
std::vector<std::string_view> pieces_of(std::string_view line) {
  std::vector<std::string_view> pieces;
  while (!line.empty()) {
    const std::size_t seal = line.find(check_key);
    const std::size_t end = seal == std::string_view::npos ? seal : seal + check_key.size() + check_digits + 2;
    pieces.push_back(line.substr(0, std::min(end, line.find(R"({"type":")", 1))));
    line.remove_prefix(pieces.back().size());
  }
  return pieces;
}

struct BrokenLine {
  std::size_t number = 0;
  std::size_t serial = 0;  // the one that was due
  bool cut_off = false;
};

std::string sentence_for(const BrokenLine& line, bool replaced, std::string_view source) {
  std::string_view what = "is damaged or was edited, and what fails its checksum is left out";
  if (line.cut_off) what = "was cut off by an interruption, and is left out";
  if (replaced) what = "holds something unreadable, but no record is missing there";
  return fmt::format("{}, line {}: {}.", source, line.number, what);
}

}  // namespace

std::string sealed(std::string_view line, std::size_t serial) {
  const std::string body = fmt::format("{}{}{}", line.substr(0, line.rfind('}')), serial_key, serial);
  return body + seal_of(body) + '\n';
}

std::vector<std::string_view> lines_if_sound(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(next_line(text));
    if (serial_of(lines.back()) != lines.size() - 1) return {};
  }
  return lines;
}

JournalLines unseal(std::string_view text, std::string_view source) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  JournalLines lines{.end = {.mid_line = !text.ends_with('\n')}};
  lines.header = next_line(text);
  lines.header_intact = serial_of(lines.header) == 0;

  std::map<std::size_t, JournalLine> intact;
  std::vector<BrokenLine> broken;
  for (std::size_t number = 2, due = 1; !text.empty(); ++number) {
    const bool cut_off = text.find('\n') == std::string_view::npos;
    for (const std::string_view piece : pieces_of(next_line(text))) {
      const std::size_t serial = serial_of(piece).value_or(0);
      if (serial != 0 && intact.try_emplace(serial, JournalLine{piece, number}).first->second.text == piece) {
        due = serial + 1;
      } else if (broken.empty() || broken.back().number != number) {
        broken.push_back({number, due, cut_off});
      }
    }
  }

  for (const BrokenLine& line : broken) {
    lines.damage.push_back(sentence_for(line, !line.cut_off && intact.contains(line.serial), source));
  }
  for (const auto& [serial, line] : intact) {
    if (const std::size_t missing = serial - lines.end.next_serial;
        std::cmp_greater(missing, std::ranges::count(broken, lines.end.next_serial, &BrokenLine::serial))) {
      lines.damage.push_back(
          fmt::format("{}, line {}: records are missing before it: {}.", source, line.number, missing));
    }
    lines.records.push_back(line);
    lines.end.next_serial = serial + 1;
  }
  return lines;
}

}  // namespace kindred
