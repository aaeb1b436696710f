#include "runtime/report/study/group_predictions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/data/item_facts.hpp"
#include "runtime/report/charts/samples.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

enum class ItemKind { old, fresh, exception };
constexpr std::array<const char*, 3> kind_names{"old items", "new items", "exceptions"};

// How often one answer was given on some trials, and how often a model expects it.
struct AnswerTally {
  Share observed;
  double expected = 0;

  [[nodiscard]] std::optional<double> predicted() const { return Share{expected, observed.whole}.value(); }
};

struct AnswerSamples {
  Sample observed;
  Sample predicted;

  void add(const AnswerTally& tally) {
    note_value(observed, tally.observed.value());
    note_value(predicted, tally.predicted());
  }
};

// The answer that counts is "old", the item's own category or, where it has none, the first.
template <class Key>
std::map<Key, AnswerTally> tallies_of(const Participant& person, const PhaseResult& phase, const ModelResult& model,
                                      const auto& key_of) {
  const ItemFacts facts(person);
  std::map<Key, AnswerTally> tallies;
  for (const Trial& trial : person.trials) {
    const bool counts = phase.covers(person, trial) && !trial.response().empty();
    const ItemPrediction* const prediction = counts ? phase.prediction_for(model, person, trial) : nullptr;
    if (prediction == nullptr) continue;
    const auto own = std::ranges::find(phase.responses, facts.usual_category(trial));
    const std::size_t answer =
        phase.role == Role::recognition || own == phase.responses.end() ? 0 : own - phase.responses.begin();
    ItemKind kind = facts.is_old(trial) ? ItemKind::old : ItemKind::fresh;
    if (kind == ItemKind::old && facts.is_exception(trial)) kind = ItemKind::exception;
    AnswerTally& tally = tallies[key_of(kind, trial, facts, prediction->probabilities[answer])];
    tally.observed.whole += trial.count;
    tally.observed.part += trial.response() == phase.responses[answer] ? trial.count : 0;
    tally.expected += trial.count * prediction->probabilities[answer];
  }
  return tallies;
}

// Whether each condition's people had the same few items.
bool items_are_shared(const StudyTest& test) {
  constexpr std::size_t most_items = 64;
  std::map<std::string, std::set<models::Stimulus>> items;
  for (const auto& [person, result] : test.takers) {
    if (result->models.empty()) continue;
    std::set<models::Stimulus> own;
    for (const ItemPrediction& prediction : result->models.front().predictions) own.insert(prediction.item);
    if (own.size() > most_items || items.try_emplace(person->condition, own).first->second != own) return false;
  }
  return true;
}

std::string counted_answer(const StudyTest& test) {
  if (test.role == Role::recognition) return "Share called old";
  std::set<bool> has_category;
  for (const auto& [person, result] : test.takers) {
    const ItemFacts facts(*person);
    for (const Trial& trial : person->trials) {
      if (result->covers(*person, trial)) has_category.insert(!facts.usual_category(trial).empty());
    }
  }
  if (!has_category.contains(false)) return "Share put in their own category";
  const std::string& first = test.takers.front().test->responses.at(0);
  if (has_category.size() == 1) return "Share put in " + first;
  return fmt::format("Share put in their own category ({} for items that have none)", first);
}

