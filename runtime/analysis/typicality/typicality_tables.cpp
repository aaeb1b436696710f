#include "runtime/analysis/typicality/typicality_tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/analysis/study/result_tables.hpp"
#include "runtime/common/json.hpp"
#include "runtime/common/version.hpp"
#include "runtime/common/csv.hpp"
#include "runtime/storage/import/trial_table.hpp"

namespace kindred::typicality_file {
namespace {

// Every row ends with its origin, so that simulated results say what they are. Short rows are padded up to it.
class Sheet {
 public:
  Sheet(const TypicalityResult& result, CsvRow header, std::string_view each_dimension = {})
      : origin_(origin_name(result.origin)) {
    for (std::size_t k = 1; !each_dimension.empty() && k <= result.settings.dimensions.most; ++k) {
      header.push_back(fmt::format("{}{}", each_dimension, k));
    }
    width_ = header.size();
    header.emplace_back("origin");
    text_ = csv_line(header);
  }

  void add(CsvRow row) {
    row.resize(width_);
    row.push_back(origin_);
    text_ += csv_line(row);
  }
  [[nodiscard]] std::string text() const { return text_; }

 private:
  std::string origin_;
  std::size_t width_ = 0;
  std::string text_;
};

// Visits the mean ratings first.
template <class Visit>
void for_each_rater(const TypicalityResult& result, Visit visit) {
  for (const CategoryFits& category : result.categories) {
    for (const SpaceFits& fits : category.spaces) {
      const std::string dimensions = std::to_string(fits.space.dimensions);
      if (fits.mean) visit(category.ratings, dimensions, *fits.mean);
      for (const RaterFits& rater : fits.raters) visit(category.ratings, dimensions, rater);
    }
  }
}

}  // namespace

std::string fits(const TypicalityResult& result) {
  Sheet sheet(result, {"rater", "dimensions", "model", "r", "category", "items", "weighted", "p_chance", "c"}, "w");
  for_each_rater(result, [&](const CategoryRatings& category, const std::string& dimensions, const RaterFits& rater) {
    for (std::size_t model = 0; model < typicality_models.size(); ++model) {
      const models::TypicalityFit& fit = rater.fits[model];
      CsvRow row{rater.rater,
                 dimensions,
                 std::string(typicality_models[model]),
                 number_cell(fit.r),
                 category.name,
                 std::to_string(rater.items),
                 category.frequencies.empty() ? "0" : "1",
                 rater.test ? number_cell(rater.test->p_chance[model]) : "",
                 number_cell(fit.c)};
      for (const double weight : fit.weights) row.push_back(number_cell(weight));
      sheet.add(std::move(row));
    }
  });
  return sheet.text();
}

std::string comparisons(const TypicalityResult& result) {
  Sheet sheet(result, {"category", "rater", "dimensions", "r_prototype", "r_exemplar", "p_prototype_better",
                       "p_exemplar_better", "verdict"});
  for_each_rater(result, [&](const CategoryRatings& category, const std::string& dimensions, const RaterFits& rater) {
    CsvRow row{category.name, rater.rater, dimensions, number_cell(rater.fits[0].r), number_cell(rater.fits[1].r)};
    if (const auto& test = rater.test) {
      row.insert(row.end(), {number_cell(test->p_first_better), number_cell(test->p_second_better),
                             std::string(verdict_of(*test))});
    }
    sheet.add(std::move(row));
  });
  return sheet.text();
}

std::string sign_tests(const TypicalityResult& result) {
  Sheet sheet(result, {"over", "category", "dimensions", "prototype_better", "exemplar_better", "ties", "p"});
  const auto add = [&](const char* over, const std::string& category, std::size_t dimensions, const SignTest& test) {
    if (test.count() == 0) return;
    sheet.add({over, category, std::to_string(dimensions), std::to_string(test.wins[0]), std::to_string(test.wins[1]),
               std::to_string(test.ties), number_cell(test.p())});
  };
  if (result.categories.size() > 1) {
    for (const auto& [dimensions, test] : result.sign_tests()) add("categories", "", dimensions, test);
  }
  for (const CategoryFits& category : result.categories) {
    for (const SpaceFits& fits : category.spaces)
      add("raters", category.ratings.name, fits.space.dimensions, fits.sign_test());
  }
  return sheet.text();
}

std::string stress(const TypicalityResult& result) {
  Sheet sheet(result, {"category", "dimensions", "stress", "items", "pairs"});
  for (const auto& [ratings, spaces, left_out, notices] : result.categories) {
    for (const SpaceFits& fits : spaces) {
      sheet.add({ratings.name, std::to_string(fits.space.dimensions), number_cell(fits.space.stress),
                 std::to_string(ratings.items.size()), std::to_string(ratings.pairs.size())});
    }
  }
  return sheet.text();
}

std::string coordinates(const TypicalityResult& result) {
  Sheet sheet(result, {"category", "dimensions", "item"}, "x");
  for (const CategoryFits& category : result.categories) {
    for (const SpaceFits& fits : category.spaces) {
      for (std::size_t item = 0; item < fits.space.items(); ++item) {
        CsvRow row{category.ratings.name, std::to_string(fits.space.dimensions), category.ratings.items[item]};
        for (std::size_t k = 0; k < fits.space.dimensions; ++k) row.push_back(number_cell(fits.space.at(item, k)));
        sheet.add(std::move(row));
      }
    }
  }
  return sheet.text();
}

std::string items(const TypicalityResult& result) {
  Sheet sheet(result, {"category", "item", "typicality", "raters", "frequency"});
  for (const CategoryFits& category : result.categories) {
    const CategoryRatings& ratings = category.ratings;
    for (std::size_t item = 0; item < ratings.items.size(); ++item) {
      const auto rated = [&](const Rater& rater) { return rater.ratings[item].has_value(); };
      sheet.add({ratings.name, ratings.items[item], number_cell(ratings.mean[item]),
                 std::to_string(std::ranges::count_if(ratings.raters, rated)),
                 ratings.frequencies.empty() ? "" : number_cell(ratings.frequencies[item])});
    }
  }
  return sheet.text();
}

std::string left_out(const TypicalityResult& result) {
  Sheet sheet(result, {"category", "rater", "reason"});
  for (const CategoryFits& category : result.categories) {
    for (const auto& [rater, reason] : category.left_out) sheet.add({category.ratings.name, rater, reason});
  }
  return sheet.text();
}

std::string analysis(const TypicalityResult& result) {
  std::vector<std::string> notices = result.notices;
  for (const CategoryFits& category : result.categories) {
    for (const std::string& notice : category.notices) notices.push_back(category.ratings.name + ": " + notice);
  }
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
