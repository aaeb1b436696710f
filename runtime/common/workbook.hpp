#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace kindred {

bool is_workbook(std::string_view bytes);
// The cells of an .xlsx file's only sheet that has any, as comma-separated text. Otherwise throws InputError.
std::string workbook_as_csv(const std::filesystem::path& file, std::string_view bytes);

}  // namespace kindred
