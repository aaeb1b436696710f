#include "runtime/report/participant/profiles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <tuple>
#include <utility>

#include "runtime/analysis/five_four.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/report/charts/charts.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

constexpr std::size_t most_listed_items = 32;
constexpr std::size_t most_charted_responses = 5;

struct Profile {
  const PhaseResult& test;
  const std::vector<ItemPrediction>& items;  // every model has the same, with the same observations
  std::vector<std::size_t> order;            // in which they are shown
  std::vector<std::string> categories;       // by item
  std::vector<std::string> names;            // likewise, or none if no item has one

  [[nodiscard]] bool listed() const { return items.size() <= most_listed_items; }
  // Of two responses, the second says nothing new.
  [[nodiscard]] std::size_t responses() const { return test.responses.size() == 2 ? 1 : test.responses.size(); }
};

// A list goes by category, and then as presented. Too many items to list go by prediction, which makes a curve.
Profile profile_of(const PhaseResult& test, const Participant& participant) {
  std::map<models::Stimulus, const Trial*> first_trial;
  for (const Trial& trial : participant.trials) first_trial.try_emplace(trial.features, &trial);
  const ItemFacts facts(participant);
  Profile profile{test, test.models.front().predictions};
  std::vector<double> predicted(profile.items.size());
  for (std::size_t i = 0; i < profile.items.size(); ++i) {
    profile.order.push_back(i);
    const Trial& shown = *first_trial.at(profile.items[i].item);
    profile.categories.push_back(facts.usual_category(shown));
    profile.names.push_back(shown.item);
    for (const ModelResult& model : test.models) predicted[i] += model.predictions.at(i).probabilities.at(0);
  }
  if (std::ranges::all_of(profile.names, &std::string::empty)) profile.names.clear();
  std::ranges::stable_sort(profile.order, {}, [&](std::size_t i) {
    const ItemPrediction& item = profile.items[i];
    return std::tuple(!item.old, profile.listed() && item.old ? profile.categories[i] : "",
                      profile.listed() ? 0 : -predicted[i], first_trial.at(item.item));
  });
  return profile;
}

std::optional<double> observed_share(const ItemPrediction& item, std::size_t response) {
  return item.observed.empty() ? std::nullopt : std::optional(item.observed[response]);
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

std::string item_cell(const Profile& profile, std::size_t i) {
  std::string text = item_text(profile.items[i].item);
  if (!profile.names.empty() && !profile.names[i].empty()) text = fmt::format("{}: {}", profile.names[i], text);
  return profile.test.stage_starts.empty() ? text : fmt::format("{}, part {}", text, profile.items[i].stage + 1);
}

Table profile_table(const Profile& profile) {
  Table table{{"Item", profile.names.empty() ? "Features" : "Name and features", "Kind", "Share of", "Observed"}, 4};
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
                                 {item_cell(profile, i)},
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

// Among many categories, a chart for each would say little. These have one column for the items of each.
void add_category_profiles(Document& document, const Profile& profile) {
  const std::vector<std::string>& responses = profile.test.responses;
  std::map<std::pair<bool, std::size_t>, std::vector<std::size_t>> groups;  // old ones first
  for (std::size_t i = 0; i < profile.items.size(); ++i) {
    const std::size_t own = std::ranges::find(responses, profile.categories[i]) - responses.begin();
    if (own < responses.size() && !profile.items[i].observed.empty()) groups[{!profile.items[i].old, own}].push_back(i);
  }
  if (groups.empty()) return;
  const std::vector<ModelResult>& fits = profile.test.models;
  Table table{{"Column", "Category", "Items", "Commonest error", "Observed"}, 4};
  std::vector<std::vector<ProfilePoint>> points(fits.size());
  for (const auto& [group, items] : groups) {
    const auto [is_new, own] = group;
    std::vector<double> observed(responses.size());
    for (const std::size_t i : items)
      std::ranges::transform(observed, profile.items[i].observed, observed.begin(), std::plus());
    const double right = std::exchange(observed[own], 0) / items.size();
    const auto error = std::ranges::max_element(observed);
    const std::string number = std::to_string(table.rows.size() + 1);
    std::vector<TableCell>& row =
        table.rows.emplace_back(std::vector<TableCell>{{number},
                                                       {responses[own]},
                                                       {fmt::format("{} {}", items.size(), is_new ? "new" : "old")},
                                                       {*error > 0 ? responses[error - observed.begin()] : "–"},
                                                       {percent(right)}});
    for (std::size_t model = 0; model < fits.size(); ++model) {
      double predicted = 0;
      for (const std::size_t i : items) predicted += fits[model].predictions[i].probabilities[own] / items.size();
      points[model].push_back({number, !is_new, right, predicted});
      row.push_back({percent(predicted)});
    }
  }
  Figures figures;
  for (std::size_t model = 0; model < fits.size(); ++model) {
    table.columns.push_back(fits[model].model);
    figures.push_back({capitalised(fits[model].model) + ": right answers",
                       fmt::format("SSD {:.3f}, over all items and answers.", fits[model].ssd),
                       profile_chart(points[model], "Column, as in the table", series_colour(model))});
  }
  document.add(
      heading_on(test_name(profile.test), "observed and predicted answers"),
      Paragraph{"Each grey column shows how often the items of one category were put in it, and its dot shows what the "
                "model predicts. Old items, those seen in training, are darker and stand on the left."},
      std::move(figures), std::move(table));
}

void add_advantage(Document& document, const Profile& profile, const FiveFour& structure) {
  const auto place = [&](const Interned<models::Stimulus>& item) -> std::size_t {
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
  document.add(heading_on(test_name(profile.test), "the A2 advantage"));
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
  if (test.responses.size() > most_charted_responses) {
    add_category_profiles(document, profile);
    return;
  }
  Figures figures;
  for (std::size_t model = 0; model < test.models.size(); ++model) {
    for (std::size_t response = 0; response < profile.responses(); ++response) {
      figures.push_back(profile_figure(profile, model, response));
    }
  }
  document.add(heading_on(test_name(test), "observed and predicted answers"));
  document.add(
      Paragraph{"Each grey column shows how often an item got the answer, and its dot shows what the model predicts. "
                "Old items, those seen in training, are darker and stand on the left."});
  document.add(std::move(figures));
  if (profile.listed()) document.add(profile_table(profile));
  if (test.role != Role::categorization) return;
  if (const auto structure = find_five_four(participant)) add_advantage(document, profile, *structure);
}

}  // namespace kindred::report
