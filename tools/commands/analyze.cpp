#include <fmt/core.h>

#include "runtime/app/findings.hpp"
#include "runtime/app/output_files.hpp"
#include "runtime/common/files.hpp"
#include "runtime/display/checks/prototype_pictures.hpp"
#include "runtime/report/document/notices.hpp"
#include "runtime/report/study/study_report.hpp"
#include "runtime/report/study/typicality_report.hpp"
#include "runtime/storage/export/output_folder.hpp"
#include "runtime/storage/import/draft_map.hpp"
#include "runtime/storage/import/import_summary.hpp"
#include "runtime/storage/import/inputs.hpp"
#include "runtime/storage/import/mapped_tables.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/progress_bar.hpp"
#include "tools/commands/shipped.hpp"

namespace kindred::commands {
namespace {

Dataset read_with_map(const AnalyzeOptions& options) {
  const std::filesystem::path map = shipped_maps().find(options.map);
  Dataset data = read_mapped_tables(options.inputs, read_table_map(Json::read(map), map.parent_path()));
  data.inputs.push_back({map.string(), checksum(read_file(map))});
  return data;
}

Dataset read_or_draft(const AnalyzeOptions& options) {
  try {
    return read_inputs(options.inputs, options.settings, options.version, options.config);
  } catch (const ForeignTable& table) {
    const std::filesystem::path draft = options.out / "draft-map.json";
    // One that is there already may have been filled in.
    write_if_absent(draft, draft_map(table.file, read_file(table.file)));
    throw InputError(fmt::format("{}\nTo use the table as it is, fill in {} and add --map with that file.",
                                 table.what(), draft.string()));
  }
}

}  // namespace

void analyze(const AnalyzeOptions& options) {
  parse_settings(options.settings);  // a mistyped option is reported before anything is read or made
  Dataset data = options.map.empty() ? read_or_draft(options) : read_with_map(options);
  fmt::print(stderr, "{}{}\n", import_summary(data), settings_summary(data, options.settings));
  const Findings findings =
      analyze_into(options.out, std::move(data), options.settings, progress_bar("Fitting"), draw_prototypes);
  if (findings.learning) {
    fmt::print(stderr, "{}", report::study_notices(*findings.learning));
    fmt::print("{}\nReport: {}\n", report::study_summary(*findings.learning),
               (options.out / report::report_file).string());
  }
  if (findings.ratings) {
    fmt::print(stderr, "{}", report::typicality_notices(*findings.ratings));
    fmt::print("{}Report: {}\n", report::typicality_summary(*findings.ratings),
               (findings.ratings_folder(options.out) / report::report_file).string());
  }
}

}  // namespace kindred::commands
