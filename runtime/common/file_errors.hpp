#pragma once

#include <filesystem>
#include <system_error>

// A wrong name or a lack of permission is the user's to put right, and is thrown as InputError. A failing or full disk
// is a std::runtime_error, which no code that passes over bad input will catch. Both name the file.
namespace kindred {

[[noreturn]] void fail_to_read(const std::filesystem::path& path, std::error_code cause);
[[noreturn]] void fail_to_write(const std::filesystem::path& path, std::error_code cause);

// For an operation whose failure may stand for "not there": returns unless it is the disk that failed.
void require_sound_disk(const std::filesystem::path& path, std::error_code cause);

// What is at the path. Where it leads nowhere, or through another account's folder, there is nothing.
std::filesystem::file_status visible_status(const std::filesystem::path& path);

}  // namespace kindred
