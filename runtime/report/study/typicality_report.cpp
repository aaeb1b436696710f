#include "runtime/report/study/typicality_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "runtime/report/charts/charts.hpp"
#include "runtime/report/charts/item_map.hpp"
#include "runtime/report/document/notices.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

std::string wins_text(const SignTest& test) {
  return test.count() == 0 ? "" : fmt::format("{} / {}", test.wins[0], test.wins[1]);
}

std::string correlations_text(const RaterFits& rater) {
  return fmt::format("{:.2f} / {:.2f}", rater.fits[0].r, rater.fits[1].r);
}

bool has_fits(const CategoryFits& category) { return !category.spaces.empty() && category.spaces.front().mean; }

Callout typicality_finding(const TypicalityResult& result) {
  SignTest means;
  SignTest raters;
  std::map<std::string_view, std::size_t> verdicts;
  for (const CategoryFits& category : result.categories) {
    for (const SpaceFits& fits : category.spaces) {
      if (fits.mean) means.add(*fits.mean);
      if (fits.mean && fits.mean->test) ++verdicts[verdict_of(*fits.mean->test)];
      if (category.ratings.raters.size() < 2) continue;
      for (const RaterFits& rater : fits.raters) raters.add(rater);
    }
  }
  if (means.count() == 0) {
    return {Tone::warning,
            "No model was fitted",
            {"The models need each category's typicality ratings and enough of its pairs' similarities, which may come "
             "from several people. What was rated, and what is lacking, is listed below."}};
  }
  const std::size_t leader = means.wins[1] > means.wins[0] ? 1 : 0;
  Callout finding{Tone::finding,
                  means.wins[0] == means.wins[1]
                      ? "Neither model fits the mean ratings better more often than the other"
                      : fmt::format("The {} model fits the mean ratings better in {} of {}", typicality_models[leader],
                                    means.wins[leader], counted(means.count(), "space")),
                  {"A space is one category's similarities, scaled into one number of dimensions."}};
  if (!verdicts.empty() && means.wins[0] != means.wins[1]) {
    const std::size_t confirmed = verdicts[typicality_models[leader]];
    finding.title +=
        fmt::format(", and by more than shuffling explains in {}", confirmed > 0 ? std::to_string(confirmed) : "none");
  }
  if (raters.count() > 0) {
    finding.lines.push_back(
        fmt::format("Rater by rater, the exemplar model is better in {} of the fits and the prototype model in {}.",
                    percent(1.0 * raters.wins[1] / raters.count()), percent(1.0 * raters.wins[0] / raters.count())));
  }
  if (!verdicts.empty()) {
    finding.lines.push_back(fmt::format(
        "Against shuffled ratings, the verdict is exemplar in {}, prototype in {}, comparable in {} and chance in {}.",
        counted(verdicts["exemplar"], "space"), verdicts["prototype"], verdicts["comparable"], verdicts["chance"]));
  }
  return finding;
}

Table correlation_overview(const TypicalityResult& result) {
  const std::map<std::size_t, SignTest> tests = result.sign_tests();
  Table table{{"Category"}};
  std::vector<TableCell> wins{{"Categories won"}};
  std::vector<TableCell> p{{"Sign test, p"}};
  for (const auto& [dimensions, test] : tests) {
    table.columns.push_back(counted(dimensions, "dimension"));
    wins.push_back({wins_text(test)});
    p.push_back({bare_p(test.p())});
  }
  for (const CategoryFits& category : result.categories) {
    std::vector<TableCell>& row = table.rows.emplace_back(1, TableCell{category.ratings.name});
    for (const SpaceFits& fits : category.spaces) {
      if (fits.mean) row.push_back({correlations_text(*fits.mean)});
    }
    if (row.size() == 1) row.push_back({"not fitted"});
    row.resize(table.columns.size());
  }
  if (result.categories.size() > 1) table.rows.insert(table.rows.end(), {wins, p});
  return table;
}

Figure correlation_figure(const CategoryFits& category, bool by_rater) {
  std::array<Series, 2> series;
  std::vector<std::string> labels;
  bool negative = false;
  for (const SpaceFits& fits : category.spaces) {
    if (by_rater ? fits.raters.empty() : !fits.mean) continue;
    labels.push_back(std::to_string(fits.space.dimensions));
    for (std::size_t model = 0; model < series.size(); ++model) {
      std::vector<double> values;
      for (const RaterFits& rater : by_rater ? std::span(fits.raters) : std::span(&*fits.mean, 1))
        values.push_back(rater.fits[model].r);
      const SeriesPoint mean = *mean_point(values);
      negative = negative || mean.value < 0;
      series[model].name = typicality_models[model];
      series[model].colour = series_colour(model);
      series[model].points.emplace_back(mean);
    }
  }
  const std::string caption = by_rater ? "The mean of the raters' own correlations, with its standard error."
                                       : "The correlation of each model's best predictions with the mean ratings.";
  return {by_rater ? "Fit to each rater" : "Fit to the mean ratings",
          negative ? caption + " Negative values are drawn at 0." : caption,
          series_lines(series, labels, "Dimensions")};
}

