#include "runtime/platform/windows/child_process.hpp"

#include <fmt/core.h>

#include <array>

#include "runtime/platform/windows/handle.hpp"

namespace kindred {
namespace {

// Windows passes one line, which the program splits again. Backslashes are special only before a quotation mark.
std::string as_one_word(std::string_view word) {
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') text.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, '\\') + '"';
}

// Unlike a pipe, it never holds up its writer, nor fails once the reader has gone.
Handle nameless_file() {
  std::array<wchar_t, MAX_PATH> name{};
  const std::filesystem::path folder = std::filesystem::temp_directory_path();
  require(GetTempFileNameW(folder.c_str(), L"kin", 0, name.data()) != 0, folder);
  SECURITY_ATTRIBUTES inherited{.nLength = sizeof inherited, .bInheritHandle = TRUE};
  Handle file = owned(CreateFileW(name.data(), GENERIC_READ | GENERIC_WRITE, 0, &inherited, CREATE_ALWAYS,
                                  FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr));
  require(file != nullptr, folder);
  return file;
}

// Reading moves the child's place in the file too, so it must reach the end even if the file has just grown.
std::string written_to(const Handle& file) {
  std::string text(GetFileSize(file.get(), nullptr) + (1 << 16), '\0');
  OVERLAPPED from_start{};
  DWORD size = 0;
  ReadFile(file.get(), text.data(), text.size(), &size, &from_start);
  text.resize(size);
  return text;
}

}  // namespace

ChildExit run_program(const std::filesystem::path& program, const std::vector<std::string>& arguments, DWORD stream,
                      const std::function<void(std::string_view)>& waiting) {
  std::string line = as_one_word(program.string());
  for (const std::string& argument : arguments) line += ' ' + as_one_word(argument);
  const Handle output = nameless_file();
  STARTUPINFOA start{.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
  (stream == STD_OUTPUT_HANDLE ? start.hStdOutput : start.hStdError) = output.get();
  PROCESS_INFORMATION started{};
  // With a hidden terminal of its own, it outlives ours.
  require(CreateProcessA(program.string().c_str(), line.data(), nullptr, nullptr, TRUE, CREATE_NO_WINDOW, nullptr,
                         nullptr, &start, &started),
          program);
  const Handle child = owned(started.hProcess);
  CloseHandle(started.hThread);
  while (WaitForSingleObject(child.get(), 100) == WAIT_TIMEOUT) waiting(written_to(output));

  DWORD status = 0;
  require(GetExitCodeProcess(child.get(), &status), program);
  ChildExit ended{.output = written_to(output)};
  if (status != 0) ended.failure = status < 256 ? fmt::format("status {}", status) : fmt::format("fault {:X}", status);
  return ended;
}

}  // namespace kindred
