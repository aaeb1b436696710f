#include "runtime/report/participant/verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "models/library/catalogue.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/lone_category.hpp"
#include "runtime/report/charts/charts.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

std::string named(const std::string& strategy) {
  if (strategy == chance_label) return "guessing";
  return strategy == rule_label ? "a one-feature rule" : fmt::format("the {} model", strategy);
}

// What someone with that strategy does. Nothing for the rarer models of similarity.
std::optional<std::string> gloss(const PhaseResult& test, const Participant& participant) {
  const std::string base = label_of(test).substr(0, label_of(test).find('+'));
  if (base == rule_label && test.verdict) {
    return fmt::format("The likeliest rule sorts by “{}” alone{}.",
                       participant.feature_names.at(test.verdict->rule_feature),
                       test.verdict->rule_reversed ? ", against what training taught" : "");
  }
  const auto fit = std::ranges::find(test.models, base, &ModelResult::model);
  if (fit != test.models.end() && (fit->boundary || models::find_model(base).learns())) {
    const std::string text =
        fmt::format("{}: {}.", capitalised(base), models::find_model(base).parts().front()->meaning);
    std::vector<std::string> features;
    for (const auto& [name, value] : fit->further_parameters) {
      if (name.starts_with("feature")) features.push_back(participant.feature_names.at(std::lround(value) - 1));
    }
    return features.empty() ? text : fmt::format("{} The best fit uses “{}”.", text, fmt::join(features, "” and “"));
  }
  if (base != "prototype" && base != "exemplar") return std::nullopt;
  if (test.role != Role::recognition && lone_category(participant.categories, participant.prototypes)) {
    return fmt::format("In the {} model, a person answers “{}” if an item resembles {} more than a criterion, log_k.",
                       base, test.responses.front(),
                       base == "prototype" ? "its most typical member" : "the members seen in training");
  }
  return fmt::format(
      "In the {} model, a person {} by how much it resembles {}.", base,
      test.role == Role::recognition ? "finds an item familiar" : "sorts an item",
      base == "prototype" ? "the most typical member of each category" : "the individual examples seen in training");
}

Callout verdict_finding(const PhaseResult& test) {
  std::vector<Candidate> ranked = test.verdict->candidates;
  std::ranges::stable_sort(ranked, std::greater{}, &Candidate::probability);
  const auto with_odds = [&](std::size_t rank) {
    return fmt::format("{} ({})", named(ranked[rank].name), probability(ranked[rank].probability));
  };
  const std::string name = test_name(test);
  if (!test.verdict->describes_the_answers()) {
    return {
        Tone::warning,
        name + ": none of the strategies describes these answers.",
        {fmt::format("The nearest is {}, but the answers depart from its predictions by more than luck explains ({}).",
                     named(ranked[0].name), p_value(*test.verdict->check_p))}};
  }
  const double sure = ranked[0].probability;
  if (sure >= 0.9) return {Tone::finding, fmt::format("{}: the strategy is very probably {}.", name, with_odds(0))};
  if (sure >= 0.7)
    return {Tone::finding,
            fmt::format("{}: the strategy is probably {}, but may be {}.", name, with_odds(0), with_odds(1))};
  if (sure >= 0.6)
    return {Tone::warning, fmt::format("{}: the answers lean towards {} over {}.", name, with_odds(0), with_odds(1))};
  return {Tone::warning,
          fmt::format("{}: the answers do not decide between {} and {}.", name, with_odds(0), with_odds(1))};
}

std::string permutation_finding(const PhaseResult& test) {
  std::string text = fmt::format("the label “{}”", test.strategy);
  if (test.strategy == chance_label)
    return text + ": no model fits these answers clearly better than it fits them shuffled.";
  if (test.strategy == comparable_label) {
    return text + (test.p_first_better ? ": the two fits differ no more than they do on shuffled answers."
                                       : ": both models predict every answer.");
  }
  if (test.models.size() < 2) return text + ": it fits better than chance, and no other model was compared with it.";
  if (const auto reliability = test.reliability())
    text += fmt::format(", whose probability is {}", probability(*reliability));
  // Where shuffles favour one model, the other can earn the label without having the better fit.
  const std::size_t winner = test.strategy == test.models[0].model ? 0 : 1;
  return text +
         (test.models[winner].fit < test.models[1 - winner].fit
              ? "."
              : ". That model does not fit better outright, only better than it usually does on shuffled answers.");
}

