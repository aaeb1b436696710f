#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace kindred {

// The folder that holds assets/ and configs/.
std::filesystem::path resource_folder();

// The file's bytes. Throws InputError, naming the file, if it cannot be read.
std::string read_file(const std::filesystem::path& file);

// For files that can be made again. Makes the folder if need be, and never leaves a half-written file under this name.
void replace_file(const std::filesystem::path& file, std::string_view contents);

// SHA-256, in hexadecimal.
std::string checksum(std::string_view bytes);
std::string base64(std::string_view bytes);

}  // namespace kindred
