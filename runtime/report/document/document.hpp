#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "runtime/common/bitmap.hpp"
#include "runtime/report/document/drawing.hpp"

// A report, ready for a page or a window. Every string is plain text, never markup.
namespace kindred::report {

struct Heading {
  std::string text;
};

struct Paragraph {
  std::string text;
};

enum class Tone { finding, warning };

// A tinted box for what the reader must not miss.
struct Callout {
  Tone tone = Tone::finding;
  std::string title;
  std::vector<std::string> lines;
};

struct Cell {
  std::string text;
  std::string link;  // a relative path that needs no encoding, or empty
};

struct Table {
  std::vector<std::string> columns;
  std::size_t text_columns = 1;  // the rest hold numbers, and align to the right
  std::vector<std::vector<Cell>> rows;
};

struct Figure {
  std::string title;
  std::string caption;
  Drawing drawing;
};

// Side by side, as far as they fit.
using Figures = std::vector<Figure>;

struct Picture {
  std::string caption;
  std::shared_ptr<const Bitmap> bitmap;
};
using Pictures = std::vector<Picture>;

using Block = std::variant<Heading, Paragraph, Callout, Table, Figures, Pictures>;

struct Document {
  std::string title;
  std::string subtitle;
  std::vector<Block> blocks;
};

}  // namespace kindred::report
