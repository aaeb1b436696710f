#include "runtime/storage/import/table_slips.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "models/core/log_gamma.hpp"
#include "models/core/spread.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/item_facts.hpp"

namespace kindred {
namespace {

struct NameUse {
  std::size_t first = 0;  // trial
  double rows = 0;
  std::set<ItemId> items;
};

std::map<std::string, NameUse> name_uses(const Participant& participant, bool training, auto Trial::* name) {
  std::map<std::string, NameUse> uses;
  for (std::size_t row = 0; row < participant.trials.size(); ++row) {
    const Trial& trial = participant.trials[row];
    if ((trial.role == Role::training) != training) continue;
    NameUse& use = uses.try_emplace(trial.*name, row).first->second;
    ++use.rows;
    use.items.insert(item_id(trial));
  }
  return uses;
}

// The training rows, in runs that a test or a change of segment divides.
using Stretch = std::vector<std::size_t>;

std::vector<Stretch> stretches_of(const std::vector<Trial>& trials) {
  std::vector<Stretch> stretches;
  for (std::size_t row = 0; row < trials.size(); ++row) {
    if (trials[row].role != Role::training) continue;
    if (row == 0 || trials[row - 1].role != Role::training || trials[row - 1].segment != trials[row].segment)
      stretches.emplace_back();
    stretches.back().push_back(row);
  }
  return stretches;
}

// Each stretch keeps to one category for an item, and the next has another for several. Stretches that show few items
// are what sorting leaves of any table.
std::optional<std::size_t> relearnt_at(const std::vector<Trial>& trials, std::span<const Stretch> stretches) {
  std::map<ItemId, std::string> known;
  std::optional<std::size_t> change;
  bool repeats = false;
  for (const Stretch& stretch : stretches) {
    std::map<ItemId, std::string> own;
    std::vector<std::size_t> moved;
    for (const std::size_t row : stretch) {
      const Trial& trial = trials[row];
      const auto [entry, is_new] = own.try_emplace(item_id(trial), trial.category);
      if (entry->second != trial.category) return std::nullopt;
      if (const auto earlier = known.find(item_id(trial));
          is_new && earlier != known.end() && earlier->second != trial.category)
        moved.push_back(row);
    }
    if (!change && moved.size() > 1 && 4 * moved.size() >= own.size()) change = moved.front();
    for (const auto& [item, category] : own) known[item] = category;
    repeats = repeats || own.size() < stretch.size();
  }
  // Single passes with a test after each cannot show that an item keeps to one category, but many can show its odds.
  constexpr std::size_t many = 4;
  return repeats || stretches.size() < many ? change : std::nullopt;
}

double log_ways(double all, double some) {
  return models::log_gamma(all + 1) - models::log_gamma(some + 1) - models::log_gamma(all - some + 1);
}

// How often an item had one of its categories, before some point and in all.
struct FeedbackSplit {
  std::string category;
  double shown = 0;
  double hits = 0;
  double shown_before = 0;
  double hits_before = 0;

