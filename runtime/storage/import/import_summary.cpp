#include "runtime/storage/import/import_summary.hpp"

#include <fmt/format.h>

#include <set>

#include "runtime/common/text.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/data/lone_category.hpp"
#include "runtime/data/roster.hpp"

namespace kindred {
namespace {

// The commonest few descriptions, each with how many people it fits.
std::string commonest_of(const std::map<std::string, std::size_t>& people) {
  constexpr std::size_t shown = 4;
  std::vector<std::pair<std::string, std::size_t>> ranked(people.begin(), people.end());
  std::ranges::stable_sort(ranked, std::greater{}, &std::pair<std::string, std::size_t>::second);
  std::string text;
  for (const auto& [what, count] : std::span(ranked).first(std::min(shown, ranked.size()))) {
    text += fmt::format("    {} ({} {})\n", what, count, count == 1 ? "person" : "people");
  }
  return ranked.size() > shown ? text + fmt::format("    and {} more\n", ranked.size() - shown) : text;
}

std::pair<std::string, std::string> items_and_prototypes(const Participant& person) {
  TrainingSet training = training_set_of(person);
  const bool derived = person.prototypes.empty();
  const std::vector<models::Stimulus> prototypes = derived ? derived_prototypes(person) : person.prototypes;
  std::vector<std::string> sizes;
  std::vector<std::string> codes;
  for (std::size_t category = 0; category < person.categories.size(); ++category) {
    const std::string& name = person.categories[category];
    sizes.push_back(fmt::format("{} in {}", training.by_category[name], name));
    if (prototypes.empty()) continue;
    codes.push_back(fmt::format("{} = {:.3g}", person.categories[category],
                                fmt::join(prototypes[category], models::is_binary(prototypes[category]) ? "" : ":")));
  }
  constexpr std::size_t longest_list = 160;
  std::string listed = fmt::format("{}, ", fmt::join(codes, ", "));
  if (listed.size() > longest_list) listed = "one for each category, ";
  listed += derived ? "from the training items" : "as given";
  if (prototypes.size() > 1 && !lone_category(person.categories) &&
      std::ranges::count(prototypes, prototypes.front()) == std::ssize(prototypes))
    listed += ". They are the same: check that the categories are not keys whose meaning changes";
  return {fmt::format("{}, with {} features", fmt::join(sizes, ", "), person.feature_names.size()),
          codes.empty() ? "none" : listed};
}

}  // namespace

std::string import_summary(const Dataset& data) {
  std::map<Role, std::pair<double, double>> trials;  // all, and those without a response
  std::map<std::string, std::size_t> items;
  std::map<std::string, std::size_t> prototypes;
  for (const Participant& person : data.participants) {
    for (const Trial& trial : person.trials) {
      trials[trial.role].first += trial.count;
      trials[trial.role].second += trial.is_answered() || trial.is_watched() ? 0 : trial.count;
    }
    if (!person.task.empty() && std::ranges::all_of(person.trials, rates_items, &Trial::role)) continue;
    const auto [sizes, codes] = items_and_prototypes(person);
    const std::string task = person.task.empty() ? "" : person.task + ": ";
    ++items[task + sizes];
    ++prototypes[task + codes];
  }
  const Roster roster(data.participants);
  std::string text = fmt::format("Read {}{}.\n", counted(roster.people(), "participant"),
                                 roster.names_tasks() ? " in " + counted(roster.tasks().size(), "task") : "");
  for (const auto& [role, counts] : trials) {
    text += fmt::format("  {}: {:.10g} trials, {:.10g} {}\n", name_of(role), counts.first, counts.second,
                        role == Role::training ? "without a response" : "missed");
  }
  if (std::ranges::all_of(trials, [](const auto& phase) { return rates_items(phase.first); })) return text;
  return text + "  Training items:\n" + commonest_of(items) +
         "  Prototypes, unless the setting prototypes gives others:\n" + commonest_of(prototypes);
}

}  // namespace kindred
