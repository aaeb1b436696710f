#include "runtime/storage/import/similarity_matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "runtime/common/names.hpp"
#include "runtime/common/text.hpp"

namespace kindred {
namespace {

class MatrixReader {
 public:
  explicit MatrixReader(const NamedGrid& grid) : grid_(grid) {
    find_name_column();
    find_items();
    cells_.resize(size() * size());
    for (const auto& [row_key, row] : rows_) {
      for (const auto& [column_key, column] : columns_) {
        cells_[places_.at(row_key) * size() + places_.at(column_key)] = grid.number(grid.rows[row], column);
      }
    }
  }

  CategoryRatings read(bool dissimilarities) {
    read_pairs();
    if (category_.pairs.empty()) grid_.fail("no pair of items has a number. Check that this is the similarity matrix.");
    check_diagonal(dissimilarities);
    for (models::RatedPair& pair : category_.pairs) pair.similarity *= dissimilarities ? -1 : 1;
    return category_;
  }

 private:
  using Places = std::map<std::string, std::size_t>;  // by comparable name

  [[nodiscard]] std::size_t size() const { return category_.items.size(); }
  [[nodiscard]] const std::string& row_name(std::size_t row) const { return grid_.rows[row].cells[names_].text; }

  // Row numbers or an empty margin may come before the names.
  void find_name_column() {
    Places header;
    for (std::size_t column = 0; column < grid_.width(); ++column) header[comparable_name(grid_.name(column))] = column;
    header.erase("");
    for (; names_ < grid_.width(); ++names_) {
      const auto in_header = [&](const NamedGrid::Row& row) {
        return header.contains(comparable_name(row.cells[names_].text));
      };
      const std::size_t shared = std::ranges::count_if(grid_.rows, in_header);
      if (shared > 0 && 2 * (shared + 1) >= std::min(header.size(), grid_.rows.size())) return;
    }
    grid_.fail(
        "this is not a matrix with the items' names both across its first row and down its first column. Add the "
        "names, after one corner cell; a list with one pair to a row must be made into a matrix first.");
  }

  void find_items() {
    for (std::size_t column = 0; column < grid_.width(); ++column) {
      const std::string& name = grid_.name(column);
      if (column == names_ || (column < names_ && name.empty())) continue;
      if (name.empty() && grid_.has_numbers(column))
        grid_.fail(grid_.header, fmt::format("column {} has no name. Add it.", column + 1));
      if (!name.empty() && !columns_.emplace(comparable_name(name), column).second) {
        grid_.fail(grid_.header, fmt::format("two columns are named \"{}\". Rename or remove one.", name));
      }
    }
    for (std::size_t row = 0; row < grid_.rows.size(); ++row) {
      const std::vector<NamedGrid::Cell>& cells = grid_.rows[row].cells;
      const std::string key = comparable_name(row_name(row));
      const bool numbers =
          std::ranges::any_of(columns_, [&](const auto& column) { return cells[column.second].number.has_value(); });
      if (!numbers && !columns_.contains(key)) continue;  // a note
      if (key.empty()) grid_.fail(grid_.rows[row], "the row has no name. Add the item's name, or remove the row.");
      if (!rows_.emplace(key, row).second) {
        grid_.fail(grid_.rows[row], fmt::format("\"{}\" has a row already. Rename or remove one.", row_name(row)));
      }
    }
    std::erase_if(columns_, [&](const auto& column) {
      return !rows_.contains(column.first) && !grid_.has_numbers(column.second);
    });
    drop_summaries();
    check_both_sides();
    std::map<std::string, std::string> names;
    for (const auto& [key, row] : rows_) names.emplace(key, row_name(row));
    for (const auto& [key, column] : columns_) names.emplace(key, grid_.name(column));
    if (names.size() > most_category_items) {
      grid_.fail(fmt::format("there are {} items, and the limit is {}. Give one matrix for each category.",
                             names.size(), most_category_items));
    }
    for (const auto& [key, name] : names) {
      places_[key] = size();
      category_.items.push_back(name);
    }
  }

  // A "count" or an "N" that is on both sides is an item.
  void drop_summaries() {
    std::vector<std::string> dropped;
    for (const Places& side : {rows_, columns_}) {
      for (const auto& [key, place] : side) {
        const bool both = rows_.contains(key) && columns_.contains(key);
        const bool plainly =
            key == "mean" || key == "average" || key == "total" || key == "sum" || key == "sd" || key == "std";
        if (!plainly && (both || !names_a_summary(key))) continue;
        if (rows_.erase(key) + columns_.erase(key) > 0) dropped.push_back(key);
      }
    }
    if (dropped.empty()) return;
    category_.notices.push_back(
        fmt::format("In the matrix, these are taken for summaries, not items: {}.", fmt::join(dropped, ", ")));
  }

