#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/common/interned.hpp"

namespace kindred {

// Further columns, by name, that exports carry and analyses ignore.
using Details = std::vector<std::pair<std::string, std::string>>;

// Of a trial: how far its item lies from the prototype. Reports show the answers by it.
inline constexpr std::string_view level_column = "level";

// Of a trial in an adaptive test: "1" if its item was chosen from the answers before it, and "0" if it was fixed.
inline constexpr std::string_view adaptive_column = "adaptive";
// Before a strategy's name, for its probability when such an item was chosen.
inline constexpr std::string_view probability_prefix = "probability_";

// Before a model's name and one of its quantities, in an export with regressors.
inline constexpr std::string_view regressor_prefix = "model_";

// The same for a trial, of which a large study has a million. Trials with the same columns share one list of names.
class PackedDetails {
 public:
  PackedDetails() = default;
  PackedDetails(const Details& details);
  PackedDetails(std::initializer_list<Details::value_type> details) : PackedDetails(Details(details)) {}

  [[nodiscard]] Details unpacked() const;
  // Empty if there is none.
  [[nodiscard]] std::string_view value_of(std::string_view name) const;
  [[nodiscard]] bool empty() const { return names_.empty(); }
  [[nodiscard]] bool has_names_of(const PackedDetails& other) const { return &*names_ == &*other.names_; }
  void emplace_back(std::string_view name, std::string_view value);
  bool operator==(const PackedDetails&) const = default;

 private:
  // In both, each text follows its length.
  Interned<std::string> names_;
  std::string values_;
};

// Empty if there is none.
std::string detail_named(const Details& details, std::string_view name);
inline std::string detail_named(const PackedDetails& details, std::string_view name) {
  return std::string(details.value_of(name));
}

inline constexpr auto is_adaptive = [](const auto& details) { return detail_named(details, adaptive_column) == "1"; };

}  // namespace kindred
