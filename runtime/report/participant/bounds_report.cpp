#include "runtime/report/participant/bounds_report.hpp"

#include <fmt/format.h>

#include "runtime/report/charts/bound_chart.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

constexpr std::size_t most_planes = 24;

// The one that the label names or, failing that, the one with the lowest BIC. Null if none was fitted.
const ModelResult* best_bound(const PhaseResult& phase) {
  const ModelResult* best = nullptr;
  for (const ModelResult& model : phase.models) {
    if (!model.boundary) continue;
    if (model.model == label_of(phase)) return &model;
    if (best == nullptr || model.bic < best->bic) best = &model;
  }
  return best;
}

Figure bound_figure(const ParticipantResult& result, const PhaseResult& phase, const ModelResult& best,
                    std::span<const models::Stimulus> items, const AnalysisSettings& settings) {
  const Participant& person = result.participant;
  std::vector<PlacedAnswer> answers;
  for (const Trial& trial : person.trials) {
    const auto response = std::ranges::find(phase.responses, trial.response());
    if (phase.covers(person, trial) && response != phase.responses.end() && trial.count > 0)
      answers.push_back({trial.features, static_cast<std::size_t>(response - phase.responses.begin())});
  }
  std::vector<DrawnBound> bounds;
  if (result.ideal_bound) bounds.push_back({"ideal", *result.ideal_bound, colours::grey, 4});
  if (label_of(phase) != chance_label) bounds.push_back({best.model, best.boundary.value()});
  return {phase.role == Role::training ? fmt::format("Training {} {}", segment_word(settings), phase.segment)
                                       : test_name(phase),
          fmt::format("{}. By BIC: {}.", capitalised(label_in_brief(phase)), phase.strategy_bic),
          bound_chart(answers, bounds, items, person.feature_names, phase.responses)};
}

}  // namespace

void add_bounds(Document& document, const ParticipantResult& result, const AnalysisSettings& settings) {
  if (result.participant.feature_names.size() != 2) return;
  std::vector<models::Stimulus> items;
  for (const Trial& trial : result.participant.trials) {
    if (!trial.features.empty()) items.push_back(trial.features);
  }
  std::vector<const PhaseResult*> fitted;
  for (const PhaseResult& phase : result.phases) {
    if (phase.role != Role::learning && best_bound(phase) != nullptr) fitted.push_back(&phase);
  }
  Figures figures;
  const std::size_t shown = std::min(fitted.size(), most_planes);
  for (std::size_t i = 1; i <= shown; ++i) {
    const PhaseResult& phase = *fitted[i * fitted.size() / shown - 1];
    figures.push_back(leading(bound_figure(result, phase, *best_bound(phase), items, settings), i == 1 || i == shown));
  }
  if (figures.empty()) return;
  document.add_section(
      "Answers and decision bounds",
      Paragraph{
          fmt::format("Each mark is one answer, at its item's place. The dark line is the bound that describes "
                      "them best; a guesser gets none. The grey line is the ideal one: the simplest bound that "
                      "best separates the categories.{}",
                      shown < fitted.size() ? fmt::format(" {} of the {} fits are shown.", shown, fitted.size()) : "")},
      std::move(figures));
}

}  // namespace kindred::report
