#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Every line of a journal ends with its serial number and a checksum. They tell a line that was torn and then written
// again, which costs nothing, from one that was changed or lost.
namespace kindred {

// `line` is a JSON object, and the result ends with a line feed. The header's serial number is 0.
std::string sealed(std::string_view line, std::size_t serial);

struct JournalLine {
  std::string_view text;
  std::size_t number = 0;  // in the file, from 1
};

// What a writer must know to go on with a journal.
struct JournalEnd {
  std::size_t next_serial = 1;
  bool mid_line = false;
};

struct JournalLines {
  std::string_view header;
  bool header_intact = false;
  std::vector<JournalLine> records;  // the intact ones, once each, in the order of their serial numbers
  JournalEnd end;
  std::vector<std::string> damage;  // a sentence for each line that is left out or missing
};

// The result points into `text`. `source` names the journal in messages.
JournalLines unseal(std::string_view text, std::string_view source);

// Every line, the header first, if each is as it was written and in its place. Otherwise none.
std::vector<std::string_view> lines_if_sound(std::string_view text);

}  // namespace kindred
