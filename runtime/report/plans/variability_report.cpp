#include "runtime/report/plans/variability_report.hpp"

#include <fmt/format.h>

#include "runtime/common/csv.hpp"
#include "runtime/common/version.hpp"
#include "runtime/report/charts/chart_layout.hpp"
#include "runtime/report/charts/spread_charts.hpp"
#include "runtime/report/document/notices.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

std::string noise_title(models::Noise noise) {
  return noise == models::Noise::none ? "no noise" : fmt::format("noisy {}", models::noise_name(noise));
}

// One small square for each form of noise: the estimates against the true values.
Drawing recovery_panels(const StructureVariability& structure, std::size_t p) {
  constexpr std::size_t across = 2;
  constexpr std::size_t most_dots = 1500;
  constexpr double side = 142;
  constexpr double gutter = chart_width / across - side;
  const models::Parameter& parameter = structure.parameters[p];
  const std::size_t every = (structure.runs.size() + most_dots - 1) / most_dots;
  Drawing chart{chart_width};
  chart.data = {{"noise", "true", "estimate"}};
  for (std::size_t noise = 0; noise < structure.forms.size(); ++noise) {
    const models::Noise form = structure.forms[noise];
    const std::size_t row = noise / across;
    const Point origin{gutter - 3 + noise % across * (side + gutter), side + 20 + row * (side + 42)};
    const auto at = [&](double x, double y) {
      return Point{origin.x + side * x / parameter.typical_high, origin.y - side * y / parameter.typical_high};
    };
    const Point corner = at(parameter.typical_high, parameter.typical_high);
    chart.marks.emplace_back(Box{{origin.x, corner.y}, {corner.x, origin.y}, colours::track});
    for (std::size_t run = 0; run < structure.runs.size(); run += every) {
      const double truth = structure.runs[run].truth[p];
      const double estimate = structure.runs[run].by_noise[noise].estimates[p];
      chart.marks.emplace_back(Dot{at(truth, estimate), 0.8, noise_colour(form)});
      chart.data.push_back({std::string(models::noise_name(form)), number_cell(truth), number_cell(estimate)});
    }
    add_rule(chart, origin, corner, colours::ink);
    const std::string high = fmt::format("{:g}", parameter.typical_high);
    add_label(chart, {origin.x, corner.y - 10}, std::string(models::noise_name(form)), Anchor::start, colours::ink);
    add_label(chart, {corner.x, corner.y - 10},
              "r = " + decimal(structure.summaries.back().recovery[noise][p].correlation, 2), Anchor::end);
    add_label(chart, {origin.x, origin.y + 10}, "0", Anchor::start);
    add_label(chart, {corner.x, origin.y + 10}, high, Anchor::end);
    chart.height = origin.y + 20;
  }
  return chart;
}

void add_noise_recovery(Document& document, const StructureVariability& structure) {
  if (structure.parameters.empty()) return;
  Figures figures;
  Table table{{"Parameter", "Noise", "Correlation", "Mean absolute error", "Mean error"}, 2};
  for (std::size_t p = 0; p < structure.parameters.size(); ++p) {
    const std::string& name = structure.parameters[p].name;
    figures.push_back({"Recovery of " + name, "The true value runs across, and its estimate up, on the same scale.",
                       recovery_panels(structure, p)});
    for (std::size_t noise = 0; noise < structure.forms.size(); ++noise) {
      const NoiseRecovery& recovery = structure.summaries.back().recovery[noise][p];
      table.rows.push_back({{name},
                            {std::string(models::noise_name(structure.forms[noise]))},
                            {decimal(recovery.correlation, 2)},
                            {decimal(recovery.absolute_error, 2)},
                            {decimal(recovery.signed_error, 2)}});
    }
  }
  document.add(heading_on(structure.study->name, "parameter recovery"));
  document.add(Paragraph{
      "Each dot is a simulated person, whose choices were fitted by a model that knows of no noise. Dots below the "
      "diagonal are underestimates. The errors in the table are shares of the range that the true values came from."});
  document.add(std::move(figures), std::move(table));
}

std::vector<double> item_measures(const VariabilitySummary& summary, std::size_t noise, double NoisyItem::* measure) {
  std::vector<double> values(summary.items.size());
  std::ranges::transform(summary.profiles[noise], values.begin(), measure);
  return values;
}

