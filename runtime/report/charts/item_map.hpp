#pragma once

#include <optional>
#include <span>
#include <string>

#include "runtime/report/document/drawing.hpp"

namespace kindred::report {

struct MappedItem {
  std::string name;
  double first = 0;  // its coordinates
  double second = 0;
  std::optional<double> typicality;
};

struct ItemMap {
  Drawing drawing;
  std::size_t unnamed = 0;  // items for whose names there was no room
};

// Both axes have one scale. The first, which is the longer, runs up the page, for names are wider than they are tall.
// No name covers another name or a dot. `centroid` is in the items' coordinates.
ItemMap item_map(std::span<const MappedItem> items, Point centroid);

}  // namespace kindred::report
