#include "runtime/report/study/statistics_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/analysis/study/factor_effects.hpp"
#include "runtime/report/charts/group_charts.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

TableCell count_cell(std::size_t count) { return {std::to_string(count)}; }
std::string labels_name(Labelling by) { return capitalised(std::string(name_of(by))); }

std::string why_unfitted(const UseRegression& regression) {
  if (regression.fit.status == LogisticFit::Status::one_outcome) {
    return fmt::format("{} is labelled a prototype user, so there is nothing to predict.",
                       regression.users == 0 ? "nobody" : "everybody");
  }
  if (regression.fit.status == LogisticFit::Status::collinear) {
    return "coherence and set size change together in this design, so their effects cannot be told apart.";
  }
  return "the predictors separate prototype users from the rest, perfectly in at least part of the design. The best "
         "slope is then infinite, so no estimate or p-value is given.";
}

Callout regression_finding(const UseRegression& regression) {
  Callout callout{Tone::finding, fmt::format("By their {0} labels, {1} of {2} are prototype users",
                                             name_of(regression.by), regression.users, regression.people)};
  for (std::size_t i = 0; i < regression.terms.size(); ++i) {
    const Coefficient& slope = regression.fit.coefficients[i + 1];
    callout.lines.push_back(fmt::format("{}: β = {}, SE = {}, {}.", capitalised(std::string(regression.terms[i])),
                                        decimal(slope.estimate, 2), decimal(slope.error, 2), p_value(slope.p)));
  }
  return callout;
}

void add_coefficients(Table& table, const UseRegression& regression) {
  for (std::size_t i = 0; i < regression.fit.coefficients.size(); ++i) {
    const auto& [estimate, error, z, p] = regression.fit.coefficients[i];
    table.rows.push_back({{i == 0 ? fmt::format("{} (n = {})", labels_name(regression.by), regression.people) : ""},
                          {std::string(i == 0 ? "intercept" : regression.terms[i - 1])},
                          {decimal(estimate, 3)},
                          {decimal(error, 3)},
                          {decimal(z, 2)},
                          {bare_p(p)}});
  }
}

void add_effects(Table& table, const MeasureEffects& found) {
  std::string measure = fmt::format("{}: {} (n = {})", capitalised(found.test), found.measure, found.people);
  if (found.effects.empty()) table.rows.push_back({{measure}, {"cannot be estimated"}, {}, {}, {}, {}, {}});
  for (const AnovaEffect& effect : found.effects) {
    std::vector<std::string> means;
    means.reserve(effect.means.size());
    for (const double mean : effect.means)
      means.push_back(
          fmt::format("{}\u00A0{}", found.factors[effect.factors.front()].levels[means.size()], decimal(mean, 2)));
    table.rows.push_back({{std::exchange(measure, "")},
                          {found.term(effect)},
                          {fmt::to_string(fmt::join(means, ", "))},
                          {decimal(effect.f, 2)},
                          {fmt::format("{}, {}", effect.df, effect.error_df)},
                          {bare_p(effect.p)},
                          {decimal(effect.partial_eta_squared, 2)}});
  }
}

}  // namespace

void add_factor_effects(Document& document, const StudyResult& study) {
  Table table{{"Measure", "Effect", "Means", "F", "df", "p", "Partial η²"}, 3};
  bool all_estimated = true;
  for (const MeasureEffects& found : factor_effects(study)) {
    add_effects(table, found);
    all_estimated = all_estimated && !found.effects.empty();
  }
  if (table.rows.empty()) return;
  document.add_section(
      "Effects of the factors",
      Paragraph{fmt::format(
          "Analyses of variance between people, with Type III sums of squares and no correction for their number. In "
          "the "
          "means, every combination of levels counts alike.{}",
          all_estimated ? "" : " An estimate needs someone in every combination, and people who differ within one.")},
      std::move(table));
  Table shares{{"Test", "Factor", "Probability that the shares of the strategies depend on it"}, 2};
  for (const TestShares& test : study.shares) {
    for (const auto& [factor, depends] : test.factors)
      shares.rows.push_back({{capitalised(test_title(test.role, test.segment))}, {factor}, {probability(depends)}});
  }
  if (shares.rows.empty()) return;
  document.add(
      Paragraph{"A strategy's probability also depends on how much the items can reveal. Where a factor changes "
                "the items, go by the shares below, which allow for that. A factor counts there whether it acts "
                "alone or with others."},
      std::move(shares));
}

