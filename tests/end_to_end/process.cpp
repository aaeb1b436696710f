#include "tests/end_to_end/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <ctime>
#include <stdexcept>
#include <system_error>
#include <thread>

#include "runtime/common/files.hpp"

namespace kindred::testing {

void wait_until(std::string_view awaited, const std::function<bool()>& done) {
  using namespace std::chrono_literals;
  const auto give_up = std::chrono::steady_clock::now() + 3min;
  while (!done()) {
    if (std::chrono::steady_clock::now() > give_up) throw std::runtime_error("Gave up on " + std::string(awaited));
    std::this_thread::sleep_for(20ms);
  }
}

Process::Process(const std::vector<std::string>& command, const std::string& display) {
  std::vector<std::string> words{"env", "-u", "WAYLAND_DISPLAY", "-u", "SDL_VIDEODRIVER", "-u", "DISPLAY"};
  if (!display.empty()) words.push_back("DISPLAY=" + display);
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (streams_ / "output").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (streams_ / "errors").c_str(), O_WRONLY | O_CREAT, 0600);
  const int failure = posix_spawnp(&id_, arguments.front(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), command.front());
}

Process::~Process() {
  if (!running()) return;
  signal(SIGTERM);
  waitpid(id_, nullptr, 0);
}

bool Process::running() {
  if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !status_;
}

void Process::until(std::string_view awaited, const std::function<bool()>& done) {
  wait_until(awaited, [&] {
    const bool had_ended = !running();
    if (done()) return true;
    if (had_ended) throw std::runtime_error("The program ended before " + std::string(awaited) + ": " + errors());
    return false;
  });
}

int Process::wait() {
  wait_until("a program's end", [this] { return !running(); });
  return *status_;
}

void Process::signal(int number) const { kill(id_, number); }

std::chrono::nanoseconds Process::processor_time() const {
  clockid_t clock = 0;
  timespec used{};
  if (clock_getcpuclockid(id_, &clock) == 0) clock_gettime(clock, &used);
  return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

std::string Process::output() const { return read_file(streams_ / "output"); }
std::string Process::errors() const { return read_file(streams_ / "errors"); }

std::vector<std::string> kindred_command(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), std::filesystem::canonical("/proc/self/exe").replace_filename("kindred"));
  return arguments;
}

Outcome run_program(const std::vector<std::string>& command) {
  Process program(command);
  return {program.wait(), program.output(), program.errors()};
}

Outcome run_kindred(std::vector<std::string> arguments) { return run_program(kindred_command(std::move(arguments))); }

std::string output_of(const Outcome& outcome) {
  if (outcome.status == 0) return outcome.output;
  throw std::runtime_error("Exit status " + std::to_string(outcome.status) + ": " + outcome.output + outcome.errors);
}

}  // namespace kindred::testing
