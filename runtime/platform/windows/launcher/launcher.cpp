#include <windows.h>

#include <exception>

#include "runtime/platform/windows/child_process.hpp"

// Kindred.exe, for the Start menu and a double click. It opens the console without the terminal that Windows would give
// bin/kindred.exe, and shows any reason why that stopped.
int main() {
  using namespace kindred;
  std::string problem;
  try {
    const ChildExit ended = run_program(program_file().parent_path() / "bin" / "kindred.exe", {}, STD_ERROR_HANDLE,
                                        [](std::string_view) {});
    if (ended.failure.empty()) return 0;
    problem = "Kindred stopped (" + ended.failure + ").\n\n" + ended.output;
  } catch (const std::exception& error) {
    problem = std::string(error.what()) + "\n\nExtract the whole zip before you open Kindred, or install it again.";
  }
  MessageBoxA(nullptr, problem.c_str(), "Kindred", MB_ICONERROR);
  return 1;
}
