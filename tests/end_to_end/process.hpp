#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/folders.hpp"

namespace kindred::testing {

// Asks again and again until `done` says yes. Throws, naming what was awaited, if minutes go by.
void wait_until(std::string_view awaited, const std::function<bool()>& done);

// A program whose output is kept. It is ended if it outlives this object.
class Process {
 public:
  // It sees the X display named here, or none.
  explicit Process(const std::vector<std::string>& command, const std::string& display = {});
  ~Process();

  [[nodiscard]] bool running();
  // As wait_until, but throws at once if the program ends first.
  void until(std::string_view awaited, const std::function<bool()>& done);
  // The exit status, or 128 plus the signal that ended it.
  int wait();
  void signal(int number) const;
  // What all its threads have used so far.
  [[nodiscard]] std::chrono::nanoseconds processor_time() const;
  [[nodiscard]] std::string output() const;
  [[nodiscard]] std::string errors() const;

 private:
  ScratchFolder streams_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

// The command line that gives these arguments to the kindred built beside the tests.
std::vector<std::string> kindred_command(std::vector<std::string> arguments);

struct Outcome {
  int status = 0;
  std::string output;
  std::string errors;
};
Outcome run_program(const std::vector<std::string>& command);
Outcome run_kindred(std::vector<std::string> arguments);
// Throws, with all that the program wrote, unless it succeeded.
std::string output_of(const Outcome& outcome);
inline void must_run(std::vector<std::string> arguments) { output_of(run_kindred(std::move(arguments))); }

}  // namespace kindred::testing
