#include "runtime/console/console_window.hpp"

#include <fmt/core.h>

#include <array>

#include "runtime/common/files.hpp"
#include "runtime/console/document_view.hpp"
#include "runtime/console/fonts.hpp"
#include "runtime/console/gui_window.hpp"
#include "runtime/console/pages/pages.hpp"
#include "runtime/console/widgets.hpp"

namespace kindred::console {
namespace {

struct PageName {
  const char* name;
  char key;  // with Ctrl
};
// In the order of Page.
constexpr std::array<PageName, 12> page_names{{{"Studies", '1'},
                                               {"Overview", '2'},
                                               {"Build", 'B'},
                                               {"Preview", '3'},
                                               {"Run", '4'},
                                               {"Sessions", '5'},
                                               {"Analyse", '6'},
                                               {"Export", '7'},
                                               {"Planner", '8'},
                                               {"Report", '9'},
                                               {"Timing", '0'},
                                               {"Import", 'I'}}};
constexpr float sidebar_width = 210;
constexpr int panel_flags = ImGuiWindowFlags_NavFlattened | ImGuiWindowFlags_AlwaysUseWindowPadding;

const char* page_name(Page page) { return page_names.at(static_cast<std::size_t>(page)).name; }

bool can_show(Page page, const ChosenStudy& chosen) {
  switch (page) {
    case Page::studies:
    case Page::timing:
    case Page::imports:
      return true;
    case Page::overview:
    case Page::build:
      return !chosen.file.empty();
    case Page::sessions:
    case Page::analyse:
    case Page::exports:
      return !chosen.name.empty();
    case Page::report:
      return chosen.report != nullptr;
    default:
      return chosen.study != nullptr;
  }
}

void begin_panel(const char* name, ImVec2 size, ImVec2 padding) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  ImGui::BeginChild(name, size, false, panel_flags);
  ImGui::PopStyleVar();
}

class ConsoleWindow {
 public:
  explicit ConsoleWindow(Console& console) : console_(console) {
    ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
    ui::apply_style();
    console_.follow_sessions(SDL_GetNumVideoDisplays() > 1);
    load_fonts();
    reset_forms();
  }

  // Layout takes a few frames to settle after an event. Then the window rests, which leaves the PC to a session.
  void run() {
    constexpr int frames_to_settle = 4;
    constexpr int glance_ms = 100;
    for (int frames = frames_to_settle; open_;) {
      if (frames == 0) SDL_WaitEventTimeout(nullptr, glance_ms);
      if (take_events()) frames = frames_to_settle;
      if (console_.update()) frames = frames_to_settle;
      if (console_.has_work() && !console_.in_session()) frames = std::max(frames, 1);
      if (frames == 0) continue;
      --frames;
      follow_state();
      window_.draw([this] { draw(); });
      if (has_new_characters()) frames = frames_to_settle;
      const Task* const task = console_.task();
      window_.set_title("Kindred: " + (task != nullptr ? task->title() : page_name(console_.state().page)));
    }
    console_.save_edits();
  }

 private:
  // Stops after a key or a click, because Dear ImGui would miss one that came and went within a frame.
  bool take_events() {
    bool any = false;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      any = true;
      if (asks_to_close(event)) open_ = false;
      if (event.type == SDL_KEYDOWN) scroll_or_dismiss(event.key.keysym.sym);
      const bool is_key = event.type == SDL_KEYDOWN || event.type == SDL_KEYUP;
      is_key ? ui::take_key(event) : pass_to_imgui(event);
      if (is_key || event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) break;
    }
    return any;
  }

  void scroll_or_dismiss(SDL_Keycode key) {
    if (key == SDLK_ESCAPE && !ImGui::IsAnyItemActive()) console_.dismiss_message();
    if (key == SDLK_PAGEUP || key == SDLK_PAGEDOWN || console_.state().page == Page::report) scroll_ += scroll_by(key);
  }

  void load_fonts() {
    view_.reset();
    shown_report_ = console_.state().chosen.report;
    window_.load_fonts([this] {
      ui::add_fonts();
      if (shown_report_) view_.emplace(*shown_report_);
    });
  }

  void reset_forms() {
    const std::filesystem::path results = console_.results_folder(console_.state().chosen.name);
    forms_ = Forms();
    forms_.data = console_.state().preferences.data.string();
    forms_.analysis_out = (results / "analysis").string();
    forms_.export_out = (results / "export").string();
    forms_.plan_out = (results / "plan").string();
    forms_study_ = console_.state().chosen.file / console_.state().chosen.name;
  }

  void follow_state() {
    const ChosenStudy& chosen = console_.state().chosen;
    textures_.drop_unowned();
    if (chosen.report != shown_report_) scroll_ = scroll_by(SDLK_HOME);
    if (chosen.report != shown_report_ || has_new_characters()) load_fonts();
    if (chosen.file / chosen.name != forms_study_) reset_forms();
    if (console_.in_session()) forms_.selected.clear();  // the new session is then the one selected
  }

