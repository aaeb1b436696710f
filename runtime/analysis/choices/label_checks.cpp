#include "runtime/analysis/choices/label_checks.hpp"

#include <cmath>
#include <numeric>

#include "models/fit/search.hpp"
#include "models/inference/cross_fitting.hpp"
#include "models/inference/generators.hpp"
#include "models/inference/marginal_likelihood.hpp"
#include "models/inference/priors.hpp"
#include "models/inference/resampling.hpp"
#include "runtime/analysis/distributions.hpp"

namespace kindred {
namespace {

class LabelChecker {
 public:
  LabelChecker(const Comparison& comparison, const AnalysisContext& context)
      : compared_(comparison),
        context_(context),
        test_(comparison.fitting.test()),
        block_(comparison.fitting.block()),
        first_cell_(problem(0).blocks()[block_].first_count),
        simulations_(context.settings.simulations) {}

  void cross_fit(LabelChecks& checks) const {
    checks.difference = difference(compared_.fits[0], compared_.fits[1]);
    std::array<std::vector<double>, 2> differences;
    for (const std::size_t generator : {0, 1}) {
      const std::vector<double> predicted = predict(generator, compared_.fits[generator].point);
      const auto draw = [&](std::size_t /*replicate*/, models::RandomStream& random, std::span<double> counts) {
        models::draw_responses(predicted, test_.counts, test_.responses.size(), random, counts);
      };
      for (const auto& [first, second] : refit(compared_.key.with("cross-fit").with(generator), simulations_, draw)) {
        differences[generator].push_back(difference(first, second));
      }
    }
    checks.simulated = histograms_beside(differences, checks.difference);

    // Near even odds, a squared deviation costs about twice its item's trials in log-likelihood.
    const double to_nll = context_.settings.least_squares ? 2 * test_.answered / test_.design.probes.size() : 1;
    for (std::vector<double>& values : differences) {
      for (double& value : values) value *= to_nll;
    }
    checks.first_probability =
        models::first_model_probability(checks.difference * to_nll, differences[0], differences[1]);
  }

  void bootstrap(PhaseResult& result) const {
    std::vector<std::size_t> trials;
    for (std::size_t cell = 0; cell < test_.counts.size(); ++cell)
      trials.insert(trials.end(), std::llround(test_.counts[cell]), cell);
    const models::StreamKey key = compared_.key.with("bootstrap");
    const Draw resample = [&](std::size_t /*replicate*/, models::RandomStream& random, std::span<double> counts) {
      std::ranges::fill(counts, 0);
      for (std::size_t left = trials.size(); left > 0; --left) ++counts[trials[random.below(trials.size())]];
    };
    const auto samples = refit(key, simulations_, resample);
    const double tie = 10 * compared_.rule.tie;  // these fits are quick ones
    std::vector<double> differences;
    for (const auto& [first, second] : samples) {
      result.checks->first_wins += differences.emplace_back(difference(first, second)) > tie ? 1 : 0;
      result.checks->second_wins += differences.back() < -tie ? 1 : 0;
    }
    result.checks->first_wins /= samples.size();
    result.checks->second_wins /= samples.size();
    result.checks->difference_interval = central_interval(differences);
    for (const std::size_t model : {0, 1}) {
      // Where the best fit is a plateau, a descent stops at its near edge. An interval must reach its far one too.
      const auto kernel = models::make_kernel(problem(model), models::Precision::exact);
      std::vector<std::vector<double>> near;
      std::vector<std::vector<double>> far;
      models::Counts counts(problem(model).count_size());
      for (const FitPair& sample : samples) {
        fill(key, near.size(), resample, counts);
        far.push_back(models::plateau_end(problem(model), *kernel, near.emplace_back(sample[model].point), counts));
      }
      auto& named = result.models[model].intervals = intervals(model, near);
      const auto further = intervals(model, far);
      for (std::size_t i = 0; i < named.size(); ++i) {
        named[i].second = {std::min(named[i].second.low, further[i].second.low),
                           std::max(named[i].second.high, further[i].second.high)};
      }
    }
  }

