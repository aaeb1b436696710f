// A libFuzzer target for the reader that KINDRED_READER names. Any failure but an InputError is a fault.
#include <unistd.h>
#include <zip.h>

#include <cstdlib>

#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"
#include "runtime/design/schedule/study.hpp"
#include "runtime/storage/import/import_summary.hpp"
#include "runtime/storage/import/maps/draft_map.hpp"
#include "runtime/storage/import/maps/map_choices.hpp"
#include "runtime/storage/import/maps/mapped_tables.hpp"
#include "runtime/storage/import/trial_table.hpp"
#include "runtime/storage/journal/journal_lines.hpp"
#include "runtime/storage/sessions/data_folder.hpp"

namespace kindred {
namespace {

std::filesystem::path saved(std::string_view bytes) {
  const std::filesystem::path file =
      std::filesystem::temp_directory_path() / ("kindred-fuzz-" + std::to_string(getpid()));
  replace_file(file, bytes);
  return file;
}

// Checksums would turn every changed line away before its contents were read.
std::string resealed(std::string_view journal) {
  std::string lines;
  for (std::size_t serial = 0; const std::string& line : split(journal, '\n')) {
    lines += sealed(line.substr(0, line.rfind(R"(,"serial":)")) + '}', serial++);
  }
  return lines;
}

// Likewise a workbook's checksums. Its parts come as a name on a line, then the XML, then a form feed.
std::string zipped(std::string_view parts) {
  const std::filesystem::path file = saved("");
  zip_t* const archive = zip_open(file.c_str(), ZIP_TRUNCATE, nullptr);
  const std::vector<std::string> all = split(parts, '\f');
  for (const std::string& part : all) {
    const std::size_t end = std::min(part.find('\n'), part.size());
    zip_source_t* const source = zip_source_buffer(archive, part.data() + end, part.size() - end, 0);
    if (zip_file_add(archive, part.substr(0, end).c_str(), source, 0) < 0) zip_source_free(source);
  }
  if (zip_close(archive) != 0) zip_discard(archive);
  return read_file(file);
}

constexpr std::string_view other_table = "kindred-fuzz-items";

bool names_another_file(const Json& json, bool in_look_up = false) {
  if (json.is_text())
    return (json.key() == "items" || (in_look_up && json.key() == "file")) && json.text() != other_table;
  if (!json.is_list() && !json.is_object()) return false;
  return std::ranges::any_of(json.is_list() ? json.items() : json.members(), [&](const Json& part) {
    return names_another_file(part, in_look_up || json.key() == "look-up");
  });
}

// As a plain table, and by the map that is proposed for it.
void read_table(std::string_view bytes) {
  const std::vector files{saved(bytes)};
  if (bytes.size() % 2 == 0) import_summary({.participants = read_trial_table("table", bytes)});
  import_summary(read_mapped_tables(files, read_table_map(Json::parse(draft_map(files), "draft"), {})));
}

void read(std::string_view reader, std::string_view bytes) {
  if (reader == "config") load_study(saved(bytes));
  if (reader == "journal")
    read_journals(std::vector{saved(bytes.size() % 4 == 0 ? std::string(bytes) : resealed(bytes))});
  if (reader == "table") read_table(bytes);
  if (reader == "workbook") read_table(bytes.starts_with("PK") ? std::string(bytes) : zipped(bytes));
  if (reader == "map") {
    // A map, its table and any other table, with form feeds between. A look-up could name any file on this machine, so
    // it must name that one.
    std::vector<std::string> parts = split(bytes, '\f');
    parts.resize(3);
    const Json json = Json::parse(parts[0], "map");
    choices_in(json);
    if (names_another_file(json)) return;
    const std::filesystem::path table = saved(parts[1]);
    replace_file(table.parent_path() / other_table, parts[2]);
    import_summary(read_mapped_tables(std::vector{table}, read_table_map(json, table.parent_path())));
  }
}

}  // namespace
}  // namespace kindred

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const std::string reader = std::getenv("KINDRED_READER");
  try {
    kindred::read(reader, {data, size});
  } catch (const kindred::InputError&) {
    return 0;
  }
  return 0;
}
