#include "runtime/platform/system.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "runtime/platform/windows/child_process.hpp"
#include "runtime/platform/windows/handle.hpp"

namespace kindred {
namespace fs = std::filesystem;

// The program's manifest does the same for its arguments and for the names of files.
void use_utf8_streams() {
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  static const UINT before = GetConsoleOutputCP();
  if (SetConsoleOutputCP(CP_UTF8)) std::atexit([] { SetConsoleOutputCP(before); });
}

fs::path program_file() {
  std::wstring name(1 << 15, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), name.size()));
  return name;
}

// Not Documents, which OneDrive often copies to the cloud.
fs::path home_folder() {
  const wchar_t* const home = _wgetenv(L"USERPROFILE");
  return home != nullptr ? home : fs::current_path();
}

// Not the roaming one, since the settings describe this PC.
fs::path config_folder() {
  const wchar_t* const named = _wgetenv(L"LOCALAPPDATA");
  return named != nullptr ? named : home_folder() / "AppData" / "Local";
}

fs::path cache_folder() { return config_folder(); }

bool standard_error_is_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode);
}

// The order of Linux's strverscmp(), so that both systems read a folder's tables alike. Explorer's is another.
bool in_natural_order(const fs::path& one, const fs::path& other) {
  const std::string left = one.generic_string();
  const std::string right = other.generic_string();
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  const std::size_t parting = std::ranges::mismatch(left, right).in1 - left.begin();
  std::size_t start = parting;
  while (start > 0 && is_digit(left[start - 1])) --start;
  const auto number_in = [&](const std::string& name) {
    return name.substr(start, name.find_first_not_of("0123456789", start) - start);
  };
  const std::string first = number_in(left);
  const std::string second = number_in(right);
  const bool whole_numbers = !first.empty() && !second.empty() && first[0] != '0' && second[0] != '0';
  if (whole_numbers && first.size() != second.size()) return first.size() < second.size();
  // Leading zeros make a fraction, so 00 and 01 come before 0.
  const bool after_zeros = start < parting && left.find_first_not_of('0', start) >= parting;
  if (after_zeros && is_digit(left[parting]) != is_digit(right[parting])) return is_digit(left[parting]);
  return left < right;
}

ChildExit run_self(std::vector<std::string> arguments, const std::function<void(std::string_view)>& waiting) {
  return run_program(program_file(), arguments, STD_OUTPUT_HANDLE, waiting);
}

}  // namespace kindred
