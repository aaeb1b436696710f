#include "tests/models/cases.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <numeric>
#include <set>

#include "models/core/errors.hpp"
#include "models/library/catalogue.hpp"

namespace kindred::models::cases {

std::string describe(const Shape& shape) {
  return fmt::format("{}, {} {} features, {} categories, {} memories, {}, {}",
                     shape.task == Task::recognition ? "recognition" : "categorization", shape.features,
                     shape.continuous ? "continuous" : "binary", shape.categories, shape.memories,
                     shape.euclidean ? "Euclidean" : "city-block", shape.gaussian ? "Gaussian" : "exponential");
}

Design random_design(const Shape& shape, RandomStream& random) {
  const auto item = [&] {
    Stimulus features(shape.features);
    for (double& value : features) value = shape.continuous ? random.uniform(-1, 2) : random.below(2);
    return features;
  };
  Design design{.task = shape.task,
                .memories = std::vector<Memory>(shape.memories),
                .euclidean = shape.euclidean,
                .gaussian = shape.gaussian};
  while (design.prototypes.size() < shape.categories) design.prototypes.push_back(item());
  for (Memory& memory : design.memories) {
    memory.resize(2 * shape.categories + random.below(3));
    for (std::size_t index = 0; index < memory.size(); ++index) {
      memory[index] = {item(), std::vector<double>(shape.categories)};
      memory[index].shares[index % shape.categories] = 1;
    }
    memory[0].shares[0] = 0.75;
    memory[0].shares[1] = 0.25;
    memory[1].strength = 1.6;
    memory[2].strength = 0.4;
  }
  while (design.probes.size() < shape.probes) {
    const std::size_t known = random.below(shape.memories);
    const Memory& memory = design.memories[known];
    const bool old = design.probes.size() % 4 == 0;
    design.probes.push_back({old ? memory[random.below(memory.size())].features : item(), known});
  }
  // As far from a prototype as a binary item can be, which gives the smallest similarity of all.
  std::ranges::transform(design.prototypes[0], design.probes.back().features.begin(), [](double x) { return 1 - x; });
  return design;
}

Counts random_counts(std::size_t cells, RandomStream& random) {
  Counts counts(cells);
  for (double& count : counts) count = random.below(4);
  return counts;
}

std::vector<std::string> catalogue_for(const Design& design) {
  std::set<std::string> endings{""};
  for (const Component& modifier : modifiers()) {
    for (const std::string& ending : std::set(endings)) endings.insert(ending + "+" + modifier.name);
  }
  std::vector<std::string> names;
  for (const Component& base : base_models()) {
    if (base.own_way) continue;
    for (const std::string& ending : endings) {
      try {
        std::ignore = find_model(base.name + ending).formula(design);
      } catch (const InputError&) {
        continue;
      }
      names.push_back(base.name + ending);
    }
  }
  REQUIRE(names.size() >= 3);
  return names;
}

std::vector<std::string> some_models_for(const Design& design, std::size_t count, RandomStream& random) {
  std::vector<std::string> names = catalogue_for(design);
  random.shuffle(names);
  names.resize(std::min(count, names.size()));
  return names;
}

Problem free_problem(const std::string& model, const Design& design, double max_c, Loss loss) {
  return {{{find_model(model).formula(design), {}}}, max_c, loss};
}

oracle::Values values_at(const Problem& problem, std::span<const double> point, std::size_t block) {
  const std::vector<double> values = problem.standard_parameters_at(point, block);
  oracle::Values named;
  for (const Parameter& parameter : problem.blocks()[block].formula.parameters) {
    named.emplace(parameter.name, values.at(named.size()));
  }
  return named;
}

oracle::Prediction expected_at(const std::string& model, const Problem& problem, std::span<const double> point) {
  oracle::Prediction all;
  for (std::size_t block = 0; block < problem.blocks().size(); ++block) {
    const auto one = oracle::predict(model, problem.blocks()[block].formula.design, values_at(problem, point, block));
    std::ranges::copy(one.log_probabilities, std::back_inserter(all.log_probabilities));
    std::ranges::copy(one.log_similarities, std::back_inserter(all.log_similarities));
    std::ranges::copy(one.vanishes, std::back_inserter(all.vanishes));
  }
  return all;
}

oracle::Real expected_loss(const std::string& model, const Problem& problem, std::span<const double> point,
                           std::span<const double> counts, Loss loss) {
  oracle::Real sum = 0;
  for (std::size_t index = 0; const Block& block : problem.blocks()) {
    const auto one = oracle::predict(model, block.formula.design, values_at(problem, point, index++));
    sum += loss == Loss::ssd ? one.ssd(block.counts_in(counts)) : one.nll(block.counts_in(counts));
  }
  return sum;
}

Losses losses_at(Kernel& kernel, std::vector<double> point, std::span<const double> counts) {
  const DescentOptions none;
  Attempt attempt{counts.data(), point.data(), &none};
  const std::vector<double> by_block = kernel.weigh({&attempt, 1});
  return {attempt.loss, std::reduce(by_block.begin(), by_block.end())};
}

void on_every_simd_target(const std::function<void()>& check) {
  static const std::vector<std::string> targets = simd_targets();
  struct BestAgain {
    ~BestAgain() { use_simd_target(""); }
  } const afterwards;
  REQUIRE_FALSE(targets.empty());
  for (const std::string& target : targets) {
    INFO(target);
    use_simd_target(target);
    REQUIRE(simd_target() == target);
    check();
  }
}

}  // namespace kindred::models::cases
