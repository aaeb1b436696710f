#include "runtime/report/plans/plan_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/common/version.hpp"
#include "runtime/report/charts/charts.hpp"
#include "runtime/report/document/notices.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

constexpr std::array<std::string_view, label_methods.size()> method_names{"the permutation test", "AIC", "BIC",
                                                                          "cross-fitting"};
constexpr std::array<std::string_view, label_methods.size()> method_titles{"Permutation", "AIC", "BIC",
                                                                           "Cross-fitting"};
constexpr std::array<Colour, label_methods.size()> method_colours{colours::indigo, colours::orange, colours::purple,
                                                                  colours::green};
constexpr double errors_in_95 = 1.96;

std::string with_margin(Rate rate) {
  return fmt::format("{} ± {:.0f}", percent(rate.share), std::max(1.0, 100 * errors_in_95 * rate.error));
}

std::string users_of(const Plan& plan, std::size_t generator) {
  return generator == guessing ? "guessers" : plan.generators[generator] + " users";
}

// Conditions whose items push labels different ways would show an effect on strategy where there is none.
std::optional<std::string> false_effect(const Plan& plan, std::size_t method) {
  const auto called_first = [&](const Recovery& recovery) { return recovery.mean_rate(method, 0, 0); };
  const auto [low, high] = std::ranges::minmax(plan.given.conditions, {},
                                               [&](const Recovery& recovery) { return called_first(recovery).share; });
  // Three errors rather than two, because the extremes were picked from several conditions.
  const double noise = 3 * std::hypot(called_first(low).error, called_first(high).error);
  if (called_first(high).share - called_first(low).share <= noise) return std::nullopt;
  return fmt::format(
      "The items alone make the conditions look different: with equal numbers of both kinds of people, {} are "
      "labelled {} in {} and {} in {}.",
      percent(called_first(high).share), plan.strategies[0], condition_title(high.condition),
      percent(called_first(low).share), condition_title(low.condition));
}

// A fair mean can hide a condition that fails.
std::optional<std::string> weak_condition(const Plan& plan, std::size_t method) {
  const Recovery weakest =
      std::ranges::min(plan.given.conditions, {}, [&](const Recovery& one) { return one.mean_rate(method).share; });
  const Rate rate = weakest.mean_rate(method);
  if (plan.given.conditions.size() < 2 || rate.share + errors_in_95 * rate.error >= 0.8) return std::nullopt;
  return fmt::format("The weakest condition is {}, where {} of the labels are right.",
                     condition_title(weakest.condition), percent(rate.share));
}

Callout design_verdict(const Plan& plan) {
  const Recovery& all = plan.given.all;
  const std::vector<std::size_t> methods = all.methods();
  const std::size_t method = methods.front();
  const std::size_t weaker = all.rate(method, 0, 0).share < all.rate(method, 1, 1).share ? 0 : 1;
  const Rate worst = all.rate(method, weaker, weaker);
  const std::optional<std::string> weak = weak_condition(plan, method);
  const bool good = !weak && worst.share - errors_in_95 * worst.error >= 0.8;
  const bool poor = worst.share + errors_in_95 * worst.error < 0.7;
  std::string_view judgement = "may not tell the two models apart well enough";
  if (good) judgement = "tells the two models apart well";
  if (poor) judgement = "often fails to tell the two models apart";
  Callout verdict{good ? Tone::finding : Tone::warning, fmt::format("This design {}.", judgement)};

  verdict.lines.push_back(fmt::format(
      "By {}, {} of simulated {} get the right label, and {} are labelled {}. Of {}, {} get the right label.",
      method_names[method], percent(worst.share), users_of(plan, weaker),
      percent(all.rate(method, weaker, 1 - weaker).share), plan.strategies[1 - weaker], users_of(plan, 1 - weaker),
      percent(all.rate(method, 1 - weaker, 1 - weaker).share)));
  const std::size_t best = std::ranges::max(methods, {}, [&](std::size_t one) { return all.mean_rate(one).share; });
  if (all.mean_rate(best).share - all.mean_rate(method).share > errors_in_95 * all.mean_rate(method).error) {
    verdict.lines.push_back(fmt::format("Over both kinds, {} is right for {}, and {} for {}.", method_names[method],
                                        percent(all.mean_rate(method).share), method_names[best],
                                        percent(all.mean_rate(best).share)));
  }
  if (weak) verdict.lines.push_back(*weak);
  if (auto warning = false_effect(plan, method)) verdict.lines.push_back(std::move(*warning));
  return verdict;
}

