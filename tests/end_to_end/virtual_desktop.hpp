#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tests/end_to_end/process.hpp"

namespace kindred::testing {

// An X server of the test's own (Xvfb), with a keyboard (XTest).
class VirtualDesktop {
 public:
  // `screens` are sizes, such as "1280x800".
  explicit VirtualDesktop(const std::vector<std::string>& screens = {"1280x800"});
  ~VirtualDesktop();

  [[nodiscard]] const std::string& display() const { return display_; }
  // Makes this process open its windows here.
  void host_own_windows() const;

  // Presses the keys in order and releases them. They go by their X names: "f", "space", "Control_L".
  void press(const std::vector<std::string>& keys);
  // A key by its X key code, which no layout changes. The server repeats it while it is down.
  void set_key(unsigned code, bool down);
  void point_at(int x, int y);
  void click(int x, int y);
  // Gives the keyboard to the topmost visible window, or to none.
  void set_focus(bool on_window);
  // The colour at this place of the first screen, as 0xRRGGBB.
  unsigned long colour_at(int x, int y);
  // No other program can change the screen while `action` runs, so a look and a key press cannot be torn apart.
  void while_frozen(const std::function<void()>& action);
  // How many colours the visible window of this title shows; 0 if there is none.
  std::size_t colours_in_window(std::string_view title);

 private:
  struct Connection;
  Process server_;
  std::string display_;
  std::unique_ptr<Connection> connection_;
};

}  // namespace kindred::testing
