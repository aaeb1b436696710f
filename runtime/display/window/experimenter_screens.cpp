#include "runtime/display/window/experimenter_screens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <ranges>
#include <utility>

#include "models/core/errors.hpp"
#include "runtime/common/text.hpp"
#include "runtime/display/input/keyboard.hpp"
#include "runtime/display/window/sdl_window.hpp"

namespace kindred {
namespace {

constexpr SDL_Color idle_field{0x3A, 0x48, 0x59, SDL_ALPHA_OPAQUE};

constexpr int lines_on_a_notice = 12;
constexpr std::size_t fields_on_a_page = 6;
constexpr std::size_t longest_value = 500;  // bytes

bool cancels(const SDL_Event& event) {
  if (event.type != SDL_KEYDOWN || event.key.repeat != 0) return event.type == SDL_QUIT;
  const std::optional<Command> command = command_of(event.key.keysym);
  return command == Command::quit || command == Command::pause;
}

// Waits for the next event that means something here. Nothing if the experimenter cancels, and an empty event
// once `time_is_up`.
std::optional<SDL_Event> next_action(const std::function<bool()>& time_is_up = [] { return false; }) {
  for (SDL_Event event;;) {
    if (time_is_up()) return SDL_Event{};
    if (SDL_WaitEventTimeout(&event, 100) == 0) continue;  // SDL notices a signal only when it wakes
    if (cancels(event)) return std::nullopt;
    if (event.type == SDL_TEXTINPUT || needs_repaint(event)) return event;
    if (event.type != SDL_KEYDOWN) continue;
    // A held Enter must not run through one screen after another.
    if (event.key.repeat != 0 && event.key.keysym.scancode != SDL_SCANCODE_BACKSPACE) continue;
    return event;
  }
}

std::string key_of(const SDL_Event& event) {
  return event.type == SDL_KEYDOWN ? key_name(event.key.keysym.scancode) : "";
}

std::vector<std::string> notice_pages(const std::string& text) {
  std::vector<std::string> pages;
  for (int index = 0; const auto line : std::views::split(text, '\n')) {
    if (index++ % lines_on_a_notice == 0) pages.emplace_back();
    pages.back().append(line.begin(), line.end()).push_back('\n');
  }
  std::erase_if(pages, [](const std::string& page) { return trimmed(page).empty(); });
  if (pages.empty()) pages.emplace_back();
  return pages;
}

std::vector<Sprite> paint_choice(Layout& layout, const std::string& title, const std::string& text,
                                 const std::vector<std::string>& options, std::size_t chosen) {
  std::vector<Sprite> sprites =
      paint_notice(layout, title, "", "Up, Down: move      Enter: choose      Escape: cancel");
  const auto add = [&](const std::string& words, SDL_Color colour, double y, double height) {
    const TextStyle style{.size = layout.pixels(notice_text_size), .colour = colour};
    sprites.push_back(layout.centred(layout.fitted_text(words, style, notice_width - 0.04, height), 0, y));
  };
  add(text, chalk, -0.15, 0.26);
  for (std::size_t index = 0; index < options.size(); ++index) {
    const double y = 0.06 + 0.1 * static_cast<double>(index);
    sprites.push_back(plain_sprite(index == chosen ? chalk : idle_field, layout.area(0, y, notice_width, 0.08)));
    add(options[index], index == chosen ? slate : chalk, y, 0.08);
  }
  return sprites;
}

class Form {
 public:
  Form(std::vector<FormField> fields, const FieldCheck& check) : fields_(std::move(fields)), check_(check) {}

  // True once the last field is entered and every value has passed.
  bool handle(const SDL_Event& event) {
    std::string& value = fields_[current_].value;
    const std::string key = key_of(event);
    if (event.type == SDL_TEXTINPUT && value.size() < longest_value) value += event.text.text;
    if (key == "backspace") value.resize(start_of_last_character(value));
    const bool back = key == "up" || (key == "tab" && (event.key.keysym.mod & KMOD_SHIFT) != 0);
    if (back || key == "down" || key == "tab") {
      current_ = (current_ + (back ? fields_.size() - 1 : 1)) % fields_.size();
      problem_.clear();
    }
    if (key != "return" || !passes(current_)) return false;
    if (current_ + 1 < fields_.size()) {
      ++current_;
      return false;
    }
    for (current_ = 0; current_ < fields_.size(); ++current_) {
      if (!passes(current_)) return false;
    }
    return true;
  }

  [[nodiscard]] std::vector<std::string> values() const {
    std::vector<std::string> result(fields_.size());
    std::ranges::transform(fields_, result.begin(), trimmed, &FormField::value);
    return result;
  }

