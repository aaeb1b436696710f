#include "runtime/common/formats/cell_splitter.hpp"

#include <csv.h>

#include <utility>

#include "runtime/common/spelling.hpp"
#include "runtime/common/text.hpp"

namespace kindred {
namespace {

// One tab for each run of spaces outside quotation marks.
std::string with_tabs(std::string_view line, char quote) {
  std::string tabbed;
  bool quoted = false;
  for (const char letter : trimmed(line)) {
    quoted = quoted != (letter == quote);
    const bool blank = !quoted && (letter == ' ' || letter == '\t');
    if (!blank || !tabbed.ends_with('\t')) tabbed += blank ? '\t' : letter;
  }
  return tabbed;
}

}  // namespace

CellSplitter::CellSplitter(Dialect dialect) : dialect_(dialect), state_(std::make_unique<csv_parser>()) {
  csv_init(state_.get(), CSV_STRICT | CSV_REPALL_NL);
  csv_set_delim(state_.get(), dialect.separator == ' ' ? '\t' : dialect.separator);
  csv_set_quote(state_.get(), dialect.quote);
  csv_set_space_func(state_.get(), [](unsigned char letter) { return letter == ' ' ? 1 : 0; });
}

CellSplitter::~CellSplitter() { csv_free(state_.get()); }

CellSplitter::Outcome CellSplitter::feed(std::string_view line) {
  const std::string tabbed = dialect_.separator == ' ' ? with_tabs(line, dialect_.quote) : "";
  if (dialect_.separator == ' ') line = tabbed;
  ended_ = false;
  if (!parse(line)) return Outcome::stray_quote;
  if (!line.ends_with('\n') && !line.ends_with('\r')) parse("\n");
  return ended_ ? Outcome::record : Outcome::open_quote;
}

std::vector<std::string> CellSplitter::take_cells() { return std::exchange(cells_, {}); }

bool CellSplitter::parse(std::string_view bytes) {
  const auto on_cell = [](void* text, std::size_t size, void* self) {
    static_cast<CellSplitter*>(self)->cells_.push_back(without_padding({static_cast<const char*>(text), size}));
  };
  const auto on_record = [](int, void* self) { static_cast<CellSplitter*>(self)->ended_ = true; };
  return csv_parse(state_.get(), bytes.data(), bytes.size(), on_cell, on_record, this) == bytes.size();
}

std::vector<std::string> cells_in(std::string_view line, Dialect dialect) {
  CellSplitter splitter(dialect);
  splitter.feed(line);
  return splitter.take_cells();
}

}  // namespace kindred
