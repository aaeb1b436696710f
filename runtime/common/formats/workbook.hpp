#pragma once

#include "runtime/common/formats/table_text.hpp"

namespace kindred {

bool is_workbook(std::string_view bytes);
// The sheets of an .xlsx file that hold anything. Throws InputError if there is none, or it cannot be read.
std::vector<TableText> sheets_of(const std::filesystem::path& file, std::string_view bytes);

}  // namespace kindred