Callout improvement_verdict(const Plan& plan, const Recovery& after) {
  const std::size_t method = after.methods().front();
  const Rate was = plan.given.all.mean_rate(method);
  const Rate is = after.mean_rate(method);
  const bool better = is.share - was.share > errors_in_95 * std::hypot(was.error, is.error);
  Callout verdict{better ? Tone::finding : Tone::warning,
                  fmt::format("{} {} right labels by {}, against {} before.",
                              better ? "The improved test items give" : "The new test items are not clearly better:",
                              percent(is.share), method_names[method], percent(was.share)),
                  plan.improvement_notes};
  verdict.lines.emplace(verdict.lines.begin(),
                        "They were scored on fresh simulated people, who played no part in choosing them.");
  return verdict;
}

Figures confusion_figures(const Plan& plan, const Recovery& recovery) {
  Figures figures;
  for (const std::size_t method : recovery.methods()) {
    std::vector<Stack> stacks(plan.generators.size());
    for (std::size_t generator = 0; generator < stacks.size(); ++generator) {
      Stack& stack = stacks[generator] = {capitalised(users_of(plan, generator)),
                                          label_keys(plan.strategies[0], plan.strategies[1])};
      for (std::size_t label = 0; label < stack.parts.size(); ++label)
        stack.parts[label].value = recovery.labels[method][generator][label];
    }
    figures.push_back({std::string(method_titles[method]), "", stacked_counts(stacks)});
  }
  return figures;
}

Table confusion_table(const Plan& plan, const Recovery& recovery) {
  Table table{{"Method", "Simulated"}, 2};
  table.columns.insert(table.columns.end(), plan.strategies.begin(), plan.strategies.end());
  for (const std::size_t method : recovery.methods()) {
    for (std::size_t generator = 0; generator < plan.generators.size(); ++generator) {
      auto& row = table.rows.emplace_back(1, TableCell{std::string(generator == 0 ? method_titles[method] : "")});
      row.push_back({users_of(plan, generator)});
      for (std::size_t label = 0; label < plan.strategies.size(); ++label)
        row.push_back({with_margin(recovery.rate(method, generator, label))});
    }
  }
  return table;
}

Table right_labels_table(const Plan& plan) {
  const std::vector<std::size_t> methods = plan.given.all.methods();
  Table table{{"Condition", "Test items"}, 2};
  for (const std::size_t method : methods) table.columns.emplace_back(method_titles[method]);
  const auto add = [&](const std::string& title, const char* items, const Recovery& recovery) {
    auto& row = table.rows.emplace_back(std::vector<TableCell>{{title}, {items}});
    for (const std::size_t method : methods) row.push_back({with_margin(recovery.mean_rate(method))});
  };
  add("All", "as given", plan.given.all);
  if (plan.improved) add("", "improved", plan.improved->all);
  const std::vector<Recovery>& conditions = plan.given.conditions;
  for (std::size_t i = 0; conditions.size() > 1 && i < conditions.size(); ++i) {
    add(condition_title(conditions[i].condition), "as given", conditions[i]);
    if (plan.improved) add("", "improved", plan.improved->conditions[i]);
  }
  return table;
}

Table recovered_parameters_table(const Plan& plan) {
  Table table{{"Model", "Parameter", "Test items", "Correlation", "Rank correlation", "Median error", "RMS error"}, 3};
  for (std::size_t model = 0; model < guessing; ++model) {
    for (std::size_t parameter = 0; parameter < recovered_parameters.size(); ++parameter) {
      const auto add = [&](const char* items, const Recovery& recovery) {
        const auto& found = recovery.parameters[model][parameter];
        if (!found) return;
        table.rows.push_back({{plan.generators[model]},
                              {std::string(recovered_parameters[parameter])},
                              {items},
                              {decimal(found->correlation, 2)},
                              {decimal(found->rank_correlation, 2)},
                              {decimal(found->median_error, 2)},
                              {decimal(found->rms_error, 2)}});
      };
      add("as given", plan.given.all);
      if (plan.improved) add("improved", plan.improved->all);
    }
  }
  return table;
}

Figures growth_figures(const Plan& plan) {
  std::vector<std::string> trials(plan.growth.size());
  std::ranges::transform(plan.growth, trials.begin(),
                         [](const DesignScore& one) { return decimal(one.all.trials, 0); });
  Figures figures;
  const auto add = [&](std::string title, std::string caption, const std::vector<Series>& lines) {
    if (!lines.empty())
      figures.push_back({std::move(title), std::move(caption), series_lines(lines, trials, "Test trials")});
  };
  for (std::size_t model = 0; model < guessing; ++model) {
    std::vector<Series> lines;
    for (const std::size_t method : plan.given.all.methods()) {
      Series& line = lines.emplace_back(Series{std::string(method_titles[method]), method_colours[method]});
      for (const DesignScore& score : plan.growth) {
        const Rate rate = score.all.rate(method, model, model);
        line.points.emplace_back(SeriesPoint{100 * rate.share, 100 * rate.error});
      }
    }
    add("Right labels for " + users_of(plan, model), "Percent. Bars are one Monte Carlo standard error.", lines);
  }
  for (std::size_t parameter = 0; parameter < recovered_parameters.size(); ++parameter) {
    std::vector<Series> lines;
    for (std::size_t model = 0; model < guessing; ++model) {
      if (!plan.given.all.parameters[model][parameter]) continue;
      Series& line = lines.emplace_back(Series{plan.generators[model], series_colour(model)});
      for (const DesignScore& score : plan.growth) {
        const auto& found = score.all.parameters[model][parameter];
        line.points.push_back(found ? std::optional(SeriesPoint{found->median_error}) : std::nullopt);
      }
    }
    add(fmt::format("Error in {}", recovered_parameters[parameter]), "Median distance from the true value.", lines);
  }
  return figures;
}

