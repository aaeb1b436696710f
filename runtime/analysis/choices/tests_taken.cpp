#include "runtime/analysis/choices/tests_taken.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <set>

#include "models/core/errors.hpp"
#include "models/core/feedback.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/forms_and_visits.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/data/lone_category.hpp"

namespace kindred {
namespace {

void require_every_category(const Participant& participant) {
  const std::vector<std::string> categories = modelled_categories(participant);
  const models::Feedback all = feedback_in(participant.trials, categories);
  for (std::size_t category = 0; category < categories.size(); ++category) {
    if (all.covers(category)) continue;
    throw InputError(fmt::format("The category \"{}\" has no training items. Add a training row for each item studied.",
                                 categories[category]));
  }
}

// Gives the test its memories or its obstacle, and returns the rows that can be fitted.
std::span<const std::size_t> recall_training(TestTaken& test, const Participant& participant, const ItemFacts& facts,
                                             std::span<const std::size_t> rows, const AnalysisSettings& settings) {
  const auto known_at = [&](std::size_t row) {
    return feedback_in(std::span(participant.trials).first(facts.rows_known_at(participant.trials[row])),
                       modelled_categories(participant));
  };
  const auto taught =
      std::ranges::partition_point(rows, [&](std::size_t row) { return !known_at(row).covers_every_category(); });
  if (taught == rows.end()) {
    test.obstacle = fmt::format(
        "The trials of {} stand before training had shown every category, so they are not fitted. If they came after "
        "it, put the rows in order of presentation.",
        test.title());
    return {};
  }
  for (const std::size_t row : std::span(rows.begin(), taught)) test.untaught += participant.trials[row].count;
  const models::Feedback known = known_at(rows.back());
  rows = {taught, rows.end()};
  const auto phase_at = [&](std::size_t row) {
    return detail_named(participant.trials[row].details, phase_name_column);
  };
  // A table that scatters one test through the training of the same items is a test of it all.
  if (phase_at(rows.front()) == phase_at(rows.back()) &&
      known_at(rows.front()).memory().size() == known.memory().size()) {
    test.design.memories = {known.memory(settings.strength)};
    return rows;
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i > 0 && rows[i] == rows[i - 1] + 1) continue;
    models::Memory memory = known_at(rows[i]).memory(settings.strength);
    if (i > 0 && memory == test.design.memories.back()) continue;
    if (i > 0) test.stage_starts.push_back(rows[i]);
    test.design.memories.push_back(std::move(memory));
  }
  return rows;
}

TestTaken gather(const Participant& participant, const ItemFacts& facts, std::span<const std::size_t> rows,
                 const AnalysisSettings& settings) {
  const Trial& first = participant.trials[rows.front()];
  TestTaken test = blank_test(participant, first.role);
  test.segment = first.segment;
  if (test.design.categories() == 1 &&
      (first.is_judged() || (first.role == Role::recognition &&
                             feedback_in(participant.trials, participant.categories).covers_every_category()))) {
    test.obstacle = fmt::format(
        "With A and not-A, the models have no form for the answers of {}, so they are not fitted.", test.title());
    return test;
  }
  if (!participant.feature_names.empty()) rows = recall_training(test, participant, facts, rows, settings);

  using StagedItem = std::pair<models::Stimulus, std::size_t>;
  std::map<StagedItem, std::vector<double>> by_item;
  std::map<StagedItem, std::vector<double>> judgments;
  for (const std::size_t row : rows) {
    const Trial& trial = participant.trials[row];
    test.adaptive = test.adaptive || is_adaptive(trial.details);
    const StagedItem item(trial.features, std::ranges::upper_bound(test.stage_starts, row) - test.stage_starts.begin());
    std::vector<double>& counts = by_item.try_emplace(item, test.responses.size()).first->second;
    if (trial.is_judged() && trial.is_answered()) {
      std::fill_n(std::back_inserter(judgments[item]), std::ceil(trial.count), *trial.answer_as<Judged>()->probability);
    } else {
      (trial.response().empty() ? test.missed : counts[place_of(trial.response(), test.responses)]) += trial.count;
    }
  }
  for (auto& [item, values] : judgments) {
    if (values.empty()) continue;
    std::ranges::sort(values);
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    by_item[item] = {sum, values.size() - sum};
    test.judgments.push_back(std::move(values));
  }
  for (const auto& [item, counts] : by_item) {
    test.shown.push_back({item.first, item.second});
    if (std::ranges::max(counts) == 0) continue;
    test.design.probes.push_back(test.shown.back());
    test.counts.insert(test.counts.end(), counts.begin(), counts.end());
  }
  for (const double count : test.counts) test.answered += count;
  if (first.is_judged()) test.answered = std::round(test.answered);
  return test;
}

bool has_one_response(const TestTaken& test) {
  if (test.judgments.empty()) {
    const std::vector<double> totals = models::response_totals(test.counts, test.responses.size());
    return std::ranges::count_if(totals, [](double total) { return total > 0; }) == 1;
  }
  return std::ranges::all_of(test.judgments, [first = test.judgments[0][0]](const std::vector<double>& values) {
    return values.front() == first && values.back() == first;
  });
}

std::vector<TestTaken> gather_tests(const Participant& participant, bool judged, const AnalysisSettings& settings) {
  std::map<std::tuple<Role, double, std::string>, std::vector<std::size_t>> rows_by_test;
  for (std::size_t row = 0; row < participant.trials.size(); ++row) {
    const Trial& trial = participant.trials[row];
    const bool wanted = judged ? trial.is_judged() : trial.answer_as<Chosen>() != nullptr;
    if (trial.role == Role::training || !wanted) continue;
    rows_by_test[{trial.role, parse_number(*trial.segment).value_or(0), *trial.segment}].push_back(row);
  }
  const bool fitted = !rows_by_test.empty() && !participant.feature_names.empty();
  if (fitted && participant.categories.size() < 2) {
    throw InputError(
        "The models need training items from at least two categories. Add a training row for each item studied.");
  }
  if (judged && !rows_by_test.empty() && participant.categories.size() > 2) {
    throw InputError("Probability judgments can be fitted only for two categories. Ask for choices instead.");
  }
  if (fitted) require_every_category(participant);
  const ItemFacts facts(participant);
  std::vector<TestTaken> tests;
  tests.reserve(rows_by_test.size());
  for (const auto& [name, rows] : rows_by_test) tests.push_back(gather(participant, facts, rows, settings));
  return tests;
}

}  // namespace

