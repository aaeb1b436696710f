#include "runtime/analysis/study/result_tables.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>

#include "runtime/analysis/choices/model_result.hpp"
#include "runtime/analysis/study/strategy_shares.hpp"
#include "runtime/common/json.hpp"
#include "runtime/common/version.hpp"
#include "runtime/data/feature_columns.hpp"
#include "runtime/storage/import/trial_table.hpp"

namespace kindred {
namespace {

// The columns that depend on the study's designs and models.
struct OpenColumns {
  std::size_t features = 0;
  CsvRow parameters;
  CsvRow responses;
};

void add_once(CsvRow& names, const std::string& name) {
  if (std::ranges::find(names, name) == names.end()) names.push_back(name);
}

// The people, and then the group means.
std::vector<std::reference_wrapper<const ParticipantResult>> everyone_fitted(const StudyResult& study) {
  std::vector<std::reference_wrapper<const ParticipantResult>> results(study.participants.begin(),
                                                                       study.participants.end());
  results.insert(results.end(), study.group_means.begin(), study.group_means.end());
  return results;
}

OpenColumns open_columns(const StudyResult& study) {
  OpenColumns columns;
  for (const ParticipantResult& result : everyone_fitted(study)) {
    columns.features = std::max(columns.features, result.participant.feature_names.size());
    for (const PhaseResult& phase : result.phases) {
      for (const std::string& response : phase.responses) add_once(columns.responses, response);
      for (const ModelResult& model : phase.models) {
        for (const auto& [name, value] : model.further_parameters) add_once(columns.parameters, name);
      }
    }
  }
  return columns;
}

// Every table starts with the test that a row is about, and ends by saying whether it is a mean and whether the data
// are real.
CsvRow test_header() { return {"participant", "condition", "phase", "segment"}; }

CsvRow test_cells(const Participant& participant, const PhaseResult& phase) {
  return {participant.id, participant.condition, std::string(name_of(phase.role)), phase.segment};
}

std::string header_line(CsvRow header) {
  header.insert(header.end(), {"mean_of", "origin"});
  return csv_line(header);
}

std::string result_line(CsvRow row, const ParticipantResult& result) {
  row.push_back(result.group_size > 0 ? std::to_string(result.group_size) : "");
  row.push_back(origin_name(result.participant.origin));
  return csv_line(row);
}

std::optional<double> fitted_value(const ModelResult& model, const std::string& parameter) {
  for (const auto& [name, value] : named_parameters(model)) {
    if (name == parameter) return value;
  }
  return std::nullopt;
}

void add_fit(CsvRow& row, const PhaseResult& phase, const ModelResult& model, const OpenColumns& columns) {
  row.push_back(model.model);
  for (const auto value :
       std::initializer_list<std::optional<double>>{phase.trials, model.nll, model.ssd, model.aad, model.pva, model.aic,
                                                    model.bic, model.p_chance, model.free_parameters, model.c}) {
    row.push_back(number_cell(value));
  }
  add_numbers(row, model.weights, columns.features);
  for (const std::string& name : columns.parameters) row.push_back(number_cell(fitted_value(model, name)));
  const auto& held_out = model.cross_validation;
  row.push_back(held_out ? number_cell(held_out->accuracy) : "");
  row.push_back(held_out ? number_cell(held_out->brier) : "");
}

void add_check_cells(CsvRow& row, const std::optional<LabelChecks>& checks) {
  const LabelChecks& known = checks.value_or(LabelChecks{});
  for (const double value :
       {known.first_probability, known.first_wins, known.second_wins, known.difference, known.difference_interval.low,
        known.difference_interval.high, known.log_bayes_factor, known.log_bayes_factor_error}) {
    row.push_back(checks ? number_cell(value) : "");
  }
}

void add_prediction(CsvRow& row, const PhaseResult& phase, const ModelResult& model, const Trial& trial,
                    const OpenColumns& columns) {
  const auto prediction = std::ranges::lower_bound(model.predictions, trial.features, {}, &ItemPrediction::item);
  if (prediction == model.predictions.end() || prediction->item != trial.features) {
    throw std::logic_error("A test item has no prediction.");
  }
  for (const std::string& response : columns.responses) {
    const std::size_t index = std::ranges::find(phase.responses, response) - phase.responses.begin();
    row.push_back(index < phase.responses.size() ? number_cell(prediction->probabilities.at(index)) : "");
  }
  row.push_back(number_cell(std::exp(prediction->log_summed_similarity)));
  row.push_back(number_cell(prediction->log_summed_similarity));
}

std::string prediction_lines(const ParticipantResult& result, const PhaseResult& phase, const OpenColumns& columns) {
  const Participant& participant = result.participant;
  std::string lines;
  for (const ModelResult& model : phase.models) {
    int position = 0;
    for (const Trial& trial : participant.trials) {
      if (trial.role != phase.role || trial.segment != phase.segment || trial.judged) continue;
      ++position;
      CsvRow row = test_cells(participant, phase);
      row.insert(row.end(), {model.model, number_cell(trial.block), number_cell(trial.number.value_or(position))});
      add_item(row, trial.features, columns.features);
      row.insert(row.end(), {trial.category, trial.response, number_cell(trial.count)});
      add_prediction(row, phase, model, trial, columns);
      lines += result_line(std::move(row), result);
    }
  }
  return lines;
}

}  // namespace

std::string fits_csv(const StudyResult& study) {
  const OpenColumns columns = open_columns(study);
  CsvRow header = test_header();
  header.insert(header.end(),
                {"model", "trials", "nll", "ssd", "aad", "pva", "aic", "bic", "p_chance", "free_parameters", "c"});
  add_numbered_names(header, "w", columns.features);
  header.insert(header.end(), columns.parameters.begin(), columns.parameters.end());
  header.insert(header.end(), {"cv_accuracy", "cv_brier"});
  std::string text = header_line(header);
  for (const ParticipantResult& result : everyone_fitted(study)) {
    for (const PhaseResult& phase : result.phases) {
      for (const ModelResult& model : phase.models) {
        CsvRow row = test_cells(result.participant, phase);
        add_fit(row, phase, model, columns);
        text += result_line(std::move(row), result);
      }
    }
  }
  return text;
}

std::string strategies_csv(const StudyResult& study) {
  CsvRow header = test_header();
  header.insert(header.end(), {"strategy",
                               "model_1",
                               "model_2",
                               "difference",
                               "p_model_1_better",
                               "p_model_2_better",
                               "strategy_aic",
                               "strategy_bic",
                               "strategy_crossfit",
                               "reliability",
                               "excluded",
                               "single_feature",
                               "crossfit_model_1",
                               "bootstrap_model_1",
                               "bootstrap_model_2",
                               "raw_difference",
                               "raw_difference_low",
                               "raw_difference_high",
                               "log_bayes_factor",
                               "log_bayes_factor_error"});
  std::string text = header_line(header);
  for (const ParticipantResult& result : everyone_fitted(study)) {
    for (const PhaseResult& phase : result.phases) {
      const auto model = [&](std::size_t i) { return i < phase.models.size() ? phase.models[i].model : ""; };
      CsvRow row = test_cells(result.participant, phase);
      row.insert(row.end(), {phase.strategy, model(0), model(1), number_cell(phase.difference),
                             number_cell(phase.p_first_better), number_cell(phase.p_second_better), phase.strategy_aic,
                             phase.strategy_bic, phase.checks ? phase.checks->strategy_crossfit : "",
                             phase.checks ? number_cell(phase.checks->reliability) : "", result.excluded});
      row.push_back(phase.single_feature ? result.participant.feature_names.at(phase.single_feature->feature) : "");
      add_check_cells(row, phase.checks);
      text += result_line(std::move(row), result);
    }
  }
  return text;
}

std::string intervals_csv(const StudyResult& study) {
  CsvRow header = test_header();
  header.insert(header.end(), {"model", "parameter", "estimate", "low", "high"});
  std::string text = header_line(header);
  for (const ParticipantResult& result : study.participants) {
    for (const PhaseResult& phase : result.phases) {
      for (const ModelResult& model : phase.models) {
        for (const auto& [name, interval] : model.intervals) {
          CsvRow row = test_cells(result.participant, phase);
          row.insert(row.end(), {model.model, name, number_cell(fitted_value(model, name)), number_cell(interval.low),
                                 number_cell(interval.high)});
          text += result_line(std::move(row), result);
        }
      }
    }
  }
  return text;
}

std::string shares_csv(const StudyResult& study) {
  std::string text = csv_line({"condition", "phase", "segment", "strategy", "people", "labelled", "share", "low",
                               "high", "rate_model_1", "rate_model_2", "rate_comparable", "rate_chance", "origin"});
  for (const GroupShares& group : strategy_shares(study)) {
    for (std::size_t s = 0; s < group.shares.size(); ++s) {
      const StrategyShare& share = group.shares[s];
      CsvRow row{group.condition,
                 std::string(name_of(group.role)),
                 group.segment,
                 group.strategies[s],
                 std::to_string(group.people),
                 number_cell(share.labelled),
                 number_cell(share.corrected),
                 number_cell(share.interval.low),
                 number_cell(share.interval.high)};
      for (const double rate : share.label_rates) row.push_back(number_cell(rate));
      row.push_back(origin_name(study.participants.front().participant.origin));
      text += csv_line(row);
    }
  }
  return text;
}

std::string predictions_csv(const StudyResult& study) {
  const OpenColumns columns = open_columns(study);
  CsvRow header = test_header();
  header.insert(header.end(), {"model", "block", "trial"});
  add_item_names(header, columns.features);
  header.insert(header.end(), {"category", "response", "count"});
  for (const std::string& response : columns.responses) header.push_back("p_" + response);
  header.insert(header.end(), {"summed_similarity", "log_summed_similarity"});
  std::string text = header_line(header);
  for (const ParticipantResult& result : everyone_fitted(study)) {
    for (const PhaseResult& phase : result.phases) {
      if (phase.role != Role::training) text += prediction_lines(result, phase, columns);
    }
  }
  return text;
}

Json inputs_json(std::span<const InputFile> inputs) {
  Json list = Json::list();
  for (const InputFile& input : inputs) list.add(Json::object({{"path", input.path}, {"sha256", input.checksum}}));
  return list;
}

std::string analysis_json(const StudyResult& study) {
  Json settings = Json::object();
  for (const auto& [name, value] : setting_texts(study.settings)) settings.set(name, value);
  return Json::object({{"version", program_version()},
                       {"simd_target", study.simd_target},
                       {"seed", study.settings.seed},
                       {"settings", settings},
                       {"inputs", inputs_json(study.inputs)},
                       {"notices", study.notices}})
      .indented();
}

}  // namespace kindred
