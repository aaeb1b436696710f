#include "runtime/report/study/study_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>

#include "models/core/formula.hpp"
#include "runtime/analysis/behaviour.hpp"
#include "runtime/report/charts/group_charts.hpp"
#include "runtime/report/charts/samples.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/report/participant/curves.hpp"

namespace kindred::report {
namespace {

// Nothing where people had different numbers of categories.
std::optional<double> chance_in(const StudyResult& study) {
  std::set<std::size_t> counts;
  for (const ParticipantResult& result : study.participants) counts.insert(result.participant.categories.size());
  return counts.size() == 1 ? std::optional(1.0 / *counts.begin()) : std::nullopt;
}

struct ItemSamples {
  std::size_t people = 0;
  Sample old_items;
  Sample new_items;
  Sample old_minus_new;
  Sample d_prime;
  Sample criterion;
  std::map<double, Sample> by_typicality;
  std::set<std::size_t> responses;  // how many there were to choose from

  void add(const SharesByItem& shares) {
    const auto on_old = shares.old_items.value();
    const auto on_new = shares.new_items.value();
    if (on_old || on_new) ++people;
    note_value(old_items, shares.old_items.value());
    note_value(new_items, shares.new_items.value());
    if (on_old && on_new) old_minus_new.push_back(*on_old - *on_new);
    if (const auto detection = detection_of(shares)) {
      d_prime.push_back(detection->d_prime);
      criterion.push_back(detection->criterion);
    }
    for (const auto& [typicality, share] : shares.new_by_typicality)
      note_value(by_typicality[typicality], share.value());
  }

  [[nodiscard]] Drawing chart(Role role) const {
    const auto chance =
        role == Role::categorization && responses.size() == 1 ? std::optional(1.0 / *responses.begin()) : std::nullopt;
    std::vector<GroupMean> columns;
    add_mean(columns, "Old", old_items, colours::sky);
    if (by_typicality.empty()) add_mean(columns, "New", new_items, colours::grey);
    for (const auto& [typicality, sample] : by_typicality) {
      add_mean(columns, fmt::format("{:.3g}", typicality), sample, colours::grey);
    }
    return mean_columns(columns, by_typicality.empty() ? "Items" : "New items: features shared with the prototype",
                        chance);
  }
};

void add_fit_scatter(Figures& figures, const StudyTest& study_test, const AnalysisSettings& settings) {
  const auto& models = study_test.models();
  if (models.size() < 2) return;
  std::vector<Cloud> clouds;
  std::vector<std::string> labels(models.size());
  std::ranges::transform(models, labels.begin(), &ModelResult::model);
  for (const TestTaker& taker : study_test.takers) {
    if (!label_of(*taker.test).empty()) place_among(labels, label_of(*taker.test));
  }
  std::sort(labels.begin() + models.size(), labels.end(), std::greater{});
  for (const Datum& key : label_keys(labels)) clouds.push_back({key.label, key.colour});
  for (const auto& [participant, test] : study_test.takers) {
    const auto cloud = std::ranges::find(clouds, label_of(*test), &Cloud::name);
    if (cloud == clouds.end() || test->models.size() < 2) continue;
    const Point fits{std::max(0.0, test->models[1].fit), std::max(0.0, test->models[0].fit)};
    if (std::isfinite(fits.x + fits.y)) cloud->points.emplace_back(participant->id, fits);
  }
  const auto axis = [&](std::size_t i) { return fmt::format("{} misfit ({})", models[i].model, loss_name(settings)); };
  figures.push_back(
      {"The two fits",
       fmt::format("One mark for each person, by label. Below the diagonal, {} fits better.", models[0].model),
       scatter(clouds, axis(1), axis(0))});
}

// Weights go by the feature's name, which need not have the same place for everyone.
struct WeightSamples {
  std::vector<std::string> features;
  ByCondition<std::vector<Sample>> weights;
  std::vector<Sample> all_weights;
  std::size_t without_weights = 0;

