#include "runtime/report/participant/confidence_report.hpp"

#include <fmt/format.h>

#include "runtime/analysis/behaviour.hpp"
#include "runtime/analysis/choices/tests_taken.hpp"
#include "runtime/analysis/statistics.hpp"
#include "runtime/report/charts/charts.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

void add_confidence_by_outcome(Figures& figures, const Participant& participant, Role role,
                               const std::string& segment) {
  const auto [correct, wrong, unmarked] = confidence_by_outcome(participant, role, segment);
  std::vector<Datum> columns;
  std::vector<std::string> counts;
  for (const auto& [name, mean] : {std::pair{"right", correct}, {"wrong", wrong}, {"neither", unmarked}}) {
    if (!mean.value()) continue;
    columns.push_back({capitalised(name), mean.value(), columns.empty() ? colours::slate : colours::grey});
    counts.push_back(fmt::format("{:.10g} {}", mean.whole, name));
  }
  if (columns.empty()) return;
  figures.push_back({capitalised(test_title(role, segment)) + ": mean confidence",
                     fmt::format("Answers: {}.{}", fmt::join(counts, ", "),
                                 unmarked.value() ? " “Neither” is for items without a category." : ""),
                     share_columns(columns, "Answer", std::nullopt)});
}

void add_confidence_by_model(Figures& figures, const Participant& participant, const PhaseResult& test) {
  constexpr std::size_t bins = 5;
  const auto best = std::ranges::min_element(test.models, {}, &ModelResult::fit);
  std::vector<double> predicted;
  std::vector<double> confidence;
  std::array<Share, bins> means;
  for (const Trial& trial : participant.trials) {
    if (trial.role != test.role || trial.segment != test.segment || !trial.confidence() || trial.response().empty())
      continue;
    const ItemPrediction* const item = test.prediction_for(*best, participant, trial);
    if (item == nullptr) continue;
    predicted.push_back(item->probabilities.at(place_of(trial.response(), test.responses)));
    confidence.push_back(*trial.confidence());
    Share& mean = means[std::min(static_cast<std::size_t>(predicted.back() * bins), bins - 1)];
    mean.part += trial.count * *trial.confidence();
    mean.whole += trial.count;
  }
  if (predicted.empty()) return;
  std::vector<Datum> columns;
  for (const Share& mean : means) {
    const std::size_t from = 100 / bins * columns.size();
    columns.push_back(
        {fmt::format("{}–{}", from, from + 100 / bins), mean.value(), series_colour(best - test.models.begin())});
  }
  const auto correlation = correlation_of(predicted, confidence);
  figures.push_back({fmt::format("{}: confidence and the {} model", test_name(test), best->model),
                     "This model fits the choices best, and never saw the confidence." +
                         (correlation ? fmt::format(" Over the trials, r = {:.2f}.", *correlation) : ""),
                     share_columns(columns, "Model's probability of the answer (%)", std::nullopt)});
}

}  // namespace

void add_confidence(Document& document, const ParticipantResult& result) {
  Figures figures;
  add_confidence_by_outcome(figures, result.participant, Role::training, "");
  for (const PhaseResult& test : result.phases) {
    if (!is_test(test.role)) continue;
    add_confidence_by_outcome(figures, result.participant, test.role, test.segment);
    if (!test.models.empty()) add_confidence_by_model(figures, result.participant, test);
  }
  if (figures.empty()) return;
  document.add_section("Confidence",
                       Paragraph{"Confidence runs from 0% at the low end of its scale to 100% at the high end."},
                       std::move(figures));
}

}  // namespace kindred::report