Figure prediction_figure(const StudyTest& test, std::size_t model, bool by_item) {
  using Key = std::pair<ItemKind, std::string>;
  const std::string& name = test.models()[model].model;
  std::map<Key, AnswerSamples> groups;
  for (const TestTaker& taker : test.takers) {
    const auto fit = std::ranges::find(taker.test->models, name, &ModelResult::model);
    if (fit == taker.test->models.end()) continue;
    const auto key_of = [&](ItemKind kind, const Trial& trial, const ItemFacts& facts, double predicted) {
      const std::optional<double> typicality = facts.typicality(trial);
      std::string which =
          typicality ? fmt::format("typicality {:g}", *typicality) : fmt::format("predicted near {:.1f}", predicted);
      if (by_item) which = item_text(trial.features);
      return Key(kind, trimmed(taker.participant->condition + " " + which));
    };
    for (const auto& [key, tally] : tallies_of<Key>(*taker.participant, *taker.test, *fit, key_of))
      groups[key].add(tally);
  }
  std::vector<Cloud> clouds{
      {kind_names[0], colours::sky}, {kind_names[1], colours::slate}, {kind_names[2], colours::vermilion}};
  for (const auto& [key, samples] : groups) {
    const auto observed = sample_mean(samples.observed);
    const auto predicted = sample_mean(samples.predicted);
    if (observed && predicted)
      clouds[static_cast<std::size_t>(key.first)].points.emplace_back(
          key.second, Point{std::min(predicted->value, 1.0), observed->value});
  }
  if (clouds.back().points.empty()) clouds.pop_back();
  return {fmt::format("Observed against the {} model", name),
          fmt::format("Each mark is {}. On the diagonal, the model is right.",
                      by_item ? "an item" : "a group of similar items in one condition"),
          scatter(clouds, "Predicted", counted_answer(test), {"items", "kind"})};
}

// By whether they are exceptions, and then by segment.
using SegmentSamples = std::map<bool, std::map<std::size_t, AnswerSamples>>;

Drawing segment_chart(const SegmentSamples& samples, const AnalysisSettings& settings) {
  std::size_t segments = 0;
  for (const auto& [exceptions, own] : samples) segments = std::max(segments, own.rbegin()->first);
  std::vector<Series> lines;
  for (const auto& [exceptions, own] : samples) {
    std::string items = exceptions ? "exceptions, " : "typical, ";
    if (samples.size() == 1) items.clear();
    Series observed{items + "observed", exceptions ? colours::vermilion : colours::blue};
    Series predicted{items + "predicted", exceptions ? colours::orange : colours::sky};
    observed.points.resize(segments);
    predicted.points.resize(segments);
    for (const auto& [segment, sample] : own) {
      observed.points[segment - 1] = mean_point(sample.observed);
      if (const auto mean = sample_mean(sample.predicted)) predicted.points[segment - 1] = SeriesPoint{mean->value};
    }
    lines.insert(lines.end(), {observed, predicted});
  }
  return series_lines(lines, numbers_up_to(segments), "Training " + segment_word(settings));
}

}  // namespace

void add_group_predictions(Document& document, const StudyTest& test, bool leads) {
  const bool by_item = items_are_shared(test);
  Figures figures;
  for (std::size_t model = 0; model < test.models().size(); ++model)
    figures.push_back(leading(prediction_figure(test, model, by_item), leads && model < 2));
  if (figures.empty()) return;
  document.add(
      heading_on(capitalised(test.title()), "observed and predicted answers"),
      Paragraph{"Means over people, each with their own best fit. An exception is a training item that lies nearer to "
                "another category's prototype. For an item with no right answer, the first category counts."},
      std::move(figures));
}

void add_segment_predictions(Document& document, const StudyResult& study) {
  const auto is_exception = [](ItemKind kind, const Trial&, const ItemFacts&, double) {
    return kind == ItemKind::exception;
  };
  std::vector<std::string> models;
  ByCondition<std::map<std::size_t, SegmentSamples>> samples;
  for (const ParticipantResult& result : study.participants) {
    for (const PhaseResult& phase : result.phases) {
      if (phase.role != Role::training || !result.excluded.empty()) continue;
      for (const ModelResult& model : phase.models) {
        for (const auto& [exception, tally] : tallies_of<bool>(result.participant, phase, model, is_exception)) {
          samples[condition_of(result.participant)][place_among(models, model.model)][exception]
                 [std::stoul(phase.segment)]
                     .add(tally);
        }
      }
    }
  }
  Figures figures;
  for (const auto& [condition, by_model] : samples) {
    for (const auto& [model, own] : by_model) {
      figures.push_back({fmt::format("Observed and the {} model{}", models[model],
                                     samples.size() > 1 ? ": " + condition_title(condition.name) : ""),
                         fmt::format("The share of answers that gave the item's usual category. {}", error_note),
                         segment_chart(own, study.settings), own.size() > 1 && samples.size() == 1 && model < 2});
    }
  }
  if (!figures.empty()) document.add(heading_on("Training", "observed and predicted answers"), std::move(figures));
}

}  // namespace kindred::report