  void add_figures(Figures& figures, const std::string& model, Colour colour) const {
    std::vector<GroupMean> rows;
    for (std::size_t i = 0; i < features.size(); ++i) {
      const bool unnamed = features[i] == fmt::format("f{}", i + 1);
      add_mean(rows, unnamed ? features[i] : fmt::format("{} {}", i + 1, features[i]), all_weights[i], colour);
    }
    if (rows.empty()) return;
    std::string caption(error_note);
    if (without_weights > 0) {
      caption +=
          fmt::format(" It leaves out {} with c = 0, where weights mean nothing.", counted(without_weights, "fit"));
    }
    figures.push_back({"Attention: " + model, caption, mean_rows(rows, "Mean weight")});
    if (weights.size() < 2) return;
    add_condition_lines(figures, weights, {"Attention by condition: " + model, "Mean weight. " + caption}, "Feature");
  }
};

// One model's fitted values.
struct ParameterSamples {
  std::vector<std::string> names;
  ByCondition<std::vector<Sample>> values;
  std::map<std::set<std::string>, WeightSamples> by_features;  // a weight depends on which others share the attention
  bool medians = false;
  std::map<std::string, std::size_t> at_bound;  // how many fits, by parameter

  void add(const Participant& participant, const ModelResult& fit, std::string_view loss) {
    auto& own = values[condition_of(participant)];
    note_at(own, place_among(names, std::string(loss)), fit.fit);
    // The posterior median where there is one, for a best fit is often extreme.
    const auto estimate = [&](const std::string& name, double best) {
      const PosteriorParameter* const posterior = fit.posterior_of(name);
      return posterior != nullptr ? posterior->median : best;
    };
    if (fit.c) note_at(own, place_among(names, "c"), estimate("c", *fit.c));
    for (const auto& [name, value] : fit.further_parameters) {
      // A rule's feature and direction are codes, which have no mean. Nor have bounds that face different ways.
      if (name != "feature" && name != "direction" && !fit.boundary)
        note_at(own, place_among(names, name), estimate(name, value));
    }
    medians = medians || !fit.posterior.empty();
    for (const std::string& name : fit.posterior.empty() && !fit.boundary ? fit.at_bound : std::set<std::string>())
      ++at_bound[name];
    auto& [features, weights, all_weights, without_weights] =
        by_features[{participant.feature_names.begin(), participant.feature_names.end()}];
    if (fit.c == 0 && fit.posterior.empty()) {
      ++without_weights;
      return;
    }
    for (std::size_t i = 0; i < fit.weights.size(); ++i) {
      const std::size_t place = place_among(features, participant.feature_names.at(i));
      const double weight = estimate(models::weight_name(i), fit.weights[i]);
      note_at(weights[condition_of(participant)], place, weight);
      note_at(all_weights, place, weight);
    }
  }

  void add_figures(Figures& figures, const std::string& model, Colour colour) const {
    for (const auto& [features, sample] : by_features) {
      std::vector<std::string> conditions;
      conditions.reserve(sample.weights.size());
      for (const auto& [condition, weights] : sample.weights) conditions.push_back(condition_title(condition.name));
      sample.add_figures(
          figures, by_features.size() > 1 ? fmt::format("{} ({})", model, fmt::join(conditions, ", ")) : model, colour);
    }
  }

