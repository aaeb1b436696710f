#include "runtime/analysis/typicality/typicality.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/core/errors.hpp"
#include "models/core/spread.hpp"
#include "models/core/workers.hpp"
#include "runtime/analysis/statistics.hpp"
#include "runtime/common/text.hpp"

namespace kindred {
namespace {

constexpr std::size_t most_dimensions = 10;

// The fit has one free number for each dimension, and a correlation two more.
constexpr std::size_t ratings_needed(std::size_t dimensions) { return dimensions + 3; }

// Of the ratings given. Ones that differ only by rounding have an SD of 0.
models::Spread spread_of(const models::Ratings& ratings) {
  std::vector<double> given;
  for (const std::optional<double>& rating : ratings) {
    if (rating) given.push_back(*rating);
  }
  if (given.empty()) return {};
  models::Spread spread = models::spread_of(given);
  if (spread.sd <= 1e-9 * std::abs(spread.mean)) spread.sd = 0;
  return spread;
}

// Empty if the similarities can fix the items' places in this many dimensions.
std::string why_not_scaled(const CategoryRatings& category, std::size_t dimensions) {
  const std::size_t items = category.items.size();
  const std::vector<models::RatedPair>& pairs = category.pairs;
  if (pairs.empty()) return "no pair has a similarity rating";
  if (items < items_needed(dimensions)) {
    return fmt::format("{} dimensions need {} items, and there are {}", dimensions, items_needed(dimensions), items);
  }
  if (pairs.size() < items * dimensions) {
    return fmt::format("{} items in {} dimensions need {} rated pairs, and there are {}", items, dimensions,
                       items * dimensions, pairs.size());
  }
  std::vector<std::size_t> partners(items);
  for (const models::RatedPair& pair : pairs) {
    ++partners[pair.first];
    ++partners[pair.second];
  }
  const auto loneliest = std::ranges::min_element(partners);
  if (*loneliest <= dimensions) {
    return fmt::format("\"{}\" is in {} rated pairs, and {} dimensions need {}",
                       category.items[loneliest - partners.begin()], *loneliest, dimensions, dimensions + 1);
  }
  if (!models::links_all_items(pairs, items)) return "the items fall into groups with no rated pair between them";
  const auto [least, most] = std::ranges::minmax(pairs, {}, &models::RatedPair::similarity);
  return least.similarity == most.similarity ? "all pairs have the same similarity" : "";
}

// Typical items are like the others. Where the numbers say the opposite, one scale probably runs the other way.
bool scales_seem_opposed(const CategoryRatings& category) {
  std::vector<std::vector<double>> similarities(category.items.size());
  for (const models::RatedPair& pair : category.pairs) {
    for (const std::size_t item : {pair.first, pair.second}) similarities[item].push_back(pair.similarity);
  }
  std::vector<double> resemblance;
  std::vector<double> typicality;
  for (std::size_t item = 0; item < similarities.size(); ++item) {
    if (similarities[item].empty() || !category.mean[item]) continue;
    resemblance.push_back(models::spread_of(similarities[item]).mean);
    typicality.push_back(*category.mean[item]);
  }
  return !typicality.empty() && correlation_of(resemblance, typicality).value_or(0) < -0.25;
}

// Empty if the rater is fitted, in the fewest dimensions at least.
std::string why_left_out(const Rater& rater, const TypicalitySettings& settings) {
  const auto [count, mean, sd] = spread_of(rater.ratings);
  if (count < ratings_needed(settings.dimensions.fewest)) return fmt::format("rated only {} of the items", count);
  if (sd == 0) return "gave every item the same rating";
  if (sd < settings.min_sd - 1e-9)
    return fmt::format("the SD of their ratings is {:.3g}, below {}", sd, settings.min_sd);
  return {};
}

// Decides what will be fitted, and leaves the spaces and fits to be filled in.
CategoryFits plan_category(CategoryRatings ratings, const TypicalitySettings& settings) {
  CategoryFits category;
  std::vector<RaterFits> kept;
  for (const Rater& rater : ratings.raters) {
    if (std::string reason = why_left_out(rater, settings); reason.empty()) {
      kept.push_back({rater.name, spread_of(rater.ratings).count});
    } else {
      category.left_out.push_back({rater.name, std::move(reason)});
    }
  }
  const models::Spread mean = spread_of(ratings.mean);
  const auto [fewest, most] = settings.dimensions;
  for (std::size_t dimensions = fewest; dimensions <= most; ++dimensions) {
    if (const std::string reason = why_not_scaled(ratings, dimensions); !reason.empty()) {
      category.notices.push_back(dimensions == fewest
                                     ? fmt::format("No model is fitted: {}.", reason)
                                     : fmt::format("Dimensions above {} are skipped: {}.", dimensions - 1, reason));
      break;
    }
    const std::size_t needed = ratings_needed(dimensions);
    SpaceFits space{.space = {dimensions}, .raters = kept};
    if (const auto few = std::erase_if(space.raters, [&](const RaterFits& rater) { return rater.items < needed; })) {
      category.notices.push_back(
          fmt::format("In {} dimensions a rater needs {} ratings, which leaves out {} more.", dimensions, needed, few));
    }
    if (mean.count >= needed && mean.sd > 0) space.mean = RaterFits{std::string(mean_rater), mean.count};
    category.spaces.push_back(std::move(space));
  }
  const auto unfitted = std::ranges::find_if(category.spaces, [](const SpaceFits& space) { return !space.mean; });
  if (unfitted != category.spaces.end()) {
    const std::size_t dimensions = unfitted->space.dimensions;
    category.notices.push_back(fmt::format("The mean ratings are not fitted in {} or more dimensions: {}.", dimensions,
                                           mean.count < ratings_needed(dimensions)
                                               ? fmt::format("{} items have a typicality rating", mean.count)
                                               : "they are all the same"));
  }
  if (!category.spaces.empty() && scales_seem_opposed(ratings)) {
    category.notices.emplace_back(
        "The items rated most typical are the least similar to the others. Check that higher numbers mean more typical "
        "and more similar; a matrix of distances needs --dissimilarities.");
  }
  category.ratings = std::move(ratings);
  return category;
}

class TypicalityFitter {
 public:
  TypicalityFitter(const TypicalitySettings& settings, const Progress& progress)
      : settings_(settings), progress_(progress), workers_(settings.threads) {}

