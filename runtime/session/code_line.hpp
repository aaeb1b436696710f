#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "runtime/design/config/pc_profile.hpp"
#include "runtime/platform/serial_port.hpp"
#include "runtime/session/devices.hpp"

namespace kindred {

// Makes each code a pulse of its own on a trigger box's lines. A code that comes too soon waits its turn.
class CodeLine {
 public:
  // Readies the box.
  CodeLine(SendByte port, TriggerBox box, const Clock& clock);

  void add(const CodeRecord& code) { waiting_.push_back(code); }
  // Does what is due, and returns when it next has something to do: `never` if it has not.
  Seconds advance();
  [[nodiscard]] bool has_waiting() const { return !waiting_.empty(); }
  std::vector<CodeRecord> take_settled();

 private:
  [[nodiscard]] bool set_lines(std::uint8_t code) const;
  void end_pulse();
  void begin_pulse();
  void settle(std::optional<Seconds> sent);

  SendByte port_;
  TriggerBox box_;
  const Clock& clock_;
  std::deque<CodeRecord> waiting_;
  std::vector<CodeRecord> settled_;
  bool owes_reset_ = false;
  Seconds busy_until_ = -never;
};

// A CodeLine in real time. A code that need not wait is written by the caller; a thread does the rest, so that no flip
// holds up a reset.
class TimedCodeLine final : public Triggers {
 public:
  TimedCodeLine(SendByte port, TriggerBox box, const Clock& clock);

  void send(const CodeRecord& code) override;
  std::vector<CodeRecord> take_settled(bool all) override;

 private:
  void keep_time(const std::stop_token& stop);

  const Clock& clock_;
  CodeLine line_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool has_news_ = false;
  std::jthread thread_;  // last, so that it ends before the rest goes
};

}  // namespace kindred
