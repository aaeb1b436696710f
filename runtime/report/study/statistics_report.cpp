#include "runtime/report/study/statistics_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "runtime/report/charts/group_charts.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

TableCell count_cell(std::size_t count) { return {std::to_string(count)}; }
std::string labels_name(Labelling by) { return capitalised(std::string(name_of(by))); }

void add_shares_by_condition(Figures& figures, const StudyTest& study_test, const std::string& label, Colour colour) {
  std::map<std::string, std::vector<double>> labelled;
  for (const auto& [participant, test] : study_test.takers) {
    if (!label_of(*test).empty()) labelled[participant->condition].push_back(label_of(*test) == label ? 1 : 0);
  }
  if (labelled.size() < 2) return;
  std::vector<GroupMean> rows;
  rows.reserve(labelled.size());
  for (const auto& [condition, sample] : labelled) {
    rows.push_back({condition_title(condition), *sample_mean(sample), colour});
  }
  figures.push_back({"Labelled " + label, std::string(error_note), mean_rows(rows, "Proportion of people")});
}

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

// Empty where it has none.
std::string mislabelling_slope(const std::optional<Mislabelling>& mislabelling, std::string_view term) {
  if (!mislabelling || mislabelling->regression.fit.coefficients.empty()) return {};
  const auto& terms = mislabelling->regression.terms;
  const std::size_t place = std::ranges::find(terms, term) - terms.begin();
  return place == terms.size() ? "" : decimal(mislabelling->regression.fit.coefficients[place + 1].estimate, 2);
}

Callout regression_finding(const UseRegression& regression, const std::optional<Mislabelling>& mislabelling) {
  Callout callout{Tone::finding, fmt::format("{1} of {2} are labelled prototype users ({0} labels)",
                                             name_of(regression.by), regression.users, regression.people)};
  for (std::size_t i = 0; i < regression.terms.size(); ++i) {
    const Coefficient& slope = regression.fit.coefficients[i + 1];
    std::string line = fmt::format("{}: β = {}, SE = {}, {}.", capitalised(std::string(regression.terms[i])),
                                   decimal(slope.estimate, 2), decimal(slope.error, 2), p_value(slope.p));
    const std::string artefact = mislabelling_slope(mislabelling, regression.terms[i]);
    if (!artefact.empty()) line += fmt::format(" Mislabelling alone would give β = {}.", artefact);
    callout.lines.push_back(std::move(line));
  }
  return callout;
}

void add_coefficients(Table& table, const std::string& name, const UseRegression& regression, bool observed) {
  for (std::size_t i = 0; i < regression.fit.coefficients.size(); ++i) {
    const auto& [estimate, error, z, p] = regression.fit.coefficients[i];
    std::vector<TableCell> row{{i == 0 ? fmt::format("{} (n = {})", name, regression.people) : ""},
                               {std::string(i == 0 ? "intercept" : regression.terms[i - 1])},
                               {decimal(estimate, 3)}};
    if (observed) row.insert(row.end(), {{decimal(error, 3)}, {decimal(z, 2)}, {bare_p(p)}});
    row.resize(table.columns.size());
    table.rows.push_back(std::move(row));
  }
}

Paragraph about_mislabelling(const Mislabelling& mislabelling, const PhaseResult& test) {
  const auto& shares = mislabelling.true_shares;
  return {fmt::format(
      "A training set can change how often people are mislabelled, without changing anyone's strategy. “Mislabelling "
      "alone” is the slope to expect in the permutation labels if every condition truly had {} {} users, {} {} users "
      "and {} guessers ({}), given the labels of simulated people on each participant's own items. Judge the observed "
      "slope against it, and not only against zero as p does. It assumes typical parameters, the same in every "
      "condition, and has simulation noise of its own.",
      percent(shares[0]), test.models.at(0).model, percent(shares[1]), test.models.at(1).model, percent(shares[2]),
      mislabelling.estimated ? "the corrected shares of the whole study"
                             : "assumed, as the labels cannot estimate them")};
}

}  // namespace

void add_label_comparison(Document& document, const StudyTest& test) {
  const auto& models = test.takers.front().test->models;
  if (models.size() < 2) return;
  const std::vector<Datum> labels = label_keys(models[0].model, models[1].model);
  std::vector<Stack> stacks;
  Table table{{"Labels", labels[0].label, labels[1].label, labels[2].label, labels[3].label}};
  const bool shuffled = std::ranges::any_of(test.takers, [](const auto& one) { return !one.test->strategy.empty(); });
  if (shuffled) table.columns.emplace_back("same as permutation");
  for (const Labelling by : {Labelling::permutation, Labelling::crossfit, Labelling::aic, Labelling::bic}) {
    std::map<std::string_view, std::size_t> counts;
    std::vector<double> agreement;
    for (const TestTaker& taker : test.takers) {
      const std::string_view label = label_by(by, *taker.test);
      if (label.empty()) continue;
      ++counts[label];
      if (!taker.test->strategy.empty()) agreement.push_back(label == taker.test->strategy ? 1 : 0);
    }
    if (counts.empty()) continue;
    Stack stack{labels_name(by), labels};
    auto& row = table.rows.emplace_back(1, TableCell{stack.label});
    for (Datum& part : stack.parts) {
      part.value = counts[part.label];
      row.push_back(count_cell(counts[part.label]));
    }
    if (shuffled) row.push_back({agreement.empty() ? "–" : percent(sample_mean(agreement)->value)});
    stacks.push_back(std::move(stack));
  }
  if (stacks.empty()) return;
  Figures figures{{"Labels by method",
                   "AIC and BIC charge for every parameter, so they tend to call more people chance.",
                   stacked_counts(stacks)}};
  for (const Datum& model : std::span(labels).first(2))
    add_shares_by_condition(figures, test, model.label, model.colour);
  document.add_section(capitalised(test.title()) + ": labels compared", std::move(figures), std::move(table));
}

void add_regression(Document& document, const StudyTest& test) {
  const auto [regressions, mislabelling] = regress_prototype_use(test);
  if (regressions.empty()) return;
  Table table{{"Labels", "Term", "β", "SE", "z", "p"}, 2};
  Callout unfitted{Tone::warning, "Not every regression can be estimated"};
  const auto add = [&](const std::string& name, const UseRegression& regression, bool observed) {
    add_coefficients(table, name, regression, observed);
    if (regression.fit.coefficients.empty()) unfitted.lines.push_back(name + ": " + why_unfitted(regression));
  };
  for (const UseRegression& regression : regressions) {
    add(labels_name(regression.by), regression, true);
    if (mislabelling && regression.by == Labelling::permutation)
      add("Mislabelling alone", mislabelling->regression, false);
  }
  const UseRegression& main = regressions.front();
  std::string coding =
      "A logistic regression of being labelled a prototype user, against every other label, as in Bowman and "
      "Zeithamova (2020). Slopes are in log odds: for 10 percentage points of coherence (one feature in ten), and for "
      "one training item per category.";
  if (main.terms.size() == 1) {
    coding += fmt::format(" {} does not vary in this study, so it is left out.",
                          main.terms.front() == coherence_term ? "Set size" : "Coherence");
  }
  document.add(Heading{capitalised(test.title()) + ": prototype use and the training set"});
  if (!main.fit.coefficients.empty()) document.add(regression_finding(main, mislabelling));
  if (!unfitted.lines.empty()) document.add(std::move(unfitted));
  document.add(Paragraph{coding}, std::move(table));
  if (mislabelling) document.add(about_mislabelling(*mislabelling, *test.takers.front().test));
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
