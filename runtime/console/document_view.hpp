#pragma once

#include "runtime/report/document/document.hpp"

struct ImFont;

namespace kindred {

// Paints a report in the current Dear ImGui window. Make it before the first frame, because it adds fonts with the
// report's characters to the atlas.
class DocumentView {
 public:
  explicit DocumentView(const report::Document& document);

  // With `all_open`, no section is folded, so that keys alone can read it.
  void paint(bool all_open = true) const;

 private:
  void paint(const report::Heading& heading) const;
  void paint(const report::Paragraph& paragraph) const;
  void paint(const report::Callout& callout) const;
  void paint(const report::Table& table) const;
  void paint(const report::Figures& figures) const;
  void paint(const report::Thumbnails& pictures) const;
  void paint(const report::Drawing& drawing) const;

  report::Document document_;
  // The atlas owns these.
  ImFont* body_;
  ImFont* strong_;
  ImFont* heading_;
  ImFont* title_;
  ImFont* label_;
};

}  // namespace kindred