Figure map_figure(const CategoryFits& category) {
  const CategoryRatings& ratings = category.ratings;
  const auto plane =
      std::ranges::find_if(category.spaces, [](const SpaceFits& fits) { return fits.space.dimensions == 2; });
  const models::Space& space = (plane == category.spaces.end() ? category.spaces.front() : *plane).space;
  const double total = std::accumulate(ratings.frequencies.begin(), ratings.frequencies.end(), 0.0);
  std::vector<MappedItem> items;
  items.reserve(space.items());
  Point centroid;  // with equal weights, the origin
  for (std::size_t i = 0; i < space.items(); ++i) {
    items.push_back({ratings.items[i], space.at(i, 0), space.dimensions > 1 ? space.at(i, 1) : 0, ratings.mean[i]});
    if (total == 0) continue;
    centroid.x += items[i].first * ratings.frequencies[i] / total;
    centroid.y += items[i].second * ratings.frequencies[i] / total;
  }
  ItemMap map = item_map(items, centroid);
  std::string caption = fmt::format(
      "{}{}, the first running upwards; stress {:.3f}. Similar items lie close together. Larger dots are more typical, "
      "and the cross is the prototype.",
      space.dimensions > 2 ? "The first two of " : "", counted(space.dimensions, "dimension"), space.stress);
  if (map.unnamed > 0)
    caption += fmt::format(" There is no room for {}; coordinates.csv has all.", counted(map.unnamed, "name"));
  return {"Map", caption, std::move(map.drawing)};
}

Table fits_by_dimension(const CategoryFits& category) {
  const bool shuffled = category.spaces.front().mean && category.spaces.front().mean->test;
  const bool raters = category.ratings.raters.size() > 1;
  Table table{{"Dimensions", "Stress", "Prototype r", "Exemplar r"}};
  if (shuffled) table.columns.insert(table.columns.end(), {"Prototype better, p", "Exemplar better, p", "Verdict"});
  if (raters) table.columns.insert(table.columns.end(), {"Raters won, prototype / exemplar", "Sign test, p"});
  for (const SpaceFits& fits : category.spaces) {
    std::vector<TableCell> row{{std::to_string(fits.space.dimensions)}, {decimal(fits.space.stress, 3)}};
    if (fits.mean) row.insert(row.end(), {{decimal(fits.mean->fits[0].r, 3)}, {decimal(fits.mean->fits[1].r, 3)}});
    if (fits.mean && shuffled) {
      const models::PermutationTest& test = *fits.mean->test;
      row.insert(row.end(),
                 {{bare_p(test.p_first_better)}, {bare_p(test.p_second_better)}, {std::string(verdict_of(test))}});
    }
    row.resize(table.columns.size() - (raters ? 2 : 0));
    if (raters) row.insert(row.end(), {{wins_text(fits.sign_test())}, {bare_p(fits.sign_test().p())}});
    table.rows.push_back(std::move(row));
  }
  return table;
}

// The highest first.
void add_ranked_ratings(Document& document, std::vector<std::string> columns,
                        std::vector<std::pair<double, std::string>> rated) {
  constexpr std::size_t most_listed = 60;
  std::ranges::stable_sort(rated, std::greater(), &std::pair<double, std::string>::first);
  Table table{std::move(columns)};
  for (std::size_t i = 0; i < rated.size(); ++i) {
    if (i < most_listed / 2 || rated.size() - i <= most_listed / 2) {
      table.rows.push_back({{rated[i].second}, {fmt::format("{:.4g}", rated[i].first)}});
    } else if (i == most_listed / 2) {
      table.rows.push_back({{fmt::format("and {} between these", rated.size() - most_listed)}, {}});
    }
  }
  document.add(std::move(table));
}

// For one person's session, and wherever there are no fits to show instead.
void add_plain_ratings(Document& document, const CategoryFits& category) {
  const CategoryRatings& ratings = category.ratings;
  std::vector<std::pair<double, std::string>> items;
  for (std::size_t i = 0; i < ratings.items.size(); ++i) {
    if (ratings.mean[i]) items.emplace_back(*ratings.mean[i], ratings.items[i]);
  }
  add_ranked_ratings(document, {"Item", ratings.raters.size() == 1 ? "Typicality" : "Mean typicality"},
                     std::move(items));
  if (!category.spaces.empty()) return;
  std::vector<std::pair<double, std::string>> pairs;
  pairs.reserve(ratings.pairs.size());
  for (const auto& [first, second, similarity] : ratings.pairs) {
    pairs.emplace_back(similarity, fmt::format("{} and {}", ratings.items[first], ratings.items[second]));
  }
  add_ranked_ratings(document, {"Pair", "Similarity"}, std::move(pairs));
}

