#include "runtime/report/participant/participant_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/core/formula.hpp"
#include "runtime/analysis/behaviour.hpp"
#include "runtime/analysis/choices/model_result.hpp"
#include "runtime/analysis/choices/tests_taken.hpp"
#include "runtime/data/lone_category.hpp"
#include "runtime/report/charts/charts.hpp"
#include "runtime/report/document/notices.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/report/participant/answers_report.hpp"
#include "runtime/report/participant/bounds_report.hpp"
#include "runtime/report/participant/breakdowns.hpp"
#include "runtime/report/participant/confidence_report.hpp"
#include "runtime/report/participant/curves.hpp"
#include "runtime/report/participant/data_quality.hpp"
#include "runtime/report/participant/judgment_report.hpp"
#include "runtime/report/participant/learning_report.hpp"
#include "runtime/report/participant/profiles.hpp"
#include "runtime/report/participant/segment_report.hpp"
#include "runtime/report/participant/times_report.hpp"
#include "runtime/report/participant/verdicts.hpp"

namespace kindred::report {
namespace {

double chance_accuracy(const Participant& participant) { return 1.0 / participant.categories.size(); }

void add_learning_curve(Figures& figures, const Participant& participant, Scored scored) {
  const LearningCurve curve = learning_curve(participant, scored);
  std::vector<Datum> points;
  std::vector<double> answered;
  for (const Share& share : curve.accuracy) {
    points.push_back({std::to_string(points.size() + 1), share.value(), colours::slate});
    if (share.value()) answered.push_back(*share.value());
  }
  if (answered.empty()) return;
  const std::string_view kind = scored == Scored::best ? "best answers" : "correct";
  std::string caption = answered.size() == 1 ? fmt::format("{} {}.", percent(answered[0]), kind)
                                             : fmt::format("From {} {} at the start to {} at the end.",
                                                           percent(answered.front()), kind, percent(answered.back()));
  caption += " The dashed line is guessing.";
  if (scored != Scored::right) caption.append(" ").append(meaning_of(scored));
  figures.push_back({scored == Scored::right ? "Learning curve" : std::string(title_of(scored)), caption,
                     share_line(points, part_axis(curve.by_block), chance_accuracy(participant)), true});
}

Drawing item_columns(const SharesByItem& shares, std::optional<double> chance) {
  std::vector<Datum> columns;
  if (shares.old_items.value()) columns.push_back({"Old", shares.old_items.value(), colours::slate});
  if (shares.new_items.value()) columns.push_back({"New", shares.new_items.value(), colours::grey});
  if (shares.new_by_typicality.empty()) return share_columns(columns, "Items", chance);
  if (shares.new_items.value()) columns.pop_back();
  for (const auto& [typicality, share] : shares.new_by_typicality) {
    columns.push_back({fmt::format("{:.3g}", typicality), share.value(), colours::grey});
  }
  return share_columns(columns, "New items: features shared with the prototype", chance);
}

void add_test_behaviour(Figures& figures, const Participant& participant, const PhaseResult& test) {
  const bool recognition = test.role == Role::recognition;
  const SharesByItem shares =
      recognition ? called_old(participant, test.segment) : categorization_accuracy(participant, test.segment);
  std::vector<std::string> facts;
  if (const auto share = shares.old_items.value()) {
    facts.push_back(fmt::format("{} of old (training) items{}", percent(*share), recognition ? ", the hits," : ""));
  }
  if (const auto share = shares.new_items.value()) {
    facts.push_back(fmt::format("{} of new items{}", percent(*share), recognition ? ", the false alarms," : ""));
  }
  if (facts.empty()) return;
  std::string caption =
      fmt::format("{} were {}.", fmt::join(facts, " and "), recognition ? "called old" : "sorted correctly");
  if (const auto detection = recognition ? detection_of(shares) : std::nullopt)
    caption += fmt::format(" d′ is {}, and the criterion {}.", decimal(detection->d_prime, 2),
                           decimal(detection->criterion, 2));
  figures.push_back(
      {fmt::format("{}: {}", test_name(test), recognition ? "hits and false alarms" : "accuracy"), caption,
       item_columns(shares, recognition ? std::nullopt : std::optional(chance_accuracy(participant))), true});
}

Figure fit_figure(const ModelResult& model, Colour colour, const AnalysisSettings& settings) {
  return {fmt::format("{} model against chance", capitalised(model.model)),
          fmt::format("It {} the actual answers significantly better than shuffled ones ({}).",
                      *model.p_chance < settings.chance_alpha ? "fits" : "does not fit", p_value(*model.p_chance)),
          null_distribution(
              model.shuffled_fits,
              {fmt::format("actual {}: {}", loss_name(settings), decimal(model.fit, settings.least_squares ? 3 : 2)),
               model.fit, colour},
              "better fit", "worse fit")};
}

Figure difference_figure(const PhaseResult& test, const AnalysisSettings& settings) {
  const std::string& first = test.models[0].model;
  const std::string& second = test.models[1].model;
  const bool towards_first = *test.p_first_better <= *test.p_second_better;
  const double p = std::min(*test.p_first_better, *test.p_second_better);
  const std::string caption = fmt::format(
      "{} of shuffles lean at least this far towards the {} model ({}). The bar for a label is {:g}%{}.",
      p < 0.001 ? "Under 0.1%" : fmt::format("{:.1f}%", p * 100), towards_first ? first : second, p_value(p),
      settings.difference_alpha * 50, test.strategy == chance_label ? ", with a fit above chance" : "");
  return {fmt::format("{} difference between the fits", settings.raw_difference ? "Raw" : "Relative"), caption,
          null_distribution(test.shuffled_differences,
                            {fmt::format("actual answers: {:.3f}", *test.difference), test.difference, colours::ink},
                            second + " better", first + " better")};
}

Figures null_figures(const PhaseResult& test, const AnalysisSettings& settings) {
  Figures figures;
  for (std::size_t i = 0; i < test.models.size(); ++i) {
    const ModelResult& model = test.models[i];
    if (model.p_chance && std::isfinite(model.fit) && !model.shuffled_fits.counts.empty()) {
      figures.push_back(fit_figure(model, series_colour(i), settings));
    }
    if (i == 1 && test.p_first_better && !test.shuffled_differences.counts.empty()) {
      figures.push_back(difference_figure(test, settings));
    }
  }
  return figures;
}

std::string parameter_text(const ModelResult& model, const std::string& name, double value) {
  return fmt::format("{} = {:.4g}{}", name, value,
                     model.at_bound.contains(name) ? fmt::format(" ({})", bound_mark) : "");
}

std::string weights_caption(const ModelResult& model, const AnalysisSettings& settings) {
  constexpr double perfect_fit = 0.0005;
  if (model.fit < perfect_fit) return "The fit is perfect, and other weights could do as well.";
  if (model.p_chance >= settings.chance_alpha) return "At chance, weights may be only noise.";
  return "How much each feature counts in the fit.";
}

Figures weight_figures(const PhaseResult& test, const Participant& participant, const AnalysisSettings& settings) {
  Figures figures;
  for (std::size_t i = 0; i < test.models.size(); ++i) {
    const ModelResult& model = test.models[i];
    const bool posterior = !model.posterior.empty();
    // Without sensitivity, fitted weights mean nothing.
    if (model.weights.empty() || (!posterior && model.c == 0)) continue;
    std::vector<Datum> rows;
    rows.reserve(model.weights.size());
    for (std::size_t k = 0; k < model.weights.size(); ++k) {
      Datum& row = rows.emplace_back(Datum{participant.feature_names.at(k), model.weights[k], series_colour(i)});
      if (const PosteriorParameter* const weight = model.posterior_of(models::weight_name(k)))
        std::tie(row.value, row.interval) = std::pair(weight->median, weight->interval);
    }
    figures.push_back(
        {fmt::format("Attention in the {} model", model.model),
         posterior ? "How much each feature counts, if this model is true: posterior medians with 95% intervals."
                   : weights_caption(model, settings),
         share_rows(rows)});
  }
  return figures;
}

std::string parameters_text(const ModelResult& model, const Participant& participant) {
  std::vector<std::string> parameters;
  if (model.c) parameters.push_back(parameter_text(model, "c", *model.c));
  for (const auto& [name, value] : model.further_parameters) {
    parameters.push_back(name.starts_with("feature")
                             ? fmt::format("{} = “{}”", name, participant.feature_names.at(std::lround(value) - 1))
                             : parameter_text(model, name, value));
  }
  return fmt::format("{}", fmt::join(parameters, ", "));
}

// The weights have figures of their own.
Table posterior_table(const PhaseResult& test) {
  Table table{{"Model", "Parameter", "Posterior median", "95% interval", "Best fit"}, 2};
  for (const ModelResult& model : test.models) {
    const auto fitted = named_parameters(model);
    bool first = true;
    for (const auto& [name, median, interval] : model.posterior) {
      const auto best = std::ranges::find(fitted, name, &std::pair<std::string, double>::first);
      if (best != fitted.end() && name.starts_with('w')) continue;
      table.rows.push_back({{std::exchange(first, false) ? model.model : ""},
                            {name},
                            {fmt::format("{:.3g}", median)},
                            {fmt::format("{:.3g} to {:.3g}", interval.low, interval.high)},
                            {best != fitted.end() ? fmt::format("{:.3g}", best->second) : "–"}});
    }
  }
  return table;
}

Table fits_table(const PhaseResult& test, const Participant& participant) {
  Table table{{"Model", "Parameters", "NLL", "SSD", "AAD", "PVA", "AIC", "BIC", "Against chance"}, 2};
  for (const ModelResult& model : test.models) {
    table.rows.push_back({{model.model},
                          {parameters_text(model, participant)},
                          {decimal(model.nll, 3)},
                          {decimal(model.ssd, 4)},
                          {decimal(model.aad, 3)},
                          {pva_text(model.pva)},
                          {decimal(model.aic, 1)},
                          {decimal(model.bic, 1)},
                          {model.p_chance ? p_value(*model.p_chance) : "not tested"}});
  }
  return table;
}

Paragraph fits_key(const PhaseResult& test, const AnalysisSettings& settings) {
  std::string text = fmt::format(
      "The fits minimise {}. NLL is the negative log-likelihood. SSD and AAD are the summed squared and the average "
      "absolute deviation from the observed shares, and PVA is the variance that the model accounts for. Higher PVA is "
      "better; for the rest, lower is.",
      loss_name(settings));
  if (std::ranges::any_of(test.models, [](const ModelResult& model) { return model.c.has_value(); })) {
    text += " The parameter c is the sensitivity to differences between items.";
  }
  if (std::ranges::any_of(test.models, [](const ModelResult& model) { return std::isinf(model.nll); })) {
    text += " An infinite NLL means that the fit rules out an answer that was given.";
  }
  if (std::ranges::any_of(test.models, [](const ModelResult& model) { return !model.at_bound.empty(); }))
    text += bound_key;
  if (settings.least_squares) text += " NLL, AIC and BIC are taken at the least-squares fit, not at their own best.";
  if (!test.strategy_aic.empty()) {
    text += fmt::format(" The label by AIC is “{}”, and by BIC “{}”.", test.strategy_aic, test.strategy_bic);
  }
  if (test.models.size() > 1 && test.models[0].cross_validation && test.models[1].cross_validation) {
    text += fmt::format(" On items left out of the fit, {} predicts {} of the answers and {} predicts {}.",
                        test.models[0].model, percent(test.models[0].cross_validation->accuracy), test.models[1].model,
                        percent(test.models[1].cross_validation->accuracy));
  }
  return {text};
}

void add_evidence(Document& document, const PhaseResult& test, const ParticipantResult& result,
                  const AnalysisSettings& settings) {
  const Participant& participant = result.participant;
  document.add(heading_on(test_name(test), "how well the models fit"));
  Figures nulls = null_figures(test, settings);
  if (!nulls.empty()) {
    const std::string shuffles = counted(settings.permutations, "shuffle");
    const std::string method =
        result.group_size > 0
            ? fmt::format("the mean answers, and again to the mean after each of {} within every person", shuffles)
            : fmt::format("the {}, and again to each of {} of those answers among the items",
                          counted(test.trials, "actual answer"), shuffles);
    document.add(Paragraph{fmt::format(
        "Each model was fitted to {}. The grey shapes show the shuffles: what luck alone would give.", method)});
  }
  document.add(std::move(nulls), weight_figures(test, participant, settings), posterior_table(test),
               fits_table(test, participant), fits_key(test, settings));
  if (is_test(test.role)) add_profiles(document, test, participant);
}

std::string page_title(const ParticipantResult& result) {
  if (result.group_size > 0) return group_title(result);
  return fmt::format("{} {}", result.participant.origin == Origin::simulated ? "Simulated participant" : "Participant",
                     result.participant.id);
}

void add_prototypes(Document& document, const ParticipantResult& result) {
  const Participant& participant = result.participant;
  if (participant.prototypes.empty()) return;
  Thumbnails pictures;
  std::vector<std::string> codes;
  for (std::size_t i = 0; i < participant.prototypes.size(); ++i) {
    if (lone_category(participant.categories, participant.prototypes).value_or(i) != i) continue;
    const models::Stimulus& prototype = participant.prototypes[i];
    codes.push_back(fmt::format("{} is {:.3g}", participant.categories[i],
                                fmt::join(prototype, models::is_binary(prototype) ? "" : ", ")));
    if (!result.prototype_pictures.empty())
      pictures.push_back({participant.categories[i], result.prototype_pictures[i]});
  }
  document.add(Paragraph{fmt::format("The prototypes are the most typical members of the categories: {}.",
                                     fmt::join(codes, "; "))},
               std::move(pictures));
}

std::string subtitle(const Participant& participant) {
  std::vector<std::string> parts{"Strategy report"};
  if (!participant.study.empty()) parts.push_back(participant.study);
  if (!participant.condition.empty()) parts.push_back("condition " + participant.condition);
  return fmt::format("{}", fmt::join(parts, " · "));
}

std::vector<Callout> findings_of(const ParticipantResult& result) {
  std::vector<Callout> findings;
  for (const PhaseResult* test : result.tests()) findings.push_back(finding(*test, result.participant));
  for (const JudgmentResult& test : result.judgments) findings.push_back(judgment_finding(test));
  if (!findings.empty()) return findings;
  if (auto training = training_finding(result)) findings.push_back(std::move(*training));
  if (rated_items(result.participant)) {
    findings.push_back(
        {Tone::finding, "Typicality and similarity ratings get no label.", {"They are analysed separately."}});
  } else if (result.phases.empty()) {
    findings.push_back({Tone::warning, "There are no test answers to fit, so there is no label."});
  }
  return findings;
}

void add_cautions(Document& document, const ParticipantResult& result) {
  if (result.group_size > 0) {
    document.add(Callout{Tone::warning,
                         "A group's mean, not a person",
                         {"Averaged answers can favour a model that describes nobody in the group."}});
  }
  document.add(origin_warning(result.participant.origin));
}

void add_details(Document& document, const ParticipantResult& result, const AnalysisSettings& settings) {
  const Participant& participant = result.participant;
  const std::vector<const PhaseResult*> tests = result.tests();
  if (!result.excluded.empty()) {
    document.add(Callout{Tone::warning, "Left out of the study's summaries", {capitalised(result.excluded)}});
  }
  // Notices stand beside the labels because some qualify them, as when a p-value is near its threshold.
  document.add(notices_box(result));
  Figures odds;
  for (const PhaseResult* test : tests) {
    if (auto figure = verdict_figure(*test)) odds.push_back(std::move(*figure));
    if (auto figure = course_figure(*test, participant)) odds.push_back(std::move(*figure));
  }
  if (!odds.empty()) document.add(std::move(odds), what_a_verdict_is_worth());
  add_bounds(document, result, settings);
  if (!tests.empty() && tests.front()->role == Role::learning)
    add_predicted_learning(document, std::array{TestTaker{&participant, tests.front()}});
  // Without a test, the segments are what the study is about.
  if (tests.empty()) add_segments(document, result, settings);

  Figures behaviour;
  for (const Scored scored : curves_for(result)) add_learning_curve(behaviour, participant, scored);
  for (const PhaseResult* test : tests) {
    if (is_test(test->role)) add_test_behaviour(behaviour, participant, *test);
  }
  if (!behaviour.empty()) document.add_section("Performance", std::move(behaviour));
  add_prototypes(document, result);
  add_breakdowns(document, std::span(&result, 1));

  for (const PhaseResult* test : tests) {
    if (!test->models.empty()) add_evidence(document, *test, result, settings);
  }
  add_response_times(document, std::span(&result, 1));
  add_confidence(document, result);
  for (const JudgmentResult& test : result.judgments) add_judgments(document, test, participant);
  if (!tests.empty()) add_segments(document, result, settings);
}

}  // namespace

Document participant_report(const ParticipantResult& result, const AnalysisSettings& settings) {
  Document document{page_title(result), subtitle(result.participant)};
  document.add(findings_of(result));
  add_cautions(document, result);
  add_details(document, result, settings);
  if (result.group_size == 0) add_answers(document, result.participant);
  add_data_quality(document, result);
  return document;
}

Document person_report(const PersonResults& tasks, const AnalysisSettings& settings) {
  const ParticipantResult& first = *tasks.front();
  if (tasks.size() == 1 && first.participant.task.empty()) return participant_report(first, settings);
  Document document{page_title(first), subtitle(first.participant)};
  for (const ParticipantResult* const task : tasks) {
    for (Callout& callout : findings_of(*task)) document.add(in_task(task->participant.task, std::move(callout)));
  }
  add_cautions(document, first);
  const bool own_answers = answers_differ_by_task(tasks);
  if (first.group_size == 0 && !own_answers) add_answers(document, first.participant);
  for (const ParticipantResult* const task : tasks) {
    Document part;
    if (task->group_size > 0) part.add(Paragraph{group_title(*task) + "."});
    add_details(part, *task, settings);
    if (own_answers) add_answers(part, task->participant);
    add_data_quality(part, *task);
    add_task_part(document, task->participant.task, std::move(part));
  }
  return document;
}

}  // namespace kindred::report
