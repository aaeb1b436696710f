#include "runtime/report/figure_files.hpp"

#include <fmt/core.h>

#include <set>

#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"
#include "runtime/report/html.hpp"
#include "runtime/storage/csv.hpp"

namespace kindred::report {
namespace {

// The number keeps names apart, and in the report's order.
std::string figure_stem(std::size_t number, const std::string& title) {
  constexpr std::size_t longest = 80;
  std::string stem = fmt::format("{:02}-", number);
  for (const char letter : ascii_lower(title.substr(0, longest))) {
    const bool plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    if (plain || stem.back() != '-') stem += plain ? letter : '-';
  }
  if (stem.back() == '-') stem.pop_back();
  return stem;
}

// A copy under a name of the user's own is kept.
void remove_other_figures(const std::filesystem::path& folder, const std::set<std::string>& current) {
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    const std::string stem = entry.path().stem().string();
    if (current.contains(stem) || entry.path().extension() != ".svg" || !entry.is_regular_file()) continue;
    if (read_file(entry).find(fmt::format(R"(id="kindred-{}")", stem)) == std::string::npos) continue;
    std::filesystem::remove(entry);
    std::filesystem::remove(folder / (stem + ".csv"));
  }
}

}  // namespace

void write_figures(const Document& document, const std::filesystem::path& folder) {
  std::set<std::string> stems;
  std::string section;
  for (const Block& block : document.blocks) {
    if (const auto* heading = std::get_if<Heading>(&block)) section = heading->text;
    if (!std::holds_alternative<Figures>(block)) continue;
    for (const Figure& figure : std::get<Figures>(block)) {
      const std::string title = fmt::format("{}. {}", section, figure.title);
      const std::string stem = figure_stem(stems.size() + 1, title);
      const std::string description = fmt::format("{}. {}", document.subtitle, figure.caption);
      replace_file(folder / (stem + ".svg"), to_svg({title, description, figure.drawing}, "kindred-" + stem));
      std::string table;
      for (const CsvRow& row : figure.drawing.data) table += csv_line(row);
      replace_file(folder / (stem + ".csv"), table);
      stems.insert(stem);
    }
  }
  remove_other_figures(folder, stems);
}

}  // namespace kindred::report