void add_plan_method(Document& document, const Plan& plan) {
  document.add(Heading{"How this was made"});
  document.add(Paragraph{fmt::format(
      "Simulated people took the {} test of {} in turn, and missed no trial. Their attention weights came from a flat "
      "Dirichlet distribution, and c uniformly from {} to {}. People who are less sensitive than that, or who follow "
      "neither model, would be labelled differently. Each was analysed as a real participant is, with {} and {}.",
      plan.test, counted(plan.designs, "design"), plan.c.low, plan.c.high,
      counted(plan.settings.permutations, "shuffle"), counted(plan.settings.simulations, "simulation"))});
  std::vector<std::string> settings;
  for (const auto& [name, text] : setting_texts(plan.settings)) {
    if (!text.empty()) settings.push_back(fmt::format("{} {}", name, text));
  }
  document.add(Paragraph{fmt::format("Kindred {}. Settings: {}.", program_version(), fmt::join(settings, "; "))},
               input_notes(plan.inputs));
}

}  // namespace

Document plan_report(const Plan& plan) {
  Document document{
      "Study plan",
      fmt::format("{} against {} on the {} test, from {}", capitalised(plan.generators[0]), plan.generators[1],
                  plan.test, people(plan.given.all.people * plan.generators.size(), Origin::simulated))};
  document.add(design_verdict(plan));
  if (plan.improved) document.add(improvement_verdict(plan, plan.improved->all));
  document.add(notices_box(plan.notices));

  document.add_section(
      "Right labels",
      Paragraph{fmt::format("The mean over {} and {}. “Comparable” and “chance” count as wrong. Each ± is the Monte "
                            "Carlo error in percentage points, as a 95% margin; more simulated participants narrow it.",
                            users_of(plan, 0), users_of(plan, 1))},
      right_labels_table(plan));
  document.add_section(
      "Who gets which label",
      Paragraph{fmt::format("Each bar and row stands for {} of one kind. The right label for a guesser is “chance”.",
                            people(plan.given.all.people, Origin::simulated))},
      confusion_figures(plan, plan.given.all), confusion_table(plan, plan.given.all));
  if (plan.improved) {
    document.add_section("Who gets which label with the improved items", confusion_figures(plan, plan.improved->all),
                         confusion_table(plan, plan.improved->all));
  }
  if (Table table = recovered_parameters_table(plan); !table.rows.empty()) {
    document.add_section(
        "Parameter recovery",
        Paragraph{
            "Each model’s fitted parameters against the true ones, for its own users. Someone who makes no errors "
            "gets a huge c, so the rank correlation and the median error say more about c than the other two."},
        std::move(table));
  }
  document.add_section(
      "With fewer or more test trials",
      Paragraph{fmt::format("The test as given, a random half of it, and every trial shown two or four times. The "
                            "changed lengths rest on {} of each kind.",
                            people(plan.growth.front().all.people, Origin::simulated))},
      growth_figures(plan));
  add_plan_method(document, plan);
  return document;
}

std::string plan_summary(const Plan& plan) {
  std::string text;
  const auto add = [&](const Callout& verdict, const Recovery& recovery) {
    text += fmt::format("{}\n{}\n\nRight labels, of {} of each kind (± 95% Monte Carlo margin):\n", verdict.title,
                        fmt::join(verdict.lines, "\n"), people(recovery.people, Origin::simulated));
    for (const std::size_t method : recovery.methods()) {
      text += fmt::format("  {:<12} {} {:>8}   {} {:>8}   guess {:>8}\n", label_methods[method], plan.generators[0],
                          with_margin(recovery.rate(method, 0, 0)), plan.generators[1],
                          with_margin(recovery.rate(method, 1, 1)),
                          with_margin(recovery.rate(method, guessing, plan.strategies.size() - 1)));
    }
    text += "\n";
  };
  add(design_verdict(plan), plan.given.all);
  if (plan.improved) add(improvement_verdict(plan, plan.improved->all), plan.improved->all);
  return text;
}

}  // namespace kindred::report
