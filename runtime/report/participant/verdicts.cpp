#include "runtime/report/participant/verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

// What the two classic accounts say that a person does. Other models are named without a gloss.
std::string account(const std::string& model, Role role) {
  const std::string base = model.substr(0, model.find('+'));
  if (base == "rule") return " In that model, a person answers by a single feature.";
  if (base != "prototype" && base != "exemplar") return "";
  return fmt::format(
      " In that model, a person {} by how much it resembles {}.",
      role == Role::recognition ? "finds an item familiar" : "sorts an item",
      base == "prototype" ? "the most typical member of each category" : "the individual examples seen in training");
}

// No surer than the label's reliability.
std::string claim(const std::string& label, const std::string& other, std::optional<double> reliability) {
  if (!reliability) return fmt::format("these answers favour the {} model over the {} model", label, other);
  const std::string odds = fmt::format("(reliability about {})", probability(*reliability));
  if (*reliability >= 0.9)
    return fmt::format("these answers favour the {} model over the {} model {}", label, other, odds);
  if (*reliability >= 0.7) {
    return fmt::format("the {} model is likelier than the {} model, but not certain {}", label, other, odds);
  }
  if (*reliability > 0.5 + toss_up_margin) {
    return fmt::format("these answers lean only slightly towards the {} model {}", label, odds);
  }
  if (*reliability >= 0.5 - toss_up_margin) {
    return fmt::format("it is a toss-up between the {} and {} models {}", label, other, odds);
  }
  return fmt::format("the label is “{}”, but cross-fitting points to the {} model {}", label, other, odds);
}

std::string reliability_note(std::optional<double> reliability) {
  return reliability ? "Reliability is the estimated probability that the label is right, if one of the two models is "
                       "true and both were equally likely beforehand. It comes from cross-fitting: simulating each "
                       "model on this person's items."
                     : "How likely this label is to be right was not estimated.";
}

Callout winner(const PhaseResult& test, const std::string& name) {
  const std::string& label = label_of(test);
  if (test.strategy.empty()) {
    return {.title = fmt::format("{}: by AIC, the {} model fits these answers {}.", name, label,
                                 test.models.size() > 2 ? "best of the two compared" : "best"),
            .lines = {"The answers were not shuffled, so there is no test of whether that is more than luck." +
                      account(label, test.role)}};
  }
  if (test.models.size() < 2) {
    return {.title = fmt::format("{}: the {} model fits these answers better than chance.", name, label),
            .lines = {"No other model was compared with it." + account(label, test.role)}};
  }
  const bool first_won = label == test.models[0].model;
  const std::string& other = test.models[first_won ? 1 : 0].model;
  // Where shuffles favour one model, the other can earn the label without having the better fit.
  const bool fits_better = test.models[first_won ? 0 : 1].fit < test.models[first_won ? 1 : 0].fit;
  const std::optional<double> reliability = test.checks ? test.checks->reliability : std::nullopt;
  return {.tone = reliability.value_or(1) > 0.5 + toss_up_margin ? Tone::finding : Tone::warning,
          .title = fmt::format("{}: {}.", name, claim(label, other, reliability)),
          .lines = {fmt::format("The label is “{}”.{}{}", label, account(label, test.role),
                                fits_better ? ""
                                            : " Take care: it does not fit better outright, only better than it "
                                              "usually does on shuffled answers."),
                    reliability_note(reliability)}};
}

Callout verdict(const PhaseResult& test) {
  const std::string name = test_name(test);
  const std::string& label = label_of(test);
  const bool shuffled = !test.strategy.empty();
  if (label.empty())
    return {Tone::warning, name + ": the training items leave nothing to compare, so there is no label."};
  if (label == chance_label) {
    return {.title = name + ": no strategy stands out from chance.",
            .lines = {fmt::format("{} The person may have guessed, or used a strategy that was not fitted.",
                                  shuffled ? "The label is “chance”: these answers were not fitted clearly better than "
                                             "the same answers shuffled."
                                           : "The label by AIC is “chance”; the answers were not shuffled.")}};
  }
  if (label != comparable_label) return winner(test, name);
  std::string reason = "The label by AIC is “comparable”; the answers were not shuffled.";
  if (shuffled) {
    reason = fmt::format("The label is “comparable”: {}", test.p_first_better
                                                              ? "the answers are better than chance, but the two fits "
                                                                "differ no more than they do on shuffled answers."
                                                              : "both models predict every answer.");
  }
  return {.title = name + ": these answers do not tell the models apart.", .lines = {reason}};
}

}  // namespace

Callout finding(const PhaseResult& test) {
  Callout callout = verdict(test);
  if (test.single_feature && label_of(test) != chance_label) {
    callout.tone = Tone::warning;
    callout.title += " But one feature alone explains them too.";
  }
  if (test.checks && label_of(test) != chance_label && !test.checks->reliability) {
    const double first = test.checks->first_probability;
    callout.lines.push_back(
        std::abs(first - 0.5) <= toss_up_margin
            ? "By cross-fitting, it is a toss-up between the two models."
            : fmt::format("Cross-fitting leans towards the {} model (about {}, if one of the two is true).",
                          test.models[first > 0.5 ? 0 : 1].model, probability(std::max(first, 1 - first))));
  }
  if (test.models.size() > 2 && !label_of(test).empty()) {
    callout.lines.push_back(
        fmt::format("Of the {} models, {} has the lowest misfit, before any allowance for its number of parameters. "
                    "Labels compare only the first two.",
                    test.models.size(), std::ranges::min_element(test.models, {}, &ModelResult::fit)->model));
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
    return fmt::format("“{}”{} in segment {}", label_of(phase), phase.strategy.empty() ? " (by AIC)" : "",
                       phase.segment);
  };
  return Callout{Tone::finding,
                 fmt::format("Training: the label is {}{}.", labelled(*segments.front()),
                             segments.size() > 1 ? " and " + labelled(*segments.back()) : ""),
                 {"There are no test answers. A segment's label rests on training items alone, so take it as a hint."}};
}

std::optional<Callout> single_feature_warning(const PhaseResult& test, const Participant& participant) {
  if (!test.single_feature) return std::nullopt;
  const auto [feature, followed, aic] = *test.single_feature;
  return Callout{
      Tone::warning,
      fmt::format("{}: one feature, “{}”, explains these answers about as well as the models do, or better.",
                  test_name(test), participant.feature_names.at(feature)),
      {fmt::format(
          "{} of the answers follow that feature alone (AIC {:.1f} for that rule). The models can imitate such a "
          "rule by attending to one feature, so these answers are little evidence that whole items were compared.",
          percent(followed), aic)}};
}

Paragraph what_a_label_is_worth() {
  return {
      "A label says which model the answers favour. It does not prove how someone thought: learners who rely on "
      "remembered examples are often labelled “prototype”, and so are people who watch a single feature. How often "
      "depends on the items, so labels from different designs are not equally reliable."};
}

}  // namespace kindred::report