models::StreamKey streams_of(const Participant& participant, const AnalysisSettings& settings) {
  const auto key = models::StreamKey(settings.seed).with(participant.id);
  return participant.task.empty() ? key : key.with("task").with(participant.task);
}

TestTaken blank_test(const Participant& participant, Role role) {
  TestTaken test{.role = role, .responses = participant.categories, .design = {.prototypes = participant.prototypes}};
  if (const auto lone = lone_category(participant.categories, participant.prototypes)) {
    test.design.task = models::Task::recognition;
    if (!test.design.prototypes.empty()) test.design.prototypes.pop_back();
    std::swap(test.responses[0], test.responses[*lone]);
  }
  if (role == Role::recognition) {
    test.design.task = models::Task::recognition;
    test.responses = {std::string(old_response), std::string(new_response)};
  }
  return test;
}

std::size_t place_of(const std::string& name, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw InputError(fmt::format("\"{}\" is not one of {}.", name, fmt::join(names, ", ")));
  return found - names.begin();
}

std::optional<std::string> settle_prototypes(Participant& participant, const AnalysisSettings& settings) {
  if (learnt_without_features(participant)) return std::nullopt;
  if (!settings.prototypes.empty()) {
    const std::size_t features = participant.feature_names.size();
    const auto fits = [&](const models::Stimulus& prototype) { return prototype.size() == features; };
    if (settings.prototypes.size() != participant.categories.size() ||
        !std::ranges::all_of(settings.prototypes, fits)) {
      throw InputError(
          fmt::format("The setting prototypes needs one code of {} features for each of {}, in that order.", features,
                      fmt::join(participant.categories, ", ")));
    }
    participant.prototypes = settings.prototypes;
  }
  if (!participant.prototypes.empty()) return std::nullopt;
  participant.prototypes = derived_prototypes(participant);
  const models::Memory memory = feedback_in(participant.trials, modelled_categories(participant)).memory();

  std::vector<std::string> tied;
  for (std::size_t k = 0; k < participant.feature_names.size(); ++k) {
    const auto halfway = [k](const models::Stimulus& item) { return item[k] == 0.5; };
    const auto binary = [k](const models::Exemplar& item) { return item.features[k] == 0 || item.features[k] == 1; };
    if (std::ranges::any_of(participant.prototypes, halfway) && std::ranges::all_of(memory, binary)) {
      tied.push_back(participant.feature_names[k]);
    }
  }
  if (tied.empty()) return std::nullopt;
  return fmt::format(
      "A category's training items are evenly split on {}, so its prototype takes 0.5 there. Use --prototypes to give "
      "the study's own.",
      fmt::join(tied, ", "));
}

std::vector<TestTaken> tests_taken(const Participant& participant, const AnalysisSettings& settings) {
  return gather_tests(participant, false, settings);
}

std::vector<TestTaken> judged_tests(const Participant& participant, const AnalysisSettings& settings) {
  return gather_tests(participant, true, settings);
}

bool rated_items(const Participant& participant) {
  return std::ranges::any_of(participant.trials, rates_items, &Trial::role);
}

std::string exclusion_reason(const Participant& participant, std::span<const TestTaken> tests,
                             const AnalysisSettings& settings) {
  std::vector<std::string> reasons;
  if (!participant.excluded.empty()) reasons.push_back(participant.excluded);
  if (settings.exclude_unfinished && !participant.finished) reasons.push_back(why_unfinished(participant));
  for (const TestTaken& test : tests) {
    if (!test.obstacle.empty()) continue;
    const double missed = test.missed / (test.missed + test.answered);
    if (missed > settings.max_missed)
      reasons.push_back(fmt::format("missed {:.0f}% of {}", 100 * missed, test.title()));
    if (settings.exclude_one_response && has_one_response(test)) {
      reasons.push_back(fmt::format("gave only one response in {}", test.title()));
    }
  }
  return fmt::to_string(fmt::join(reasons, "; "));
}

}  // namespace kindred
