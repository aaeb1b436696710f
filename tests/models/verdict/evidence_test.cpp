#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

#include "models/inference/generators.hpp"
#include "models/library/catalogue.hpp"
#include "models/verdict/mixture.hpp"
#include "models/verdict/model_strategy.hpp"
#include "models/verdict/predictive_check.hpp"
#include "models/verdict/rule_strategy.hpp"
#include "tests/models/cases.hpp"
#include "tests/models/library/learning_cases.hpp"

// The sums here are over the parameters themselves, with the densities that docs/verdict.md states.
namespace kindred::models::cases {
namespace {

struct Node {
  double at = 0;
  double mass = 0;
};

// The midpoint rule, with masses that sum to 1.
std::vector<Node> nodes(double low, double high, int steps, const std::function<double(double)>& density) {
  std::vector<Node> all;
  double sum = 0;
  for (int step = 0; step < steps; ++step) {
    const double at = std::lerp(low, high, (step + 0.5) / steps);
    sum += all.emplace_back(at, density(at)).mass;
  }
  for (Node& node : all) node.mass /= sum;
  return all;
}

double flat(double /*at*/) { return 1; }
double bell(double at, double scale) { return 1 / (4 * scale * std::pow(std::cosh(at / scale / 2), 2)); }

double likelihood(const std::vector<double>& first, const Counts& counts) {
  double product = 1;
  for (std::size_t probe = 0; probe < first.size(); ++probe)
    product *= std::pow(first[probe], counts[2 * probe]) * std::pow(1 - first[probe], counts[2 * probe + 1]);
  return product;
}

// The log-odds of the first of two Dirichlet weights is logistic, and raising them to a power scales it.
double density_of_weight_log_odds(double log_odds) {
  double density = 0;
  for (const Node& power : nodes(-1, 1, 12, flat)) density += power.mass * bell(log_odds, std::exp2(power.at));
  return density;
}

double marginal_by_quadrature(const std::string& model, const Design& design, const Counts& counts) {
  std::vector<Node> gammas{{1, 1}};
  if (model == "exemplar") {
    gammas = nodes(1, 3, 6, flat);
    gammas.push_back({1, 1});
    for (Node& gamma : gammas) gamma.mass /= 2;
  }
  const auto lapses = nodes(0, 0.6, 60, [](double lapse) { return std::pow(1 - lapse, 14); });
  const auto log_cs = nodes(-2, std::log(700), 40, [](double log_c) { return bell(log_c - std::log(11), 0.4); });
  double sum = 0;
  // Finest where the weights are nearly equal, for a large c makes much of a small difference.
  const auto log_odds = [](double at) { return std::sinh(at) / 5; };
  for (const Node& odds :
       nodes(-5, 5, 80, [&](double at) { return density_of_weight_log_odds(log_odds(at)) * std::cosh(at); })) {
    for (const Node& log_c : log_cs) {
      const double w = 1 / (1 + std::exp(-log_odds(odds.at)));
      const auto logs =
          oracle::predict(model, design, {{"c", std::exp(log_c.at)}, {"w1", w}, {"w2", 1 - w}}).log_probabilities;
      std::vector<double> first(design.probes.size());
      std::vector<double> lapsing(first.size());
      for (const Node& gamma : gammas) {
        for (std::size_t probe = 0; probe < first.size(); ++probe)
          first[probe] = 1 / (1 + std::exp(gamma.at * static_cast<double>(logs[2 * probe + 1] - logs[2 * probe])));
        for (const Node& lapse : lapses) {
          for (std::size_t probe = 0; probe < first.size(); ++probe)
            lapsing[probe] = std::lerp(first[probe], 0.5, lapse.at);
          sum += odds.mass * log_c.mass * gamma.mass * lapse.mass * likelihood(lapsing, counts);
        }
      }
    }
  }
  return std::log(sum);
}

Design two_features() {
  return {.prototypes = {{1, 1}, {0, 0}},
          .memories = {{{{1, 1}, {1, 0}}, {{1, 0}, {1, 0}}, {{0, 0}, {0, 1}}}},
          .probes = {{{0, 0}}, {{0, 1}}, {{1, 0}}, {{1, 1}}}};
}

Posterior posterior_for(const std::string& model, const Design& design, const Counts& counts, std::size_t draws,
                        std::uint64_t seed) {
  return ModelStrategy(find_model(model), {{design}, counts}).posterior(counts, draws, StreamKey(seed));
}

TEST_CASE("The models' marginal likelihoods agree with brute-force integration") {
  for (const Counts& counts : {Counts{1, 9, 3, 7, 8, 2, 10, 0}, Counts{4, 36, 12, 28, 32, 8, 37, 3}}) {
    for (const char* model : {"prototype", "exemplar"}) {
      const Evidence found = posterior_for(model, two_features(), counts, 10'000, 1).evidence;
      INFO(std::string(model), ": ", found.log_value);
      CHECK(found.error < 0.015);
      CHECK(std::abs(found.log_value - marginal_by_quadrature(model, two_features(), counts)) < 0.04);
    }
  }
}

TEST_CASE("So do those of rules and of guessing") {
  const Counts counts{1, 9, 3, 7, 8, 2, 10, 0};
  double rules = 0;
  for (const Node& error : nodes(0, 0.25, 2000, flat)) {
    const double no = error.at;
    const double yes = 1 - no;
    rules += error.mass * (0.45 * (likelihood({no, no, yes, yes}, counts) + likelihood({no, yes, no, yes}, counts)) +
                           0.05 * (likelihood({yes, yes, no, no}, counts) + likelihood({yes, no, yes, no}, counts)));
  }
  const RuleAccount found = account_of_rules(two_features(), counts, 1000, StreamKey(1));
  CHECK(found.account.evidence.log_value == doctest::Approx(std::log(rules)).epsilon(1e-5));
  CHECK((found.feature == 0 && !found.reversed));
  CHECK(account_of_rules(two_features(), Counts{9, 1, 0, 10, 10, 0, 1, 9}, 1000, StreamKey(1)).reversed);

  double guessing = 0;
  for (const Node& bias : nodes(0, 1, 2000, [](double p) { return std::pow(p * (1 - p), 3); }))
    guessing += bias.mass * likelihood(std::vector(4, bias.at), counts);
  CHECK(account_of_guessing(two_features(), counts).evidence.log_value == doctest::Approx(std::log(guessing)));
}

TEST_CASE("Over all possible answers, each strategy's marginal likelihoods sum to 1") {
  RandomStream random(StreamKey(5));
  for (const Shape& shape :
       {Shape{.probes = 3}, Shape{.categories = 3, .probes = 2}, Shape{.continuous = true, .probes = 3},
        Shape{.categories = 3, .continuous = true, .probes = 2}, Shape{.task = Task::recognition, .probes = 3}}) {
    INFO(describe(shape));
    const Design design = random_design(shape, random);
    const std::size_t responses = design.responses();
    std::map<std::string, double> sums;
    for (std::size_t pattern = 0; pattern < std::pow(responses, shape.probes); ++pattern) {
      Counts counts(shape.probes * responses);
      for (std::size_t probe = 0, rest = pattern; probe < shape.probes; ++probe, rest /= responses)
        counts[probe * responses + rest % responses] = 1;
      sums["chance"] += std::exp(account_of_guessing(design, counts).evidence.log_value);
      sums["rule"] += std::exp(account_of_rules(design, counts, 500, StreamKey(pattern)).account.evidence.log_value);
      for (const char* model : {"prototype", "exemplar"})
        sums[model] += std::exp(posterior_for(model, design, counts, 500, pattern).evidence.log_value);
    }
    for (const auto& sum : sums) CHECK_MESSAGE(std::abs(sum.second - 1) < 0.05, sum.first);
  }
}

TEST_CASE("With nine features, estimates scatter as their errors say, around the plain average over the prior") {
  RandomStream random(StreamKey(2));
  for (const Task task : both_tasks) {
    const Design design = random_design({.task = task, .features = 9, .probes = 12}, random);
    Counts counts(2 * design.probes.size(), 0.5);
    const ModelStrategy strategy(find_model("exemplar"), {{design}, counts});
    draw_answers(strategy.probabilities(std::vector(strategy.dimensions(), 0.5)), Counts(counts), 2, random, counts);

    constexpr std::size_t draws = 40000;
    std::vector<double> uniforms(draws * strategy.dimensions());
    for (double& uniform : uniforms) uniform = random.uniform();
    const std::vector<double> predicted = strategy.probabilities(uniforms);
    double average = 0;
    for (std::size_t draw = 0; draw < draws; ++draw) {
      average += std::inner_product(counts.begin(), counts.end(), &predicted[draw * counts.size()], 1.0 / draws,
                                    std::multiplies{}, [](double count, double p) { return std::pow(p, count); });
    }
    double squares = 0;
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
      const Evidence found = strategy.posterior(counts, 1000, StreamKey(seed)).evidence;
      squares += std::pow((found.log_value - std::log(average)) / std::hypot(found.error, 0.01), 2) / 10;
    }
    CHECK(squares < 4);
  }
}

TEST_CASE("Every model has a prior that gives proper probabilities") {
  RandomStream random(StreamKey(3));
  for (const Task task : both_tasks) {
    const Design design = random_design({.task = task}, random);
    const Counts counts = random_counts(design.probes.size() * design.responses(), random);
    for (const std::string& model : catalogue_for(design)) {
      INFO(model);
      const ModelStrategy strategy(find_model(model), {{design}, counts});
      std::vector<double> points(20 * strategy.dimensions());
      for (double& uniform : points) uniform = random.uniform();
      const std::vector<double> all = strategy.probabilities(points);
      CHECK(std::ranges::all_of(all, [](double p) { return p > 0 && p < 1; }));
      CHECK(std::accumulate(all.begin(), all.end(), 0.0) == doctest::Approx(20.0 * design.probes.size()));
      CHECK(strategy.values(points).front().size() == strategy.parameters().size());
    }
  }
}

TEST_CASE("A learning model does not pass for a guesser, and its prior still sums to 1") {
  RandomStream random(StreamKey(4));
  const Design design = random_sequence({.features = 4}, 200, random);
  const Counts unanswered(2 * design.probes.size());
  Counts guesses = unanswered;
  for (std::size_t probe = 0; probe < design.probes.size(); ++probe) guesses[2 * probe + random.below(2)] = 1;
  // Slow enough that much of each prior learns next to nothing here.
  for (const auto& [name, rate] : {std::pair("alcove", "rate_w"), {"sustain", "rate"}}) {
    INFO(std::string(name));
    const ModelStrategy strategy(find_model(name), {{design}, guesses, {{rate, 0.005}}});
    CHECK(std::abs(strategy.posterior(unanswered, 400, StreamKey(1)).evidence.log_value) < 0.25);
    const Account account = account_of(strategy, strategy.posterior(guesses, 100, StreamKey(1)));
    CHECK(account.evidence.log_value < account_of_guessing(design, guesses).evidence.log_value);
  }
}

TEST_CASE("The predictive check passes the strategy's own users, and fails someone who sorts by two features' parity") {
  Design design{.prototypes = {{1, 1, 1, 1}, {0, 0, 0, 0}}};
  design.memories = {{{design.prototypes[0], {1, 0}}, {design.prototypes[1], {0, 1}}}};
  Counts parity;
  for (int bits = 0; bits < 16; ++bits) {
    design.probes.push_back({{1.0 * (bits & 1), 1.0 * (bits >> 1 & 1), 1.0 * (bits >> 2 & 1), 1.0 * (bits >> 3)}});
    parity.insert(parity.end(), {bits % 4 % 3 == 0 ? 3.0 : 0, bits % 4 % 3 == 0 ? 0 : 3.0});
  }
  CHECK(predictive_p_value(design, parity, account_of_guessing(design, parity), 1000, StreamKey(1)) < 0.01);

  RandomStream random(StreamKey(6));
  int failed = 0;
  for (std::uint64_t person = 0; person < 100; ++person) {
    Counts counts(parity.size());
    draw_answers(draw_rule_user(design, random), parity, 2, random, counts);
    const RuleAccount rules = account_of_rules(design, counts, 100, StreamKey(person));
    CHECK_FALSE(rules.reversed);
    failed += predictive_p_value(design, counts, rules.account, 200, StreamKey(person)) < 0.05 ? 1 : 0;
  }
  CHECK(failed <= 8);
}

TEST_CASE("Where everyone's strategy is certain, the shares have the Dirichlet posterior; doubt adds nothing") {
  Verdicts people(6, {1, 0, 0});
  people.insert(people.end(), 3, {0, 1, 0});
  for (const double doubters : {0, 20}) {
    people.insert(people.end(), doubters, {1.0 / 3, 1.0 / 3, 1.0 / 3});
    const Mixture mixture = mixture_of(people, StreamKey(1));
    const double exact = std::lgamma(3) + std::lgamma(7) + std::lgamma(4) - std::lgamma(12) - doubters * std::log(3);
    CHECK(std::abs(mixture.evidence.log_value - exact) < 0.04);
    for (std::size_t strategy = 0; strategy < 3; ++strategy) {
      const std::vector<double>& drawn = mixture.shares[strategy];
      CHECK(std::abs(std::accumulate(drawn.begin(), drawn.end(), 0.0) / drawn.size() - (7.0 - 3 * strategy) / 12) <
            0.01);
    }
  }
}

}  // namespace
}  // namespace kindred::models::cases