  void fit(std::vector<CategoryFits>& categories) {
    std::vector<std::pair<const CategoryRatings*, SpaceFits*>> jobs;
    for (CategoryFits& category : categories) {
      for (SpaceFits& space : category.spaces) jobs.emplace_back(&category.ratings, &space);
    }
    const Progress short_of_the_end = [&](double share) { progress_(std::min(share, 0.999)); };
    spaces_done_.emplace(progress_ ? short_of_the_end : Progress(), jobs.size());
    workers_.for_each(jobs.size(), [&](std::size_t job) { fit_space(*jobs[job].first, *jobs[job].second); });
    if (progress_) progress_(1);
  }

 private:
  using ModelPair = std::array<models::TypicalityModel, 2>;

  void fit_space(const CategoryRatings& category, SpaceFits& fits) {
    constexpr double scaling_share = 0.2;
    fits.space = models::scale_similarities(category.pairs, category.items.size(), fits.space.dimensions,
                                            settings_.scaling, models::StreamKey(settings_.seed).with("scaling"));
    using Form = models::TypicalityModel::Form;
    const ModelPair pair{
        {{fits.space, Form::prototype, category.frequencies}, {fits.space, Form::exemplar, category.frequencies}}};
    spaces_done_->advance(scaling_share);
    const double mean_share = (1 - scaling_share) / (settings_.shuffle_raters ? fits.raters.size() + 1 : 2);
    if (fits.mean) fit_rater(pair, category.mean, *fits.mean, true, mean_share);
    workers_.for_each(fits.raters.size(), [&](std::size_t index) {
      RaterFits& rater = fits.raters[index];
      fit_rater(pair, std::ranges::find(category.raters, rater.rater, &Rater::name)->ratings, rater,
                settings_.shuffle_raters, (1 - scaling_share - mean_share) / fits.raters.size());
    });
  }

  void fit_rater(const ModelPair& pair, const models::Ratings& ratings, RaterFits& rater, bool shuffle, double share) {
    const std::array<models::TypicalitySearch, 2> searches{{{pair[0], ratings}, {pair[1], ratings}}};
    const std::size_t breadth = rater.rater == mean_rater ? 4 : 1;  // there is one mean, and it gives the headline
    rater.fits = {searches[0].best_fit(ratings, breadth), searches[1].best_fit(ratings, breadth)};
    const std::size_t shuffles = shuffle ? settings_.permutations : 0;
    if (shuffles == 0) return spaces_done_->advance(share);

    const auto misfit = [&](std::size_t model, const models::Ratings& any) {
      return std::max(0.0, 1 - searches[model].quick_correlation(any));
    };
    const models::StreamKey key = models::StreamKey(settings_.seed).with("typicality shuffles").with(rater.rater);
    std::vector<std::vector<double>> shuffled(2, std::vector<double>(shuffles));
    workers_.for_each(shuffles, [&](std::size_t replicate) {
      const models::Ratings dealt = models::shuffled_ratings(ratings, key.with(replicate));
      for (const std::size_t model : {0, 1}) shuffled[model][replicate] = misfit(model, dealt);
      spaces_done_->advance(share / shuffles);
    });
    rater.test = models::permutation_test(std::array{misfit(0, ratings), misfit(1, ratings)}, shuffled,
                                          {.tie = models::correlation_accuracy});
    rater.test->shuffled_differences = std::vector<double>();  // thousands for each rater, and never shown
  }

