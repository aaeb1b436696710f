#include "runtime/planning/recovery.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/core/spread.hpp"
#include "models/inference/generators.hpp"
#include "models/verdict/rule_strategy.hpp"
#include "runtime/analysis/choices/model_choice.hpp"
#include "runtime/analysis/choices/model_result.hpp"
#include "runtime/analysis/choices/verdict.hpp"
#include "runtime/analysis/statistics.hpp"
#include "runtime/common/text.hpp"
#include "runtime/planning/adaptive_designs.hpp"
#include "runtime/session/item_chooser.hpp"

namespace kindred {
namespace {

struct TruthAndFit {
  std::vector<double> truth;
  std::vector<double> fitted;
};

struct SimulatedOutcome {
  std::size_t generator = 0;
  double trials = 0;
  std::array<std::string, label_methods.size()> labels;
  std::vector<std::tuple<std::string, double, double>> parameters;  // each name, true value and estimate
  std::vector<double> probabilities;                                // of each strategy, by the verdict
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
  models::Counts counts(test.counts.size());
  for (const std::size_t probe : trials) ++counts[probe * responses];
  return with_counts(test, counts);
}

void note_parameters(SimulatedOutcome& outcome, const models::Formula& formula, const models::NamedValues& person,
                     const ModelResult& fit, const models::NamedValues& fixed) {
  const auto best = named_parameters(fit);
  for (const bool median : {false, true}) {
    for (const auto& [name, value] : best) {
      const models::Parameter& parameter = formula.parameters[formula.find(name).value()];
      const bool weight = parameter.kind == models::Parameter::Kind::weight;
      if (parameter.kind == models::Parameter::Kind::discrete || (!weight && fixed.contains(name))) continue;
      const std::string pooled = weight ? "weights" : name;
      // Where the best c is 0, the fitted weights mean nothing.
      if (!median && !(weight && fit.c == 0.0)) outcome.parameters.emplace_back(pooled, person.at(name), value);
      if (const PosteriorParameter* const posterior = fit.posterior_of(name); median && posterior != nullptr)
        outcome.parameters.emplace_back(pooled + "_median", person.at(name), posterior->median);
    }
  }
}

std::vector<std::pair<std::string, ParameterRecovery>> recovery_of_parameters(
    std::span<const SimulatedOutcome> outcomes, std::size_t model) {
  std::vector<std::string> names;
  std::map<std::size_t, TruthAndFit> pairs;
  for (const SimulatedOutcome& outcome : outcomes) {
    if (outcome.generator != model) continue;
    for (const auto& [name, truth, estimate] : outcome.parameters) {
      TruthAndFit& own = pairs[place_among(names, name)];
      own.truth.push_back(truth);
      own.fitted.push_back(estimate);
    }
  }
  std::vector<std::pair<std::string, ParameterRecovery>> found;
  found.reserve(pairs.size());
  for (const auto& [place, own] : pairs)
    found.emplace_back(names[place], parameter_recovery(own.truth, own.fitted).value());
  return found;
}

SimulatedOutcome simulate_person(const PlannedDesign& design, const std::string& id, std::size_t generator,
                                 const RecoveryRequest& request, const AnalysisContext& context,
                                 StrategyTables& tables) {
  models::RandomStream random(models::StreamKey(context.settings.seed).with(id).with("person"));
  std::vector<TestTaken> tests{design.adaptive || design.test.role == Role::learning
                                   ? design.test
                                   : with_length(design.test, request.length, random)};
  if (design.partner) tests.push_back(*design.partner);
  const std::vector<models::Model> chosen = models_for(design.test, context.settings);
  const bool follows_model = generator < chosen.size();
  const bool follows_rule = !follows_model && candidate_names(design.test, context.settings)[generator] == rule_label;
  models::NamedValues person = context.settings.fixed;
  for (TestTaken& test : tests) {
    std::vector<double> probabilities(test.design.probes.size() * test.responses.size(), 1.0 / test.responses.size());
    if (follows_model) {
      const models::Model& model = chosen[generator];
      person.merge(draw_person(model, test.design, request.c, random, person));
      probabilities = response_probabilities(model, test.design, person);
    } else if (follows_rule && test.role != Role::recognition) {
      probabilities = models::draw_rule_user(test.design, random);
    }
    if (design.adaptive && &test == tests.data()) {
      test = answered_adaptively(design, request.length, tables.of(test.design), probabilities, random);
    } else {
      models::draw_answers(probabilities, test.counts, test.responses.size(), random, test.counts);
    }
  }

  const Participant participant{.id = id, .feature_names = design.participant.feature_names};
  const PhaseResult result = analyze_test(participant, tests.front(), tests, context);
  SimulatedOutcome outcome{
      generator,
      result.trials,
      {result.verdict ? result.verdict->best().name : "", result.strategy, result.strategy_aic, result.strategy_bic}};
  if (result.verdict) {
    for (const Candidate& candidate : result.verdict->candidates)
      outcome.probabilities.push_back(candidate.probability);
  }
  if (follows_model)
    note_parameters(outcome, chosen[generator].formula(design.test.design), person, result.models[generator],
                    context.settings.fixed);
  return outcome;
}

Recovery recovery_of(std::string condition, std::span<const SimulatedOutcome> outcomes,
                     const std::vector<std::string>& kinds, std::size_t models) {
  Recovery recovery{.condition = std::move(condition), .people = outcomes.size() / kinds.size(), .kinds = kinds};
  for (const SimulatedOutcome& outcome : outcomes) {
    recovery.trials += outcome.trials;
    recovery.verdicts.resize(kinds.size());
    if (!outcome.probabilities.empty()) recovery.verdicts[outcome.generator].push_back(outcome.probabilities);
    for (std::size_t method = 0; method < label_methods.size(); ++method) {
      if (outcome.labels[method].empty()) continue;
      recovery.labels[method].resize(kinds.size());
      ++recovery.labels[method][outcome.generator][outcome.labels[method]];
    }
  }
  recovery.trials /= outcomes.size();
  for (std::size_t model = 0; model < models; ++model)
    recovery.parameters.push_back(recovery_of_parameters(outcomes, model));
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
    if (!labels[method].empty()) used.push_back(method);
  }
  return used;
}

std::vector<std::string> Recovery::labels_of(std::size_t method) const {
  if (method == 0) return kinds;
  std::vector<std::string> names(kinds.begin(),
                                 kinds.begin() + (label_methods[method] == "permutation" ? 2 : model_count()));
  names.insert(names.end(), {std::string(comparable_label), std::string(chance_label)});
  return names;
}

const ParameterRecovery* Recovery::recovered(std::size_t model, std::string_view parameter) const {
  const auto found = std::ranges::find(parameters[model], parameter, &std::pair<std::string, ParameterRecovery>::first);
  return found == parameters[model].end() ? nullptr : &found->second;
}

Rate rate_of(double count, double total) {
  // One more on each side, so that a share of 0 or 1 does not claim to be exact.
  const double eased = (count + 1) / (total + 2);
  return {count / total, std::sqrt(eased * (1 - eased) / total)};
}

Rate Recovery::rate(std::size_t method, std::size_t generator, const std::string& label) const {
  const auto& given = labels[method].at(generator);
  return rate_of(given.contains(label) ? given.at(label) : 0, people);
}

Rate Recovery::mean_rate(std::size_t method, const std::string& label) const {
  const std::size_t learners = kinds.size() - 1;
  Rate mean;
  for (std::size_t generator = 0; generator < learners; ++generator) {
    const Rate own = rate(method, generator, label.empty() ? kinds[generator] : label);
    mean = {mean.share + own.share / learners, std::hypot(mean.error, own.error / learners)};
  }
  return mean;
}

DesignScore score_designs(const DesignSet& set, const RecoveryRequest& request, const Progress& progress) {
  AnalysisSettings settings = set.settings;
  const std::vector<models::Model> compared = models_for(set.designs.front().test, settings);
  settings.models.resize(compared.size());
  std::ranges::transform(compared, settings.models.begin(), &models::Model::name);
  models::Workers workers(settings.threads);
  const AnalysisContext context{
      .settings = settings, .workers = workers, .advance = [](double) {}, .labels_only = true};

  const std::vector<std::string> conditions = set.conditions();
  std::vector<std::vector<const PlannedDesign*>> designs(conditions.size());
  for (const PlannedDesign& design : set.designs) designs[place_of(design.condition, conditions)].push_back(&design);

  const std::vector<std::string> kinds = candidate_names(set.designs.front().test, settings);
  const std::size_t per_condition = request.people * kinds.size();
  std::vector<SimulatedOutcome> outcomes(conditions.size() * per_condition);
  ProgressCounter counter(progress, outcomes.size());
  // People of one design come together, so that an adaptive test's predictions are made once.
  std::vector<std::size_t> order(outcomes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) {
    return std::pair(index / per_condition,
                     index % per_condition / kinds.size() % designs[index / per_condition].size());
  });
  StrategyTables tables(settings);
  workers.for_each(outcomes.size(), [&](std::size_t turn) {
    const std::size_t index = order[turn];
    const auto& own = designs[index / per_condition];
    const std::size_t number = index % per_condition / kinds.size();
    const std::size_t generator = index % kinds.size();
    const PlannedDesign& design = *own[number % own.size()];
    const std::string id =
        fmt::format("{}/{}/{}/{}/{}", request.purpose, request.length, design.condition, generator, number);
    outcomes[index] = simulate_person(design, id, generator, request, context, tables);
    counter.advance();
  });

  DesignScore score{.length = request.length, .all = recovery_of("", outcomes, kinds, compared.size())};
  score.conditions.reserve(conditions.size());
  for (const std::string& condition : conditions) {
    score.conditions.push_back(
        recovery_of(condition, std::span(outcomes).subspan(score.conditions.size() * per_condition, per_condition),
                    kinds, compared.size()));
  }
  return score;
}

}  // namespace kindred
