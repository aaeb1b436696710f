#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/common/json.hpp"
#include "runtime/design/config/pc_profile.hpp"
#include "runtime/design/schedule/schedule.hpp"
#include "runtime/display/window/description.hpp"
#include "runtime/session/devices.hpp"
#include "runtime/stimuli/stimulus_set.hpp"

namespace kindred {

struct FormField {
  std::string label;
  std::string value;  // what it holds at first
};
// Why this value will not do for the field of this index; empty if it will. An InputError's message serves as well.
using FieldCheck = std::function<std::string(std::size_t field, const std::string& value)>;

// The experimenter would not wait for the window to be set up.
struct SetUpCancelled {};

// The window, titled "Kindred", in which a session is run, with its input devices and its clock.
class ParticipantWindow {
 public:
  // Runs the sync test, which takes about a second. Throws if there is no display, and InputError if the profile's
  // display is absent.
  ParticipantWindow(const StimulusSets& sets, const WindowOptions& options);
  ~ParticipantWindow();

  // Call it before the journal is made, and before description(); the last call counts. Takes up the schedule's
  // language and equipment; `files` are Study::files. Throws InputError for a missing picture, font, monitor profile or
  // serial port, or a stimulus that does not fit. May throw SetUpCancelled.
  void set_up(const Schedule& schedule, const std::vector<StimulusFile>& files);

  Clock& clock();
  Display& display();
  Input& input();
  Triggers* triggers();                         // nullptr unless the schedule has event codes
  [[nodiscard]] bool lacks_button_box() const;  // the schedule has buttons, and nothing with buttons is plugged in
  Speaker* speaker();                           // nullptr unless a schedule has had sounds
  [[nodiscard]] bool lacks_sound() const;       // one has, and no device could be opened
  [[nodiscard]] DisplayDescription description() const;

  // For the experimenter. True for Enter (continue); false for Escape (cancel), Ctrl+Shift+Q or a signal.
  bool confirm(const std::string& title, const std::string& text);
  // Likewise, but after ten seconds it continues by itself.
  bool inform(const std::string& title, const std::string& text);
  // The index of the chosen option, of which the first is offered; nothing if cancelled.
  std::optional<std::size_t> choose(const std::string& title, const std::string& text,
                                    const std::vector<std::string>& options);
  // The trimmed values, once `check` has passed them all; nothing if the form is cancelled.
  std::optional<std::vector<std::string>> ask(const std::string& title, const std::vector<FormField>& fields,
                                              const FieldCheck& check);

 private:
  class Window;
  std::unique_ptr<Window> window_;
};

}  // namespace kindred
