#include "runtime/report/participant/judgment_report.hpp"

#include <fmt/format.h>

#include <numeric>

#include "runtime/report/charts/spread_charts.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

constexpr std::size_t most_numbered_items = 36;

std::string account_title(models::Noise source) {
  return source == models::Noise::none ? "response noise alone"
                                       : fmt::format("noise in {}", models::noise_name(source));
}

// The headline, and what backs it.
std::pair<std::string, std::string> source_verdict(const JudgmentResult& test) {
  if (!test.noise) return {"the source of their variability was not looked for", test.why_no_diagnosis};
  const auto& [compared, signatures, closest, named] = *test.noise;
  const models::NoiseSignature& best = signatures[closest];
  if (named) {
    const double each = std::reduce(best.named_as.begin(), best.named_as.end());
    std::size_t mistaken = 0;
    for (const models::NoiseSignature& other : signatures) {
      if (&other != &best) mistaken = std::max(mistaken, other.named_as[closest]);
    }
    return {"their variability looks most like " + account_title(best.source),
            fmt::format("On this person's design, that source was named for {} of simulated people who had it, and for "
                        "at most {} of those with any other. Mixtures of sources were not simulated.",
                        percent(best.named_as[closest] / each), percent(mistaken / each))};
  }
  const std::string none = "no source of their variability can be named";
  if (closest == 0) return {none, "Plain response noise describes it at least as well as any of the sources."};
  if (best.nameable) return {none, "No source describes it better than the other accounts by more than luck would."};
  return {none, "Simulation shows that these items and repeats cannot tell the closest source from the others."};
}

// Items go by their mean judgment, which makes a curve, and are numbered in that order.
struct JudgedOrder {
  std::vector<std::size_t> items;
  std::vector<std::string> numbers;  // in that order

  explicit JudgedOrder(const JudgmentResult& test) : items(test.items.size()), numbers(numbers_up_to(items.size())) {
    std::iota(items.begin(), items.end(), 0);
    std::ranges::stable_sort(items, {}, [&](std::size_t item) { return -test.items[item].judged.mean; });
  }

  [[nodiscard]] Series line(std::string name, Colour colour, const auto& value_of) const {
    Series series{std::move(name), colour};
    for (const std::size_t item : items) {
      const std::optional<double> value = value_of(item);
      series.points.push_back(value ? std::optional(SeriesPoint{*value}) : std::nullopt);
    }
    return series;
  }

  [[nodiscard]] Drawing chart(std::span<const Series> series) const {
    return series_lines(series, numbers, "Item, by its mean judgment");
  }
};

Figures judged_figures(const JudgmentResult& test, const JudgedOrder& order, const std::string& category) {
  const Series judged = order.line("judged", colours::ink, [&](std::size_t i) { return test.items[i].judged.mean; });
  std::vector<Series> fits{judged};
  for (const JudgmentFit& fit : test.fits)
    fits.push_back(
        order.line(fit.model, series_colour(fits.size() - 1), [&](std::size_t i) { return fit.predicted[i]; }));
  Figures figures{
      {"Judgments and fits", fmt::format("The mean judged probability of “{}”.", category), order.chart(fits)}};
  std::vector<Series> errors;
  if (test.bias()) {
    const Series ideal = order.line("ideal", colours::green, [&](std::size_t i) { return test.items[i].ideal; });
    figures.push_back(
        {"Judgments and the ideal", "The gap between the two is the bias.", order.chart(std::array{judged, ideal})});
    errors.push_back(order.line("size of the bias", colours::green, [&](std::size_t i) {
      const auto bias = test.items[i].bias();
      return bias ? std::optional(std::abs(*bias)) : std::nullopt;
    }));
  }
  if (!test.variability()) return figures;
  errors.push_back(order.line("variability (SD)", colours::ink, [&](std::size_t i) {
    const models::Spread& spread = test.items[i].judged;
    return spread.count > 1 ? std::optional(spread.sd) : std::nullopt;
  }));
  figures.push_back({"Bias and variability",
                     "Bias is a steady error; variability is the scatter among an item's repeats.",
                     order.chart(errors)});
  return figures;
}

Table judged_fits_table(const JudgmentResult& test) {
  Table table{{"Model", "Parameters", "RMSD", "Held-out RMSD", "PVA"}, 2};
  for (const JudgmentFit& fit : test.fits) {
    std::vector<std::string> values;
    values.reserve(fit.parameters.size());
    for (const auto& [name, value] : fit.parameters)
      values.push_back(fmt::format("{}\u00A0=\u00A0{:.3g}{}", name, value,
                                   fit.at_bound.contains(name) ? fmt::format(" ({})", bound_mark) : ""));
    table.rows.push_back({{fit.model},
                          {fmt::to_string(fmt::join(values, ", "))},
                          {decimal(fit.rmsd, 3)},
                          {decimal(fit.held_out_rmsd, 3)},
                          {pva_text(fit.pva)}});
  }
  return table;
}

Table judged_items_table(const JudgmentResult& test, const JudgedOrder& order) {
  Table table{{"Item", "Features", "Judgments", "Mean", "Ideal", "Bias", "SD", "Best fit"}, 2};
  for (const std::size_t i : order.items) {
    const JudgedItem& item = test.items[i];
    table.rows.push_back({{order.numbers[table.rows.size()]},
                          {item_text(item.item)},
                          {std::to_string(item.judged.count)},
                          {decimal(item.judged.mean, 3)},
                          {decimal(item.ideal, 3)},
                          {decimal(item.bias(), 3)},
                          {item.judged.count > 1 ? decimal(item.judged.sd, 3) : "–"},
                          {decimal(test.fits[test.best].predicted[i], 3)}});
  }
  return table;
}

