#include "tests/end_to_end/virtual_desktop.hpp"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/extensions/XTest.h>

#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <thread>
#include <unordered_set>

#include "runtime/common/text.hpp"

namespace kindred::testing {
namespace {

template <class Value>
using XOwned = std::unique_ptr<Value, int (*)(void*)>;

std::size_t count_colours(Display* display, Window window) {
  XWindowAttributes place{};
  XGetWindowAttributes(display, window, &place);
  if (place.map_state != IsViewable) return 0;
  const Screen* const screen = DefaultScreenOfDisplay(display);
  XImage* const image = XGetImage(display, screen->root, 0, 0, screen->width, screen->height, AllPlanes, ZPixmap);
  std::unordered_set<unsigned long> colours;
  for (int y = std::max(place.y, 0); y < std::min(place.y + place.height, screen->height); y += 2) {
    for (int x = std::max(place.x, 0); x < std::min(place.x + place.width, screen->width); x += 2) {
      colours.insert(XGetPixel(image, x, y));
    }
  }
  XDestroyImage(image);
  return colours.size();
}

// With -displayfd the server picks a free number, and writes it out once it is ready for clients.
std::vector<std::string> server_command(const std::vector<std::string>& screens) {
  std::vector<std::string> command{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"};
  for (std::size_t index = 0; index < screens.size(); ++index) {
    command.insert(command.end(), {"-screen", std::to_string(index), screens[index] + "x24"});
  }
  return command;
}

std::vector<Window> windows_of(Display* display) {
  Window root = 0;
  Window parent = 0;
  Window* children = nullptr;
  unsigned count = 0;
  XQueryTree(display, DefaultRootWindow(display), &root, &parent, &children, &count);
  const XOwned<Window> list(children, XFree);
  return {children, children + count};
}

}  // namespace

struct VirtualDesktop::Connection {
  std::unique_ptr<Display, int (*)(Display*)> display;
};

VirtualDesktop::VirtualDesktop(const std::vector<std::string>& screens) : server_(server_command(screens)) {
  wait_until("Xvfb's start", [this] {
    if (!server_.running()) throw std::runtime_error("Xvfb did not start: " + server_.errors());
    return server_.output().ends_with('\n');
  });
  display_ = ":" + trimmed(server_.output());
  connection_ = std::make_unique<Connection>(Connection{{XOpenDisplay(display_.c_str()), XCloseDisplay}});
  if (!connection_->display) throw std::runtime_error("Could not connect to Xvfb at " + display_);
}

VirtualDesktop::~VirtualDesktop() = default;

void VirtualDesktop::host_own_windows() const {
  setenv("DISPLAY", display_.c_str(), 1);
  setenv("SDL_VIDEODRIVER", "x11", 1);
}

void VirtualDesktop::press(const std::vector<std::string>& keys) {
  Display* const display = connection_->display.get();
  for (const Bool down : {True, False}) {
    for (const std::string& key : keys) {
      XTestFakeKeyEvent(display, XKeysymToKeycode(display, XStringToKeysym(key.c_str())), down, CurrentTime);
    }
  }
  XSync(display, False);
  // SDL takes a key that goes down again within 2 ms for one that is held and repeating.
  std::this_thread::sleep_for(std::chrono::milliseconds(4));
}

void VirtualDesktop::set_key(unsigned code, bool down) {
  XTestFakeKeyEvent(connection_->display.get(), code, down ? True : False, CurrentTime);
  XSync(connection_->display.get(), False);
}

void VirtualDesktop::point_at(int x, int y) {
  XTestFakeMotionEvent(connection_->display.get(), 0, x, y, CurrentTime);
  XSync(connection_->display.get(), False);
}

void VirtualDesktop::click(int x, int y) {
  Display* const display = connection_->display.get();
  point_at(x, y);
  for (const Bool down : {True, False}) XTestFakeButtonEvent(display, Button1, down, CurrentTime);
  XSync(display, False);
}

void VirtualDesktop::set_focus(bool on_window) {
  Display* const display = connection_->display.get();
  Window target = None;
  for (const Window window : windows_of(display)) {
    XWindowAttributes state{};
    XGetWindowAttributes(display, window, &state);
    if (on_window && state.map_state == IsViewable) target = window;
  }
  XSetInputFocus(display, target, RevertToPointerRoot, CurrentTime);
  XSync(display, False);
}

unsigned long VirtualDesktop::colour_at(int x, int y) {
  Display* const display = connection_->display.get();
  XImage* const image = XGetImage(display, DefaultRootWindow(display), x, y, 1, 1, AllPlanes, ZPixmap);
  const unsigned long colour = XGetPixel(image, 0, 0) & 0xFFFFFF;
  XDestroyImage(image);
  return colour;
}

void VirtualDesktop::while_frozen(const std::function<void()>& action) {
  const auto thaw = [](Display* display) {
    XUngrabServer(display);
    XSync(display, False);
  };
  const std::unique_ptr<Display, decltype(thaw)> frozen(connection_->display.get(), thaw);
  XGrabServer(frozen.get());
  XSync(frozen.get(), False);
  action();
}

std::size_t VirtualDesktop::colours_in_window(std::string_view title) {
  Display* const display = connection_->display.get();
  std::size_t colours = 0;
  while_frozen([&] {
    for (const Window window : windows_of(display)) {
      XTextProperty name{};
      XGetWMName(display, window, &name);
      const XOwned<unsigned char> text(name.value, XFree);
      if (text && title == reinterpret_cast<const char*>(text.get())) colours = count_colours(display, window);
    }
  });
  return colours;
}

}  // namespace kindred::testing
