#include "runtime/report/plans/plan_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/common/version.hpp"
#include "runtime/report/charts/charts.hpp"
#include "runtime/report/document/notices.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/report/participant/curves.hpp"

namespace kindred::report {
namespace {

constexpr std::array<std::string_view, label_methods.size()> method_names{"the verdict", "the permutation test", "AIC",
                                                                          "BIC"};
constexpr std::array<std::string_view, label_methods.size()> method_titles{"Verdict", "Permutation", "AIC", "BIC"};
constexpr std::array<Colour, label_methods.size()> method_colours{colours::green, colours::indigo, colours::orange,
                                                                  colours::purple};
constexpr double errors_in_95 = 1.96;

std::string with_margin(Rate rate) {
  return fmt::format("{} ± {:.0f}", percent(rate.share), std::max(1.0, 100 * errors_in_95 * rate.error));
}

std::string users_of(const Plan& plan, std::size_t generator) {
  const std::string& kind = plan.given.all.kinds[generator];
  return kind == chance_label ? "guessers" : kind + " users";
}

// Conditions whose items push labels different ways would show an effect on strategy where there is none.
std::optional<std::string> false_effect(const Plan& plan, std::size_t method) {
  const auto called_first = [&](const Recovery& recovery) { return recovery.mean_rate(method, recovery.kinds[0]); };
  const auto [low, high] = std::ranges::minmax(plan.given.conditions, {},
                                               [&](const Recovery& recovery) { return called_first(recovery).share; });
  // Three errors rather than two, because the extremes were picked from several conditions.
  const double noise = 3 * std::hypot(called_first(low).error, called_first(high).error);
  if (called_first(high).share - called_first(low).share <= noise) return std::nullopt;
  return fmt::format(
      "The items alone make the conditions look different: with equal numbers of each kind of learner, {} are "
      "labelled {} in {} and {} in {}.",
      percent(called_first(high).share), high.kinds[0], condition_title(high.condition),
      percent(called_first(low).share), condition_title(low.condition));
}

// A fair mean can hide a condition that fails.
std::optional<std::string> weak_condition(const Plan& plan, std::size_t method) {
  const Recovery weakest =
      std::ranges::min(plan.given.conditions, {}, [&](const Recovery& one) { return one.mean_rate(method).share; });
  const Rate rate = weakest.mean_rate(method);
  if (method != 0 || plan.given.conditions.size() < 2 || rate.share + errors_in_95 * rate.error >= 0.8)
    return std::nullopt;
  return fmt::format("The weakest condition is {}, where {} of the labels are right.",
                     condition_title(weakest.condition), percent(rate.share));
}

Callout design_verdict(const Plan& plan) {
  const Recovery& all = plan.given.all;
  const std::vector<std::size_t> methods = all.methods();
  const std::size_t method = methods.front();
  // Only the verdict can name a rule.
  std::vector<std::size_t> learners(method == 0 ? all.kinds.size() - 1 : all.labels_of(method).size() - 2);
  std::iota(learners.begin(), learners.end(), 0);
  const std::size_t weaker =
      std::ranges::min(learners, {}, [&](std::size_t one) { return all.right_rate(method, one).share; });
  const Rate worst = all.right_rate(method, weaker);
  const std::optional<std::string> weak = weak_condition(plan, method);
  const bool good = !weak && worst.share - errors_in_95 * worst.error >= 0.8;
  const bool poor = worst.share + errors_in_95 * worst.error < 0.7;
  std::string_view judgement = "may not tell the strategies apart well enough";
  if (good) judgement = "tells the strategies apart well";
  if (poor) judgement = "often fails to tell the strategies apart";
  Callout verdict{good ? Tone::finding : Tone::warning, fmt::format("This design {}.", judgement)};

  std::vector<std::string> rates(learners.size());
  std::ranges::transform(learners, rates.begin(), [&](std::size_t one) {
    return fmt::format("{} of simulated {}", percent(all.right_rate(method, one).share), users_of(plan, one));
  });
  verdict.lines.push_back(
      fmt::format("{} is right for {}.", capitalised(std::string(method_names[method])), fmt::join(rates, ", ")));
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
                              better ? "The improved items give" : "The new items are not clearly better:",
                              percent(is.share), method_names[method], percent(was.share)),
                  plan.improvement_notes};
  verdict.lines.emplace(verdict.lines.begin(),
                        "They were scored on fresh simulated people, who played no part in choosing them.");
  return verdict;
}

