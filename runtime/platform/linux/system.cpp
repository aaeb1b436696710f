#include "runtime/platform/system.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <cstdlib>
#include <cstring>
#include <system_error>
#include <thread>

#include "runtime/platform/linux/descriptor.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

pid_t spawn_self(std::vector<std::string> words, const Descriptor& output) {
  words.insert(words.begin(), program_file());
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int failure = posix_spawn_file_actions_adddup2(&actions, output.number(), STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  if (failure == 0) failure = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), "Could not start Kindred");
  return child;
}

fs::path xdg_folder(const char* variable, const char* usual) {
  const char* const named = std::getenv(variable);
  return named != nullptr && fs::path(named).is_absolute() ? named : home_folder() / usual;
}

}  // namespace

void use_utf8_streams() {}

fs::path program_file() { return fs::read_symlink("/proc/self/exe"); }

fs::path home_folder() {
  const char* const home = std::getenv("HOME");
  return home != nullptr ? home : fs::current_path();
}

fs::path config_folder() { return xdg_folder("XDG_CONFIG_HOME", ".config"); }

fs::path cache_folder() { return xdg_folder("XDG_CACHE_HOME", ".cache"); }

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) != 0; }

bool in_natural_order(const fs::path& one, const fs::path& other) { return strverscmp(one.c_str(), other.c_str()) < 0; }

ChildExit run_self(std::vector<std::string> arguments, const std::function<void(std::string_view)>& waiting) {
  // Unlike a pipe, it never holds up its writer, nor kills it once the reader has gone.
  const Descriptor output(memfd_create("kindred", MFD_CLOEXEC));
  const pid_t child = spawn_self(std::move(arguments), output);
  const auto written = [&] {
    struct stat facts = {};  // a seek would move the child's place in the file too
    fstat(output.number(), &facts);
    std::string text(facts.st_size, '\0');
    if (pread(output.number(), text.data(), text.size(), 0) < 0) text.clear();
    return text;
  };
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    waiting(written());
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  ChildExit ended{.output = written()};
  if (status != 0) {
    ended.failure = WIFSIGNALED(status) ? fmt::format("signal {}", WTERMSIG(status))
                                        : fmt::format("status {}", WEXITSTATUS(status));
  }
  return ended;
}

}  // namespace kindred