void add_label_comparison(Document& document, const StudyTest& test) {
  const auto& models = test.models();
  if (models.size() < 2) return;
  std::vector<std::string> names(models.size());
  std::ranges::transform(models, names.begin(), &ModelResult::model);
  const auto offers_rule = [](const TestTaker& one) {
    return one.test->verdict && one.test->verdict->find(rule_label);
  };
  if (std::ranges::any_of(test.takers, offers_rule)) place_among(names, std::string(rule_label));
  names.insert(names.end(), {std::string(comparable_label), std::string(chance_label)});
  const std::vector<Datum> labels = label_keys(names);
  std::vector<Stack> stacks;
  Table table{{"Labels"}};
  table.columns.insert(table.columns.end(), names.begin(), names.end());
  const bool decided = std::ranges::any_of(test.takers, [](const auto& one) { return one.test->verdict.has_value(); });
  if (decided) table.columns.emplace_back("same as the verdict");
  for (const Labelling by : {Labelling::verdict, Labelling::permutation, Labelling::aic, Labelling::bic}) {
    std::map<std::string_view, std::size_t> counts;
    std::vector<double> agreement;
    for (const TestTaker& taker : test.takers) {
      const std::string_view label = label_by(by, *taker.test);
      if (label.empty()) continue;
      ++counts[label];
      if (taker.test->verdict) agreement.push_back(label == taker.test->verdict->best().name ? 1 : 0);
    }
    if (counts.empty()) continue;
    Stack stack{labels_name(by), labels};
    auto& row = table.rows.emplace_back(1, TableCell{stack.label});
    for (Datum& part : stack.parts) {
      part.value = counts[part.label];
      row.push_back(count_cell(counts[part.label]));
    }
    if (decided) row.push_back({agreement.empty() ? "–" : percent(sample_mean(agreement)->value)});
    stacks.push_back(std::move(stack));
  }
  if (stacks.empty()) return;
  Figures figures{
      {"Labels by method",
       "Only the verdict can name a rule that is not among the models. The permutation test compares the first two.",
       stacked_counts(stacks)}};
  document.add(heading_on(capitalised(test.title()), "labels compared"), std::move(figures), std::move(table));
}

void add_regression(Document& document, const StudyTest& test) {
  const std::vector<UseRegression> regressions = regress_prototype_use(test);
  if (regressions.empty()) return;
  Table table{{"Labels", "Term", "β", "SE", "z", "p"}, 2};
  Callout unfitted{Tone::warning, "Not every regression can be estimated"};
  for (const UseRegression& regression : regressions) {
    add_coefficients(table, regression);
    if (regression.fit.coefficients.empty())
      unfitted.lines.push_back(labels_name(regression.by) + ": " + why_unfitted(regression));
  }
  const UseRegression& main = regressions.front();
  std::string coding =
      "A logistic regression of being labelled a prototype user, against every other label, as in Bowman and "
      "Zeithamova (2020). Slopes are in log odds: for 10 percentage points of coherence (one feature in ten), and for "
      "one training item per category. A training set also changes how often people are mislabelled, which alone can "
      "give a slope; the estimated shares above allow for that.";
  if (main.terms.size() == 1) {
    coding += fmt::format(" {} does not vary in this study, so it is left out.",
                          main.terms.front() == coherence_term ? "Set size" : "Coherence");
  }
  document.add(heading_on(capitalised(test.title()), "prototype use and the training set"));
  if (!main.fit.coefficients.empty()) document.add(regression_finding(main));
  if (!unfitted.lines.empty()) document.add(std::move(unfitted));
  document.add(Paragraph{coding}, std::move(table));
}

void add_phase_comparisons(Document& document, std::span<const StudyTest> tests) {
  const std::vector<PhaseComparison> pairs = compare_phases(tests);
  if (pairs.empty()) return;
  document.add(Heading{"Prototype use from test to test"});
  document.add(Paragraph{
      "McNemar's test asks whether more people are labelled prototype users in one test alone than in the other "
      "alone. χ² has the continuity correction. Prefer the exact p where fewer than 25 people differ; where nobody "
      "does, there is no test."});
  std::vector<Table> tables;
  const PhaseComparison* previous = nullptr;
  for (const PhaseComparison& pair : pairs) {
    if (previous == nullptr || previous->first != pair.first || previous->second != pair.second) {
      tables.push_back({{"Labels", "n", "Both", "Only " + pair.first->title(), "Only " + pair.second->title(), "χ²(1)",
                         "p", "Exact p"}});
    }
    previous = &pair;
    std::vector<TableCell> row{{labels_name(pair.by)},
                               count_cell(pair.people),
                               count_cell(pair.both),
                               count_cell(pair.first_only),
                               count_cell(pair.second_only)};
    if (pair.result) {
      row.insert(row.end(),
                 {{decimal(pair.result->chi_squared, 2)}, {bare_p(pair.result->p)}, {bare_p(pair.result->exact_p)}});
    }
    row.resize(tables.back().columns.size(), {"–"});
    tables.back().rows.push_back(std::move(row));
  }
  document.add(std::move(tables));
}

}  // namespace kindred::report