Figures confusion_figures(const Plan& plan, const Recovery& recovery) {
  Figures figures;
  for (const std::size_t method : recovery.methods()) {
    std::vector<Stack> stacks(recovery.kinds.size());
    for (std::size_t generator = 0; generator < stacks.size(); ++generator) {
      stacks[generator] = {capitalised(users_of(plan, generator)), label_keys(recovery.labels_of(method))};
      for (Datum& part : stacks[generator].parts)
        part.value = std::round(recovery.rate(method, generator, part.label).share * recovery.people);
    }
    figures.push_back({std::string(method_titles[method]), "", stacked_counts(stacks)});
  }
  return figures;
}

Table confusion_table(const Plan& plan, const Recovery& recovery) {
  Table table{{"Method", "Simulated"}, 2};
  std::vector<std::string> labels = recovery.kinds;
  labels.emplace(labels.end() - 1, comparable_label);
  table.columns.insert(table.columns.end(), labels.begin(), labels.end());
  for (const std::size_t method : recovery.methods()) {
    for (std::size_t generator = 0; generator < recovery.kinds.size(); ++generator) {
      auto& row = table.rows.emplace_back(1, TableCell{std::string(generator == 0 ? method_titles[method] : "")});
      row.push_back({users_of(plan, generator)});
      for (const std::string& label : labels) {
        const bool possible = std::ranges::count(recovery.labels_of(method), label) > 0;
        row.push_back({possible ? with_margin(recovery.rate(method, generator, label)) : "–"});
      }
    }
  }
  return table;
}

