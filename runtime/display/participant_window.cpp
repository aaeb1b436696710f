#include "runtime/display/participant_window.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "runtime/display/keyboard.hpp"
#include "runtime/display/screen_painter.hpp"

namespace kindred {
namespace {

class Video {
 public:
  Video() {
    SDL_SetHint(SDL_HINT_WINDOWS_DPI_AWARENESS, "permonitorv2");
    // With no display, SDL settles for a driver that shows nothing.
    const std::string_view driver = SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : "dummy";
    if (driver == "dummy" || driver == "offscreen") {
      SDL_Quit();
      throw std::runtime_error("There is no display to run a session on. Start Kindred from a desktop.");
    }
  }
  ~Video() { SDL_Quit(); }
  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;
};

SdlOwned<SDL_Window> open_window(bool windowed) {
  SDL_Rect area{};
  if (SDL_GetDisplayBounds(0, &area) != 0) throw_sdl_error("measure the display");
  if (windowed) area = {.w = std::min(1200, area.w * 9 / 10), .h = std::min(800, area.h * 9 / 10)};
  // Desktop fullscreen, unlike the exclusive kind, stays up when it loses the focus.
  const Uint32 flags = SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN | (windowed ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
  return own(SDL_CreateWindow("Kindred", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, area.w, area.h, flags),
             "open a window");
}

struct PlacedTexture {
  SdlOwned<SDL_Texture> texture;
  SDL_Rect place;
};

}  // namespace

class ParticipantWindow::Window final : public Display {
 public:
  Window(StimulusSet set, bool windowed)
      : set_(std::move(set)),
        window_(open_window(windowed)),
        // Not SDL_RENDERER_PRESENTVSYNC: where the driver refuses, SDL would sleep after each flip and falsify onsets.
        renderer_(own(SDL_CreateRenderer(window_.get(), -1, 0), "draw in the window")),
        vsync_granted_(SDL_GL_SetSwapInterval(1) == 0 && SDL_GL_GetSwapInterval() == 1),
        keyboard(clock, [this] { flip(); }) {
    SDL_ShowWindow(window_.get());
    SDL_RaiseWindow(window_.get());
    if (!windowed) SDL_ShowCursor(SDL_DISABLE);
    SDL_DisplayMode mode{};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window_.get()), &mode);
    refresh_rate_ = mode.refresh_rate;
    flip();
  }

  void prepare(std::span<const screen::Part> parts) override {
    std::erase_if(textures_, [&](const auto& entry) {
      return std::ranges::count(parts, entry.first) + std::ranges::count(shown_, entry.first) == 0;
    });
    for (const screen::Part& part : parts) textures_of(part);
  }

  Seconds show(const screen::Screen& screen) override {
    shown_ = screen;
    flip();
    return clock.now();
  }

  [[nodiscard]] Refresh refresh() const override {
    return {refresh_rate_ > 0 ? 1.0 / refresh_rate_ : 0, vsync_granted_};
  }

  [[nodiscard]] DisplayDescription description() const {
    SDL_RendererInfo renderer{};
    SDL_GetRendererInfo(renderer_.get(), &renderer);
    return {.driver = SDL_GetCurrentVideoDriver(), .renderer = renderer.name, .width = size().x, .height = size().y};
  }

 private:
  [[nodiscard]] SDL_Point size() const {
    SDL_Point pixels{};
    SDL_GetRendererOutputSize(renderer_.get(), &pixels.x, &pixels.y);
    return pixels;
  }

  const std::vector<PlacedTexture>& textures_of(const screen::Part& part) {
    if (const SDL_Point now = size(); !painter_ || painter_->size().x != now.x || painter_->size().y != now.y) {
      textures_.clear();
      painter_.emplace(set_, now, key_label);
    }
    const auto [entry, is_new] = textures_.try_emplace(part);
    if (is_new) {
      for (const Sprite& sprite : painter_->paint(part)) {
        SDL_Texture* const texture = SDL_CreateTextureFromSurface(renderer_.get(), sprite.pixels.get());
        entry->second.push_back({own(texture, "prepare a picture"), sprite.place});
      }
    }
    return entry->second;
  }

  void flip() {
    SDL_Renderer* const renderer = renderer_.get();
    SDL_SetRenderDrawColor(renderer, screen_background.r, screen_background.g, screen_background.b, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(renderer);
    for (const screen::Part& part : shown_) {
      for (const auto& [texture, place] : textures_of(part)) SDL_RenderCopy(renderer, texture.get(), nullptr, &place);
    }
    SDL_RenderPresent(renderer);
    // Presenting only queues the flip. A point drawn after it cannot be read back until the flip has happened.
    const SDL_Rect corner{0, 0, 1, 1};
    Uint32 pixel = 0;
    SDL_RenderDrawPoint(renderer, corner.x, corner.y);
    SDL_RenderReadPixels(renderer, &corner, SDL_PIXELFORMAT_ARGB8888, &pixel, sizeof pixel);
  }

  StimulusSet set_;
  Video video_;
  SdlOwned<SDL_Window> window_;
  SdlOwned<SDL_Renderer> renderer_;
  bool vsync_granted_;
  int refresh_rate_ = 0;  // 0 where the display does not say
  std::optional<ScreenPainter> painter_;
  std::map<screen::Part, std::vector<PlacedTexture>> textures_;
  screen::Screen shown_;

 public:
  SteadyClock clock;
  Keyboard keyboard;
};

ParticipantWindow::ParticipantWindow(const StimulusSet& set, const WindowOptions& options)
    : window_(std::make_unique<Window>(set, options.windowed)) {}
ParticipantWindow::~ParticipantWindow() = default;

Clock& ParticipantWindow::clock() { return window_->clock; }
Display& ParticipantWindow::display() { return *window_; }
Input& ParticipantWindow::input() { return window_->keyboard; }
DisplayDescription ParticipantWindow::description() const { return window_->description(); }

Json to_json(const DisplayDescription& display) {
  return Json::object({{"name", display.name},
                       {"driver", display.driver},
                       {"renderer", display.renderer},
                       {"width", display.width},
                       {"height", display.height},
                       {"stimulus_pixels", display.stimulus_pixels},
                       {"nominal_rate", display.nominal_rate},
                       {"refresh_rate", display.refresh_rate},
                       {"flip_sd", display.flip_sd},
                       {"synchronised", display.synchronised},
                       {"sync_fault", display.sync_fault}});
}

}  // namespace kindred