  // Up to ten folds. An item is held out with all its trials, though a training item stays in memory.
  void cross_validate(PhaseResult& result) const {
    const std::size_t responses = test_.responses.size();
    std::map<models::Stimulus, std::size_t> places;
    for (const models::Probe& probe : test_.design.probes) places.try_emplace(probe.features, places.size());
    if (places.size() < 2) return;
    const std::size_t folds = std::min<std::size_t>(10, places.size());
    std::vector<std::size_t> order(places.size());
    std::iota(order.begin(), order.end(), 0);
    models::RandomStream(compared_.key.with("folds")).shuffle(order);
    const auto fold_of = [&](std::size_t probe) {
      return order[places.at(test_.design.probes[probe].features)] % folds;
    };

    const auto fits =
        refit(compared_.key, folds, [&](std::size_t fold, models::RandomStream& /*random*/, std::span<double> counts) {
          for (std::size_t cell = 0; cell < counts.size(); ++cell)
            counts[cell] = fold_of(cell / responses) == fold ? 0 : counts[cell];
        });
    for (const std::size_t model : {0, 1}) {
      CrossValidation& score = result.models[model].cross_validation.emplace();
      for (std::size_t fold = 0; fold < folds; ++fold) {
        const std::vector<double> predicted = predict(model, fits[fold][model].point);
        for (std::size_t probe = 0; probe < test_.design.probes.size(); ++probe) {
          if (fold_of(probe) == fold)
            add_held_out(score, std::span(predicted).subspan(probe * responses, responses), probe);
        }
      }
    }
  }

  void weigh_evidence(LabelChecks& checks) const {
    std::array<models::Estimate, 2> evidence;
    context_.workers.for_each(2, [&](std::size_t model) {
      evidence[model] = models::log_marginal_likelihood(problem(model), compared_.fitting.counts(), 10 * simulations_,
                                                        compared_.key.with("evidence").with(model));
    });
    checks.log_bayes_factor = evidence[0].value - evidence[1].value;
    checks.log_bayes_factor_error = std::hypot(evidence[0].error, evidence[1].error);
  }

  // A study pools these over its people, so each needs only a few. Shuffles stand in for guessers.
  void count_confusions(Confusion& confusion) const {
    const std::size_t people = (simulations_ + 4) / 5;
    const std::size_t shuffles = std::min<std::size_t>(compared_.shuffled[0].size(), 1000);
    std::array<std::vector<double>, 2> null;
    for (const std::size_t model : {0, 1})
      null[model].assign(compared_.shuffled[model].begin(), compared_.shuffled[model].begin() + shuffles);
    const auto tally = [&](std::size_t kind, std::array<double, 2> losses) {
      ++confusion[kind][static_cast<std::size_t>(models::permutation_test(losses, null, compared_.rule).label)];
    };
    for (const std::size_t generator : {0, 1}) {
      const models::StreamKey key = compared_.key.with("confusion").with(generator);
      models::Prior prior(problem(generator), models::Prior::Breadth::typical, compared_.fitting.counts());
      models::RandomStream parameters(key.with("parameters"));
      std::vector<double> uniforms(people * prior.dimensions());
      for (double& uniform : uniforms) uniform = parameters.uniform();
      const std::vector<double> predicted = prior.predict(uniforms).log_probabilities;
      const auto draw = [&](std::size_t person, models::RandomStream& random, std::span<double> counts) {
        const auto own = std::span(predicted).subspan(person * problem(generator).count_size() + first_cell_);
        models::draw_responses(own, test_.counts, test_.responses.size(), random, counts);
      };
      for (const auto& [first, second] : refit(key, people, draw))
        tally(generator, {first.block_losses[block_], second.block_losses[block_]});
    }
    for (std::size_t shuffle = 0; shuffle < std::min(people, shuffles); ++shuffle)
      tally(2, {null[0][shuffle], null[1][shuffle]});
  }

 private:
  using FitPair = std::array<models::Fit, 2>;
  using Draw = std::function<void(std::size_t replicate, models::RandomStream&, std::span<double> counts)>;

  [[nodiscard]] const models::Problem& problem(std::size_t model) const {
    return dynamic_cast<const models::Search&>(*compared_.fitters[model]).problem();
  }

  [[nodiscard]] double difference(const models::Fit& first, const models::Fit& second) const {
    return second.block_losses[block_] - first.block_losses[block_];
  }

  // This test's log-probabilities.
  [[nodiscard]] std::vector<double> predict(std::size_t model, std::span<const double> point) const {
    const auto all = models::make_kernel(problem(model), models::Precision::exact)->predict(point, 1).log_probabilities;
    const auto own = problem(model).blocks()[block_].counts_in(all);
    return {own.begin(), own.end()};
  }

