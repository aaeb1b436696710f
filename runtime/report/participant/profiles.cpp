#include "runtime/report/participant/profiles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "runtime/analysis/five_four.hpp"
#include "runtime/report/charts/charts.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

constexpr std::size_t most_listed_items = 32;

struct Profile {
  const PhaseResult& test;
  const std::vector<ItemPrediction>& items;  // every model has the same, with the same observations
  std::vector<std::size_t> order;            // in which they are shown
  std::vector<std::string> categories;       // by item

  [[nodiscard]] bool listed() const { return items.size() <= most_listed_items; }
  // Of two responses, the second says nothing new.
  [[nodiscard]] std::size_t responses() const { return test.responses.size() == 2 ? 1 : test.responses.size(); }
};

// A list goes by category, and then as presented. Too many items to list go by prediction, which makes a curve.
Profile profile_of(const PhaseResult& test, const Participant& participant) {
  std::map<models::Stimulus, const Trial*> first_trial;
  for (const Trial& trial : participant.trials) first_trial.try_emplace(trial.features, &trial);
  Profile profile{test, test.models.front().predictions};
  std::vector<double> predicted(profile.items.size());
  for (std::size_t i = 0; i < profile.items.size(); ++i) {
    profile.order.push_back(i);
    profile.categories.push_back(first_trial.at(profile.items[i].item)->category);
    for (const ModelResult& model : test.models) predicted[i] += model.predictions.at(i).probabilities.at(0);
  }
  std::ranges::stable_sort(profile.order, {}, [&](std::size_t i) {
    const ItemPrediction& item = profile.items[i];
    return std::tuple(!item.old, profile.listed() && item.old ? profile.categories[i] : "",
                      profile.listed() ? 0 : -predicted[i], first_trial.at(item.item));
  });
  return profile;
}

std::optional<double> observed_share(const ItemPrediction& item, std::size_t response) {
  return item.observed.empty() ? std::nullopt : std::optional(item.observed.at(response));
}

Figure profile_figure(const Profile& profile, std::size_t index, std::size_t response) {
  const ModelResult& model = profile.test.models[index];
  std::vector<ProfilePoint> points;
  points.reserve(profile.order.size());
  for (const std::size_t i : profile.order) {
    const ItemPrediction& item = model.predictions.at(i);
    points.push_back({profile.listed() ? std::to_string(points.size() + 1) : "", item.old,
                      observed_share(item, response), item.probabilities.at(response)});
  }
  return {fmt::format("{}: “{}” answers", capitalised(model.model), profile.test.responses[response]),
          fmt::format("SSD {:.3f}{}.", model.ssd, profile.responses() > 1 ? ", over all answers" : ""),
          profile_chart(points, profile.listed() ? "Item, as in the table" : "Items, by the models' mean prediction",
                        series_colour(index))};
}

Table profile_table(const Profile& profile) {
  Table table{{"Item", "Features", "Kind", "Share of", "Observed"}, 4};
  for (const ModelResult& model : profile.test.models) {
    // Spaces let the headings wrap, so that eight models fit across a page.
    std::string& heading = table.columns.emplace_back();
    for (const char letter : model.model) heading.append(letter == '+' ? " " : "").push_back(letter);
  }
  std::size_t number = 0;
  for (const std::size_t i : profile.order) {
    const ItemPrediction& item = profile.items[i];
    ++number;
    for (std::size_t response = 0; response < profile.responses(); ++response) {
      const auto observed = observed_share(item, response);
      std::vector<TableCell> row{{std::to_string(number)},
                                 {item_text(item.item)},
                                 {item.old ? "old,\u00A0" + profile.categories[i] : "new"},
                                 {profile.test.responses[response]},
                                 {observed ? percent(*observed) : "missed"}};
      for (const ModelResult& model : profile.test.models) {
        row.push_back({percent(model.predictions.at(i).probabilities.at(response))});
      }
      table.rows.push_back(std::move(row));
    }
  }
  return table;
}

void add_advantage(Document& document, const Profile& profile, const FiveFour& structure) {
  const auto place = [&](const models::Stimulus& item) -> std::size_t {
    return std::ranges::find(profile.items, item, &ItemPrediction::item) - profile.items.begin();
  };
  const std::size_t a1 = place(structure.a1);
  const std::size_t a2 = place(structure.a2);
  if (std::max(a1, a2) == profile.items.size()) return;
  const auto& responses = profile.test.responses;
  const std::size_t correct = std::ranges::find(responses, structure.category) - responses.begin();

  Table table{{"Correct answers", "A1", "A2", "A2 minus A1, in points"}};
  const auto add_row = [&](const std::string& name, const std::vector<double>& first,
                           const std::vector<double>& second) {
    if (first.empty() || second.empty()) return;
    const double points = std::round(1000 * (second.at(correct) - first.at(correct))) / 10;
    table.rows.push_back({{name},
                          {fmt::format("{:.1f}%", 100 * first[correct])},
                          {fmt::format("{:.1f}%", 100 * second[correct])},
                          {points == 0 ? "0.0" : fmt::format("{:+.1f}", points)}});
  };
  add_row("Observed", profile.items[a1].observed, profile.items[a2].observed);
  for (const ModelResult& model : profile.test.models) {
    add_row(model.model, model.predictions.at(a1).probabilities, model.predictions.at(a2).probabilities);
  }
  document.add(Heading{test_name(profile.test) + ": the A2 advantage"});
  document.add(Paragraph{fmt::format(
      "The training items form Medin and Schaffer's 5-4 structure. A1 ({}) is closer to the prototype of “{}” than A2 "
      "({}), but A2 is more like that category's other members and less like the other's. Prototype models therefore "
      "favour A1, and exemplar models usually favour A2.",
      item_text(structure.a1), structure.category, item_text(structure.a2))});
  document.add(std::move(table));
}

}  // namespace

void add_profiles(Document& document, const PhaseResult& test, const Participant& participant) {
  if (test.models.empty() || test.models.front().predictions.empty()) return;
  const Profile profile = profile_of(test, participant);
  Figures figures;
  for (std::size_t model = 0; model < test.models.size(); ++model) {
    for (std::size_t response = 0; response < profile.responses(); ++response) {
      figures.push_back(profile_figure(profile, model, response));
    }
  }
  document.add(Heading{test_name(test) + ": observed and predicted answers"});
  document.add(
      Paragraph{"Each grey column shows how often an item got the answer, and its dot shows what the model predicts. "
                "Old items, those seen in training, are darker and stand on the left."});
  document.add(std::move(figures));
  if (profile.listed()) document.add(profile_table(profile));
  if (test.role != Role::categorization) return;
  if (const auto structure = find_five_four(participant)) add_advantage(document, profile, *structure);
}

}  // namespace kindred::report
