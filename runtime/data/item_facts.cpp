#include "runtime/data/item_facts.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "runtime/data/lone_category.hpp"

namespace kindred {
namespace {

bool is_training(const Trial& trial) { return trial.role == Role::training; }

// Rows that were sorted by item, or shuffled, scatter the training. So do probes between training trials, which are
// fitted as one test of it all.
bool is_in_order(const Participant& participant) {
  const std::vector<Trial>& trials = participant.trials;
  if (!trials.empty() && !detail_named(trials.front().details, phase_name_column).empty()) return true;  // a session's
  // Rows that only list the items say nothing about when they were shown.
  const auto listed = [](const Trial& trial) {
    return is_training(trial) && trial.response().empty() && !trial.number;
  };
  const auto first_training = std::ranges::find_if(trials, is_training);
  if (std::all_of(first_training, trials.end(), listed)) return false;

  bool in_blocks = true;  // whether each stretch of training shows every category
  for (auto first = first_training; first != trials.end();) {
    const auto end = std::find_if_not(first, trials.end(), is_training);
    std::set<std::string> shown;
    for (; first != end; ++first) shown.insert(first->category);
    in_blocks = in_blocks && shown.size() >= participant.categories.size();
    first = std::find_if(end, trials.end(), is_training);
  }
  // Training may take one category at a time, if each test then stands in one place.
  std::set<std::pair<Role, std::string>> tests;
  bool scattered = false;
  for (std::size_t row = 0; row < trials.size(); ++row) {
    const bool opens =
        row == 0 || trials[row - 1].role != trials[row].role || trials[row - 1].segment != trials[row].segment;
    if (opens && !is_training(trials[row]) && !tests.emplace(trials[row].role, trials[row].segment).second)
      scattered = true;
  }
  return in_blocks || !scattered;
}

}  // namespace

ItemId item_id(const Trial& trial) { return {*trial.features, trial.features.empty() ? *trial.item : ""}; }

bool has_named_items(const Participant& participant) {
  return std::ranges::any_of(participant.trials, [](const Trial& trial) { return !trial.item.empty(); });
}

bool learnt_without_features(const Participant& participant) {
  return participant.feature_names.empty() && !std::ranges::all_of(participant.trials, rates_items, &Trial::role);
}

ItemFacts::ItemFacts(const Participant& participant) : participant_(participant), in_order_(is_in_order(participant)) {
  for (std::size_t row = 0; const Trial& trial : participant.trials) {
    binary_ = binary_ && models::is_binary(trial.features);
    if (is_training(trial)) {
      Trained& item = trained_.try_emplace(item_id(trial), Trained{row}).first->second;
      item.times += trial.count;
      if (trial.count > 0) item.by_category[trial.category] += trial.count;
    }
    ++row;
  }
}

std::size_t ItemFacts::rows_known_at(const Trial& trial) const {
  const std::vector<Trial>& trials = participant_.trials;
  return in_order_ && !is_training(trial) ? &trial - trials.data() : trials.size();
}

bool ItemFacts::is_old(const Trial& trial) const {
  const auto trained = trained_.find(item_id(trial));
  return trained != trained_.end() && trained->second.first_row < rows_known_at(trial);
}

std::optional<double> ItemFacts::typicality(const Trial& trial) const {
  const auto& categories = participant_.categories;
  const std::size_t category = std::ranges::find(categories, usual_category(trial)) - categories.begin();
  if (!binary_ || trial.features.empty() || category >= participant_.prototypes.size()) return std::nullopt;
  double shared = 0;
  for (std::size_t k = 0; k < trial.features.size(); ++k) {
    shared += 1 - std::abs(trial.features[k] - participant_.prototypes[category].at(k));
  }
  return shared;
}

std::optional<bool> ItemFacts::correct(const Trial& trial) const {
  if (const auto* const marked = trial.answer_as<Marked>()) return marked->correct;
  if (trial.response().empty()) return std::nullopt;
  if (trial.role == Role::recognition) return (trial.response() == old_response) == is_old(trial);
  if (trial.category.empty()) return std::nullopt;
  return trial.response() == trial.category;
}

bool ItemFacts::has_mixed_feedback() const {
  return std::ranges::any_of(trained_, [](const auto& item) { return item.second.by_category.size() > 1; });
}

bool ItemFacts::has_uneven_frequencies() const {
  double least = HUGE_VAL;
  double most = 0;
  for (const auto& [id, item] : trained_) {
    least = std::min(least, item.times);
    most = std::max(most, item.times);
  }
  return most >= 2 * least && most > least + 1;
}

std::string ItemFacts::commonest_feedback(const Trial& trial) const {
  const auto item = trained_.find(item_id(trial));
  if (item == trained_.end() || item->second.by_category.empty()) return "";
  constexpr auto times = &std::pair<const std::string, double>::second;
  const auto commonest = std::ranges::max_element(item->second.by_category, {}, times);
  return std::ranges::count(item->second.by_category, commonest->second, times) == 1 ? commonest->first : "";
}

std::string ItemFacts::usual_category(const Trial& trial) const {
  if (!is_training(trial)) return trial.category;
  std::string usual = detail_named(trial.details, usual_category_column);
  if (usual.empty()) usual = commonest_feedback(trial);
  return usual.empty() ? trial.category : usual;
}

std::optional<bool> ItemFacts::is_best_answer(const Trial& trial) const {
  if (trial.response().empty() || trial.role == Role::recognition) return std::nullopt;
  const std::string best = commonest_feedback(trial);
  return best.empty() ? std::nullopt : std::optional(trial.response() == best);
}

std::optional<double> ItemFacts::feedback_share(const Trial& trial, const std::string& category) const {
  const auto item = trained_.find(item_id(trial));
  if (item == trained_.end() || item->second.times == 0) return std::nullopt;
  const auto given = item->second.by_category.find(category);
  return given == item->second.by_category.end() ? 0 : given->second / item->second.times;
}

bool ItemFacts::is_exception(const Trial& trial) const {
  const std::optional<double> own = typicality(trial);
  return own && std::ranges::any_of(participant_.categories, [&](const std::string& other) {
           return typicality({.role = Role::categorization, .features = trial.features, .category = other}) > own;
         });
}

models::Feedback feedback_in(std::span<const Trial> trials, const std::vector<std::string>& categories) {
  models::Feedback feedback(categories.size());
  for (const Trial& trial : trials) {
    const std::size_t category = std::ranges::find(categories, trial.category) - categories.begin();
    if (is_training(trial) && category < categories.size()) feedback.add(trial.features, category, trial.count);
  }
  return feedback;
}

std::vector<std::string> modelled_categories(const Participant& participant) {
  const auto lone = lone_category(participant.categories, participant.prototypes);
  return lone ? std::vector{participant.categories[*lone]} : participant.categories;
}

std::vector<models::Stimulus> derived_prototypes(const Participant& participant) {
  const models::Feedback feedback = feedback_in(participant.trials, modelled_categories(participant));
  if (participant.categories.empty() || participant.feature_names.empty() || !feedback.covers_every_category())
    return {};
  std::vector<models::Stimulus> untrained;
  for (const Trial& trial : participant.trials) {
    if (!is_training(trial) && !trial.features.empty()) untrained.push_back(trial.features);
  }
  std::vector<models::Stimulus> prototypes = models::derive_prototypes(feedback.memory(), std::move(untrained));
  prototypes.resize(participant.categories.size(), models::Stimulus(prototypes.front()));
  return prototypes;
}

TrainingSet training_set_of(const Participant& participant) {
  const ItemFacts facts(participant);
  std::set<std::pair<ItemId, std::string>> items;
  std::map<std::string, std::size_t> by_category;
  std::optional<double> shared = 0;
  for (const Trial& trial : participant.trials) {
    if (trial.role != Role::training || !items.emplace(item_id(trial), facts.usual_category(trial)).second) continue;
    ++by_category[facts.usual_category(trial)];
    const auto typicality = facts.typicality(trial);
    shared = shared && typicality ? std::optional(*shared + *typicality) : std::nullopt;
  }
  if (items.empty()) return {};
  const auto count = static_cast<double>(items.size());
  if (shared) *shared /= count * participant.feature_names.size();
  const bool only_a = lone_category(participant.categories, participant.prototypes) &&
                      !feedback_in(participant.trials, participant.categories).covers_every_category();
  return {shared, count / (only_a ? 1 : participant.categories.size()), std::move(by_category)};
}

}  // namespace kindred