  const TypicalitySettings& settings_;
  const Progress& progress_;
  models::Workers workers_;
  std::optional<ProgressCounter> spaces_done_;
};

}  // namespace

DimensionRange parse_dimensions(std::string_view text) {
  std::vector<std::size_t> ends;
  for (const std::string& piece : split(text, ':')) {
    const double number = parse_number(piece).value_or(0);
    ends.push_back(number == std::floor(number) && number >= 1 && number <= most_dimensions ? number : 0);
  }
  if (ends.empty() || ends.size() > 2 || ends.front() == 0 || ends.back() < ends.front()) {
    throw InputError(fmt::format(R"(--dimensions is "{}". Give a whole number from 1 to {}, or a range such as 2:7.)",
                                 text, most_dimensions));
  }
  return {ends.front(), ends.back()};
}

void SignTest::add(const RaterFits& rater) {
  const double lead = rater.fits[1].r - rater.fits[0].r;
  ++(std::abs(lead) < models::correlation_accuracy ? ties : wins[lead > 0 ? 1 : 0]);
}

std::optional<double> SignTest::p() const {
  const auto test = mcnemar_test(wins[0], wins[1]);  // whose exact form is the sign test
  return test ? std::optional(test->exact_p) : std::nullopt;
}

SignTest SpaceFits::sign_test() const {
  SignTest test;
  for (const RaterFits& rater : raters) test.add(rater);
  return test;
}

std::vector<Notice> notices_of(std::span<const CategoryFits> categories) {
  std::vector<Notice> notices;
  for (const CategoryFits& category : categories) {
    for (const auto* texts : {&category.ratings.notices, &category.notices}) {
      for (const std::string& text : *texts) notices.push_back({text, category.ratings.name});
    }
  }
  return notices;
}

std::map<std::size_t, SignTest> TypicalityResult::sign_tests() const {
  std::map<std::size_t, SignTest> tests;
  for (const CategoryFits& category : categories) {
    for (const SpaceFits& fits : category.spaces) {
      if (fits.mean) tests[fits.space.dimensions].add(*fits.mean);
    }
  }
  return tests;
}

void TypicalitySettings::take(const AnalysisSettings& common, const SettingTexts& overrides) {
  seed = common.seed;
  threads = common.threads;
  if (overrides.contains("permutations")) permutations = common.permutations;
}

TypicalityResult analyze_typicality(RatingData data, const TypicalitySettings& settings, const Progress& progress) {
  TypicalityResult result{
      settings, data.origin, {}, std::move(data.inputs), std::move(data.notices), data.dissimilarities};
  result.categories.reserve(data.categories.size());
  for (CategoryRatings& ratings : data.categories)
    result.categories.push_back(plan_category(std::move(ratings), settings));
  TypicalityFitter(settings, progress).fit(result.categories);
  for (CategoryFits& category : result.categories) {
    const auto exact =
        std::ranges::find_if(category.spaces, [](const SpaceFits& fits) { return fits.space.stress < 0.005; });
    if (exact == category.spaces.end()) continue;
    category.notices.push_back(
        fmt::format("Stress is almost 0 from {} dimensions on. Other layouts would then suit the similarities as well, "
                    "or the items have collapsed into clusters, so those fits say little.",
                    exact->space.dimensions));
  }
  return result;
}

TypicalityResult analyze_typicality(const Dataset& data, const SettingTexts& overrides, const Progress& progress,
                                    TypicalitySettings settings) {
  SettingTexts texts = overrides;
  texts.insert(data.settings.begin(), data.settings.end());
  const AnalysisSettings study = parse_settings(texts);
  settings.take(study, overrides);
  return analyze_typicality(item_ratings(data, study), settings, progress);
}

std::string_view verdict_of(const models::PermutationTest& test) {
  constexpr std::array<std::string_view, 4> names{typicality_models[0], typicality_models[1], "comparable", "chance"};
  return names.at(static_cast<std::size_t>(test.label));
}

}  // namespace kindred
