#include "runtime/analysis/study/regressors.hpp"

#include <algorithm>

#include "runtime/analysis/study/analyze.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/data/result_table.hpp"

namespace kindred {
namespace {

Fields regressors_of(const PhaseResult& phase, const ItemPrediction& prediction, const std::string& response,
                     const std::string& right) {
  const auto probability_of = [&](const std::string& answer) {
    const std::size_t place = std::ranges::find(phase.responses, answer) - phase.responses.begin();
    return place < phase.responses.size() ? number_cell(prediction.probabilities.at(place)) : "";
  };
  Fields fields{{"p_response", probability_of(response)},
                {"p_correct", probability_of(right)},
                {"log_similarity", prediction.log_summed_similarity}};
  if (!prediction.state) return fields;
  const models::LearningState& state = *prediction.state;
  return fields +
         Fields{{"prediction_error", state.prediction_error},
                {"recognition_strength", state.recognition},
                {"clusters", state.clusters}} +
         numbered_fields("attention", state.attention, state.attention.size());
}

// `rows` has the details of each of the person's trials.
void add_model(const Participant& fitted, const PhaseResult& phase, const ModelResult& model,
               std::vector<Details>& rows) {
  std::string prefix =
      std::string(regressor_prefix) + model.model + (phase.role == Role::learning ? "_learning_" : "_");
  std::ranges::replace_if(prefix, [](char letter) { return letter == '+' || letter == '-'; }, '_');
  const ItemFacts facts(fitted);
  for (std::size_t row = 0; row < fitted.trials.size(); ++row) {
    const Trial& trial = fitted.trials[row];
    const ItemPrediction* const found =
        phase.covers(fitted, trial) ? phase.prediction_for(model, fitted, trial) : nullptr;
    if (found == nullptr) continue;
    const std::string old_or_new(facts.is_old(trial) ? old_response : new_response);
    for (const auto& [name, text] : regressors_of(phase, *found, trial.response(),
                                                  trial.role == Role::recognition ? old_or_new : trial.category)) {
      if (!text.empty()) rows[row].emplace_back(prefix + name, text);
    }
  }
}

}  // namespace

void add_regressors(Dataset& data, const Progress& progress) {
  const StudyResult study =
      analyze(data, {{"permutations", "0"}, {"simulations", "0"}, {"group-means", "off"}}, progress);
  for (std::size_t i = 0; i < data.participants.size(); ++i) {
    Participant& person = data.participants[i];
    std::vector<Details> rows;
    rows.reserve(person.trials.size());
    for (const Trial& trial : person.trials) {
      std::erase_if(rows.emplace_back(trial.details.unpacked()),
                    [](const auto& detail) { return detail.first.starts_with(regressor_prefix); });
    }
    const ParticipantResult& result = study.participants[i];
    for (const PhaseResult& phase : result.phases) {
      for (const ModelResult& model : phase.models) add_model(result.participant, phase, model, rows);
    }
    for (std::size_t row = 0; row < rows.size(); ++row) person.trials[row].details = rows[row];
  }
}

}  // namespace kindred