  // If the feedback's odds never change, the exponential of this has a mean of 1 wherever the point is.
  [[nodiscard]] double log_surprise() const {
    const double splits = std::min({hits, shown - hits, shown_before, shown - shown_before}) + 1;
    const double log_chance = log_ways(hits, hits_before) + log_ways(shown - hits, shown_before - hits_before) -
                              log_ways(shown, shown_before);
    const double log_ratio = -std::log(splits) - log_chance;
    return std::max(log_ratio, 0.0) + std::log1p(std::exp(-std::abs(log_ratio))) - std::log(2);
  }
};

// Steady odds give such a point in at most one person in 100,000.
std::optional<std::size_t> odds_change_at(const std::vector<Trial>& trials) {
  std::map<ItemId, FeedbackSplit> items;
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < trials.size(); ++row) {
    // Rows without a response may be a mere list, in any order.
    if (trials[row].role != Role::training || trials[row].response().empty()) continue;
    FeedbackSplit& item = items.try_emplace(item_id(trials[row]), trials[row].category).first->second;
    item.category = std::min(item.category, trials[row].category);
    rows.push_back(row);
  }
  for (const std::size_t row : rows) {
    FeedbackSplit& item = items[item_id(trials[row])];
    ++item.shown;
    item.hits += trials[row].category == item.category ? 1 : 0;
  }
  double surprise = 0;
  double most = std::log(1e5 * rows.size());
  std::optional<std::size_t> change;
  for (const std::size_t row : rows) {
    if (surprise > most) std::tie(most, change) = std::pair(surprise, row);
    FeedbackSplit& item = items[item_id(trials[row])];
    surprise -= item.log_surprise();
    ++item.shown_before;
    item.hits_before += trials[row].category == item.category ? 1 : 0;
    surprise += item.log_surprise();
  }
  return change;
}

// In standard errors, how much higher a feature is in one category's distinct items than in the rest.
double lean_of(const std::vector<Trial>& trials, const Stretch& stretch, const std::string& category, std::size_t k) {
  std::set<std::pair<models::Stimulus, bool>> items;
  for (const std::size_t row : stretch) items.emplace(trials[row].features, trials[row].category == category);
  std::vector<double> all;
  std::vector<double> members;
  for (const auto& [features, is_member] : items) {
    all.push_back(features[k]);
    if (is_member) members.push_back(features[k]);
  }
  const models::Spread spread = models::spread_of(all);
  if (members.empty() || members.size() == all.size() || spread.sd == 0) return 0;
  return (models::spread_of(members).mean - spread.mean) / spread.sd /
         std::sqrt(1.0 / members.size() - 1.0 / all.size());
}

// Where every trial has a new item, a second task shows only in a feature that points the other way.
std::optional<std::size_t> reversed_at(const Participant& participant, std::span<const Stretch> stretches) {
  constexpr double clear_lean = 4;
  for (std::size_t later = 1; later < stretches.size(); ++later) {
    for (std::size_t k = 0; k < participant.feature_names.size(); ++k) {
      const auto [low, high] =
          std::ranges::minmax({lean_of(participant.trials, stretches[later - 1], participant.categories.front(), k),
                               lean_of(participant.trials, stretches[later], participant.categories.front(), k)});
      if (low < -clear_lean && high > clear_lean) return stretches[later].front();
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<TableSlip> mistyped_category(const Participant& participant, const std::set<std::string>& chosen) {
  const auto uses = name_uses(participant, true, &Trial::category);
  if (uses.size() < 3) return std::nullopt;
  double most = 0;
  for (const auto& [name, use] : uses) most = std::max(most, use.rows);
  for (const auto& entry : uses) {
    const auto& [name, use] = entry;
    const auto meant = std::ranges::find_if(uses, [&](const auto& other) {
      return other.second.rows >= entry.second.rows && could_be_slip(entry.first, other.first);
    });
    const bool alike = meant != uses.end();
    const bool unchosen = chosen.size() > 1 && !chosen.contains(name);
    const bool rare = 4 * use.rows <= most;
    const bool slip = unchosen ? rare || (alike && 2 * use.rows <= most)
                               : rare && alike && std::ranges::includes(meant->second.items, use.items);
    if (!slip) continue;
    return TableSlip{
        use.first,
        fmt::format(R"(the category "{}" is in only {} of participant "{}"{}, so it seems to be a slip{}. Correct it )"
                    R"(or, if it is real, use a map that lists it among the "values" of "category".)",
                    name, counted(use.rows, "training row"), participant.id,
                    unchosen ? " and is nobody's response" : "",
                    alike ? fmt::format(R"( for "{}")", meant->first) : "")};
  }
  return std::nullopt;
}

std::optional<TableSlip> mistyped_segment(const Participant& participant) {
  const auto uses = name_uses(participant, false, &Trial::segment);
  for (const auto& [name, use] : uses) {
    for (const auto& [meant, other] : uses) {
      if (use.rows > 2 || 8 * use.rows > other.rows || !(name.empty() || could_be_slip(name, meant))) continue;
      return TableSlip{use.first, fmt::format(R"(the segment "{}" is in only {} of participant "{}", so it seems to )"
                                              R"(be a slip for "{}". Correct it, or give it a name of its own.)",
                                              name, counted(use.rows, "row"), participant.id, meant)};
    }
  }
  return std::nullopt;
}

std::optional<TableSlip> pooled_tasks(const Participant& participant) {
  const std::vector<Stretch> stretches = stretches_of(participant.trials);
  std::optional<std::size_t> change = relearnt_at(participant.trials, stretches);
  if (!change) change = odds_change_at(participant.trials);
  if (!change) change = reversed_at(participant, stretches);
  if (!change) return std::nullopt;
  return TableSlip{
      *change,
      fmt::format(
          R"(from here on, participant "{}" is taught other categories than before, and one fit cannot hold )"
          R"(both. Tell the tasks apart in a column named "task", or in the one that a map's "task" names. If it )"
          R"(is all one task, add a column named "usual_category", or put "task": {{"value": ""}} in the map.)",
          participant.id)};
}

}  // namespace kindred
