#include "runtime/storage/import/import_summary.hpp"

#include <fmt/format.h>

#include <set>

#include "runtime/common/text.hpp"
#include "runtime/data/item_facts.hpp"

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
  const models::Memory memory = feedback_in(person.trials, person.categories).memory();
  const bool derived = person.prototypes.empty();
  const std::vector<models::Stimulus> prototypes = derived ? derived_prototypes(person) : person.prototypes;
  std::vector<std::string> sizes;
  std::vector<std::string> codes;
  for (std::size_t category = 0; category < person.categories.size(); ++category) {
    const auto items =
        std::ranges::count_if(memory, [&](const models::Exemplar& item) { return item.shares[category] > 0; });
    sizes.push_back(fmt::format("{} in {}", items, person.categories[category]));
    if (prototypes.empty()) continue;
    codes.push_back(fmt::format("{} = {:.3g}", person.categories[category],
                                fmt::join(prototypes[category], models::is_binary(prototypes[category]) ? "" : ":")));
  }
  return {fmt::format("{}, with {} features", fmt::join(sizes, ", "), person.feature_names.size()),
          codes.empty()
              ? "none"
              : fmt::format("{}, {}", fmt::join(codes, ", "), derived ? "from the training items" : "as given")};
}

}  // namespace

std::string import_summary(const Dataset& data) {
  std::map<Role, std::pair<double, double>> trials;  // all, and those without a response
  std::map<std::string, std::size_t> items;
  std::map<std::string, std::size_t> prototypes;
  for (const Participant& person : data.participants) {
    for (const Trial& trial : person.trials) {
      trials[trial.role].first += trial.count;
      trials[trial.role].second += trial.is_answered() ? 0 : trial.count;
    }
    const auto [sizes, codes] = items_and_prototypes(person);
    ++items[sizes];
    ++prototypes[codes];
  }
  std::string text = fmt::format("Read {}.\n", counted(data.participants.size(), "participant"));
  for (const auto& [role, counts] : trials) {
    text += fmt::format("  {}: {:.10g} trials, {:.10g} {}\n", name_of(role), counts.first, counts.second,
                        role == Role::training ? "without a response" : "missed");
  }
  if (std::ranges::all_of(trials, [](const auto& phase) { return rates_items(phase.first); })) return text;
  return text + "  Training items:\n" + commonest_of(items) + "  Prototypes, unless --prototypes gives others:\n" +
         commonest_of(prototypes);
}

}  // namespace kindred