  // Only a triangle without its diagonal may lack a row and a column, and then at opposite ends.
  void check_both_sides() const {
    const auto alone = [](Places side, const Places& other) {
      std::erase_if(side, [&](const auto& entry) { return other.contains(entry.first); });
      return side;
    };
    const Places rows = alone(rows_, columns_);
    const Places columns = alone(columns_, rows_);
    if (rows.empty() && columns.empty()) return;
    if (rows.size() == 1 && columns.size() == 1) {
      const auto [top, foot] = std::ranges::minmax_element(rows_, {}, &Places::value_type::second);
      const auto [left, far] = std::ranges::minmax_element(columns_, {}, &Places::value_type::second);
      if ((*rows.begin() == *foot && *columns.begin() == *left) || (*rows.begin() == *top && *columns.begin() == *far))
        return;
    }
    if (rows.empty()) {
      grid_.fail(grid_.header, fmt::format("\"{}\" has a column but no row. Add its row, or remove the column.",
                                           grid_.name(columns.begin()->second)));
    }
    std::vector<std::string> spare;
    spare.reserve(columns.size());
    for (const auto& [key, column] : columns) spare.push_back(grid_.name(column));
    const std::size_t row = rows.begin()->second;
    grid_.fail(grid_.rows[row],
               fmt::format("\"{}\" has a row but no column. {}", row_name(row),
                           spare.empty() ? "Add its column, or remove the row." : suggestion(row_name(row), spare)));
  }

  void read_pairs() {
    std::size_t unequal = 0;
    std::size_t padded = 0;
    std::size_t twice_not_zero = 0;
    for (std::size_t i = 0; i < size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const std::optional<double> below = cells_[i * size() + j];
        const std::optional<double> above = cells_[j * size() + i];
        if (!below && !above) continue;
        const double one = below ? *below : *above;
        const double other = above.value_or(one);
        category_.pairs.push_back({j, i, (one + other) / 2});
        unequal += std::abs(one - other) > 1e-9 * std::abs(one) ? 1 : 0;
        padded += (one == 0) != (other == 0) ? 1 : 0;
        twice_not_zero += one != 0 && other != 0 ? 1 : 0;
      }
    }
    if (padded > 0 && twice_not_zero == 0) {
      for (models::RatedPair& pair : category_.pairs) pair.similarity *= 2;
      category_.notices.emplace_back("One triangle of the matrix is all zeros, which are taken for blanks.");
    } else if (unequal > 0) {
      category_.notices.push_back(
          fmt::format("The matrix is not symmetric: the two values are averaged for {} of its pairs.", unequal));
    }
    if (const std::size_t blank = size() * (size() - 1) / 2 - category_.pairs.size(); blank > 0) {
      category_.notices.push_back(
          fmt::format("The scaling ignores the pairs that have no similarity: {} of them.", blank));
    }
  }

  // Nothing is more like an item than the item itself, so the diagonal shows which way the numbers run.
  void check_diagonal(bool dissimilarities) const {
    double mean = 0;
    for (const models::RatedPair& pair : category_.pairs) mean += pair.similarity / category_.pairs.size();
    double excess = 0;
    for (std::size_t i = 0; i < size(); ++i) excess += cells_[i * size() + i].value_or(mean) - mean;
    if (dissimilarities && excess > 0) {
      grid_.fail(
          "the diagonal is higher than the other cells, so these are similarities. Leave out --dissimilarities.");
    }
    if (!dissimilarities && excess < -1e-9 * std::abs(mean)) {
      grid_.fail(
          "the diagonal is lower than the other cells, as in a matrix of distances. If high numbers mean unlike, add "
          "--dissimilarities. If the diagonal is only a filler, leave it blank.");
    }
  }

  const NamedGrid& grid_;
  std::size_t names_ = 0;  // the column that has them
  Places rows_;
  Places columns_;
  Places places_;  // among the items
  std::vector<std::optional<double>> cells_;
  CategoryRatings category_;
};

}  // namespace

CategoryRatings read_similarity_matrix(const NamedGrid& grid, bool dissimilarities) {
  return MatrixReader(grid).read(dissimilarities);
}

}  // namespace kindred
