#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace kindred {

// The folder that holds assets/ and configs/.
std::filesystem::path resource_folder();

// All of the file's bytes, or an error as in file_errors.hpp.
std::string read_file(const std::filesystem::path& file);

// Makes the folder if need be, and never leaves half a file. Among users' files, write with an OutputFolder instead.
void replace_file(const std::filesystem::path& file, std::string_view contents);

// Makes the bytes appear under this name whole or not at all, and only once they have been synced and read back.
// Only this account can read the file. A failure is a std::system_error.
void save_verified(const std::filesystem::path& file, std::string_view bytes);

// SHA-256, in hexadecimal.
std::string checksum(std::string_view bytes);
std::string checksum_of_file(const std::filesystem::path& file);

}  // namespace kindred
