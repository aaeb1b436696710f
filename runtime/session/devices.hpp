#pragma once

#include <limits>
#include <optional>
#include <span>
#include <variant>

#include "runtime/session/records.hpp"
#include "runtime/session/screen.hpp"

// All that a session knows of the world.
namespace kindred {

inline constexpr Seconds never = std::numeric_limits<Seconds>::infinity();

class Clock {
 public:
  virtual ~Clock() = default;
  [[nodiscard]] virtual Seconds now() const = 0;
};

class Display {
 public:
  virtual ~Display() = default;
  // Does the slow work for the parts that the next step may show, and forgets earlier ones.
  virtual void prepare(std::span<const screen::Part> parts) = 0;
  // Returns the time of the flip, once it has happened.
  virtual Seconds show(const screen::Screen& screen) = 0;
  // How long before a moment `show` must be called for the flip to land nearest to it.
  [[nodiscard]] virtual Seconds lead() const = 0;
};

// What only the experimenter asks for.
enum class Command { quit, open_report };
using InputEvent = std::variant<KeyPress, Command>;

class Input {
 public:
  virtual ~Input() = default;
  // The next event, with the time at which it happened; nothing once the deadline has passed and none is waiting.
  // A key that is held down is one event.
  virtual std::optional<InputEvent> wait_until(Seconds deadline) = 0;
};

class Journal {
 public:
  virtual ~Journal() = default;
  // Returns at once, with the number of records appended so far.
  virtual std::size_t append(const Record& record) = 0;
  // Returns when the first `count` records would survive a power cut. Throws if they cannot be saved.
  virtual void wait_until_synced(std::size_t count) = 0;
};

struct Devices {
  Clock& clock;
  Display& display;
  Input& input;
  Journal& journal;
};

}  // namespace kindred