// Where there is no verdict, as for a group's mean.
Callout label_finding(const PhaseResult& test) {
  const std::string name = test_name(test);
  if (label_of(test).empty() && test.models.empty())
    return {Tone::warning, name + ": the items have no features, so no model is fitted and there is no verdict."};
  if (label_of(test).empty())
    return {Tone::warning, name + ": the training items leave nothing to compare, so there is no label."};
  const std::string unsure = "There is no verdict, so how likely that is to be right was not estimated.";
  if (!test.strategy.empty())
    return {Tone::finding, fmt::format("{}: the permutation test gives {}", name, permutation_finding(test)), {unsure}};
  return {Tone::finding,
          fmt::format("{}: the label by AIC is “{}”.", name, test.strategy_aic),
          {"The answers were not shuffled. " + unsure}};
}

}  // namespace

Callout finding(const PhaseResult& test, const Participant& participant) {
  Callout callout = test.verdict ? verdict_finding(test) : label_finding(test);
  if (auto text = gloss(test, participant)) callout.lines.push_back(std::move(*text));
  const Candidate* const rule = test.verdict ? test.verdict->find(rule_label) : nullptr;
  if (rule != nullptr && rule != &test.verdict->best() && rule->probability >= 0.1) {
    callout.lines.push_back(fmt::format("Sorting by “{}” alone remains possible ({}).",
                                        participant.feature_names.at(test.verdict->rule_feature),
                                        probability(rule->probability)));
  }
  if (test.verdict && !test.strategy.empty())
    callout.lines.push_back("The published permutation test gives " + permutation_finding(test));
  if (test.models.size() > 2 && !label_of(test).empty()) {
    callout.lines.push_back(
        fmt::format("Of the {} models and guessing, BIC gives “{}”.{}", test.models.size(), test.strategy_bic,
                    test.strategy.empty() ? "" : " The permutation test compares only the first two."));
  }
  return callout;
}

std::optional<Callout> training_finding(const ParticipantResult& result) {
  std::vector<const PhaseResult*> segments;
  for (const PhaseResult& phase : result.phases) {
    if (phase.role == Role::training && !label_of(phase).empty()) segments.push_back(&phase);
  }
  if (segments.empty()) return std::nullopt;
  const auto labelled = [](const PhaseResult& phase) {
    return fmt::format("{} in segment {}", label_in_brief(phase), phase.segment);
  };
  return Callout{Tone::finding,
                 fmt::format("Training: {}{}.", labelled(*segments.front()),
                             segments.size() > 1 ? ", and " + labelled(*segments.back()) : ""),
                 {"There are no test answers. A segment's label rests on training items alone, so take it as a hint."}};
}

std::optional<Figure> verdict_figure(const PhaseResult& test) {
  if (!test.verdict) return std::nullopt;
  std::vector<Datum> rows;
  double error = 0;
  for (const Candidate& candidate : test.verdict->candidates) {
    rows.push_back(
        {candidate.name, stated_probability(candidate.probability), label_colour(candidate.name, rows.size())});
    error = std::max(error, candidate.error);
  }
  return Figure{
      test_name(test) + ": the probability of each strategy",
      fmt::format("The Monte Carlo standard error is at most {:.1f} percentage points.", std::max(100 * error, 0.1)),
      share_rows(rows)};
}

std::optional<Figure> course_figure(const PhaseResult& test, const Participant& participant) {
  std::vector<Series> strategies;
  std::vector<std::string> answers_before;
  std::size_t trials = 0;
  for (const Trial& trial : participant.trials) {
    if (trial.role != test.role || trial.segment != test.segment) continue;
    ++trials;
    if (!is_adaptive(trial.details)) continue;
    answers_before.push_back(std::to_string(trials - 1));
    for (const auto& [column, text] : trial.details.unpacked()) {
      const auto value = column.starts_with(probability_prefix) ? parse_number(text) : std::nullopt;
      if (!value) continue;
      const std::string name = column.substr(probability_prefix.size());
      auto own = std::ranges::find(strategies, name, &Series::name);
      if (own == strategies.end()) own = strategies.insert(own, {name, label_colour(name, strategies.size())});
      own->points.resize(answers_before.size());
      own->points.back() = {*value};
    }
  }
  if (strategies.empty()) return std::nullopt;
  return Figure{test_name(test) + ": how the probabilities moved",
                "Each item was chosen with these quick estimates. The verdict is computed afresh from all the answers, "
                "and more exactly. Answers to items chosen in this way cannot be shuffled or held out, so there is no "
                "permutation test and no cross-validation.",
                share_lines(strategies, answers_before, "Trials so far")};
}

Paragraph what_a_verdict_is_worth() {
  return {
      "A verdict is the most probable of a few strategies, all equally likely beforehand and all allowing for lapses. "
      "It does not prove how someone thought, and how sure it can be depends on the items."};
}

}  // namespace kindred::report
