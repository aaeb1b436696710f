#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

// What the operating system knows of this program and its user.
namespace kindred {

// Makes the standard streams carry UTF-8 unchanged. Call it before anything is printed.
void use_utf8_streams();

std::filesystem::path program_file();
std::filesystem::path home_folder();
// Where the user's programs keep their settings.
std::filesystem::path config_folder();
// Where they keep what they could make again.
std::filesystem::path cache_folder();
bool standard_error_is_terminal();
// Whether `one` comes first when numbers count by their value: run2 before run10.
bool in_natural_order(const std::filesystem::path& one, const std::filesystem::path& other);

struct ChildExit {
  std::string failure;  // such as "signal 11"; empty after success
  std::string output;   // what it wrote to standard output
};
// Runs this program again, and gives `waiting` its output so far, about ten times a second until it ends. If that
// throws, or this process ends, the child goes on unharmed.
ChildExit run_self(std::vector<std::string> arguments, const std::function<void(std::string_view)>& waiting);

}  // namespace kindred
