#pragma once

#include "runtime/storage/import/maps/mapped_rows.hpp"

namespace kindred {

// Reads the features of an import's items. Words stand in as numbers until all have been seen.
class MappedItems {
 public:
  static bool is_shown(MappedRows& row, const ItemFields& item);
  // Gives the trial its features or, if it has none, its name.
  void read(MappedRows& row, const ItemFields& item, Trial& trial);
  // Names the features, gives each value of an unordered one a feature of its own, and makes two values 0 and 1.
  void settle(Dataset& data, const TableMap& map) const;

 private:
  models::Stimulus numbers_of(MappedRows& row, const std::string& text);
  struct Feature {
    bool has_numbers = false;
    bool unordered = false;
    std::vector<std::string> words;  // by spelling_key; a word's number is its place here
    std::vector<std::size_t> uses;
  };

  double feature_value(MappedRows& row, const MapField& field, std::size_t place);
  [[nodiscard]] std::map<std::string, double> levels_of(std::size_t feature, const Dataset& data) const;

  std::map<std::size_t, Feature> features_;
  std::vector<bool> hyphens_;  // of the first item whose features are numbers in a text
};

// Each number in a text such as "f3_o-4.5.png" or "[0, 1, 1]".
models::Stimulus numbers_in(std::string_view text,
                            std::vector<bool>* hyphens = nullptr);  // which tells those after one that is no minus

}  // namespace kindred
