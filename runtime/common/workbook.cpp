#include "runtime/common/workbook.hpp"

#include <fmt/format.h>

#include <ixion/address.hpp>
#include <orcus/orcus_xlsx.hpp>
#include <orcus/spreadsheet/document.hpp>
#include <orcus/spreadsheet/factory.hpp>
#include <orcus/spreadsheet/sheet.hpp>
#include <sstream>
#include <utility>

#include "models/core/errors.hpp"

namespace kindred {

bool is_workbook(std::string_view bytes) { return bytes.starts_with("PK\x03\x04"); }

std::string workbook_as_csv(const std::filesystem::path& file, std::string_view bytes) {
  constexpr double most_cells = 1e8;
  const auto refuse = [&](std::string_view cause) {
    return InputError(fmt::format("{}: {}. Save the sheet with the trials as CSV.", file.string(), cause));
  };
  orcus::spreadsheet::document book({1048576, 16384});
  try {
    orcus::spreadsheet::import_factory factory(book);
    orcus::orcus_xlsx(&factory).read_stream(bytes);
  } catch (const std::exception&) {
    throw refuse("this is not an .xlsx workbook that can be read");
  }

  const orcus::spreadsheet::sheet* filled = nullptr;
  std::vector<std::string_view> names;
  for (int index = 0; std::cmp_less(index, book.get_sheet_count()); ++index) {
    if (!book.get_sheet(index)->get_data_range().valid()) continue;
    filled = book.get_sheet(index);
    names.push_back(book.get_sheet_name(index));
  }
  if (filled == nullptr) throw refuse("no sheet of this workbook holds anything");
  if (names.size() > 1) throw refuse(fmt::format("several sheets hold data ({})", fmt::join(names, ", ")));
  const ixion::abs_address_t last = filled->get_data_range().last;
  if ((last.row + 1.0) * (last.column + 1.0) > most_cells) throw refuse("its sheet spans over 100 million cells");
  std::ostringstream text;
  filled->dump_csv(text);
  return std::move(text).str() + '\n';
}

}  // namespace kindred