Table right_labels_table(const Plan& plan) {
  const std::vector<std::size_t> methods = plan.given.all.methods();
  Table table{{"Condition", "Items"}, 2};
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
  Table table{{"Model", "Parameter", "Items", "Correlation", "Rank correlation", "Median error", "RMS error"}, 3};
  for (std::size_t model = 0; model < plan.given.all.model_count(); ++model) {
    for (const auto& parameter : plan.given.all.parameters[model]) {
      const auto add = [&](const char* items, const Recovery& recovery) {
        const ParameterRecovery* const found = recovery.recovered(model, parameter.first);
        if (found == nullptr) return;
        table.rows.push_back({{plan.given.all.kinds[model]},
                              {parameter.first},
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
  const std::size_t models = plan.given.all.model_count();
  for (std::size_t model = 0; model < models; ++model) {
    std::vector<Series> lines;
    for (const std::size_t method : plan.given.all.methods()) {
      Series& line = lines.emplace_back(Series{std::string(method_titles[method]), method_colours[method]});
      for (const DesignScore& score : plan.growth) {
        const Rate rate = score.all.right_rate(method, model);
        line.points.emplace_back(SeriesPoint{100 * rate.share, 100 * rate.error});
      }
    }
    add("Right labels for " + users_of(plan, model), "Percent. Bars are one Monte Carlo standard error.", lines);
  }
  for (const std::string_view parameter : {"c", "weights", "c_median", "weights_median"}) {
    std::vector<Series> lines;
    for (std::size_t model = 0; model < models; ++model) {
      if (plan.given.all.recovered(model, parameter) == nullptr) continue;
      Series& line = lines.emplace_back(Series{plan.given.all.kinds[model], series_colour(model)});
      for (const DesignScore& score : plan.growth) {
        const ParameterRecovery* const found = score.all.recovered(model, parameter);
        line.points.push_back(found != nullptr ? std::optional(SeriesPoint{found->median_error}) : std::nullopt);
      }
    }
    add(fmt::format("Error in {}", parameter), "Median distance from the true value.", lines);
  }
  return figures;
}

void add_planned_curves(Document& document, const Plan& plan) {
  Figures figures;
  for (const std::string& model : plan.settings.models) {
    std::vector<Series> lines;
    std::size_t longest = 0;
    for (const PlannedCurve& curve : plan.curves) {
      if (curve.model != model) continue;
      Series& line =
          lines.emplace_back(Series{curve.condition.empty() ? model : curve.condition, series_colour(lines.size())});
      for (const models::Spread& part : curve.accuracy) line.points.emplace_back(SeriesPoint{part.mean});
      longest = std::max(longest, line.points.size());
    }
    if (lines.empty()) continue;
    figures.push_back({capitalised(model), "The mean share of right answers. The dashed line is guessing.",
                       share_lines(lines, numbers_up_to(longest), part_axis(plan.curves.front().by_block),
                                   plan.curves.front().chance)});
  }
  if (figures.empty()) return;
  document.add_section(
      "Predicted learning curves",
      Paragraph{
          fmt::format("Each line is the mean of {}, who go through every block. Their parameters vary over the "
                      "model's typical ranges, except those that you fix. The file learning_curves.csv has the values.",
                      people(plan.curves.front().accuracy.front().count, Origin::simulated))},
      std::move(figures));
}

Table fixed_against_adaptive(const Plan& plan) {
  Table table{{"Fixed trials", "Right verdicts", "Adaptive trials", "Right verdicts"}, 0};
  for (std::size_t i = 0; i < plan.as_fixed.size(); ++i) {
    const Recovery& fixed = plan.as_fixed[i].all;
    const Recovery& adaptive = plan.as_adaptive[i].all;
    table.rows.push_back({{decimal(fixed.trials, 0)},
                          {with_margin(fixed.mean_rate(0))},
                          {decimal(adaptive.trials, 0)},
                          {with_margin(adaptive.mean_rate(0))}});
  }
  return table;
}

Callout people_needed(const Plan& plan, const SampleSize& size) {
  const auto listed = [&](const std::vector<double>& shares) {
    std::vector<std::string> parts(shares.size());
    for (std::size_t i = 0; i < parts.size(); ++i)
      parts[i] = fmt::format("{} {}", percent(shares[i]), plan.given.all.kinds[i]);
    return fmt::to_string(fmt::join(parts, ", "));
  };
  std::vector<std::string> powers(size.points.size());
  std::ranges::transform(size.points, powers.begin(), [](const SampleSize::Point& point) {
    return fmt::format("{} with {}", with_margin(point.power), point.people);
  });
  return {
      size.needed ? Tone::finding : Tone::warning,
      size.needed
          ? fmt::format("About {} people in each condition would find the difference four times in five.", *size.needed)
          : fmt::format("Even {} people in each condition would often miss the difference.", size.points.back().people),
      {fmt::format("One condition has {}. The other has {}.", listed(size.shares[0]), listed(size.shares[1])),
       fmt::format("The share of simulated studies that call a difference at least 95% probable is {}.",
                   fmt::join(powers, "; "))}};
}

void add_plan_method(Document& document, const Plan& plan) {
  document.add(Heading{"How this was made"});
  document.add(Paragraph{fmt::format(
      "Simulated people took the {} of {} in turn, and missed no trial. In models of similarity, their attention "
      "weights "
      "came from a flat Dirichlet distribution, and c uniformly from {} to {}. Users of a decision bound had the one "
      "of "
      "its kind that best separates the training items, a little shifted. Other parameters came from their typical "
      "ranges. Any rule users followed one feature in the direction that training supports, with 2 to 20% errors. "
      "People who are less sensitive than that, or who have other strategies, would be labelled differently. Each was "
      "analysed as a real participant is, with {} and {}.",
      plan.test, counted(plan.designs, "design"), plan.c.low, plan.c.high,
      counted(plan.given.all.labels[1].empty() ? 0 : plan.settings.permutations, "shuffle"),
      counted(plan.settings.simulations, "simulation"))});
  std::vector<std::string> settings;
  for (const auto& [name, text] : setting_texts(plan.settings)) {
    if (!text.empty()) settings.push_back(fmt::format("{} {}", name, text));
  }
  document.add(Paragraph{fmt::format("Kindred {}. Settings: {}.", program_version(), fmt::join(settings, "; "))},
               input_notes(plan.inputs));
}

}  // namespace

Document plan_report(const Plan& plan) {
  const std::vector<std::string>& kinds = plan.given.all.kinds;
  const auto rivals = std::span(kinds).first(std::max<std::size_t>(2, plan.given.all.model_count())).subspan(1);
  Document document{
      "Study plan",
      fmt::format("{} against {} on the {}, from {}", capitalised(kinds[0]), fmt::join(rivals, " and "), plan.test,
                  people(plan.given.all.people * plan.given.all.kinds.size(), Origin::simulated))};
  document.add(design_verdict(plan));
  if (plan.improved) document.add(improvement_verdict(plan, plan.improved->all));
  if (plan.sample_size) document.add(people_needed(plan, *plan.sample_size));
  document.add(notices_box(plan.notices));
  add_planned_curves(document, plan);

  document.add_section(
      "Right labels",
      Paragraph{"The mean over all but the guessers. Only the verdict can name a rule, and “comparable” counts as "
                "wrong. Each ± is the Monte "
                "Carlo error in percentage points, as a 95% margin; more simulated participants narrow it."},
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
  if (!plan.as_fixed.empty()) {
    document.add_section(
        "Fixed or adaptive",
        Paragraph{fmt::format("The improved design with each kind of test, as the mean over all but the guessers. {}",
                              plan.adaptive ? "The fixed items are drawn at random from the pool."
                                            : "The adaptive test may choose any item, up to three times.")},
        fixed_against_adaptive(plan));
  }
  if (Table table = recovered_parameters_table(plan); !table.rows.empty()) {
    document.add_section(
        "Parameter recovery",
        Paragraph{
            "Each model’s best fits, and its posterior medians, against the true parameters of its own users. Someone "
            "who makes no errors "
            "gets a huge best c, so the rank correlation and the median error say more about that than the other two."},
        std::move(table));
  }
  if (plan.growth.size() > 1) {
    document.add_section(
        "With fewer or more test trials",
        Paragraph{fmt::format("The test as given, {}. The changed lengths rest on {} of each kind.",
                              plan.adaptive ? "and with half, twice and four times as many chosen trials"
                                            : "a random half of it, and every trial shown two or four times",
                              people(plan.growth.front().all.people, Origin::simulated))},
        growth_figures(plan));
  }
  add_plan_method(document, plan);
  return document;
}

std::string plan_summary(const Plan& plan) {
  std::string text;
  const auto add = [&](const Callout& verdict, const Recovery& recovery) {
    text += fmt::format("{}\n{}\n\nRight labels, of {} of each kind (± 95% Monte Carlo margin):\n", verdict.title,
                        fmt::join(verdict.lines, "\n"), people(recovery.people, Origin::simulated));
    for (const std::size_t method : recovery.methods()) {
      text += fmt::format("  {:<12}", label_methods[method]);
      for (std::size_t generator = 0; generator < recovery.kinds.size(); ++generator) {
        const bool possible = std::ranges::count(recovery.labels_of(method), recovery.kinds[generator]) > 0;
        text += fmt::format("  {} {:>8}", generator_name(recovery.kinds[generator]),
                            possible ? with_margin(recovery.right_rate(method, generator)) : "–");
      }
      text += '\n';
    }
    text += "\n";
  };
  add(design_verdict(plan), plan.given.all);
  if (plan.improved) add(improvement_verdict(plan, plan.improved->all), plan.improved->all);
  for (const auto& row : fixed_against_adaptive(plan).rows)
    text += fmt::format("Right verdicts: {} with {} fixed trials, {} with {} adaptive ones\n", row[1].text, row[0].text,
                        row[3].text, row[2].text);
  if (plan.sample_size) {
    const Callout needed = people_needed(plan, *plan.sample_size);
    text += fmt::format("{}\n{}\n\n", needed.title, fmt::join(needed.lines, "\n"));
  }
  return text;
}

}  // namespace kindred::report
