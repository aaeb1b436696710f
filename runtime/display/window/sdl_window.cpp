#include "runtime/display/window/sdl_window.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>
#include <thread>

#include "models/core/errors.hpp"
#include "runtime/platform/display_driver.hpp"

namespace kindred {
namespace {

SDL_Rect bounds_of(int display) {
  SDL_Rect area{};
  if (SDL_GetDisplayBounds(display, &area) != 0) throw_sdl_error("measure the display");
  return area;
}

std::string name_of_display(int display) {
  const char* const name = SDL_GetDisplayName(display);
  return name != nullptr ? name : "";
}

SdlOwned<SDL_Window> open_window(const WindowOptions& options) {
  const int display = options.profile.display - 1;
  if (display >= SDL_GetNumVideoDisplays()) {
    throw InputError(fmt::format("{}: there is no display {}. Connect it, or set \"display\" to one of these: {}.",
                                 pc_profile_file().string(), display + 1, fmt::join(display_names(), "; ")));
  }
  SDL_Rect area = bounds_of(display);
  if (options.windowed) area = {.w = std::min(1200, area.w * 9 / 10), .h = std::min(800, area.h * 9 / 10)};
  // Desktop fullscreen, unlike the exclusive kind, stays up when it loses the focus.
  const Uint32 flags =
      SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN | (options.windowed ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
  const int middle = static_cast<int>(SDL_WINDOWPOS_CENTERED_DISPLAY(display));
  return own(SDL_CreateWindow("Kindred", middle, middle, area.w, area.h, flags), "open a window");
}

}  // namespace

std::vector<std::string> display_names() {
  std::vector<std::string> names(SDL_GetNumVideoDisplays());
  for (int display = 0; std::string& name : names) {
    const SDL_Rect area = bounds_of(display);
    name = fmt::format("{}: {}, {} by {}", display + 1, name_of_display(display), area.w, area.h);
    ++display;
  }
  return names;
}

SdlWindow::Video::Video() {
  SDL_SetHint(SDL_HINT_WINDOWS_DPI_AWARENESS, "permonitorv2");
  // With no display, SDL settles for a driver that shows nothing.
  if (SDL_Init(SDL_INIT_VIDEO) != 0 || !video_is_visible()) {
    SDL_Quit();
    throw std::runtime_error("There is no display to run a session on. Start Kindred from a desktop.");
  }
  awake = keep_awake();  // after SDL's own, weaker request, which would replace it
}

SdlWindow::SdlWindow(const WindowOptions& options)
    : windowed_(options.windowed),
      window_(open_window(options)),
      // Not SDL_RENDERER_PRESENTVSYNC: where the driver refuses, SDL would sleep after each flip and falsify onsets.
      renderer_(own(SDL_CreateRenderer(window_.get(), -1, 0), "draw in the window")),
      vsync_granted_(SDL_GL_SetSwapInterval(1) == 0 && SDL_GL_GetSwapInterval() == 1),
      driver_(flip_driver()) {
  SDL_ShowWindow(window_.get());
  SDL_RaiseWindow(window_.get());
  show_pointer(false);
}

void SdlWindow::show_pointer(bool shown) const { SDL_ShowCursor(shown || windowed_ ? SDL_ENABLE : SDL_DISABLE); }

SDL_Point SdlWindow::size() const {
  SDL_Point pixels{};
  SDL_GetRendererOutputSize(renderer_.get(), &pixels.x, &pixels.y);
  return pixels;
}

int SdlWindow::display_width() const {
  return windowed_ ? pixel_at({bounds_of(SDL_GetWindowDisplayIndex(window_.get())).w, 0}).x : size().x;
}

SDL_Point SdlWindow::pixel_at(SDL_Point mouse) const {
  SDL_Point points{};
  SDL_GetWindowSize(window_.get(), &points.x, &points.y);
  return {mouse.x * size().x / points.x, mouse.y * size().y / points.y};
}

Textures SdlWindow::upload(const std::vector<Sprite>& sprites) const {
  Textures textures;
  textures.reserve(sprites.size());
  for (const auto& [pixels, place] : sprites) {
    textures.push_back({own(SDL_CreateTextureFromSurface(renderer_.get(), pixels.get()), "prepare a picture"), place});
  }
  return textures;
}

Seconds SdlWindow::flip(std::span<const Textures* const> layers) {
  SDL_Renderer* const renderer = renderer_.get();
  SDL_SetRenderDrawColor(renderer, background_.r, background_.g, background_.b, SDL_ALPHA_OPAQUE);
  SDL_RenderClear(renderer);
  for (const Textures* layer : layers) {
    for (const auto& [texture, place] : *layer) SDL_RenderCopy(renderer, texture.get(), nullptr, &place);
  }
  const TimedFlip flipped = timed_flip(driver_, clock_);
  ++flips_;
  reported_flips_ += flipped.reported ? 1 : 0;
  return flipped.time;
}

FlipDriver SdlWindow::flip_driver() const {
  SDL_Renderer* const renderer = renderer_.get();
  const auto await_report = [this, reports = vsync_granted_ ? flip_reports(*window_) : AwaitFlip()] {
    const auto moment = reports ? reports() : std::nullopt;
    return moment ? std::optional(clock_.at(*moment)) : std::nullopt;
  };
  const auto read_back = [renderer] {
    const SDL_Rect corner{0, 0, 1, 1};
    Uint32 pixel = 0;
    SDL_RenderDrawPoint(renderer, corner.x, corner.y);
    SDL_RenderReadPixels(renderer, &corner, SDL_PIXELFORMAT_ARGB8888, &pixel, sizeof pixel);
  };
  return {[renderer] { SDL_RenderPresent(renderer); }, await_report, read_back};
}

// An older Xwayland does not announce itself, but names its displays XWAYLAND0 and so on.
std::string SdlWindow::video_driver() const {
  return announces_xwayland(*window_) || name_of_display(0).starts_with("XWAYLAND") ? "xwayland"
                                                                                    : SDL_GetCurrentVideoDriver();
}

void SdlWindow::show(const std::vector<Sprite>& sprites) {
  const Textures textures = upload(sprites);
  flip(std::array{&textures});
}

SDL_DisplayMode SdlWindow::mode() const {
  SDL_DisplayMode current{};
  SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window_.get()), &current);
  return current;
}