void add_category(Document& document, const CategoryFits& category) {
  const CategoryRatings& ratings = category.ratings;
  const std::size_t items = ratings.items.size();
  std::string about = fmt::format("{}, with similarities for {} of their {}. Typicality from {}.",
                                  counted(items, "item"), ratings.pairs.size(),
                                  counted(items * (items - 1) / 2.0, "pair"), counted(ratings.raters.size(), "rater"));
  for (const std::string& notice : ratings.notices) about += " " + notice;
  document.add_section(capitalised(ratings.name), Paragraph{about}, notices_box(category.notices));
  if (!category.spaces.empty()) {
    Figures figures{map_figure(category)};
    if (has_fits(category)) figures.push_back(correlation_figure(category, false));
    if (category.spaces.front().raters.size() > 1) figures.push_back(correlation_figure(category, true));
    document.add(std::move(figures), fits_by_dimension(category));
  }
  if (!category.left_out.empty() && !category.spaces.empty()) {
    std::vector<std::string> raters;
    raters.reserve(category.left_out.size());
    for (const auto& [rater, reason] : category.left_out) raters.push_back(fmt::format("{} ({})", rater, reason));
    document.add(
        Paragraph{fmt::format("Left out of the individual fits, but not of the mean: {}.", fmt::join(raters, "; "))});
  }
  if (ratings.raters.size() == 1 || !has_fits(category)) add_plain_ratings(document, category);
}

void add_typicality_method(Document& document, const TypicalityResult& result) {
  const TypicalitySettings& settings = result.settings;
  document.add(Heading{"Method"});
  document.add(Paragraph{fmt::format(
      "Similarities were scaled by {} SMACOF, rotated to their principal axes and given a mean distance of 1; stress "
      "is Kruskal's stress-1. Following Voorspoels, Vanpaemel and Storms (2008), an item's typicality was predicted by "
      "its summed similarity to all items (exemplar model) or its similarity to their centroid (prototype model), with "
      "{}. "
      "Similarity fell exponentially with weighted Euclidean distance. The sensitivity and the dimensions' weights "
      "were chosen to maximise Pearson's r. Raters whose ratings had an SD below {} were not fitted individually. Sign "
      "tests are exact and two-tailed, and ignore ties.",
      name_of(settings.scaling),
      result.is_weighted() ? "items weighted by their frequencies" : "all items weighted equally", settings.min_sd)});
  if (settings.permutations > 0) {
    document.add(Paragraph{fmt::format(
        "For the verdict, both models were fitted to {} of the ratings among the items (seed {}). It is chance if "
        "neither beats its shuffles at p < .05. Otherwise a model wins if its relative advantage in 1 − r lies in the "
        "outer 12.5% of the shuffles' on its side, and the two are comparable if neither does.",
        counted(settings.permutations, "shuffle"), settings.seed)});
  }
  document.add(Paragraph{
      "A higher r is not proof of a representation. The exemplar model can take more shapes, so it tends to fit even "
      "random ratings better; shuffling allows for that, and sign tests do not. The spaces of a category share their "
      "data, so they are not independent tests."});
}

void add_typicality_results(Document& document, const TypicalityResult& result) {
  document.add(typicality_finding(result), notices_box(result.notices));
  const bool fitted = std::ranges::any_of(result.categories, has_fits);
  if (fitted && result.categories.size() > 1) {
    document.add(Paragraph{"Correlations with the mean ratings: prototype model / exemplar model."},
                 correlation_overview(result));
  }
  for (const CategoryFits& category : result.categories) add_category(document, category);
  if (fitted) add_typicality_method(document, result);
}

}  // namespace

Document typicality_report(const TypicalityResult& result) {
  const std::size_t count = result.categories.size();
  Document document{"Typicality", fmt::format("Prototype and exemplar models of {}",
                                              count == 1 ? "one category" : fmt::format("{} categories", count))};
  document.add(origin_warning(result.origin));
  add_typicality_results(document, result);
  return document;
}

void add_typicality(Document& document, const TypicalityResult& result) {
  document.add(Heading{"Typicality"});
  add_typicality_results(document, result);
}

std::string typicality_summary(const TypicalityResult& result) {
  std::string text = typicality_finding(result).title + ".\n";
  if (std::ranges::none_of(result.categories, has_fits)) return text;
  const Table table = correlation_overview(result);
  text += fmt::format("{:<24}", "r, prototype / exemplar");
  for (const std::string& column : std::span(table.columns).subspan(1)) text += fmt::format("{:>14}", column);
  for (const std::vector<TableCell>& row : table.rows) {
    text += fmt::format("\n{:<24}", row.front().text);
    for (const TableCell& cell : std::span(row).subspan(1)) text += fmt::format("{:>14}", cell.text);
  }
  return text + "\n";
}

}  // namespace kindred::report
