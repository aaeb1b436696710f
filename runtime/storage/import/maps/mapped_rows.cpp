#include "runtime/storage/import/maps/mapped_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "runtime/common/files.hpp"
#include "runtime/common/spelling.hpp"
#include "runtime/common/text.hpp"

namespace kindred {
namespace {

// As the last of a map's "columns", this ending stands for all the cells that remain.
constexpr std::string_view and_so_on = "...";

CsvReader open_table(const std::filesystem::path& file, TableText text, const TableMap& map) {
  std::vector<const CsvRow*> layouts{&map.usual.headless};
  for (const auto& [role, fields] : map.by_phase) layouts.push_back(&fields.headless);
  std::erase_if(layouts, [](const CsvRow* names) { return names->empty(); });
  if (layouts.empty()) return {file, std::move(text), map.columns, CsvReader::Header::likeliest};
  const auto [narrowest, widest] = std::ranges::minmax(layouts, {}, &CsvRow::size);
  if (widest->back().ends_with(and_so_on)) return {file, std::move(text), {}, CsvReader::Header::guessed};
  return {file, std::move(text), *widest, CsvReader::Header::absent, narrowest->size()};
}

}  // namespace

MappedRows::MappedRows(const std::filesystem::path& file, TableText text, const TableMap& map, ImportRecord& record)
    : map_(map),
      record_(record),
      sheet_(text.sheet),
      table_(open_table(file, std::move(text), map)),
      header_row_(table_.row()),
      fields_(&map.usual),
      usable_look_ups_(map.look_ups.size()) {
  record_.columns_seen.insert(table_.header().begin(), table_.header().end());
  for (const auto& [role, fields] : map.by_phase)
    record_.columns_seen.insert(fields.headless.begin(), fields.headless.end());
  record_.columns_seen.insert(map.usual.headless.begin(), map.usual.headless.end());
  gather_wide_columns();
}

void MappedRows::gather_wide_columns() {
  const CsvRow& names = map_.usual.headless;
  if (!names.empty() && names.back().ends_with(and_so_on)) {
    const std::string column = names.back().substr(0, names.back().size() - and_so_on.size());
    for (std::size_t cell = names.size() - 1; cell < table_.header().size(); ++cell)
      wide_.push_back({std::to_string(wide_.size() + 1), {{column, cell}}});
  }
  CsvRow headings;
  for (std::size_t cell = 0; cell < table_.header().size(); ++cell) {
    for (const auto& [column, pattern] : map_.wide) {
      const auto heading = marked_part(pattern, table_.header()[cell], WholePart::word);
      if (!heading || heading->empty() || std::ranges::count(map_.columns, table_.header()[cell]) > 0) continue;
      const std::size_t place = place_among(headings, *heading);
      if (place == wide_.size()) wide_.push_back({*heading});
      if (!wide_[place].cells.emplace(column, cell).second)
        table_.fail(
            fmt::format(R"(two columns fit "{}" with "{}". Rename one, or narrow the pattern.)", pattern, *heading));
    }
  }
  if (wide_.empty() && !map_.wide.empty())
    table_.fail(fmt::format(R"(no column fits the map's "wide" pattern "{}". Correct it.)", map_.wide.begin()->second));
  for (const WideTrial& trial : wide_) {
    record_.columns_seen.insert({std::string(position_column), std::string(heading_column)});
    for (const auto& [column, cell] : trial.cells) record_.columns_seen.insert(column);
  }
}

bool MappedRows::next() {
  fields_ = &map_.usual;
  if (position_ > 0 && position_ < wide_.size()) {
    ++position_;
    return true;
  }
  position_ = 1;
  if (!table_.next()) return false;
  if (map_.wide.empty() && !wide_.empty() && table_.header().size() > map_.usual.headless.size() - 1 + wide_.size())
    table_.fail("this row is longer than the first. Give every row the same number of cells.");
  return true;
}

std::optional<MappedCell> MappedRows::own_cell(const std::string& column) const {
  const auto at = [&](std::size_t place) { return MappedCell{table_.text(place), table_.value(place)}; };
  if (!wide_.empty()) {
    const WideTrial& trial = wide_[position_ - 1];
    if (trial.cells.contains(column)) return at(trial.cells.at(column));
    if (map_.wide.contains(column)) return MappedCell();
    const std::string text = column == position_column ? std::to_string(position_) : trial.heading;
    if (column == position_column || column == heading_column) return MappedCell{text, text};
  }
  const CsvRow& names = fields_->headless;
  if (names.empty()) return table_.column(column) ? std::optional(at(*table_.column(column))) : std::nullopt;
  const auto found = std::ranges::find(names, column);
  return found != names.end() ? std::optional(at(found - names.begin())) : std::nullopt;
}

std::optional<MappedCell> MappedRows::looked_up_cell(std::size_t look_up, const std::string& column) {
  const LookUp& described = map_.look_ups[look_up];
  const auto among_earlier = [&](const MapField& field) {
    const std::size_t before = std::exchange(usable_look_ups_, look_up);
    std::string key = field.verbatim || !is_blank(field) ? get(field) : "";
    usable_look_ups_ = before;
    return key;
  };
  std::string name = described.file.filename().string();
  if (const std::size_t mark = name.find("{}"); mark != std::string::npos) {
    const std::string id = among_earlier(fields_->participant);
    if (id.find_first_of("/\\") != std::string::npos)
      table_.fail(fmt::format(R"(the ID "{}" cannot be part of a file's name. Change it.)", id));
    name.replace(mark, 2, id);
  }
  const std::filesystem::path file = described.file.parent_path() / name;
  auto table = record_.joined.find({look_up, file});
  if (table == record_.joined.end()) {
    const std::string bytes = read_file(file);
    record_.inputs.push_back({file.string(), checksum(bytes)});
    table = record_.joined.try_emplace({look_up, file}, described, file, bytes).first;
    record_.columns_seen.insert(table->second.header().begin(), table->second.header().end());
  }
  const CsvRow& header = table->second.header();
  const auto place = std::ranges::find(header, column);
  if (place == header.end()) return std::nullopt;
  CsvRow keys;
  for (const auto& [key, field] : described.keys) keys.push_back(among_earlier(field));
  if (std::ranges::all_of(keys, &std::string::empty)) return MappedCell();
  const std::vector<MappedCell>* const row = table->second.row(keys);
  if (row == nullptr)
    table_.fail(
        fmt::format(R"("{}" is not in {}. Add it, or leave such rows out with "keep".)", fmt::join(keys, ", "), name));
  return (*row)[place - header.begin()];
}

std::optional<MappedCell> MappedRows::cell(const std::string& column, std::optional<std::size_t> look_up) {
  if (look_up) return *look_up < usable_look_ups_ ? looked_up_cell(*look_up, column) : std::nullopt;
  std::optional<MappedCell> found = own_cell(column);
  for (std::size_t other = 0; !found && other < usable_look_ups_; ++other) found = looked_up_cell(other, column);
  return found;
}

void MappedRows::fail_for_want_of(const std::string& column) const {
  const CsvRow& names = fields_->headless.empty() ? table_.header() : fields_->headless;
  table_.fail_at(header_row_, fmt::format(R"({} lacks "{}", which row {} needs. {:.300})",
                                          fields_->headless.empty() ? "the header" : R"(the map's "columns")", column,
                                          table_.row(), suggestion(column, names)));
}

bool MappedRows::is_absent(const MapField& field) {
  if (field.source == MapField::Source::column) return !cell(field.text, field.look_up);
  return !field.parts.empty() &&
         std::ranges::all_of(field.parts, [&](const MapField& part) { return is_absent(part); });
}

bool MappedRows::is_blank(const MapField& field) {
  if (field.source == MapField::Source::column)
    return cell(field.text, field.look_up).value_or(MappedCell()).value.empty();
  return !field.parts.empty() && std::ranges::all_of(field.parts, [&](const MapField& part) { return is_blank(part); });
}

std::optional<std::string> MappedRows::objection(const RowFilter& filter) {
  for (const auto& [column, values] : filter) {
    const std::optional<MappedCell> own = cell(column);
    if (!own) fail_for_want_of(column);
    if (values.find(own->text) == nullptr) return fmt::format("{} is \"{}\"", column, own->text);
  }
  return std::nullopt;
}

CsvRow MappedRows::parts(const MapField& field) {
  if (field.parts.empty()) return {get(field)};
  CsvRow filled;
  const MapField* first_present = nullptr;
  for (const MapField& part : field.parts) {
    // Any one of several columns may stand in for the rest, but an ID needs them all.
    if (is_absent(part) && !field.verbatim) continue;
    if (first_present == nullptr) first_present = &part;
    if (is_blank(part) && !is_absent(part)) continue;
    if (std::string text = get(part); !text.empty()) filled.push_back(std::move(text));
  }
  const bool all_blank = filled.empty() && is_blank(field);
  if (all_blank) return {get(first_present != nullptr ? *first_present : field.parts.front())};
  return filled;
}

MappedCell MappedRows::source_of(const MapField& field) {
  std::string text = field.source == MapField::Source::sheet ? sheet_ : field.text;
  if (field.source == MapField::Source::file) {
    const bool with_folders = field.patterns.front().find_first_of("/\\") != std::string::npos;
    text = (with_folders ? std::filesystem::absolute(table_.file()) : table_.file().filename()).generic_string();
  } else if (field.source == MapField::Source::column) {
    if (std::optional<MappedCell> own = cell(field.text, field.look_up))
      return {own->text, field.verbatim ? own->text : own->value};
    if (!field.optional) fail_for_want_of(field.text);
    record_.files_lacking[field.text].insert(table_.place());
    text.clear();
  } else if (field.source == MapField::Source::parts) {
    CsvRow filled = parts(field);
    const auto is_none = [](const std::string& part) { return spelling_key(part) == "none"; };
    if (!field.verbatim && !std::ranges::all_of(filled, is_none)) std::erase_if(filled, is_none);
    const auto differs = [&](const std::string& other) { return spelling_key(other) != spelling_key(filled.front()); };
    if (const auto other = std::ranges::find_if(filled, differs); !field.joint && other != filled.end()) {
      std::vector<std::string> columns(field.parts.size());
      std::ranges::transform(field.parts, columns.begin(), &MapField::text);
      table_.fail(
          fmt::format(R"(the columns {} give the {} as both "{}" and "{}". Empty one, or name only one in the map.)",
                      fmt::join(columns, ", "), field.name, filled.front(), *other));
    }
    text = fmt::to_string(fmt::join(std::span(filled).first(field.joint || filled.empty() ? filled.size() : 1),
                                    field.joint.value_or("")));
  }
  return {text, text};
}

std::string MappedRows::get(const MapField& field) {
  return field.is_given() ? translated(field, source_of(field)) : "";
}

std::string MappedRows::translated(const MapField& field, const MappedCell& source) {
  // What the map says comes first: an empty cell or NA can be an answer.
  if (const std::string* const listed = field.values.find_exact(source.text)) return *listed;
  std::string text = source.value;
  if (text.empty() || field.missed.find(text) != nullptr) return {};
  if (!field.patterns.empty()) text = by_pattern(field, text);
  if (field.missed.find(text) != nullptr) return {};
  if (field.values.empty()) return text;
  if (const std::string* const listed = field.values.find(text)) return *listed;
  if (text.empty() || spelling_key(text) == "none") return {};
  table_.fail(fmt::format(
      R"(the {} "{}" is not in the map. Add it to that field's "values"{}, or leave such rows out with "keep".)",
      field.name, text, field.name == "response" ? R"( or "missed")" : ""));
}

std::string MappedRows::by_pattern(const MapField& field, const std::string& text) {
  for (const std::string& pattern : field.patterns) {
    const bool in_path = field.source == MapField::Source::file && pattern.find_first_of("/\\") != std::string::npos;
    const auto part = marked_part(in_path && !pattern.starts_with('*') ? "*/" + pattern : pattern, text, field.whole);
    if (!part) continue;
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    const bool open_ended = pattern.find("{}*") != std::string::npos || pattern.find("*{}") != std::string::npos;
    if (field.whole == WholePart::number && open_ended && part->size() == 1 &&
        std::ranges::count_if(text, is_digit) > 1 && &field == fields_->item.fields.data()) {
      table_.fail(fmt::format(R"(the pattern "{}" takes only one digit of "{}" as the code. Say what stands on each )"
                              R"(side of it, or look the names up with "name" and "items".)",
                              pattern, text));
    }
    return *part;
  }
  if (spelling_key(text) == "none") return {};
  table_.fail(fmt::format(R"("{}" does not fit the map's pattern for {}, "{}". Correct either.)", text, field.name,
                          fmt::join(field.patterns, R"(" or ")")));
}

}  // namespace kindred
