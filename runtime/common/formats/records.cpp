#include "runtime/common/formats/records.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "runtime/common/csv.hpp"
#include "runtime/common/json.hpp"
#include "runtime/common/json_text.hpp"
#include "runtime/common/text.hpp"

namespace kindred {
namespace {

using NamedCells = std::map<std::size_t, std::string>;  // by column

class RecordTable {
 public:
  explicit RecordTable(std::filesystem::path file) : file_(std::move(file)) {}

  std::size_t column(const std::string& name) {
    const auto [place, is_new] = places_.try_emplace(ascii_lower(name), names_.size());
    if (is_new) names_.push_back(name);
    return place->second;
  }
  [[nodiscard]] const std::string& name(std::size_t column) const { return names_[column]; }

  void count(std::size_t bytes) {
    bytes_ += bytes;
    if (bytes_ > 1U << 30)
      throw InputError(fmt::format("{}: as a table, this is over the limit of 1 GiB. Split it.", file_.string()));
  }

  // The rows go by their lines, from 2 on.
  std::string csv(const std::map<std::size_t, NamedCells>& rows) {
    count(rows.size() * names_.size());
    std::string text;
    for (const std::string& name : names_) text.append(text.empty() ? "" : ",").append(quoted_if_need_be(name));
    for (std::size_t line = 1; const auto& [own_line, cells] : rows) {
      text.append(own_line - std::exchange(line, own_line), '\n');
      std::size_t written = 0;
      for (const auto& [column, cell] : cells)
        text.append(column - std::exchange(written, column), ',') += quoted_if_need_be(cell);
      if (!cells.empty()) text.append(names_.size() - 1 - written, ',');
    }
    return text + '\n';
  }

 private:
  std::filesystem::path file_;
  std::vector<std::string> names_;
  std::map<std::string, std::size_t> places_;
  std::size_t bytes_ = 0;
};

// A frame is written when it ends, and so after those within it.
class EprimeLog {
 public:
  explicit EprimeLog(const std::filesystem::path& file) : file_(file), table_(file) {}

  void read(const std::string& text, std::size_t line) {
    const std::size_t colon = text.find(':');
    if (text == "*** Header Start ***" || text == "*** LogFrame Start ***") {
      require_closed();
      opened_at_ = line;
      values_.clear();
    } else if (text == "*** Header End ***") {
      opened_at_ = 0;
      header_ = std::exchange(values_, {});
    } else if (text == "*** LogFrame End ***" && opened_at_ > 0) {
      close_frame();
    } else if (colon != std::string::npos && colon > 0 && opened_at_ > 0) {
      values_[table_.column(text.substr(0, colon))] = trimmed(text.substr(colon + 1));
    } else if (text.starts_with("Level:")) {
      level_ = parse_number(trimmed(text.substr(colon + 1))).value_or(0);
    }
  }

  std::string csv() {
    require_closed();
    for (auto& [line, cells] : rows_) inherit(cells, header_, "");
    return table_.csv(rows_);
  }

 private:
  void require_closed() const {
    if (opened_at_ == 0) return;
    throw InputError(
        fmt::format("{}, row {}: the frame that starts here never ends. Copy the file again, or remove that frame.",
                    file_.string(), opened_at_));
  }

  void inherit(NamedCells& cells, const NamedCells& outer, const std::string& level) {
    for (const auto& [column, value] : outer) {
      table_.count(value.size() + sizeof(NamedCells::value_type));
      if (!cells.try_emplace(column, value).second && !level.empty())
        cells[table_.column(fmt::format("{}[{}]", table_.name(column), level))] = value;
    }
  }

  void close_frame() {
    bool has_inner = false;
    for (auto row = levels_.rbegin(); row != levels_.rend() && row->second > level_; ++row) {
      inherit(rows_[row->first], values_, fmt::to_string(level_));
      row->second = level_;
      has_inner = true;
    }
    if (!has_inner) {
      const std::size_t line = std::max<std::size_t>(opened_at_, 2);
      rows_[line] = values_;
      levels_[line] = level_;
    }
    opened_at_ = 0;
  }

  std::filesystem::path file_;
  RecordTable table_;
  NamedCells header_;
  NamedCells values_;
  std::size_t opened_at_ = 0;
  double level_ = 0;
  std::map<std::size_t, NamedCells> rows_;
  std::map<std::size_t, double> levels_;  // of the outermost frame that each row has the values of
};

}  // namespace

bool is_eprime_log(std::string_view text) { return trimmed(text.substr(0, 100)).starts_with("*** Header Start ***"); }

std::string eprime_as_csv(const std::filesystem::path& file, std::string_view text) {
  EprimeLog log(file);
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::size_t end = std::min(text.find('\n'), text.size() - 1);
    log.read(trimmed(text.substr(0, end + 1)), line);
    text.remove_prefix(end + 1);
  }
  return log.csv();
}

bool is_json_list(std::string_view text) {
  const std::string start = trimmed(text.substr(0, 100));
  return start.starts_with('[') && trimmed(start.substr(1)).starts_with('{');
}

std::string json_list_as_csv(const std::filesystem::path& file, std::string_view text) {
  RecordTable table(file);
  std::map<std::size_t, NamedCells> rows;
  const Json list = Json::parse(text, file.string());
  for (const Json& trial : list.items()) {
    NamedCells& cells = rows[rows.size() + 2];
    for (const Json& value : trial.members())
      cells[table.column(value.key().empty() ? "unnamed" : value.key())] = as_typed(value);
  }
  return table.csv(rows);
}

}  // namespace kindred
