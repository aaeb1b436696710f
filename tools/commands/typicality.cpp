#include "runtime/analysis/typicality/typicality.hpp"

#include <fmt/core.h>

#include "models/core/errors.hpp"
#include "runtime/app/output_files.hpp"
#include "runtime/report/document/notices.hpp"
#include "runtime/report/study/typicality_report.hpp"
#include "runtime/storage/import/inputs.hpp"
#include "runtime/storage/import/rating_files.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/terminal.hpp"

namespace kindred::commands {
namespace {

TypicalityResult typicality_of_study(const TypicalityOptions& options, const TypicalitySettings& settings) {
  const Dataset data = read_inputs(options.data, options.settings, options.version);
  if (!has_item_ratings(data)) {
    throw InputError(fmt::format(
        "{}: there are no typicality or similarity ratings here. For category learning, use kindred analyze.",
        options.data.front().string()));
  }
  report::prepare_typicality_folder(options.out, data.inputs);
  return analyze_typicality(data, options.settings, progress_bar("Fitting"), settings);
}

TypicalityResult typicality_of_files(const TypicalityOptions& options, TypicalitySettings settings) {
  if (options.similarities.empty())
    throw InputError("Give a study's data folder, or --similarity FILE and --ratings FILE.");
  settings.take(parse_settings(options.settings), options.settings);
  RatingData data =
      read_rating_files({options.similarities, options.ratings, options.frequencies, options.dissimilarities});
  report::prepare_typicality_folder(options.out, data.inputs);
  return analyze_typicality(std::move(data), settings, progress_bar("Fitting"));
}

}  // namespace

void typicality(const TypicalityOptions& options) {
  TypicalitySettings settings{.shuffle_raters = options.shuffle_raters};
  if (options.dimensions) settings.dimensions = parse_dimensions(*options.dimensions);
  if (options.scaling == name_of(models::Scaling::metric)) settings.scaling = models::Scaling::metric;
  settings.min_sd = options.min_sd.value_or(settings.min_sd);
  const TypicalityResult result =
      options.data.empty() ? typicality_of_files(options, settings) : typicality_of_study(options, settings);
  report::write_findings({.ratings = result}, options.out);
  fmt::print(stderr, "{}", report::typicality_notices(result));
  fmt::print("{}Report: {}\n", report::typicality_summary(result), (options.out / report::report_file).string());
}

}  // namespace kindred::commands
