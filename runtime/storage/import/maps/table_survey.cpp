#include "runtime/storage/import/maps/table_survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "runtime/common/files.hpp"
#include "runtime/common/formats/table_layout.hpp"
#include "runtime/common/text.hpp"
#include "runtime/storage/import/maps/joined_table.hpp"

namespace kindred {
namespace {

bool is_number(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return parse_number(cell).has_value();
}

struct Opening {
  CsvRow first;
  std::size_t width = 0;
  bool looks_like_header = true;
};

// Names are not numbers, and do not come again in their own columns unless the whole header does.
Opening opening_of(const std::filesystem::path& file, const TableText& text) {
  constexpr std::size_t rows_looked_at = 2000;
  Opening opening;
  CsvReader table(file, text, {}, CsvReader::Header::guessed);
  for (std::size_t row = 0; row < rows_looked_at && table.next(); ++row) {
    CsvRow cells(table.header().size());
    for (std::size_t column = 0; column < cells.size(); ++column) cells[column] = table.text(column);
    if (row == 0) opening.first = cells;
    std::size_t repeated = 0;
    for (std::size_t column = 0; row > 0 && column < opening.first.size(); ++column)
      repeated += !cells[column].empty() && cells[column] == opening.first[column] ? 1 : 0;
    if (repeated > 1 && cells != opening.first) opening.looks_like_header = false;
  }
  opening.width = table.header().size();
  if (4 * std::ranges::count_if(opening.first, is_number) > std::ssize(opening.first))
    opening.looks_like_header = false;
  return opening;
}

class Surveyor {
 public:
  explicit Surveyor(const SurveyRequest& request) : request_(request), survey_{.sheet = request.sheet} {
    survey_.columns.push_back({std::string(file_name_column)});
  }

  void add(const std::filesystem::path& file) {
    const std::string bytes = read_file(file);
    const bool is_first = &file == request_.files.data();
    if (is_first) choose_sheet(table_texts(file, bytes));
    for (const TableText& text : tables_named(file, bytes, survey_.sheet, {})) {
      const Opening opening = opening_of(file, text);
      if (is_first) survey_.has_header = request_.has_header.value_or(opening.looks_like_header);
      CsvRow names;
      for (std::size_t k = 1; !survey_.has_header && k <= opening.width; ++k)
        names.push_back(fmt::format("{} {}", request_.unnamed, k));
      if (survey_.has_header) std::ranges::transform(opening.first, std::back_inserter(names), column_name);
      CsvReader table(file, text, names, survey_.has_header ? CsvReader::Header::likeliest : CsvReader::Header::absent);
      add_rows(table);
    }
  }

  TableSurvey take() { return std::move(survey_); }

 private:
  void choose_sheet(const std::vector<TableText>& tables) {
    if (tables.size() < 2) return;
    for (const TableText& table : tables) survey_.sheets.push_back(table.sheet);
    if (survey_.sheet.empty())
      survey_.sheet =
          std::ranges::max_element(tables, {}, [](const TableText& table) { return table.text.size(); })->sheet;
  }

  void add_rows(CsvReader& table) {
    constexpr std::size_t most_cells = 1'000'000;
    std::vector<CsvReader::Column> sources(survey_.columns.size());
    for (std::size_t column = 0; column < table.header().size(); ++column) {
      const std::string& name = table.header()[column];
      if (name.empty() || std::ranges::count(table.header(), name) > 1) continue;
      if (survey_.find(name) == nullptr) survey_.columns.push_back({name, CsvRow(survey_.rows())});
      sources.resize(survey_.columns.size());
      sources[survey_.find(name) - survey_.columns.data()] = column;
    }
    const std::size_t share = std::max<std::size_t>(most_cells / sources.size() / request_.files.size(), 1000);
    for (std::size_t row = 0; table.next(); ++row) {
      const bool sampled = row < share && survey_.rows() * sources.size() < most_cells;
      for (std::size_t k = 0; k < sources.size(); ++k) {
        SurveyedColumn& column = survey_.columns[k];
        std::string cell = k == 0 ? table.file().filename().string() : table.value(sources[k]);
        column.has_blanks = column.has_blanks || cell.empty();
        if (!cell.empty() && (column.values.size() < most_surveyed_values || column.values.contains(cell)))
          ++column.values[cell];
        if (sampled) column.cells.push_back(std::move(cell));
      }
    }
  }

  const SurveyRequest& request_;
  TableSurvey survey_;
};

}  // namespace

bool SurveyedColumn::is_numeric() const {
  return !values.empty() && std::ranges::all_of(values, [](const auto& value) { return is_number(value.first); });
}

const SurveyedColumn* TableSurvey::find(std::string_view name) const {
  const auto found = std::ranges::find(columns, name, &SurveyedColumn::name);
  return found != columns.end() ? &*found : nullptr;
}

TableSurvey survey_tables(const SurveyRequest& request, const Progress& progress) {
  Surveyor surveyor(request);
  ProgressCounter counter(progress, request.files.size());
  for (const std::filesystem::path& file : request.files) {
    surveyor.add(file);
    counter.advance();
  }
  return surveyor.take();
}

}  // namespace kindred