SyncResult SdlWindow::measure_sync(std::size_t flips) {
  const auto blank_flip = [this] {
    SDL_PumpEvents();
    return flip({});
  };
  const auto pause = [](Seconds time) { std::this_thread::sleep_for(std::chrono::duration<Seconds>(time)); };
  // A desktop may still be animating the new window, so a driver that promises sync gets further tries.
  for (int tries = vsync_granted_ ? 3 : 1;; --tries) {
    SyncResult result = test_sync(blank_flip, pause, mode().refresh_rate, flips);
    if (result.fault.empty() || tries == 1) return result;
  }
}

DisplayDescription SdlWindow::description(const SyncResult& sync) const {
  SDL_RendererInfo renderer{};
  SDL_GetRendererInfo(renderer_.get(), &renderer);
  const double nominal_rate = mode().refresh_rate;
  return {.name = name_of_display(SDL_GetWindowDisplayIndex(window_.get())),
          .driver = video_driver(),
          .renderer = renderer.name,
          .width = size().x,
          .height = size().y,
          .nominal_rate = nominal_rate,
          .refresh_rate = sync.fault.empty() ? 1 / sync.period : nominal_rate,
          .flip_sd = sync.sd,
          .synchronised = sync.fault.empty(),
          .sync_fault = sync.fault,
          // The first few may come before the window is up.
          .driver_times_flips = reported_flips_ * 5 > flips_ * 4};
}

}  // namespace kindred
