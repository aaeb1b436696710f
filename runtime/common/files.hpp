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

// SHA-256, in hexadecimal.
std::string checksum(std::string_view bytes);
std::string base64(std::string_view bytes);

}  // namespace kindred