// Maps where the items lie in a plane, and otherwise lines.
Figures signature_figures(const JudgmentResult& test, const JudgedOrder& order, const Participant& participant) {
  const models::NoiseDiagnosis& noise = *test.noise;
  std::vector<models::Stimulus> items;
  std::vector<std::string> numbers;
  std::vector<double> observed;
  for (const std::size_t item : test.repeated) {
    observed.push_back(noise.compared[items.size()].sd);
    items.push_back(test.items[item].item);
    if (test.items.size() <= most_numbered_items)
      numbers.push_back(order.numbers[std::ranges::find(order.items, item) - order.items.begin()]);
  }
  const auto line = [&](std::string name, Colour colour, const std::vector<double>& sds) {
    return order.line(std::move(name), colour, [&](std::size_t item) {
      const std::size_t probe = std::ranges::find(test.repeated, item) - test.repeated.begin();
      return probe < sds.size() ? std::optional(sds[probe]) : std::nullopt;
    });
  };
  const bool plane = participant.feature_names.size() == 2 && !std::ranges::all_of(items, models::is_binary);
  const auto map = [&](const std::vector<double>& sds, Colour colour) {
    return spread_map(items, sds, numbers, participant.feature_names, colour);
  };
  Figures figures;
  if (plane)
    figures.push_back({"This person", "The SD of each item's judgments, without slips.", map(observed, colours::ink)});
  for (const models::NoiseSignature& signature : noise.signatures) {
    const Colour colour = noise_colour(signature.source);
    figures.push_back({capitalised(account_title(signature.source)),
                       fmt::format("Misfit {:.3f}; lower is closer.", signature.misfit),
                       plane ? map(signature.sds, colour)
                             : order.chart(std::array{line("this person's SD", colours::grey, observed),
                                                      line("simulated", colour, signature.sds)})});
  }
  return figures;
}

}  // namespace

Callout judgment_finding(const JudgmentResult& test) {
  const auto [headline, backing] = source_verdict(test);
  const JudgmentFit& best = test.fits[test.best];
  std::string sizes = fmt::format("The {} model {} the mean judgments by {:.3f}.", best.model,
                                  test.fits.size() > 1 ? "comes closest, and misses" : "misses", best.rmsd);
  if (test.bias()) sizes += fmt::format(" Bias is {:.3f}.", *test.bias());
  if (test.variability()) sizes += fmt::format(" Variability is {:.3f}.", *test.variability());
  return {Tone::finding,
          fmt::format("{}: {}.", judgment_name(test.segment), headline),
          {backing, sizes + " Sizes are root mean squares over the items, on a scale from 0 to 1.",
           "Judgments are not choices, so they get no likelihood, no shuffles and no strategy label."}};
}

void add_judgments(Document& document, const JudgmentResult& test, const Participant& participant) {
  const JudgedOrder order(test);
  document.add(heading_on(judgment_name(test.segment), "fit, bias and variability"),
               judged_figures(test, order, participant.categories.front()), judged_fits_table(test));
  const bool bounded = std::ranges::any_of(test.fits, [](const JudgmentFit& fit) { return !fit.at_bound.empty(); });
  document.add(Paragraph{fmt::format(
      "Each model was fitted by least squares to the item means of {}. RMSD is its root mean squared deviation from "
      "them, and PVA the variance that it accounts for. The held-out RMSD is for items left out of the fit, so extra "
      "parameters do not flatter it. The ideal is the probability that this person's training supports.{}",
      counted(test.trials, "judgment"), bounded ? bound_key : "")});
  if (test.items.size() <= most_numbered_items) document.add(judged_items_table(test, order));
  if (!test.noise) return;
  document.add(heading_on(judgment_name(test.segment), "where the variability may come from"));
  document.add(Paragraph{fmt::format(
      "Each source of noise makes different items vary. These signatures were simulated from the fitted {} model, on "
      "this person's training and test items and around their mean judgments. Each includes response noise, and is "
      "shown at the sizes of noise that come closest.",
      test.fits[test.best].model)});
  document.add(signature_figures(test, order, participant));
  const std::vector<std::size_t>& simulated = test.noise->signatures.front().named_as;
  document.add(Paragraph{fmt::format(
      "Can this design tell them apart? For each row, {} were simulated with noise of many sizes, and were given a "
      "source, or none, by the same rule as this person.",
      counted(std::reduce(simulated.begin(), simulated.end()), "set") + " of judgments")});
  document.add(noise_confusion_table(test.noise->signatures));
}

Table noise_confusion_table(std::span<const models::NoiseSignature> signatures) {
  Table table{{"Simulated with", "None named"}};
  for (const models::NoiseSignature& signature : signatures) {
    if (signature.source != models::Noise::none)
      table.columns.push_back(capitalised(std::string(models::noise_name(signature.source))));
    auto& row = table.rows.emplace_back(1, TableCell{capitalised(account_title(signature.source))});
    const double people = std::reduce(signature.named_as.begin(), signature.named_as.end());
    for (const std::size_t count : signature.named_as) row.push_back({percent(count / people)});
  }
  return table;
}

}  // namespace kindred::report
