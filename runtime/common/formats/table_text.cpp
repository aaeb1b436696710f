#include "runtime/common/formats/table_text.hpp"

#include <fmt/format.h>

#include <map>

#include "models/core/errors.hpp"
#include "runtime/common/formats/records.hpp"
#include "runtime/common/formats/workbook.hpp"
#include "runtime/common/text.hpp"
#include "runtime/platform/encodings.hpp"

namespace kindred {
namespace {

// What the file is and how to convert it, where its name says so. `{0}` is its name.
std::string_view way_to_convert(const std::string& extension) {
  constexpr std::string_view r_data =
      R"(this is R data. In R, run: write.csv(get(load("{0}")[1]), "trials.csv", row.names = FALSE))";
  constexpr std::string_view spreadsheet =
      "this is an older or another kind of workbook. Open it, and save it as .xlsx or as \"CSV UTF-8\".";
  constexpr std::string_view eprime =
      "this is E-Prime's own format. Give the .txt log of the same name, or export a table from E-DataAid.";
  static const std::map<std::string, std::string_view> ways{
      {".rda", r_data},
      {".rdata", r_data},
      {".rds", R"(this is R data. In R, run: write.csv(readRDS("{0}"), "trials.csv", row.names = FALSE))"},
      {".mat",
       R"(this is a MATLAB file. In MATLAB, run: s = load('{0}'); writetable(s.NAME, 'trials.csv'), where NAME holds )"
       "the trials. For a matrix use writematrix, and for a cell array writecell."},
      {".sav", R"(this is SPSS data. In R, run: write.csv(haven::read_sav("{0}"), "trials.csv", row.names = FALSE))"},
      {".psydat", "this is PsychoPy's own format. Give the .csv file of the same name."},
      {".xls", spreadsheet},
      {".ods", spreadsheet},
      {".edat", eprime},
      {".edat2", eprime},
      {".edat3", eprime}};
  const auto found = ways.find(extension);
  return found != ways.end() ? found->second : "";
}

}  // namespace

std::vector<TableText> table_texts(const std::filesystem::path& file, std::string_view bytes) {
  const std::string extension = ascii_lower(file.extension().string());
  if (is_workbook(bytes) && extension != ".ods") return sheets_of(file, bytes);
  std::string text = decoded(bytes);
  // Many programs call a text file .xls, so that a spreadsheet opens it.
  const bool is_text = text.find('\0') == std::string::npos && (!text.empty() || bytes.size() <= 4);
  const std::string_view way = way_to_convert(extension);
  if (!way.empty() && (!is_text || text.starts_with("RD") || text.starts_with("MATLAB")))
    throw InputError(fmt::format("{}: {}", file.string(), fmt::format(fmt::runtime(way), file.filename().string())));
  if (!is_text) {
    throw InputError(fmt::format(
        "{}, row 1: this is neither text nor an .xlsx workbook. Save the table as \"CSV UTF-8\".", file.string()));
  }
  if (is_eprime_log(text)) return {{eprime_as_csv(file, text), "", true}};
  if (is_json_list(text)) return {{json_list_as_csv(file, text), "", true}};
  return {{std::move(text)}};
}

}  // namespace kindred
