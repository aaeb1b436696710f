#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/common/bitmap.hpp"
#include "runtime/report/document/drawing.hpp"

// A report, ready for a page or a window. Every string is plain text, never markup.
namespace kindred::report {

struct Heading {
  std::string text;
  bool opens_part = false;  // such as all that is said of one task
  bool folded = false;      // with all up to the next heading
  std::string topic;        // what its figures are about, for when they are shown elsewhere
};

inline Heading heading_on(const std::string& topic, const std::string& aspect) {
  return {.text = topic + ": " + aspect, .topic = topic};
}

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

struct TableCell {
  std::string text;
  std::string link;  // a relative path that needs no encoding, or empty
};

struct Table {
  std::vector<std::string> columns;
  std::size_t text_columns = 1;  // the rest hold numbers, and align to the right
  std::vector<std::vector<TableCell>> rows;
};

struct Figure {
  std::string title;
  std::string caption;
  Drawing drawing;
  bool leads = false;  // it is one of the few that a paper would print
};
inline Figure leading(Figure figure, bool leads = true) {
  figure.leads = leads;
  return figure;
}

// Side by side, as far as they fit.
using Figures = std::vector<Figure>;

struct Thumbnail {
  std::string caption;
  std::shared_ptr<const Bitmap> bitmap;
};
using Thumbnails = std::vector<Thumbnail>;

using Element = std::variant<Heading, Paragraph, Callout, Table, Figures, Thumbnails>;

struct Document {
  std::string title;
  std::string subtitle;
  std::vector<Element> elements;

  // Takes elements, lists of them and optional ones. An empty table or group of figures is left out.
  void add(auto&&... parts) { (append(std::forward<decltype(parts)>(parts)), ...); }
  void add_section(std::string heading, auto&&... parts) {
    add(Heading{std::move(heading)}, std::forward<decltype(parts)>(parts)...);
  }

 private:
  void append(Element element) { elements.push_back(std::move(element)); }
  void append(Table table) {
    if (!table.rows.empty()) elements.emplace_back(std::move(table));
  }
  template <class Part>
  void append(std::optional<Part> part) {
    if (part) append(std::move(*part));
  }
  template <class Part>
  void append(std::vector<Part> parts) {
    if constexpr (std::is_constructible_v<Element, std::vector<Part>>) {
      if (!parts.empty()) elements.emplace_back(std::move(parts));
    } else {
      for (Part& part : parts) append(std::move(part));
    }
  }
};

}  // namespace kindred::report
