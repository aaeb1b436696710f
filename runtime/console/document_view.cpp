#include "runtime/console/document_view.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "runtime/console/fonts.hpp"
#include "runtime/report/charts/charts.hpp"
#include "runtime/report/document/answer_first.hpp"
#include "runtime/report/document/html.hpp"

namespace kindred {
namespace {
using namespace report;

constexpr float figure_gap = 32;

ImU32 packed(Colour colour) { return IM_COL32(colour >> 16U, colour >> 8U & 0xFFU, colour & 0xFFU, 0xFF); }

void gap(float height) { ImGui::Dummy({0, height}); }

// Wraps at the last PushTextWrapPos.
void text(const std::string& words, ImFont* font, Colour colour) {
  ImGui::PushFont(font);
  ImGui::PushStyleColor(ImGuiCol_Text, packed(colour));
  ImGui::TextUnformatted(drawable(words).c_str());
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

struct MarkPainter {
  ImDrawList& canvas;
  ImVec2 origin;
  ImFont* font;

  // Whole pixels keep text and edges sharp.
  [[nodiscard]] ImVec2 at(Point point) const {
    return ImVec2(std::round(origin.x + point.x), std::round(origin.y + point.y));
  }

  void operator()(const Line& line) const {
    for (std::size_t i = 1; i < line.points.size(); ++i) {
      canvas.AddLine(at(line.points[i - 1]), at(line.points[i]), packed(line.colour), line.width);
    }
  }
  void operator()(const Box& box) const { canvas.AddRectFilled(at(box.from), at(box.to), packed(box.colour)); }
  void operator()(const Dot& dot) const {
    const ImVec2 centre = at(dot.centre);
    canvas.AddCircleFilled({centre.x + 0.5F, centre.y + 0.5F}, dot.radius, packed(dot.colour), 16);
  }
  void operator()(const Annotation& label) const {
    const std::string words = drawable(label.text);
    const ImVec2 size = font->CalcTextSizeA(font->FontSize, FLT_MAX, 0, words.c_str());
    Point corner{label.at.x, label.at.y - size.y / 2};
    if (label.anchor != Anchor::start) corner.x -= label.anchor == Anchor::middle ? size.x / 2 : size.x;
    canvas.AddText(font, font->FontSize, at(corner), packed(label.colour), words.c_str());
  }
};

}  // namespace

DocumentView::DocumentView(const Document& document) : document_(answer_first(document)) {
  drawable(to_html(document));  // the page holds every string of the report
  const auto add = [](double em, bool bold) {
    constexpr double line_per_em = 1.362;  // Dear ImGui sizes a font by its line; this is Noto Sans's
    return add_font(static_cast<float>(std::round(em * line_per_em)), bold);
  };
  body_ = add(15, false);
  strong_ = add(15, true);
  heading_ = add(20, true);
  title_ = add(30, true);
  label_ = add(label_size + 0.5, false);
}

void DocumentView::paint(bool all_open) const {
  ImGui::PushTextWrapPos(0);
  text(document_.title, title_, colours::ink);
  text(document_.subtitle, body_, colours::muted);
  gap(8);
  bool open = true;
  for (int number = 0; const Element& element : document_.elements) {
    ImGui::PushID(++number);
    const auto* const heading = std::get_if<Heading>(&element);
    if (heading != nullptr && heading->folded && !all_open) {
      ImGui::PushFont(strong_);
      open = ImGui::TreeNodeEx("section", ImGuiTreeNodeFlags_CollapsingHeader & ~ImGuiTreeNodeFlags_Framed, "%s",
                               drawable(heading->text).c_str());
      ImGui::PopFont();
    } else if (open || heading != nullptr) {
      open = true;
      std::visit([this](const auto& part) { paint(part); }, element);
      gap(4);
    }
    ImGui::PopID();
  }
  ImGui::PopTextWrapPos();
}

void DocumentView::paint(const Heading& heading) const {
  gap(10);
  const ImVec2 from = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddLine(from, {from.x + ImGui::GetContentRegionAvail().x, from.y}, packed(colours::rule));
  gap(10);
  text(heading.text, heading_, colours::ink);
}

void DocumentView::paint(const Paragraph& paragraph) const { text(paragraph.text, body_, colours::muted); }

void DocumentView::paint(const Callout& callout) const {
  constexpr float padding = 20;
  const bool finding = callout.tone == Tone::finding;
  const ImVec2 from = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  // The tint goes behind the text, but its height is known only afterwards.
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.ChannelsSplit(2);
  canvas.ChannelsSetCurrent(1);
  gap(8);
  ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width - padding);
  ImGui::Indent(padding);
  text(callout.title, finding ? heading_ : strong_, colours::ink);
  for (const std::string& line : callout.lines) text(line, body_, colours::ink);
  ImGui::Unindent(padding);
  ImGui::PopTextWrapPos();
  gap(4);
  const float bottom = ImGui::GetCursorScreenPos().y;
  canvas.ChannelsSetCurrent(0);
  canvas.AddRectFilled(from, {from.x + width, bottom}, packed(finding ? colours::pale_blue : colours::pale_orange));
  canvas.AddRectFilled(from, {from.x + 4, bottom}, packed(finding ? colours::blue : colours::orange));
  canvas.ChannelsMerge();
}

void DocumentView::paint(const Table& table) const {
  constexpr std::size_t most_columns = 64;  // Dear ImGui's limit
  const std::size_t columns = std::min(table.columns.size(), most_columns);
  ImGui::PushStyleColor(ImGuiCol_TableBorderLight, packed(colours::rule));
  if (ImGui::BeginTable("table", static_cast<int>(columns), ImGuiTableFlags_BordersInnerH)) {
    const auto cell = [&](std::size_t column, const std::string& words, ImFont* font) {
      ImGui::TableNextColumn();
      const float spare =
          ImGui::GetContentRegionAvail().x - font->CalcTextSizeA(font->FontSize, FLT_MAX, 0, words.c_str()).x;
      if (column >= table.text_columns && spare > 2) ImGui::SetCursorPosX(ImGui::GetCursorPosX() + spare - 2);
      text(words, font, colours::ink);
    };
    for (std::size_t i = 0; i < columns; ++i) cell(i, table.columns[i], strong_);
    for (const std::vector<TableCell>& row : table.rows) {
      for (std::size_t i = 0; i < columns; ++i) cell(i, row[i].text, body_);
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleColor();
}

void DocumentView::paint(const Figures& figures) const {
  const auto across =
      std::max<std::size_t>(1, (ImGui::GetContentRegionAvail().x + figure_gap) / (chart_width + figure_gap));
  for (std::size_t i = 0; i < figures.size(); ++i) {
    if (i % across == 0) {
      gap(4);
    } else {
      ImGui::SameLine(0, figure_gap);
    }
    ImGui::BeginGroup();
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + chart_width);
    text(figures[i].title, strong_, colours::ink);
    paint(figures[i].drawing);
    text(figures[i].caption, body_, colours::muted);
    ImGui::PopTextWrapPos();
    ImGui::EndGroup();
  }
}

// Runs of nearly equal pixels become rectangles, so that the view needs no textures.
void DocumentView::paint(const Thumbnails& pictures) const {
  const float scale = body_->FontSize / 20;
  for (const auto& [caption, bitmap] : pictures) {
    const int side = bitmap->side;
    if (&caption != &pictures.front().caption) ImGui::SameLine(0, figure_gap);
    if (ImGui::GetContentRegionAvail().x < side * scale) ImGui::NewLine();
    ImGui::BeginGroup();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const auto at = [&](int x, int y) {
      return ImVec2(std::round(corner.x + x * scale), std::round(corner.y + y * scale));
    };
    ImGui::Dummy({side * scale, side * scale});
    for (int y = 0; y < side && ImGui::IsItemVisible(); ++y) {
      const std::uint32_t* const row = &bitmap->pixels[y * side];
      for (int from = 0, to = 1; from < side; from = to++) {
        while (to < side && ((row[to] ^ row[from]) & 0xF8F8F8F8U) == 0) ++to;
        ImGui::GetWindowDrawList()->AddRectFilled(at(from, y), at(to, y + 1), row[from]);
      }
    }
    text(caption, body_, colours::muted);
    ImGui::EndGroup();
  }
}

void DocumentView::paint(const Drawing& drawing) const {
  const MarkPainter painter{*ImGui::GetWindowDrawList(), ImGui::GetCursorScreenPos(), label_};
  ImGui::Dummy(ImVec2(drawing.width, drawing.height));
  if (!ImGui::IsItemVisible()) return;
  for (const Mark& mark : drawing.marks) std::visit(painter, mark);
}

}  // namespace kindred
