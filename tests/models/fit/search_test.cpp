#include "models/fit/search.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

#include "models/library/catalogue.hpp"
#include "tests/models/cases.hpp"

namespace kindred::models::cases {
namespace {

Fit best_fit(const Problem& problem, const Counts& counts) { return Search(problem, counts).fit(counts).front(); }

// The counts that so many trials of each probe give on average.
Counts expected_counts(const oracle::Prediction& prediction, double trials) {
  Counts counts;
  counts.reserve(prediction.log_probabilities.size());
  for (const oracle::Real value : prediction.log_probabilities) counts.push_back(trials * std::exp(value));
  return counts;
}

oracle::Values typical_values(const Formula& formula, RandomStream& random) {
  oracle::Values values;
  for (const Parameter& parameter : formula.parameters) {
    values[parameter.name] =
        random.uniform(parameter.typical_low, (parameter.typical_low + parameter.typical_high) / 2);
  }
  std::map<Kind, double> sums;
  for (const Parameter& parameter : formula.parameters) sums[parameter.kind] += values[parameter.name];
  for (const Parameter& parameter : formula.parameters) {
    double& value = values[parameter.name];
    if (parameter.kind == Kind::weight || parameter.kind == Kind::share) value /= sums[parameter.kind];
    if (parameter.kind == Kind::discrete) value = parameter.high;
  }
  if (values.contains("log_k")) values["log_k"] = -2;
  return values;
}

void check_bounds(const Formula& formula, const oracle::Values& values, double max_c) {
  std::map<Kind, double> sums;
  for (const Parameter& parameter : formula.parameters) {
    const double value = values.at(parameter.name);
    CHECK(value >= (parameter.kind == Kind::share ? 0 : parameter.low));
    CHECK(value <= (parameter.kind == Kind::sensitivity ? std::min(max_c, parameter.high) : parameter.high));
    if (parameter.kind == Kind::weight || parameter.kind == Kind::share) sums[parameter.kind] += value;
  }
  for (const auto& [kind, sum] : sums) CHECK(sum == doctest::Approx(1).epsilon(1e-12));
}

void check_recovery(const std::string& model, const Design& design, Loss loss, RandomStream& random) {
  INFO(model, ", ssd: ", loss == Loss::ssd);
  const Problem problem = free_problem(model, design, 700, loss);
  const auto truth = oracle::predict(model, design, typical_values(problem.blocks()[0].formula, random));
  const Counts counts = expected_counts(truth, 1000);
  const Fit fit = best_fit(problem, counts);
  if (loss == Loss::nll) CHECK(fit.loss - truth.nll(counts) < 0.01);
  const Counts fitted = expected_counts(expected_at(model, problem, fit.point), 1000);
  CHECK(std::ranges::equal(fitted, counts, [](double a, double b) { return std::abs(a - b) < 2; }));
}

TEST_CASE("A fit does not depend on its neighbours in a batch, to the last bit") {
  constexpr std::size_t sets = 19;  // more than the widest vector has lanes
  RandomStream random(StreamKey(11));
  for (const Shape& shape : {Shape{}, Shape{Task::recognition}, Shape{Task::categorization, 3, 3, true}}) {
    const Design design = random_design(shape, random);
    for (const std::string& model : some_models_for(design, 3, random)) {
      INFO(model, ", ", describe(shape));
      const Problem problem = free_problem(model, design, 700, random.below(3) == 0 ? Loss::ssd : Loss::nll);
      const std::size_t cells = problem.count_size();
      const Counts counts = random_counts(sets * cells, random);
      on_every_simd_target([&] {
        const Search search(problem, std::span(counts).first(cells));
        const std::vector<Fit> together = search.fit(counts);
        for (std::size_t set = 0; set < sets; set += 2) {
          const Fit alone = search.fit(std::span(counts).subspan(set * cells, cells)).front();
          CHECK(alone.loss == together[set].loss);
          CHECK(alone.point == together[set].point);
        }
      });
    }
  }
}

TEST_CASE("A fit keeps within its bounds, max-c included, and its parameters give its loss") {
  RandomStream random(StreamKey(12));
  for (const Task task : both_tasks) {
    const Design design = random_design({.task = task, .features = 6}, random);
    for (const std::string& model : catalogue_for(design)) {
      const Formula formula = free_problem(model, design).blocks()[0].formula;
      const Counts strong = expected_counts(oracle::predict(model, design, typical_values(formula, random)), 50);
      const double max_c = std::array{0.001, 2.0, 20.0, 700.0}[random.below(4)];
      const Counts counts = random.below(2) == 0 ? strong : random_counts(strong.size(), random);
      const Loss loss = random.below(3) == 0 ? Loss::ssd : Loss::nll;
      INFO(model, ", max-c ", max_c, ", ssd: ", loss == Loss::ssd);
      const Problem problem = free_problem(model, design, max_c, loss);
      const Fit fit = best_fit(problem, counts);
      if (std::ranges::count(expected_at(model, problem, fit.point).vanishes, true) == 0) {
        CHECK(std::abs(fit.loss - expected_loss(model, problem, fit.point, counts, loss)) < 1e-8);
      }
      check_bounds(formula, values_at(problem, fit.point), max_c);
    }
  }
}

TEST_CASE("Responses that a model can predict perfectly are fitted to below 1e-5") {
  RandomStream random(StreamKey(13));
  for (const Task task : both_tasks) {
    for (const std::size_t features : {4, 8, 10}) {
      Design design = random_design({.task = task, .features = features, .probes = 30}, random);
      design.prototypes = {Stimulus(features, 1), Stimulus(features, 0)};
      design.memories = {{{design.prototypes[0], {1, 0}}, {design.prototypes[1], {0, 1}}}};
      // The first response goes to items with most of three features, or, in recognition, with all three alike.
      Counts counts;
      for (const Probe& probe : design.probes) {
        const double ones = probe.features[0] + probe.features[1] + probe.features[2];
        const bool first = task == Task::recognition ? ones == 0 || ones == 3 : ones >= 2;
        counts.insert(counts.end(), {first ? 2.0 : 0, first ? 0 : 2.0});
      }
      for (const std::string& model : some_models_for(design, 15, random)) {
        // The others cannot become certain of these responses.
        if (model.find("softmax") != model.npos ||
            !(model.starts_with("prototype") || model.starts_with("exemplar") || model.starts_with("blend")))
          continue;
        INFO(model, ", ", describe({task, features}));
        CHECK(best_fit(free_problem(model, design), counts).loss < 1e-5);
      }
    }
  }
}

TEST_CASE("Large counts give back the probabilities that generated them") {
  RandomStream random(StreamKey(14));
  for (const Task task : both_tasks) {
    for (const Shape& shape :
         {Shape{task, 4, 2, false, 1, 30}, Shape{task, 6, 3, false, 2, 40}, Shape{task, 3, 3, true, 1, 30},
          Shape{task, 32, 2, false, 1, 80}, Shape{task, 2, 2, true, 1, 30, true, false},
          Shape{task, 3, 2, true, 1, 30, true, true}, Shape{task, 4, 2, false, 1, 30, false, true}}) {
      INFO(describe(shape));
      const Design design = random_design(shape, random);
      // The whole catalogue on the commonest kind of design, and a sample of it on the others.
      const bool common = shape.features == 4 && !shape.gaussian;
      for (const std::string& model : some_models_for(design, common ? 200 : 3, random)) {
        check_recovery(model, design, Loss::nll, random);
        if (common && random.below(3) == 0) check_recovery(model, design, Loss::ssd, random);
      }
    }
  }
}

// The loss after the descent in double precision that finishes other fits.
double loss_from(const Problem& problem, Kernel& kernel, std::vector<double> point, std::span<const double> counts) {
  const DescentOptions options{.tolerance = fit_accuracy / 100, .damping = 1e-3, .max_steps = 300, .memory = 0.8};
  Attempt attempt{counts.data(), point.data(), &options};
  descend(kernel, {&attempt, 1});
  return attempt.loss / problem.loss_scale();
}

TEST_CASE("A fit that single precision finished leaves nothing for double precision to gain, with few trials or many") {
  constexpr std::size_t sets = 12;
  RandomStream random(StreamKey(22));
  for (const Task task : both_tasks) {
    for (const std::string model : {"prototype", "exemplar"}) {
      const Problem problem = free_problem(model, random_design({.task = task, .features = 8, .probes = 40}, random));
      const auto kernel = make_kernel(problem, Precision::exact);
      for (const double times : {1, 30, 5000}) {
        INFO(model, ", counts times ", times);
        Counts counts = random_counts(sets * problem.count_size(), random);
        for (double& count : counts) count *= times;
        std::span<const double> left = counts;
        for (const Fit& fit : Search(problem, left.first(problem.count_size())).fit(counts)) {
          CHECK(fit.loss - loss_from(problem, *kernel, fit.point, left) < fit_accuracy);
          left = left.subspan(problem.count_size());
        }
      }
    }
  }
}

TEST_CASE("With gamma, guessing or shared weights, noise is nearly always fitted as well as from 60 random starts") {
  constexpr std::size_t sets = 12;
  RandomStream random(StreamKey(23));
  const Design first = random_design({.features = 6, .probes = 24}, random);
  const Design second = random_design({.task = Task::recognition, .features = 6, .probes = 24}, random);
  const Model exemplar = find_model("exemplar");
  for (const Problem& problem : {free_problem("exemplar+gamma", first), free_problem("exemplar+gamma", second),
                                 free_problem("exemplar+guess", first),
                                 Problem({{exemplar.formula(first), {}}, {exemplar.formula(second), {}}}, 700)}) {
    const auto kernel = make_kernel(problem, Precision::exact);
    const Counts counts = random_counts(sets * problem.count_size(), random);
    std::span<const double> left = counts;
    int missed = 0;
    for (const Fit& fit : Search(problem, left.first(problem.count_size())).fit(counts)) {
      std::vector<std::vector<double>> points(60);
      std::vector<Attempt> attempts;
      attempts.reserve(points.size());
      const DescentOptions options{.tolerance = 1e-4, .damping = 1, .max_steps = 100};
      for (std::vector<double>& point : points) {
        for (const auto& [low, high, kind, unit] : problem.coordinates())
          point.push_back(kind == Kind::offset ? 0
                                               : high * random.log_uniform(kind == Kind::rate ? 0.1 : 1e-4,
                                                                           kind == Kind::weight ? 0.1 : 1));
        attempts.push_back({left.data(), point.data(), &options});
      }
      descend(*kernel, attempts);
      missed += fit.loss > std::ranges::min(attempts, {}, &Attempt::loss).loss + 0.01 ? 1 : 0;
      left = left.subspan(problem.count_size());
    }
    CHECK(missed <= 1);
  }
}

TEST_CASE("On two continuous features, a few starts fit noise as well as the best of a dense sample of points") {
  constexpr std::size_t samples = 20000;
  RandomStream random(StreamKey(21));
  for (const bool euclidean : {false, true}) {
    Design design{.prototypes = {{4, 6}, {6, 4}}, .memories = {{}}, .euclidean = euclidean};
    const auto anywhere = [&] { return Stimulus{random.uniform(0, 10), random.uniform(0, 10)}; };
    for (int pair = 0; pair < 12; ++pair) {
      design.memories[0].insert(design.memories[0].end(), {{anywhere(), {1, 0}}, {anywhere(), {0, 1}}});
      design.probes.push_back({anywhere()});
    }
    const Problem problem = free_problem("exemplar+softmax", design);
    std::vector<double> points;
    while (points.size() < 3 * samples) {
      const double c = 700 * std::exp(-random.uniform(0, 10));
      const double weight = 1 / (1 + std::exp(random.uniform(-12, 12)));
      points.insert(points.end(), {c * weight, c * (1 - weight), 100 * std::exp(-random.uniform(0, 8))});
    }
    const auto log_p = make_kernel(problem, Precision::exact)->log_probabilities(points, samples);
    const std::size_t cells = problem.count_size();
    const Counts sets = random_counts(20 * cells, random);
    auto counts = sets.begin();
    for (const Fit& fit : Search(problem, std::span(sets).first(cells)).fit(sets)) {
      double best = HUGE_VAL;
      for (std::size_t first = 0; first < log_p.size(); first += cells)
        best = std::min(best, -std::inner_product(counts, counts + cells, &log_p[first], 0.0));
      CHECK(fit.loss < best + 0.05);
      CHECK(fit.starts <= 8);
      counts += cells;
    }
  }
}

TEST_CASE("The best rule is the feature and direction with the fewest exceptions, and its error is their share") {
  RandomStream random(StreamKey(15));
  for (const std::size_t features : {1, 3, 8, 32}) {
    const Design design = random_design({.features = features, .probes = 20}, random);
    const Problem problem = free_problem("rule", design);
    for (int draw = 0; draw < 20; ++draw) {
      const Counts counts = random_counts(problem.count_size(), random);
      const double trials = std::reduce(counts.begin(), counts.end());
      double error = 0.5;
      for (std::size_t k = 0; k < features; ++k) {
        double share = 0;
        for (std::size_t probe = 0; probe < design.probes.size(); ++probe) {
          share += counts[2 * probe + (design.probes[probe].features[k] == 1 ? 1 : 0)] / trials;
        }
        error = std::min({error, share, 1 - share});
      }
      INFO(features, " features, draw ", draw);
      const Fit fit = best_fit(problem, counts);
      CHECK(std::abs(fit.loss + trials * (error * std::log(error) + (1 - error) * std::log(1 - error))) < fit_accuracy);
      CHECK(std::abs(values_at(problem, fit.point).at("error") - error) < 1e-3);
    }
  }
}

}  // namespace
}  // namespace kindred::models::cases
