#include "runtime/analysis/typicality/typicality_tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/analysis/study/result_tables.hpp"
#include "runtime/common/csv.hpp"
#include "runtime/common/json.hpp"
#include "runtime/common/version.hpp"
#include "runtime/data/result_table.hpp"

namespace kindred::typicality_file {
namespace {

// Every row ends with its origin, so that simulated results say what they are.
ResultTable table_of(const TypicalityResult& result, const Fields& blank) {
  return ResultTable(blank, {{"origin", origin_name(result.origin)}});
}

// Visits the mean ratings first.
template <class Visit>
void for_each_rater(const TypicalityResult& result, Visit visit) {
  for (const CategoryFits& category : result.categories) {
    for (const SpaceFits& fits : category.spaces) {
      if (fits.mean) visit(category.ratings, fits.space.dimensions, *fits.mean);
      for (const RaterFits& rater : fits.raters) visit(category.ratings, fits.space.dimensions, rater);
    }
  }
}

}  // namespace

std::string fits(const TypicalityResult& result) {
  const auto row = [&](const CategoryRatings& category, std::size_t dimensions, const RaterFits& rater,
                       std::size_t model) {
    const models::TypicalityFit& fit = rater.fits[model];
    const Fields fields{{"rater", rater.rater},
                        {"dimensions", dimensions},
                        {"model", typicality_models[model]},
                        {"r", fit.r},
                        {"category", category.name},
                        {"items", rater.items},
                        {"weighted", !category.frequencies.empty()},
                        {"p_chance", rater.test ? number_cell(rater.test->p_chance[model]) : ""},
                        {"c", fit.c}};
    return fields + numbered_fields("w", fit.weights, result.settings.dimensions.most);
  };
  ResultTable table = table_of(result, row({}, 0, {}, 0));
  for_each_rater(result, [&](const auto&... fitted) {
    for (std::size_t model = 0; model < typicality_models.size(); ++model) table.add(row(fitted..., model));
  });
  return table.text();
}

std::string comparisons(const TypicalityResult& result) {
  const auto row = [](const CategoryRatings& category, std::size_t dimensions, const RaterFits& rater) -> Fields {
    const auto& test = rater.test;
    return {{"category", category.name},
            {"rater", rater.rater},
            {"dimensions", dimensions},
            {"r_prototype", rater.fits[0].r},
            {"r_exemplar", rater.fits[1].r},
            {"p_prototype_better", test ? number_cell(test->p_first_better) : ""},
            {"p_exemplar_better", test ? number_cell(test->p_second_better) : ""},
            {"verdict", test ? verdict_of(*test) : ""}};
  };
  ResultTable table = table_of(result, row({}, 0, {}));
  for_each_rater(result, [&](const auto&... fitted) { table.add(row(fitted...)); });
  return table.text();
}

std::string sign_tests(const TypicalityResult& result) {
  const auto row = [](std::string_view over, std::string_view category, std::size_t dimensions,
                      const SignTest& test) -> Fields {
    return {{"over", over},
            {"category", category},
            {"dimensions", dimensions},
            {"prototype_better", test.wins[0]},
            {"exemplar_better", test.wins[1]},
            {"ties", test.ties},
            {"p", test.p()}};
  };
  ResultTable table = table_of(result, row({}, {}, 0, {}));
  if (result.categories.size() > 1) {
    for (const auto& [dimensions, test] : result.sign_tests()) table.add(row("categories", "", dimensions, test));
  }
  for (const CategoryFits& category : result.categories) {
    for (const SpaceFits& fits : category.spaces) {
      if (!fits.raters.empty())
        table.add(row("raters", category.ratings.name, fits.space.dimensions, fits.sign_test()));
    }
  }
  return table.text();
}

std::string stress(const TypicalityResult& result) {
  const auto row = [](const CategoryRatings& category, const models::Space& space) -> Fields {
    return {{"category", category.name},
            {"dimensions", space.dimensions},
            {"stress", space.stress},
            {"items", category.items.size()},
            {"pairs", category.pairs.size()}};
  };
  ResultTable table = table_of(result, row({}, {}));
  for (const CategoryFits& category : result.categories) {
    for (const SpaceFits& fits : category.spaces) table.add(row(category.ratings, fits.space));
  }
  return table.text();
}

std::string coordinates(const TypicalityResult& result) {
  const auto row = [&](std::string_view category, std::string_view item, const std::vector<double>& place) {
    return Fields{{"category", category}, {"dimensions", place.size()}, {"item", item}} +
           numbered_fields("x", place, result.settings.dimensions.most);
  };
  ResultTable table = table_of(result, row({}, {}, {}));
  for (const CategoryFits& category : result.categories) {
    for (const SpaceFits& fits : category.spaces) {
      for (std::size_t item = 0; item < fits.space.items(); ++item) {
        std::vector<double> place(fits.space.dimensions);
        for (std::size_t k = 0; k < place.size(); ++k) place[k] = fits.space.at(item, k);
        table.add(row(category.ratings.name, category.ratings.items[item], place));
      }
    }
  }
  return table.text();
}

std::string items(const TypicalityResult& result) {
  const auto row = [](const CategoryRatings& category, std::size_t item) -> Fields {
    const auto rated = [&](const Rater& rater) { return rater.ratings[item].has_value(); };
    return {{"category", category.name},
            {"item", category.items[item]},
            {"typicality", category.mean[item]},
            {"raters", std::ranges::count_if(category.raters, rated)},
            {"frequency", category.frequencies.empty() ? "" : number_cell(category.frequencies[item])}};
  };
  ResultTable table = table_of(result, row({.items = {""}, .mean = {std::nullopt}}, 0));
  for (const CategoryFits& category : result.categories) {
    for (std::size_t item = 0; item < category.ratings.items.size(); ++item) table.add(row(category.ratings, item));
  }
  return table.text();
}

std::string left_out(const TypicalityResult& result) {
  const auto row = [](std::string_view category, const LeftOutRater& left) -> Fields {
    return {{"category", category}, {"rater", left.rater}, {"reason", left.reason}};
  };
  ResultTable table = table_of(result, row({}, {}));
  for (const CategoryFits& category : result.categories) {
    for (const LeftOutRater& left : category.left_out) table.add(row(category.ratings.name, left));
  }
  return table.text();
}

std::string analysis(const TypicalityResult& result) {
  std::vector<std::string> notices = result.notices;
  for (const Notice& notice : notices_of(result.categories)) notices.push_back(notice.whom + ": " + notice.text);
  const TypicalitySettings& settings = result.settings;
  return Json::object(
             {{"version", program_version()},
              {"seed", settings.seed},
              {"settings",
               Json::object({{"dimensions", fmt::format("{}:{}", settings.dimensions.fewest, settings.dimensions.most)},
                             {"scaling", name_of(settings.scaling)},
                             {"dissimilarities", result.dissimilarities},
                             {"weighted", result.is_weighted()},
                             {"min-sd", settings.min_sd},
                             {"permutations", settings.permutations},
                             {"shuffle-raters", settings.shuffle_raters}})},
              {"origin", origin_name(result.origin)},
              {"inputs", inputs_json(result.inputs)},
              {"notices", notices}})
      .indented();
}

}  // namespace kindred::typicality_file