  void draw() {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::Begin("console", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    draw_sidebar();
    ImGui::SameLine(0, 0);
    const ConsoleState& state = console_.state();
    ImGui::BeginGroup();
    // A message takes its room from the foot of the page, so nothing moves under the mouse.
    begin_panel(page_name(state.page), {0, state.message.lines.empty() ? 0 : -message_height_}, {32, 24});
    if (scroll_ != 0) ImGui::SetScrollY(std::max(0.0F, ImGui::GetScrollY() + std::exchange(scroll_, 0.0F)));
    draw_page();
    ImGui::EndChild();
    if (!state.message.lines.empty()) draw_message(Message(state.message));
    ImGui::EndGroup();
    ImGui::End();
    ui::end_frame();
  }

  void draw_message(const Message& message) {
    constexpr float room_for_buttons = 170;
    begin_panel("message", {0, 0}, {32, 4});
    ImGui::BeginChild("words", {-room_for_buttons, 0});
    ui::banner(message.lines, message.failure);
    const float least = message.folder.empty() ? 0 : 2 * ImGui::GetFrameHeightWithSpacing();
    message_height_ = std::min(std::max(ImGui::GetCursorPosY(), least) + 16, ImGui::GetIO().DisplaySize.y * 0.4F);
    ImGui::EndChild();
    ImGui::SameLine();
    ImGui::BeginGroup();
    if (ui::button("Close (Escape)")) console_.dismiss_message();
    if (!message.folder.empty() && ui::button("Open the folder")) console_.show_outside(message.folder);
    ImGui::EndGroup();
    ImGui::EndChild();
  }

  void draw_report() {
    const std::filesystem::path page = console_.state().chosen.report_page;
    if (!page.empty()) {
      if (ui::main_button("Open in the browser", true)) console_.show_outside(page);
      ImGui::SameLine();
      if (ui::button("Open its folder")) console_.show_outside(page.parent_path());
      ImGui::SameLine();
    }
    ui::tick("Unfold every section", unfolded_);
    if (view_) view_->paint(unfolded_);
  }

  void draw_sidebar() {
    const ConsoleState& state = console_.state();
    ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::panel);
    begin_panel("sidebar", {sidebar_width, 0}, {18, 24});
    ImGui::PopStyleColor();
    ui::title("Kindred", state.chosen.name.empty() ? "No study chosen" : state.chosen.name);
    for (std::size_t i = 0; i < page_names.size(); ++i) {
      const auto page = static_cast<Page>(i);
      const bool allowed = can_show(page, state.chosen) && !console_.in_session();
      ImGui::BeginDisabled(!allowed);
      const bool pressed = ui::row(page_name(page), fmt::format("Ctrl+{}", page_names[i].key), page == state.page);
      ImGui::EndDisabled();
      if (allowed && (pressed || ui::shortcut(SDL_GetScancodeFromName(std::string(1, page_names[i].key).c_str())))) {
        console_.dismiss_message();
        console_.go_to(page);
      }
    }
    if (has_manual_ && !console_.in_session() && ui::row("Manual", "browser")) console_.show_outside(manual_);
    if (const Task* const task = console_.task(); task != nullptr && !console_.in_session()) {
      ImGui::Dummy({0, 16});
      ui::line(task->title() + "\u2026");
      if (task->share() > 0) ImGui::ProgressBar(static_cast<float>(task->share()), {-1, 8}, "");
      if (ui::button("Cancel (Ctrl+.)") || ui::shortcut(SDL_SCANCODE_PERIOD)) console_.cancel();
    }
    ImGui::EndChild();
  }

  void draw_page() {
    if (console_.in_session() && console_.state().page == Page::timing) {
      return ui::title("The timing check is running", "In its window, Ctrl+Shift+Q stops it.");
    }
    if (console_.in_session()) return live_page(console_);
    switch (console_.state().page) {
      case Page::studies:
        return studies_page(console_, forms_, textures_);
      case Page::overview:
        return overview_page(console_, forms_, textures_);
      case Page::build:
        return build_page(console_, forms_, textures_);
      case Page::preview:
        return preview_page(console_, forms_, textures_);
      case Page::run:
        return run_page(console_, forms_);
      case Page::sessions:
        return sessions_page(console_, forms_);
      case Page::analyse:
        return analyse_page(console_, forms_);
      case Page::exports:
        return export_page(console_, forms_);
      case Page::planner:
        return planner_page(console_, forms_);
      case Page::timing:
        return timing_page(console_, forms_);
      case Page::imports:
        return import_page(console_, import_forms_);
      case Page::report:
        return draw_report();
    }
  }

  Console& console_;
  GuiWindow window_{"Kindred: Opening", 1380};
  Textures textures_;
  std::shared_ptr<const report::Document> shown_report_;
  std::optional<DocumentView> view_;
  float message_height_ = 60;
  bool unfolded_ = false;
  Forms forms_;
  ImportForms import_forms_;
  std::filesystem::path forms_study_;
  std::filesystem::path manual_ = resource_folder() / "README.html";  // only where it is installed as web pages
  bool has_manual_ = std::filesystem::exists(manual_);
  float scroll_ = 0;
  bool open_ = true;
};

}  // namespace

std::string display_problem() {
  if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) return SDL_GetError();
  const bool visible = video_is_visible();
  SDL_QuitSubSystem(SDL_INIT_VIDEO);
  return visible ? "" : "no desktop is running, or DISPLAY is not set";
}

void show_console(Console& console) { ConsoleWindow(console).run(); }

}  // namespace kindred::console
