#include <fmt/format.h>

#include <fstream>
#include <numeric>

#include "models/fit/apply.hpp"
#include "models/fit/kernel.hpp"
#include "models/library/catalogue.hpp"
#include "runtime/analysis/choices/training_segments.hpp"
#include "runtime/planning/designs.hpp"
#include "tools/benchmark/baseline/reference.hpp"
#include "tools/benchmark/measure.hpp"
#include "tools/benchmark/samples.hpp"
#include "tools/benchmark/sections.hpp"

namespace kindred::benchmark {
namespace {

using models::Parameter;

const std::vector<std::string> learners{"alcove", "sustain"};

TestTaken sequence_of(Participant participant) {
  const AnalysisSettings settings{.models = learners};
  settle_prototypes(participant, settings);
  return learning_sequence(participant, settings);
}

std::vector<Parameter> parameters_of(const std::string& model, const TestTaken& test) {
  return models::find_model(model).formula(test.design).parameters;
}

// Classic differential evolution (rand/1/bin; Storn & Price, 1997), over all four parameters on log scales. It has only
// the model's predictions in common with Kindred's search.
class Evolution {
 public:
  Evolution(const std::string& model, const TestTaken& test)
      : counts_(test.counts),
        fitter_(models::fitter_for(models::find_model(model), {{test.design}, test.counts})),
        parameters_(parameters_of(model, test)) {}

  double best_loss(std::size_t generations, models::RandomStream& random) const {
    constexpr std::size_t members = 128;
    const std::size_t size = parameters_.size();
    std::vector<double> places(members * size);
    for (double& place : places) place = random.uniform();
    std::vector<double> losses = losses_at(places);
    for (; generations > 0; --generations) {
      std::vector<double> trials = places;
      for (std::size_t member = 0; member < members; ++member) {
        const std::array others{random.below(members), random.below(members), random.below(members)};
        const std::size_t forced = random.below(size);
        const double weight = random.uniform(0.4, 0.9);
        for (std::size_t k = 0; k < size; ++k) {
          const auto of = [&](std::size_t other) { return places[others.at(other) * size + k]; };
          if (k == forced || random.uniform() < 0.9)
            trials[member * size + k] = std::clamp(of(0) + weight * (of(1) - of(2)), 0.0, 1.0);
        }
      }
      const std::vector<double> found = losses_at(trials);
      for (std::size_t member = 0; member < members; ++member) {
        if (!(found[member] <= losses[member])) continue;
        losses[member] = found[member];
        std::copy_n(&trials[member * size], size, &places[member * size]);
      }
    }
    return std::ranges::min(losses);
  }

 private:
  [[nodiscard]] std::vector<double> losses_at(std::vector<double> places) const {
    for (std::size_t i = 0; i < places.size(); ++i) {
      const Parameter& parameter = parameters_[i % parameters_.size()];
      const double decades = parameter.name == "rate_a" ? 1e6 : 1e3;
      places[i] = std::lerp(parameter.low, parameter.high, (std::pow(decades, places[i]) - 1) / (decades - 1));
    }
    const std::size_t count = places.size() / parameters_.size();
    const std::vector<double> logs = fitter_->predict(places, count).log_probabilities;
    std::vector<double> losses(count);
    for (std::size_t i = 0; i < count; ++i)
      losses[i] = -std::inner_product(counts_.begin(), counts_.end(), &logs[i * counts_.size()], 0.0);
    return losses;
  }

  models::Counts counts_;
  std::unique_ptr<models::Fitter> fitter_;
  std::vector<Parameter> parameters_;
};

void print_trial_costs() {
  constexpr std::size_t sets = 4096;
  const Study study = load_study("configs/shepard.json");
  fmt::print("| Target | Model | ns for a trial, with one set of parameters |\n|---|---|--:|\n");
  for (const std::string& target : models::simd_targets()) {
    models::use_simd_target(target);
    for (const std::string& model : learners) {
      double seconds = 0;
      double trials = 0;
      for (const Cell& cell : study.cells) {
        const TestTaken test =
            design_of(draw_schedule(study, cell, 1), Role::learning, {.models = learners}).value().test;
        const auto fitter = models::fitter_for(models::find_model(model), {{test.design}, test.counts});
        models::RandomStream random{models::StreamKey(1)};
        std::vector<double> points;
        for (std::size_t set = 0; set < 64; ++set) {
          for (const Parameter& parameter : parameters_of(model, test))
            points.push_back(random.uniform(parameter.typical_low, parameter.typical_high));
        }
        seconds += measure([&] {
                     for (std::size_t done = 0; done < sets; done += 64) std::ignore = fitter->predict(points, 64);
                   }).cpu;
        trials += 1.0 * sets * test.design.probes.size();
      }
      fmt::print("| {} | {} | {:.1f} |\n", target, model, 1e9 * seconds / trials);
    }
  }
  models::use_simd_target("");
}

}  // namespace

void learning(const LearningOptions& options) {
  print_trial_costs();
  std::vector<std::string> ids;
  std::vector<TestTaken> people;
  for (const Participant& participant : read_table(options.table)) {
    ids.push_back(participant.id);
    people.push_back(sequence_of(participant));
  }
  std::map<std::string, double> known;
  std::ifstream cache(options.cache);
  for (std::string key; cache >> key;) cache >> known[key];

  models::Workers workers(0);
  fmt::print(
      "\n| Model | People | Seconds | Evaluations for each | Reach the best of {} | Better | Worst miss "
      "|\n|---|--:|--:|--:|--:|--:|--:|\n",
      options.runs * options.generations * 128);
  for (const std::string& model : learners) {
    std::vector<models::Fit> fits(people.size());
    const Cost cost = measure([&] {
      workers.for_each(people.size(), [&](std::size_t i) {
        fits[i] = models::fitter_for(models::find_model(model), {{people[i].design}, people[i].counts})
                      ->fit(people[i].counts)
                      .front();
      });
    });
    Tally tally;
    double evaluations = 0;
    std::mutex mutex;
    workers.for_each(people.size(), [&](std::size_t i) {
      const std::string key =
          fmt::format("{}/{}/{}/{}/{}", options.table.string(), model, ids[i], options.runs, options.generations);
      double best = known.contains(key) ? known.at(key) : HUGE_VAL;
      models::RandomStream random(models::StreamKey(1).with(ids[i]));
      for (std::size_t run = 0; run < options.runs && !known.contains(key); ++run)
        best = std::min(best, Evolution(model, people[i]).best_loss(options.generations, random));
      const std::scoped_lock lock(mutex);
      if (!known.contains(key)) std::ofstream(options.cache, std::ios::app) << fmt::format("{} {}\n", key, best);
      tally.add(fits[i].loss, best);
      evaluations += fits[i].starts;
    });
    fmt::print("| {} | {} | {:.1f} | {:.0f} | {} | {} | {:.2f} |\n", model, people.size(), cost.wall,
               evaluations / people.size(), tally.found, tally.better, tally.worst_miss);
  }
}

}  // namespace kindred::benchmark
