#pragma once

#include <memory>

#include "runtime/common/json.hpp"
#include "runtime/design/stimulus_set.hpp"
#include "runtime/session/devices.hpp"

namespace kindred {

// The window, titled "Kindred", in which a session is run, with its keyboard and its clock.
class ParticipantWindow {
 public:
  // Covers the desktop unless `windowed`. Throws if there is no display.
  ParticipantWindow(const StimulusSet& set, bool windowed);
  ~ParticipantWindow();

  Clock& clock();
  Display& display();
  Input& input();
  // For the journal: the drivers, the size and the refresh rate.
  [[nodiscard]] Json description() const;

 private:
  class Window;
  std::unique_ptr<Window> window_;
};

}  // namespace kindred
