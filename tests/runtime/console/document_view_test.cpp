#include "runtime/console/document_view.hpp"

#include <doctest/doctest.h>
#include <imgui.h>

#include <algorithm>
#include <memory>

#include "runtime/report/participant/participant_report.hpp"
#include "tests/support/example_results.hpp"

namespace kindred {

TEST_CASE("The report fits its window's width, with its charts and its characters") {
  const std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context(ImGui::CreateContext(), ImGui::DestroyContext);
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  const report::Document document = report::participant_report(testing::example_result("Жанна 100%s"), {});
  const DocumentView view(document);
  io.Fonts->Build();
  CHECK(io.Fonts->Fonts[0]->FindGlyphNoFallback(u'Ж') != nullptr);

  const auto begin_frame = [&] {
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(io.DisplaySize);
    ImGui::Begin("report");
    view.paint();
  };
  const auto end_frame = [] {
    ImGui::End();
    ImGui::Render();
  };
  float narrower_height = FLT_MAX;
  for (const float width : {420.0F, 800.0F, 1160.0F}) {
    CAPTURE(width);
    io.DisplaySize = {width, 8000};
    begin_frame();  // tables take their widths from the frame before
    end_frame();
    begin_frame();
    const auto& vertices = ImGui::GetWindowDrawList()->VtxBuffer;
    const ImVec2 rightmost = std::ranges::max(vertices, {}, [](const ImDrawVert& vertex) { return vertex.pos.x; }).pos;
    CHECK_MESSAGE(rightmost.x <= width + 2, "at height ", rightmost.y);  // the window's border is soft
    CHECK(std::ranges::count(vertices, IM_COL32(0xD5, 0x5E, 0x00, 0xFF), &ImDrawVert::col) > 0);  // the exemplar model
    CHECK(ImGui::GetCursorPosY() < narrower_height);
    narrower_height = ImGui::GetCursorPosY();
    end_frame();
  }
}

}  // namespace kindred
