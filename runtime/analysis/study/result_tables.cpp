#include "runtime/analysis/study/result_tables.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "runtime/analysis/behaviour.hpp"
#include "runtime/analysis/choices/model_result.hpp"
#include "runtime/common/json.hpp"
#include "runtime/common/text.hpp"
#include "runtime/common/version.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/data/result_table.hpp"

namespace kindred {
namespace {

// The columns that depend on the study's designs and models.
struct OpenColumns {
  std::size_t features = 0;
  CsvRow parameters;
  CsvRow responses;
  CsvRow candidates;
  bool names_items = false;
  bool learning = false;
  Roster roster;
};

// The people, and then the group means.
std::vector<std::reference_wrapper<const ParticipantResult>> everyone_fitted(const StudyResult& study) {
  std::vector<std::reference_wrapper<const ParticipantResult>> results(study.participants.begin(),
                                                                       study.participants.end());
  results.insert(results.end(), study.group_means.begin(), study.group_means.end());
  return results;
}

OpenColumns open_columns(const StudyResult& study) {
  OpenColumns columns{.roster = roster_of(study)};
  columns.learning = !sequence_models(study.settings).empty();
  columns.candidates = study.settings.models;
  for (const std::string_view other : {rule_label, chance_label}) place_among(columns.candidates, std::string(other));
  for (const ParticipantResult& result : everyone_fitted(study)) {
    columns.features = std::max(columns.features, result.participant.feature_names.size());
    columns.names_items |= has_named_items(result.participant);
    for (const PhaseResult& phase : result.phases) {
      for (const std::string& response : phase.responses) place_among(columns.responses, response);
      for (std::size_t i = 0; phase.verdict && i < phase.verdict->candidates.size(); ++i)
        place_among(columns.candidates, phase.verdict->candidates[i].name);
      for (const ModelResult& model : phase.models) {
        for (const auto& [name, value] : model.further_parameters) place_among(columns.parameters, name);
      }
    }
  }
  return columns;
}

// Every row starts with the test that it is about, and ends by saying whether it is a mean and whether the data are
// real.
Fields about_test(const OpenColumns& columns, const ParticipantResult& result, const PhaseResult& phase,
                  const Fields& fields) {
  const Participant& person = result.participant;
  const Fields test = Fields{Field("participant", person.id)} + columns.roster.placing(person) +
                      Fields{{"phase", name_of(phase.role)}, {"segment", phase.segment}};
  return test + fields +
         Fields{{"mean_of", result.group_size > 0 ? number_cell(result.group_size) : ""},
                {"origin", origin_name(person.origin)}};
}

std::optional<double> fitted_value(const ModelResult& model, const std::string& parameter) {
  for (const auto& [name, value] : named_parameters(model)) {
    if (name == parameter) return value;
  }
  return std::nullopt;
}

Fields fit_fields(const PhaseResult& phase, const ModelResult& model, const OpenColumns& columns) {
  Fields fields = Fields{{"model", model.model},
                         {"trials", phase.trials},
                         {"nll", model.nll},
                         {"ssd", model.ssd},
                         {"aad", model.aad},
                         {"pva", model.pva},
                         {"aic", model.aic},
                         {"bic", model.bic},
                         {"p_chance", model.p_chance},
                         {"free_parameters", model.free_parameters},
                         {"c", model.c}} +
                  numbered_fields("w", model.weights, columns.features);
  for (const std::string& name : columns.parameters) fields.emplace_back(name, fitted_value(model, name));
  const auto& held_out = model.cross_validation;
  const PosteriorParameter* const c = model.posterior_of("c");
  return fields + Fields{{"c_median", c != nullptr ? number_cell(c->median) : ""},
                         {"c_low", c != nullptr ? number_cell(c->interval.low) : ""},
                         {"c_high", c != nullptr ? number_cell(c->interval.high) : ""},
                         {"cv_accuracy", held_out ? number_cell(held_out->accuracy) : ""},
                         {"cv_brier", held_out ? number_cell(held_out->brier) : ""}};
}

Fields verdict_fields(const Participant& person, const std::optional<Verdict>& given, const OpenColumns& columns) {
  const Verdict verdict = given.value_or(Verdict{{{}, {}}});
  const Candidate& best = verdict.best();
  const models::Evidence& first = verdict.candidates[0].evidence;
  const models::Evidence& second = verdict.candidates[1].evidence;
  Fields fields{{"verdict", best.name}, {"verdict_probability", best.probability}, {"verdict_error", best.error}};
  for (const std::string& name : columns.candidates) {
    const Candidate* const candidate = verdict.find(name);
    fields.emplace_back("probability_" + name, candidate != nullptr ? number_cell(candidate->probability) : "");
  }
  fields = std::move(fields) +
           Fields{{"verdict_check_p", verdict.check_p},
                  {"single_feature", best.name == rule_label ? person.feature_names.at(verdict.rule_feature) : ""},
                  {"log_bayes_factor", first.log_value - second.log_value},
                  {"log_bayes_factor_error", std::hypot(first.error, second.error)}};
  for (Field& field : fields) field.text = given ? field.text : "";
  return fields;
}

Fields strategy_row(const ParticipantResult& result, const PhaseResult& phase, const OpenColumns& columns) {
  const auto model = [&](std::size_t i) { return i < phase.models.size() ? phase.models[i].model : ""; };
  const Fields published{{"strategy", phase.strategy},
                         {"model_1", model(0)},
                         {"model_2", model(1)},
                         {"difference", phase.difference},
                         {"p_model_1_better", phase.p_first_better},
                         {"p_model_2_better", phase.p_second_better},
                         {"strategy_aic", phase.strategy_aic},
                         {"strategy_bic", phase.strategy_bic},
                         {"reliability", phase.reliability()},
                         {"excluded", result.excluded}};
  return about_test(columns, result, phase, published + verdict_fields(result.participant, phase.verdict, columns));
}

Fields prediction_fields(const PhaseResult& phase, const std::string& model, const Trial& trial, int position,
                         const ItemPrediction& prediction, const OpenColumns& columns) {
  Fields fields = Fields{{"model", model}, {"block", trial.block}, {"trial", trial.number.value_or(position)}} +
                  item_fields(trial.features, columns.features) +
                  (columns.names_items ? Fields{Field("item", *trial.item)} : Fields()) +
                  Fields{{"category", trial.category}, {"response", trial.response()}, {"count", trial.count}};
  for (const std::string& response : columns.responses) {
    const std::size_t index = std::ranges::find(phase.responses, response) - phase.responses.begin();
    fields.emplace_back("p_" + response,
                        index < phase.responses.size() ? number_cell(prediction.probabilities.at(index)) : "");
  }
  const std::optional<double> log_similarity = prediction.log_summed_similarity;
  fields =
      std::move(fields) + Fields{{"summed_similarity", log_similarity ? number_cell(std::exp(*log_similarity)) : ""},
                                 {"log_summed_similarity", log_similarity}};
  if (!columns.learning) return fields;
  const models::LearningState state = prediction.state ? *prediction.state : models::LearningState();
  return std::move(fields) +
         Fields{{"fitted_to", name_of(phase.role)},
                {"prediction_error", state.prediction_error},
                {"recognition_strength", prediction.state ? number_cell(state.recognition) : ""},
                {"clusters", state.clusters},
                {"winning_cluster", state.winning_cluster}} +
         numbered_fields("attention", state.attention, columns.features);
}

void add_predictions(ResultTable& table, const ParticipantResult& result, const PhaseResult& phase,
                     const OpenColumns& columns) {
  const Participant& person = result.participant;
  const bool learning = phase.role == Role::learning;
  for (const ModelResult& model : phase.models) {
    int position = 0;
    for (const Trial& trial : person.trials) {
      const bool covered = phase.covers(person, trial);
      // A segment's trials are counted from the start of training.
      if (covered || (phase.role == Role::training && trial.role == Role::training)) ++position;
      const ItemPrediction* const found = covered ? phase.prediction_for(model, person, trial) : nullptr;
      if (found == nullptr) continue;
      const PhaseResult own_phase{.role = trial.role, .segment = trial.segment};
      table.add(about_test(columns, result, learning ? own_phase : phase,
                           prediction_fields(phase, model.model, trial, position, *found, columns)));
    }
  }
}

}  // namespace

std::string fits_csv(const StudyResult& study) {
  const OpenColumns columns = open_columns(study);
  ResultTable table(about_test(columns, {}, {}, fit_fields({}, {}, columns)));
  for (const ParticipantResult& result : everyone_fitted(study)) {
    for (const PhaseResult& phase : result.phases) {
      for (const ModelResult& model : phase.models)
        table.add(about_test(columns, result, phase, fit_fields(phase, model, columns)));
    }
  }
  return table.text();
}

std::string strategies_csv(const StudyResult& study) {
  const OpenColumns columns = open_columns(study);
  ResultTable table(strategy_row({}, {}, columns));
  for (const ParticipantResult& result : everyone_fitted(study)) {
    for (const PhaseResult& phase : result.phases) table.add(strategy_row(result, phase, columns));
  }
  return table.text();
}

std::string performance_csv(const StudyResult& study) {
  const OpenColumns columns = open_columns(study);
  const auto row = [&](const ParticipantResult& result, const PhaseResult& phase) {
    const Participant& person = result.participant;
    const bool recognition = phase.role == Role::recognition;
    const SharesByItem right =
        phase.role == Role::categorization ? categorization_accuracy(person, phase.segment) : SharesByItem();
    const SharesByItem old = recognition ? called_old(person, phase.segment) : SharesByItem();
    const std::optional<Detection> detection = detection_of(old);
    const ResponseTimes times = response_times(person, phase.role, phase.segment);
    return about_test(columns, result, phase,
                      {{"accuracy_old", right.old_items.value()},
                       {"accuracy_new", right.new_items.value()},
                       {"hits", old.old_items.value()},
                       {"false_alarms", old.new_items.value()},
                       {"d_prime", detection ? number_cell(detection->d_prime) : ""},
                       {"criterion", detection ? number_cell(detection->criterion) : ""},
                       {"rt", times.all},
                       {"rt_right", times.right},
                       {"rt_wrong", times.wrong},
                       {"excluded", result.excluded}});
  };
  ResultTable table(row({}, {}));
  for (const ParticipantResult& result : study.participants) {
    table.add(row(result, {.role = Role::training}));
    for (const PhaseResult* const test : result.tests()) {
      if (is_test(test->role)) table.add(row(result, *test));
    }
  }
  return table.text();
}

void write_intervals_csv(const StudyResult& study, const TakeLines& take) {
  const OpenColumns columns = open_columns(study);
  const auto fields = [](const ModelResult& model, const PosteriorParameter& parameter) -> Fields {
    return {{"model", model.model},
            {"parameter", parameter.name},
            {"estimate", fitted_value(model, parameter.name)},
            {"median", parameter.median},
            {"low", parameter.interval.low},
            {"high", parameter.interval.high}};
  };
  ResultTable table(about_test(columns, {}, {}, fields({}, {})));
  for (const ParticipantResult& result : study.participants) {
    for (const PhaseResult& phase : result.phases) {
      for (const ModelResult& model : phase.models) {
        for (const PosteriorParameter& parameter : model.posterior)
          table.add(about_test(columns, result, phase, fields(model, parameter)));
      }
    }
    take(table.take_text());
  }
}

std::string shares_csv(const StudyResult& study) {
  const Roster roster = roster_of(study);
  const auto row = [&](const TestShares& test, const GroupShares& group, const StrategyShare& share) {
    return roster.placing(group.condition, test.task) + Fields{{"phase", name_of(test.role)},
                                                               {"segment", test.segment},
                                                               {"strategy", share.strategy},
                                                               {"people", group.people},
                                                               {"labelled", 1.0 * share.verdicts / group.people},
                                                               {"share", share.share},
                                                               {"low", share.interval.low},
                                                               {"high", share.interval.high}};
  };
  ResultTable table(row({}, {}, {}), {{"origin", origin_name(study.participants.at(0).participant.origin)}});
  for (const TestShares& test : study.shares) {
    for (const GroupShares& group : test.groups) {
      for (const StrategyShare& share : group.shares) table.add(row(test, group, share));
    }
  }
  return table.text();
}

std::string share_differences_csv(const StudyResult& study) {
  const Roster roster = roster_of(study);
  ResultTable table;
  for (const TestShares& test : study.shares) {
    for (const ShareDifference& pair : test.differences) {
      table.add(Fields{{"condition", pair.condition}, {"other_condition", pair.other_condition}} +
                roster.task_field(test.task) +
                Fields{{"phase", name_of(test.role)},
                       {"segment", test.segment},
                       {"probability_differ", pair.probability},
                       {"origin", origin_name(study.participants.at(0).participant.origin)}});
    }
  }
  return table.text();
}

void write_predictions_csv(const StudyResult& study, const TakeLines& take) {
  const OpenColumns columns = open_columns(study);
  ResultTable table(about_test(columns, {}, {}, prediction_fields({}, {}, {}, 0, {}, columns)));
  for (const ParticipantResult& result : everyone_fitted(study)) {
    for (const PhaseResult& phase : result.phases) add_predictions(table, result, phase, columns);
    take(table.take_text());
  }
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