void add_noisy_items(Document& document, const StructureVariability& structure, const VariabilitySummary& summary) {
  const std::vector<std::string> numbers = numbers_up_to(summary.items.size());
  const auto lines = [&](double NoisyItem::* measure) {
    std::vector<Series> series;
    for (const models::Noise form : structure.forms) {
      Series line{std::string(models::noise_name(form)), noise_colour(form)};
      for (const double value : item_measures(summary, series.size(), measure))
        line.points.emplace_back(SeriesPoint{value});
      series.push_back(std::move(line));
    }
    return series_lines(series, numbers, "Test item");
  };
  const std::string name =
      structure.study->name + (summary.condition.value_or("").empty() ? "" : ", " + *summary.condition);
  document.add(heading_on(name, "choices"),
               Figures{{fmt::format("Share of “{}” answers", structure.category), "The mean over the runs.",
                        lines(&NoisyItem::mean_share)},
                       {"Variance of that share", "From one run to the next.", lines(&NoisyItem::share_variance)}});
  document.add(heading_on(name, "variability of the predictions"));
  Figures figures{{fmt::format("Probability of “{}”", structure.category), "The model's mean prediction.",
                   lines(&NoisyItem::mean_prediction)},
                  {"SD of that probability", "From trial to trial within a run; the median over the runs.",
                   lines(&NoisyItem::median_sd)}};
  for (std::size_t noise = 1; noise < structure.forms.size() && summary.items.front().size() == 2; ++noise) {
    figures.push_back({capitalised(noise_title(structure.forms[noise])), "The same SDs, at the items' places.",
                       spread_map(summary.items, item_measures(summary, noise, &NoisyItem::median_sd),
                                  std::span(numbers).first(numbers.size() > 36 ? 0 : numbers.size()),
                                  structure.study->cells.front().tasks.front().appearance.feature_names,
                                  noise_colour(structure.forms[noise]))});
  }
  document.add(std::move(figures));
}

Callout variability_finding(const StructureVariability& structure) {
  const VariabilitySummary& all = structure.summaries.back();
  Callout callout{Tone::finding, fmt::format("{}: {} in {}", structure.study->name, counted(all.runs, "run"),
                                             counted(structure.conditions.size(), "condition"))};
  for (std::size_t noise = 0; noise < structure.forms.size(); ++noise) {
    std::vector<std::string> correlations;
    std::string rest;
    for (std::size_t p = 0; p < structure.parameters.size(); ++p) {
      const models::Parameter& parameter = structure.parameters[p];
      correlations.push_back(fmt::format("{} for {}", decimal(all.recovery[noise][p].correlation, 2), parameter.name));
      if (parameter.name == "tau")
        rest = fmt::format("; tau is off by {:+.0f}% of its range", 100 * all.recovery[noise][p].signed_error);
    }
    const std::vector<double> sds = item_measures(all, noise, &NoisyItem::median_sd);
    if (const auto most = std::ranges::max_element(sds); most != sds.end() && *most > 0)
      rest += fmt::format("; item {} varies most (SD {:.2f})", most - sds.begin() + 1, *most);
    callout.lines.push_back(fmt::format("{}: r = {}{}.", capitalised(noise_title(structure.forms[noise])),
                                        fmt::join(correlations, ", "), rest));
  }
  return callout;
}

std::string variability_method(const StructureVariability& structure) {
  std::vector<std::string> ranges;
  ranges.reserve(structure.parameters.size());
  for (const models::Parameter& parameter : structure.parameters) {
    if (parameter.kind != models::Kind::weight) {
      ranges.push_back(fmt::format("; {} was drawn from {:g} to {:g}, and fitted up to {:g}", parameter.name,
                                   parameter.typical_low, parameter.typical_high, parameter.high));
    }
  }
  for (const auto& [name, value] : structure.settings.fixed)
    ranges.push_back(fmt::format("; {} was fixed at {:g}", name, value));
  return fmt::format("{}: {} distance and {} decay{}.", structure.study->name,
                     structure.settings.euclidean ? "Euclidean" : "city-block",
                     structure.settings.gaussian ? "Gaussian" : "exponential", fmt::join(ranges, ""));
}

}  // namespace

Document variability_report(const Variability& variability) {
  Document document{"Sources of variability", "A simulation after Seitz et al."};
  for (const StructureVariability& structure : variability.structures) document.add(variability_finding(structure));
  document.add(origin_warning(Origin::simulated), notices_box(variability.notices));
  for (const StructureVariability& structure : variability.structures) {
    add_noise_recovery(document, structure);
    const std::span<const VariabilitySummary> summaries = structure.summaries;
    for (const VariabilitySummary& summary : summaries.back().items.empty() ? summaries : summaries.last(1)) {
      if (!summary.items.empty()) add_noisy_items(document, structure, summary);
    }
  }
  document.add(Heading{"How this was made"});
  document.add(Paragraph{fmt::format(
      "Each run drew a new schedule, and new parameters for the model {}, with weights from a flat Dirichlet "
      "distribution. The model then took the last categorization test once under each form of noise. The noise was "
      "uniform, reached one SD of the true values either way, and was drawn afresh on each trial. A choice was sampled "
      "from each prediction, and the choices were fitted by maximum likelihood. Items are numbered by their first "
      "feature, then their second. Conditions whose items lie in the same order on every feature are shown together; "
      "items.csv has each.",
      variability_model)});
  for (const StructureVariability& structure : variability.structures)
    document.add(Paragraph{variability_method(structure)});
  document.add(Paragraph{fmt::format("Kindred {}, with seed {}.", program_version(), variability.request.seed)},
               input_notes(variability.inputs));
  return document;
}

std::string variability_summary(const Variability& variability) {
  std::string text;
  for (const StructureVariability& structure : variability.structures)
    text += plain_text(variability_finding(structure)) + '\n';
  return text;
}

}  // namespace kindred::report
