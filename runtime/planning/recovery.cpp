#include "runtime/planning/recovery.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/core/spread.hpp"
#include "runtime/analysis/choices/choice_analysis.hpp"
#include "runtime/analysis/choices/model_choice.hpp"
#include "runtime/analysis/statistics.hpp"

namespace kindred {
namespace {

constexpr std::size_t generator_count = guessing + 1;

struct TruthAndFit {
  std::vector<double> truth;
  std::vector<double> fitted;
};

struct SimulatedOutcome {
  std::size_t generator = 0;
  double trials = 0;
  std::array<std::optional<std::size_t>, label_methods.size()> labels;
  std::array<TruthAndFit, recovered_parameters.size()> parameters;
};

// Ties share the mean of their ranks.
std::vector<double> mid_ranks(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  std::vector<double> ranks(values.size());
  std::ranges::transform(values, ranks.begin(), [&](double value) {
    const auto ties = std::ranges::equal_range(sorted, value);
    return (ties.begin() - sorted.begin()) + (ties.size() - 1) / 2.0;
  });
  return ranks;
}

TestTaken with_length(const TestTaken& test, double length, models::RandomStream& random) {
  const std::size_t responses = test.responses.size();
  std::vector<std::size_t> trials;  // each one's probe
  for (std::size_t cell = 0; cell < test.counts.size(); ++cell)
    trials.insert(trials.end(), std::lround(test.counts[cell] * std::ceil(length)), cell / responses);
  if (length < 1) {
    random.shuffle(trials);
    trials.resize(static_cast<std::size_t>(std::ceil(trials.size() * length)));
  }
  std::map<std::size_t, double> by_probe;
  for (const std::size_t probe : trials) ++by_probe[probe];

  TestTaken changed = test;
  changed.design.probes.clear();
  changed.counts.assign(by_probe.size() * responses, 0);
  for (const auto& [probe, count] : by_probe) {
    changed.counts[changed.design.probes.size() * responses] = count;
    changed.design.probes.push_back(test.design.probes[probe]);
  }
  changed.shown = changed.design.probes;
  changed.answered = trials.size();
  return changed;
}

// Its place in a row of a Confusion.
std::optional<std::size_t> label_place(const std::string& label, const PhaseResult& result) {
  if (label.empty()) return std::nullopt;
  return place_of(label, {result.models[0].model, result.models[1].model, std::string(comparable_label),
                          std::string(chance_label)});
}

void note_parameters(SimulatedOutcome& outcome, const models::NamedValues& person, const ModelResult& fit) {
  auto& [c, weights] = outcome.parameters;
  if (fit.c) c = {{person.at(models::sensitivity_parameter().name)}, {*fit.c}};
  if (fit.c == 0.0) return;  // the weights then mean nothing
  weights.fitted = fit.weights;
  weights.truth.resize(fit.weights.size());
  for (std::size_t k = 0; k < fit.weights.size(); ++k) weights.truth[k] = person.at(models::weight_name(k));
}

SimulatedOutcome simulate_person(const PlannedDesign& design, const std::string& id, std::size_t generator,
                                 const RecoveryRequest& request, const AnalysisContext& context) {
  models::RandomStream random(models::StreamKey(context.settings.seed).with(id).with("person"));
  std::vector<TestTaken> tests{with_length(design.test, request.length, random)};
  if (design.partner) tests.push_back(*design.partner);
  models::NamedValues person = context.settings.fixed;
  for (TestTaken& test : tests) {
    if (generator == guessing) {
      test.counts = guessed_responses(test, random);
      continue;
    }
    const models::Model model = models_for(design.test.design.task, context.settings)[generator];
    person.merge(draw_person(model, test.design, request.c, random, person));
    test.counts = sampled_responses(model, test, person, random);
  }

  const Participant participant{.id = id, .feature_names = design.participant.feature_names};
  const PhaseResult result = analyze_test(participant, tests.front(), tests, context);
  SimulatedOutcome outcome{generator,
                           result.trials,
                           {label_place(result.strategy, result), label_place(result.strategy_aic, result),
                            label_place(result.strategy_bic, result),
                            label_place(result.checks ? result.checks->strategy_crossfit : "", result)}};
  if (generator != guessing) note_parameters(outcome, person, result.models[generator]);
  return outcome;
}

Recovery recovery_of(std::string condition, std::span<const SimulatedOutcome> outcomes) {
  Recovery recovery{std::move(condition), outcomes.size() / generator_count};
  for (const SimulatedOutcome& outcome : outcomes) {
    recovery.trials += outcome.trials;
    for (std::size_t method = 0; method < label_methods.size(); ++method) {
      if (const auto label = outcome.labels[method]) ++recovery.labels[method][outcome.generator][*label];
    }
  }
  recovery.trials /= outcomes.size();
  for (std::size_t model = 0; model < guessing; ++model) {
    for (std::size_t parameter = 0; parameter < recovered_parameters.size(); ++parameter) {
      TruthAndFit all;
      for (const SimulatedOutcome& outcome : outcomes) {
        if (outcome.generator != model) continue;
        std::ranges::copy(outcome.parameters[parameter].truth, std::back_inserter(all.truth));
        std::ranges::copy(outcome.parameters[parameter].fitted, std::back_inserter(all.fitted));
      }
      recovery.parameters[model][parameter] = parameter_recovery(all.truth, all.fitted);
    }
  }
  return recovery;
}

}  // namespace

std::optional<ParameterRecovery> parameter_recovery(std::span<const double> truth, std::span<const double> fitted) {
  if (truth.empty()) return std::nullopt;
  std::vector<double> errors(truth.size());
  std::ranges::transform(truth, fitted, errors.begin(), [](double one, double other) { return std::abs(one - other); });
  std::ranges::sort(errors);
  return ParameterRecovery{
      truth.size(), correlation_of(truth, fitted), correlation_of(mid_ranks(truth), mid_ranks(fitted)),
      models::median_of(errors),
      std::sqrt(std::inner_product(errors.begin(), errors.end(), errors.begin(), 0.0) / errors.size())};
}

std::vector<std::size_t> Recovery::methods() const {
  std::vector<std::size_t> used;
  for (std::size_t method = 0; method < labels.size(); ++method) {
    if (labels[method] != Confusion{}) used.push_back(method);
  }
  return used;
}

Rate Recovery::rate(std::size_t method, std::size_t generator, std::size_t label) const {
  const double count = labels[method][generator][label];
  // One more person on each side, so that a share of 0 or 1 does not claim to be exact.
  const double eased = (count + 1) / (people + 2);
  return {count / people, std::sqrt(eased * (1 - eased) / people)};
}

Rate Recovery::mean_rate(std::size_t method, std::size_t of_first, std::size_t of_second) const {
  const Rate first = rate(method, 0, of_first);
  const Rate second = rate(method, 1, of_second);
  return {std::midpoint(first.share, second.share), std::hypot(first.error, second.error) / 2};
}

std::vector<models::Model> compared_models(const DesignSet& set) {
  std::vector<models::Model> all = models_for(set.designs.front().test.design.task, set.settings);
  all.erase(all.begin() + 2, all.end());
  return all;
}

DesignScore score_designs(const DesignSet& set, const RecoveryRequest& request, const Progress& progress) {
  AnalysisSettings settings = set.settings;
  const std::vector<models::Model> compared = compared_models(set);
  settings.models = {compared[0].name(), compared[1].name()};
  models::Workers workers(settings.threads);
  const AnalysisContext context{
      .settings = settings, .workers = workers, .advance = [](double) {}, .labels_only = true};

  const std::vector<std::string> conditions = set.conditions();
  std::vector<std::vector<const PlannedDesign*>> designs(conditions.size());
  for (const PlannedDesign& design : set.designs) designs[place_of(design.condition, conditions)].push_back(&design);

  const std::size_t per_condition = request.people * generator_count;
  std::vector<SimulatedOutcome> outcomes(conditions.size() * per_condition);
  ProgressCounter counter(progress, outcomes.size());
  workers.for_each(outcomes.size(), [&](std::size_t index) {
    const auto& own = designs[index / per_condition];
    const std::size_t number = index % per_condition / generator_count;
    const std::size_t generator = index % generator_count;
    const PlannedDesign& design = *own[number % own.size()];
    const std::string id =
        fmt::format("{}/{}/{}/{}/{}", request.purpose, request.length, design.condition, generator, number);
    outcomes[index] = simulate_person(design, id, generator, request, context);
    counter.advance();
  });

  DesignScore score{.length = request.length, .all = recovery_of("", outcomes)};
  score.conditions.reserve(conditions.size());
  for (const std::string& condition : conditions) {
    score.conditions.push_back(
        recovery_of(condition, std::span(outcomes).subspan(score.conditions.size() * per_condition, per_condition)));
  }
  return score;
}

}  // namespace kindred
