// A libFuzzer target for the reader that KINDRED_READER names. Any failure but an InputError is a fault.
#include <unistd.h>

#include <cstdlib>

#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"
#include "runtime/design/schedule/study.hpp"
#include "runtime/storage/import/draft_map.hpp"
#include "runtime/storage/import/import_summary.hpp"
#include "runtime/storage/import/mapped_tables.hpp"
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

void read(std::string_view reader, std::string_view bytes) {
  if (reader == "config") load_study(saved(bytes));
  if (reader == "journal")
    read_journals(std::vector{saved(bytes.size() % 4 == 0 ? std::string(bytes) : resealed(bytes))});
  if (reader == "table") {
    draft_map("table", bytes);
    import_summary({.participants = read_trial_table("table", bytes)});
  }
  if (reader == "map") {
    // A map, then a form feed, then its table. A look-up could name any file on this machine, so none is opened.
    const std::size_t divide = std::min(bytes.find('\f'), bytes.size());
    const Json json = Json::parse(bytes.substr(0, divide), "map");
    const Json* const features = json.find("features");
    const Json* const items = features != nullptr && features->is_object() ? features->find("items") : nullptr;
    if (items != nullptr && items->is_text()) return;
    import_summary(read_mapped_tables(std::vector{saved(bytes.substr(std::min(divide + 1, bytes.size())))},
                                      read_table_map(json, {})));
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