  // `draw` is handed this test's own responses, to change.
  void fill(models::StreamKey key, std::size_t replicate, const Draw& draw, std::span<double> counts) const {
    models::RandomStream random(key.with(replicate));
    std::ranges::copy(compared_.fitting.counts(), counts.begin());
    draw(replicate, random, counts.subspan(first_cell_, test_.counts.size()));
  }

  [[nodiscard]] std::vector<FitPair> refit(models::StreamKey key, std::size_t replicates, const Draw& draw) const {
    std::vector<FitPair> fits(replicates);
    models::fit_replicates(
        compared_.fitters,
        {.replicates = replicates,
         .cells = compared_.fitting.counts().size(),
         .draw = [&](std::size_t replicate, std::span<double> counts) { fill(key, replicate, draw, counts); },
         .keep = [&](std::size_t replicate, std::size_t model,
                     const models::Fit& fit) { fits[replicate][model] = fit; },
         .advance = [&](std::size_t /*done*/) { context_.advance(0); },
         .effort = models::Effort::quick},
        context_.workers);
    return fits;
  }

  [[nodiscard]] std::vector<std::pair<std::string, Interval>> intervals(
      std::size_t model, std::span<const std::vector<double>> points) const {
    const models::Block& block = problem(model).blocks()[block_];
    const std::vector<models::Parameter>& parameters = block.formula.parameters;
    std::vector<std::vector<double>> drawn(parameters.size());
    for (const std::vector<double>& point : points) {
      const std::vector<double> values = problem(model).parameters_at(point, block_);
      const std::vector<double> weights = compared_.fitting.weights(compared_.fitters[model]->estimates(point, block_));
      auto weight = weights.begin();
      for (std::size_t i = 0; i < values.size(); ++i)
        drawn[i].push_back(parameters[i].kind == models::Kind::weight ? *weight++ : values[i]);
    }
    std::vector<std::pair<std::string, Interval>> named;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const bool borrowed = parameters[i].kind == models::Kind::weight && problem(model).attention_size() == 0;
      if (borrowed || parameters[i].kind == models::Kind::discrete ||
          context_.settings.fixed.contains(parameters[i].name))
        continue;
      named.emplace_back(parameters[i].name, central_interval(drawn[i]));
    }
    return named;
  }

  void add_held_out(CrossValidation& score, std::span<const double> log_probabilities, std::size_t probe) const {
    const auto likeliest = [top = std::ranges::max(log_probabilities)](double value) { return value > top - 1e-9; };
    double squares = 0;
    for (const double value : log_probabilities) squares += std::exp(2 * value);
    for (std::size_t r = 0; r < log_probabilities.size(); ++r) {
      const double share = test_.counts[probe * log_probabilities.size() + r] / test_.answered;
      if (likeliest(log_probabilities[r]))
        score.accuracy += share / std::ranges::count_if(log_probabilities, likeliest);
      score.brier += share * (1 - 2 * std::exp(log_probabilities[r]) + squares) / 2;
    }
  }

  const Comparison& compared_;
  const AnalysisContext& context_;
  const TestTaken& test_;
  std::size_t block_;
  std::size_t first_cell_;
  std::size_t simulations_;
};

}  // namespace

void check_label(PhaseResult& result, const Comparison& comparison, const AnalysisContext& context) {
  const LabelChecker checker(comparison, context);
  LabelChecks& checks = result.checks.emplace();
  const std::array<std::function<void()>, 5> tasks{
      [&] { checker.cross_fit(checks); }, [&] { checker.bootstrap(result); }, [&] { checker.weigh_evidence(checks); },
      [&] { checker.cross_validate(result); },
      [&] {
        if (!comparison.shuffled.empty()) checker.count_confusions(checks.confusion);
      }};
  context.workers.for_each(context.labels_only ? 1 : tasks.size(), [&](std::size_t task) { tasks[task](); });

  checks.strategy_crossfit =
      result.strategy == chance_label ? result.strategy : result.models[checks.first_probability >= 0.5 ? 0 : 1].model;
  if (result.strategy == result.models[0].model) checks.reliability = checks.first_probability;
  if (result.strategy == result.models[1].model) checks.reliability = 1 - checks.first_probability;
}

}  // namespace kindred
