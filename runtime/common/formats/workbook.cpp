#include "runtime/common/formats/workbook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>
#include <vector>

#include "models/core/errors.hpp"
#include "runtime/common/csv.hpp"
#include "runtime/common/formats/zipped_xml.hpp"
#include "runtime/common/text.hpp"

namespace kindred {
namespace {

void limit_text(std::size_t bytes) {
  if (bytes > 1U << 30) throw UnreadableBook("it holds over 1 GiB of text");
}

std::size_t index_in(std::string_view digits, std::size_t least, std::size_t end) {
  std::size_t index = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), index);
  if (error != std::errc() || index < least || index >= end) throw UnreadableBook();
  return index;
}

struct LinkedPart {
  std::string type;
  std::string file;
};

// The parts that one part of the archive names, by their IDs.
std::map<std::string, LinkedPart> links_of(const ZippedXml& book, const std::filesystem::path& part) {
  std::map<std::string, LinkedPart> links;
  const std::filesystem::path folder = part.parent_path();
  book.scan((folder / "_rels" / part.filename()).generic_string() + ".rels", [&](const XmlTag& tag) {
    links[std::string(tag["Id"])] = {std::string(tag["Type"]),
                                     (folder / tag["Target"]).lexically_normal().relative_path().generic_string()};
  });
  return links;
}

std::string part_of_type(const std::map<std::string, LinkedPart>& links, std::string_view type) {
  const auto found = std::ranges::find_if(links, [&](const auto& link) { return link.second.type.ends_with(type); });
  return found == links.end() ? "" : found->second.file;
}

// Joins the runs of one cell's text, without the phonetic guides that Japanese text carries.
class TextRuns {
 public:
  void open(std::string_view name) { in_guide_ = in_guide_ || name == "rPh"; }
  void close(std::string_view name, const std::string& text) {
    if (name == "rPh") in_guide_ = false;
    if ((name == "t" || name == "v") && !in_guide_) limit_text(text_.append(text).size());
  }
  // XML cannot hold control characters, so a carriage return, say, is written _x000D_.
  std::string take() {
    for (auto at = text_.find("_x00"); at != std::string::npos && at + 7 <= text_.size();
         at = text_.find("_x00", at + 1)) {
      unsigned code = 0;
      const char* const stop = std::from_chars(&text_[at + 4], &text_[at + 6], code, 16).ptr;
      if (stop == &text_[at + 6] && *stop == '_' && code < 128) text_.replace(at, 7, 1, static_cast<char>(code));
    }
    return std::exchange(text_, {});
  }

 private:
  std::string text_;
  bool in_guide_ = false;
};

std::vector<std::string> shared_texts(const ZippedXml& book, const std::string& part) {
  std::vector<std::string> texts;
  if (part.empty()) return texts;
  TextRuns runs;
  std::size_t bytes = 0;
  const auto close = [&](std::string_view name, const std::string& text) {
    runs.close(name, text);
    if (name == "si") limit_text(bytes += sizeof(std::string) + texts.emplace_back(runs.take()).size());
  };
  book.scan(part, [&](const XmlTag& tag) { runs.open(tag.name); }, close);
  return texts;
}

class SheetReader {
 public:
  explicit SheetReader(const std::vector<std::string>& shared) : shared_(shared) {}

  // A row or a cell that does not give its place follows the one before.
  void open(const XmlTag& tag) {
    runs_.open(tag.name);
    if (tag.name == "row") {
      row_ = tag["r"].empty() ? row_ + 1 : index_in(tag["r"], 1, most_cells);
      column_ = 0;
    } else if (tag.name == "c") {
      const std::string_view letters = tag["r"].substr(0, tag["r"].find_first_of("0123456789"));
      column_ = letters.empty() ? column_ + 1 : 0;
      for (const char letter : letters) column_ = 26 * column_ + (letter - 'A' + 1);
      type_ = tag["t"];
      formula_.clear();
    }
  }

  void close(std::string_view name, const std::string& text) {
    runs_.close(name, text);
    if (name == "f") formula_ = '=' + text;
    if (name == "c") add_cell(cell_text(runs_.take()));
  }

  // Every row gets the same number of cells, as when a spreadsheet saves CSV.
  [[nodiscard]] std::string csv() const {
    std::string text;
    for (const auto& [cells, count] : lines_) text.append(cells).append(width_ - count, ',') += '\n';
    return text;
  }

 private:
  static constexpr std::size_t most_cells = 100'000'000;
  static constexpr std::size_t most_lines = 10'000'000;
  struct Line {
    std::string cells;
    std::size_t count = 1;
  };

  [[nodiscard]] std::string cell_text(const std::string& value) const {
    // A formula that no spreadsheet has worked out must not pass for an empty cell.
    if (value.empty()) return type_ == "str" ? "" : formula_;
    if (type_ == "s") return shared_[index_in(value, 0, shared_.size())];
    if (type_ == "b") return value == "0" || value == "false" ? "false" : "true";
    const std::optional<double> number = type_.empty() || type_ == "n" ? parse_number(value) : std::nullopt;
    return number ? fmt::format("{:.16g}", *number) : value;  // Excel stores 1.1 as 1.1000000000000001
  }

  void add_cell(const std::string& text) {
    if (text.empty()) return;
    if (row_ == 0 || row_ < lines_.size() || row_ > most_lines) throw UnreadableBook();
    width_ = std::max(width_, column_);
    if (width_ > most_cells / row_) throw UnreadableBook("its sheet spans over 100 million cells");
    limit_text(bytes_ += text.size());
    lines_.resize(row_);
    auto& [cells, count] = lines_.back();
    if (column_ < count + (cells.empty() ? 0 : 1)) throw UnreadableBook();
    cells.append(column_ - std::exchange(count, column_), ',') += quoted_if_need_be(text);
  }

  const std::vector<std::string>& shared_;
  std::vector<Line> lines_;
  std::size_t width_ = 0;
  std::size_t bytes_ = 0;
  std::size_t row_ = 0;  // from 1, like the column
  std::size_t column_ = 0;
  std::string type_;
  std::string formula_;
  TextRuns runs_;
};

std::vector<TableText> filled_sheets(const ZippedXml& book) {
  const std::string main_part = part_of_type(links_of(book, ""), "/officeDocument");
  std::map<std::string, LinkedPart> links = links_of(book, main_part);
  const std::vector<std::string> shared = shared_texts(book, part_of_type(links, "/sharedStrings"));
  std::vector<TableText> filled;
  std::size_t bytes = 0;
  book.scan(main_part, [&](const XmlTag& entry) {
    if (entry.name != "sheet") return;
    SheetReader sheet(shared);
    book.scan(links[std::string(entry["id"])].file, std::bind_front(&SheetReader::open, &sheet),
              std::bind_front(&SheetReader::close, &sheet));
    std::string text = sheet.csv();
    limit_text(bytes += text.size());
    if (!text.empty()) filled.push_back({std::move(text), std::string(entry["name"]), true});
  });
  if (filled.empty()) throw UnreadableBook("no sheet of this workbook holds anything");
  return filled;
}

}  // namespace

bool is_workbook(std::string_view bytes) { return bytes.starts_with("PK\x03\x04"); }

std::vector<TableText> sheets_of(const std::filesystem::path& file, std::string_view bytes) {
  try {
    return filled_sheets(ZippedXml(bytes));
  } catch (const UnreadableBook& cause) {
    throw InputError(fmt::format("{}: {}. Save the sheet with the trials as CSV.", file.string(), cause.what()));
  }
}

}  // namespace kindred