  std::vector<Sprite> paint(Layout& layout, const std::string& title) const {
    std::vector<Sprite> sprites =
        paint_notice(layout, title, "",
                     fmt::format("Field {} of {}      Enter: next      Up, Down: move      Escape: cancel",
                                 current_ + 1, fields_.size()));
    const int size = layout.pixels(notice_text_size);
    const std::size_t first = current_ - current_ % fields_on_a_page;
    for (std::size_t index = first; index < std::min(first + fields_on_a_page, fields_.size()); ++index) {
      const bool active = index == current_;
      const double y = -0.24 + 0.088 * static_cast<double>(index - first);
      const SDL_Rect box = layout.area(0.22, y, 0.68, 0.066);
      Sprite label =
          layout.centred(layout.fitted_text(fields_[index].label, {.size = size, .colour = chalk}, 0.44, 0.084), 0, y);
      label.place.x = box.x - size - label.place.w;
      const TextStyle typed{.size = size, .colour = active ? slate : chalk, .alignment = Alignment::start};
      Sprite value = layout.centred(layout.fitted_text(fields_[index].value, typed, 0.64, 0.066), 0, y);
      value.place.x = box.x + size / 2;
      sprites.push_back(plain_sprite(active ? chalk : idle_field, box));
      if (active)
        sprites.push_back(
            plain_sprite(slate, {value.place.x + value.place.w + 1, box.y + (box.h - size) / 2, 2, size}));
      sprites.push_back(std::move(label));
      sprites.push_back(std::move(value));
    }
    sprites.push_back(layout.centred(
        layout.fitted_text(problem_, {.size = size, .colour = experimenter_amber}, notice_width, 0.13), 0, 0.32));
    return sprites;
  }

 private:
  bool passes(std::size_t field) {
    try {
      problem_ = check_(field, trimmed(fields_[field].value));
    } catch (const InputError& error) {
      problem_ = error.what();
    }
    return problem_.empty();
  }

  std::vector<FormField> fields_;
  const FieldCheck& check_;
  std::size_t current_ = 0;
  std::string problem_;
};

}  // namespace

bool run_notice(SdlWindow& window, const std::string& title, const std::string& text) {
  const std::vector<std::string> pages = notice_pages(text);
  Layout layout(window.size());
  for (std::size_t page = 0;;) {
    const bool last = page + 1 == pages.size();
    const std::string place =
        pages.size() > 1 ? fmt::format("Page {} of {}      Up: back      ", page + 1, pages.size()) : "";
    window.show(paint_notice(layout, title, pages[page],
                             fmt::format("{}Enter: {}      Escape: cancel", place, last ? "continue" : "next page")));
    const std::optional<SDL_Event> event = next_action();
    if (!event) return false;
    const std::string key = key_of(*event);
    if (key == "return" && last) return true;
    if ((key == "return" || key == "down") && !last) ++page;
    if (key == "up" && page > 0) --page;
  }
}

bool run_passing_notice(SdlWindow& window, const std::string& title, const std::string& text) {
  constexpr int seconds_shown = 10;
  const Seconds start = window.clock().now();
  const auto left = [&] { return seconds_shown - static_cast<int>(window.clock().now() - start); };
  Layout layout(window.size());
  for (int shown = left(); shown > 0; shown = left()) {
    window.show(paint_notice(layout, title, text,
                             fmt::format("Continuing in {} s      Enter: continue now      Escape: cancel", shown)));
    const std::optional<SDL_Event> event = next_action([&] { return left() != shown; });
    if (!event) return false;
    if (const std::string key = key_of(*event); key == "return" || key == "space") break;
  }
  return true;
}

std::optional<std::size_t> run_choice(SdlWindow& window, const std::string& title, const std::string& text,
                                      const std::vector<std::string>& options) {
  Layout layout(window.size());
  for (std::size_t chosen = 0;;) {
    window.show(paint_choice(layout, title, text, options, chosen));
    const std::optional<SDL_Event> event = next_action();
    if (!event) return std::nullopt;
    const std::string key = key_of(*event);
    if (key == "return") return chosen;
    if (key == "down" && chosen + 1 < options.size()) ++chosen;
    if (key == "up" && chosen > 0) --chosen;
  }
}

std::optional<std::vector<std::string>> run_form(SdlWindow& window, const std::string& title,
                                                 const std::vector<FormField>& fields, const FieldCheck& check) {
  if (fields.empty()) return std::vector<std::string>();
  Form form(fields, check);
  Layout layout(window.size());
  std::optional<SDL_Event> event;
  SDL_StartTextInput();
  do {
    window.show(form.paint(layout, title));
    event = next_action();
  } while (event && !form.handle(*event));
  SDL_StopTextInput();
  return event ? std::optional(form.values()) : std::nullopt;
}

Progress progress_screen(SdlWindow& window, std::string title) {
  constexpr Seconds patience = 0.5;
  return [&window, title = std::move(title), start = window.clock().now(),
          layout = std::shared_ptr<Layout>()](double share) mutable {
    SDL_PumpEvents();  // or the desktop would take the window for hung
    if (window.clock().now() < start + patience) return;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (cancels(event)) throw SetUpCancelled();
    }
    if (!layout) layout = std::make_shared<Layout>(window.size());
    std::vector<Sprite> sprites = paint_notice(*layout, title, "", "Escape: cancel");
    SDL_Rect bar = layout->area(0, 0, notice_width, 0.03);
    sprites.push_back(plain_sprite(idle_field, bar));
    bar.w = static_cast<int>(bar.w * share);
    sprites.push_back(plain_sprite(chalk, bar));
    window.show(sprites);
  };
}

}  // namespace kindred
