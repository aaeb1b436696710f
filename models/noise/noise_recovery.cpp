#include "models/noise/noise_recovery.hpp"

#include <cmath>

#include "models/core/spread.hpp"
#include "models/fit/search.hpp"
#include "models/inference/generators.hpp"

namespace kindred::models {

void bound_as_published(Formula& formula) {
  for (Parameter& parameter : formula.parameters) {
    if (parameter.kind != Kind::sensitivity && parameter.kind != Kind::scale) continue;
    parameter.high = parameter.typical_high;
    parameter.low = parameter.high / 2000;
  }
}

std::vector<NoisyRun> run_with_noise(const Formula& formula, const NamedValues& truth, const NamedValues& fixed,
                                     std::span<const std::size_t> repeats, std::span<const Noise> forms,
                                     StreamKey key) {
  const std::size_t responses = formula.design.responses();
  const NoisyModel model(formula, truth, feature_sds(formula.design));
  std::vector<NoisyRun> runs;
  Counts counts;
  for (const Noise noise : forms) {
    NoisyRun& run = runs.emplace_back();
    RandomStream random(key.with(noise_name(noise)));
    for (std::size_t probe = 0; probe < repeats.size(); ++probe) {
      const std::size_t first = counts.size();
      counts.resize(first + responses);
      std::vector<double> predictions(repeats[probe]);
      std::vector<double> probabilities;
      for (double& prediction : predictions) {
        if (noise != Noise::none || probabilities.empty()) probabilities = model.trial(probe, noise, 1, random);
        prediction = probabilities.front();
        ++counts[first + random.choose(probabilities)];
      }
      const Spread spread = spread_of(predictions);
      run.shares.push_back(counts[first] / repeats[probe]);
      run.mean_predictions.push_back(spread.mean);
      run.prediction_sds.push_back(noise == Noise::none ? 0 : spread.sd);
    }
  }
  const Search search({{{formula, fixed}}, HUGE_VAL, Loss::nll, Problem::Units::as_given},
                      std::span(counts).first(counts.size() / forms.size()));
  const std::vector<Fit> fits = search.fit(counts, Effort::quick);
  for (std::size_t form = 0; form < runs.size(); ++form)
    runs[form].estimates = search.problem().parameters_at(fits[form].point, 0);
  return runs;
}

}  // namespace kindred::models