  [[nodiscard]] Table table(const std::string& model) const {
    Table table{{capitalised(model) + (medians ? " model, posterior medians" : " model, best fits"), "n"}};
    table.columns.insert(table.columns.end(), names.begin(), names.end());
    for (const auto& [condition, samples] : values) {
      std::vector<TableCell> row{{shown_condition(condition, values.size())}, {std::to_string(samples.front().size())}};
      for (std::size_t i = 0; i < names.size(); ++i)
        row.push_back(mean_cell(i < samples.size() ? samples[i] : Sample()));
      table.rows.push_back(std::move(row));
    }
    return table;
  }
};

void add_further_curves(Figures& figures, const StudyResult& study, const std::string& axis_title) {
  std::set<Scored> kinds;
  for (const ParticipantResult& result : study.participants) {
    if (result.excluded.empty()) std::ranges::copy(curves_for(result), std::inserter(kinds, kinds.end()));
  }
  kinds.erase(Scored::right);
  for (const Scored scored : kinds) {
    ByCondition<std::vector<Sample>> shares;
    for (const ParticipantResult& result : study.participants) {
      const LearningCurve curve =
          result.excluded.empty() ? learning_curve(result.participant, scored) : LearningCurve();
      for (std::size_t i = 0; i < curve.accuracy.size(); ++i) {
        note_at(shares[condition_of(result.participant)], i, curve.accuracy[i].value());
      }
    }
    add_condition_lines(figures, shares,
                        {std::string(title_of(scored)), fmt::format("{} {}", meaning_of(scored), error_note)},
                        axis_title, chance_in(study));
  }
}

}  // namespace

void add_learning_curves(Document& document, const StudyResult& study) {
  ByCondition<std::vector<Sample>> accuracy;
  ByCondition<Sample> at_end;  // people who train to a criterion end in different blocks
  bool by_block = true;
  for (const ParticipantResult& result : study.participants) {
    if (!result.excluded.empty()) continue;
    const LearningCurve curve = learning_curve(result.participant);
    by_block = by_block && curve.by_block;
    if (!curve.accuracy.empty()) note_value(at_end[condition_of(result.participant)], curve.accuracy.back().value());
    for (std::size_t i = 0; i < curve.accuracy.size(); ++i) {
      note_at(accuracy[condition_of(result.participant)], i, curve.accuracy[i].value());
    }
  }
  if (accuracy.empty()) return;
  Figures figures;
  const std::string axis_title = part_axis(by_block);
  add_condition_lines(
      figures, accuracy,
      leading({"Learning curves", fmt::format("Proportion correct, among those who got that far. {}", error_note)}),
      axis_title, chance_in(study));
  add_further_curves(figures, study, axis_title);
  std::vector<GroupMean> last;
  for (const auto& [condition, sample] : at_end) {
    add_mean(last, shown_condition(condition, accuracy.size()), sample, colours::slate);
  }
  figures.push_back(
      {"At the end of training", std::string(error_note),
       mean_rows(last, by_block ? "Proportion correct in the last block" : "Proportion correct in the last part")});
  document.add_section("Training", std::move(figures));
}

void add_test_behaviour(Document& document, const StudyTest& test, bool leads) {
  const bool recognition = test.role == Role::recognition;
  const auto shares_of = recognition ? called_old : categorization_accuracy;
  ByCondition<ItemSamples> groups;
  for (const TestTaker& taker : test.takers) {
    ItemSamples& group = groups[condition_of(*taker.participant)];
    group.add(shares_of(*taker.participant, test.segment));
    group.responses.insert(taker.test->responses.size());
  }
  Figures figures;
  Table table{{"Condition", "n", "Old items", "New items"}};
  if (recognition) table.columns = {"Condition", "n", "Hits", "False alarms", "Corrected hit rate", "d′", "Criterion"};
  std::vector<GroupMean> corrected;
  std::vector<GroupMean> sensitivity;
  std::vector<GroupMean> accuracy;
  for (const auto& [condition, group] : groups) {
    if (group.people == 0) continue;
    const std::string name = shown_condition(condition, groups.size());
    figures.push_back({name, counted(group.people, "participant"), group.chart(test.role)});
    table.rows.push_back(
        {{name}, {std::to_string(group.people)}, mean_cell(group.old_items), mean_cell(group.new_items)});
    if (!recognition) {
      add_mean(accuracy, groups.size() > 1 ? name + ", old" : "Old items", group.old_items, colours::sky);
      add_mean(accuracy, groups.size() > 1 ? name + ", new" : "New items", group.new_items, colours::slate);
      continue;
    }
    for (const Sample* const sample : {&group.old_minus_new, &group.d_prime, &group.criterion})
      table.rows.back().push_back(mean_cell(*sample));
    add_mean(sensitivity, name, group.d_prime, colours::slate);
    add_mean(corrected, name, group.old_minus_new, colours::slate);
  }
  if (figures.empty()) return;
  if (!corrected.empty()) {
    figures.push_back({"Corrected hit rate", "Zero means that old and new items were not told apart.",
                       mean_rows(corrected, "Hits minus false alarms")});
    figures.push_back({"Telling old from new (d′)", std::string(error_note), mean_rows(sensitivity, "d′"), leads});
  }
  if (!accuracy.empty())
    figures.push_back({"Old and new items", std::string(error_note), mean_rows(accuracy, "Proportion correct"), leads});
  document.add(heading_on(capitalised(test.title()), recognition ? "hits and false alarms" : "accuracy"));
  document.add(Paragraph{fmt::format(
      "{} Trained items are in the Old column alone. {} The table gives means, with standard errors in brackets.",
      recognition ? "How often items were called old. For d′ and the criterion, half a count is added to each cell; a "
                    "positive criterion leans towards “new”."
                  : "How often items were put in the right category.",
      error_note)});
  document.add(std::move(figures), std::move(table));
}

void add_test_confidence(Document& document, const StudyTest& test) {
  ByCondition<std::array<Sample, 2>> groups;
  for (const TestTaker& taker : test.takers) {
    const ConfidenceByOutcome means = confidence_by_outcome(*taker.participant, test.role, test.segment);
    if (!means.right.value() && !means.wrong.value()) continue;
    auto& [when_right, when_wrong] = groups[condition_of(*taker.participant)];
    note_value(when_right, means.right.value());
    note_value(when_wrong, means.wrong.value());
  }
  if (groups.empty()) return;
  Table table{{"Condition", "Right answers", "n", "Wrong answers", "n"}};
  for (const auto& [condition, samples] : groups) {
    std::vector<TableCell>& row = table.rows.emplace_back(1, TableCell{shown_condition(condition, groups.size())});
    for (const Sample& sample : samples) row.insert(row.end(), {mean_cell(sample), {std::to_string(sample.size())}});
  }
  document.add(heading_on(capitalised(test.title()), "confidence"));
  document.add(Paragraph{
      "The mean of people's mean confidence, from 0 at the low end of its scale to 1 at the high end, with standard "
      "errors in brackets. No model is fitted to it."});
  document.add(std::move(table));
}

void add_study_fits(Document& document, const StudyTest& test, const AnalysisSettings& settings) {
  std::vector<std::string> models;
  std::map<std::size_t, ParameterSamples> samples;
  for (const auto& [participant, result] : test.takers) {
    for (const ModelResult& fit : result->models) {
      samples[place_among(models, fit.model)].add(*participant, fit, loss_name(settings));
    }
  }
  if (models.empty()) return;
  Figures figures;
  add_fit_scatter(figures, test, settings);
  for (const auto& [place, sample] : samples) sample.add_figures(figures, models[place], series_colour(place));
  document.add(heading_on(capitalised(test.title()), "fits and parameters"), std::move(figures));
  document.add(Paragraph{
      "Means over everyone included, whatever their verdict, with standard errors in brackets. Each person's "
      "parameters are their posterior medians where there are any. Best fits, which fits.csv has, can be extreme."});
  for (const auto& [place, sample] : samples) {
    document.add(sample.table(models[place]));
    for (const auto& [name, fits] : sample.at_bound) {
      document.add(Paragraph{
          fmt::format("In {} of the {} model, {} is {} and so is no estimate. Its mean depends on that bound.",
                      counted(fits, "fit"), models[place], name, bound_mark)});
    }
  }
}

}  // namespace kindred::report
