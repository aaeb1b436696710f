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
  VirtualDesktop();
  ~VirtualDesktop();

  [[nodiscard]] const std::string& display() const { return display_; }

  // Presses the keys in order and releases them. They go by their X names: "f", "space", "Control_L".
  void press(const std::vector<std::string>& keys);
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
