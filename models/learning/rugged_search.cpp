#include "models/learning/rugged_search.hpp"

#include <cmath>
#include <unordered_map>
#include <utility>

#include "models/core/random.hpp"

// An even sample of the cube shows where the low ground is. More places are then tried around each of its hollows, on
// ever finer grids. Last, small populations settle in the best few, by differential evolution. The sizes here were
// chosen on real learners.
namespace kindred::models {
namespace {

struct Population {
  std::vector<double> places;
  std::vector<double> losses;

  [[nodiscard]] std::size_t best() const { return std::ranges::min_element(losses) - losses.begin(); }
  [[nodiscard]] double best_loss() const { return losses[best()]; }
  [[nodiscard]] std::span<const double> place(std::size_t member) const {
    const std::size_t size = places.size() / losses.size();
    return std::span(places).subspan(member * size, size);
  }
  void add(std::span<const double> more_places, std::span<const double> their_losses) {
    places.insert(places.end(), more_places.begin(), more_places.end());
    losses.insert(losses.end(), their_losses.begin(), their_losses.end());
  }
};

// A lattice whose steps are powers of a generalised golden ratio. It reaches a little beyond the cube, and is pressed
// onto its faces, where many of the best fits lie.
std::vector<double> even_sample(std::size_t dimensions, std::size_t count) {
  double ratio = 2;
  for (int step = 0; step < 40; ++step) ratio = std::pow(1 + ratio, 1.0 / (dimensions + 1));
  std::vector<double> places;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t k = 1; k <= dimensions; ++k)
      places.push_back(std::clamp(1.04 * std::fmod(0.5 + i / std::pow(ratio, k), 1) - 0.02, 0.0, 1.0));
  }
  return places;
}

double distance_between(std::span<const double> one, std::span<const double> other) {
  double farthest = 0;
  for (std::size_t k = 0; k < one.size(); ++k) farthest = std::max(farthest, std::abs(one[k] - other[k]));
  return farthest;
}

// The members within `margin` of the best that are the best of their own cell and of all its neighbours, in a grid of
// this spacing that is laid at random. The best comes first.
std::vector<std::size_t> hollows_in(const Population& all, double margin, double spacing, RandomStream& random) {
  constexpr std::int64_t axis = 1 << 12;
  const std::size_t dimensions = all.place(0).size();
  std::vector<double> shifts(dimensions);
  for (double& shift : shifts) shift = 1 + random.uniform();
  std::unordered_map<std::int64_t, std::size_t> cells;
  const double limit = all.best_loss() + margin;
  for (std::size_t member = 0; member < all.losses.size(); ++member) {
    if (!(all.losses[member] <= limit)) continue;
    std::int64_t cell = 0;
    for (std::size_t k = 0; k < dimensions; ++k)
      cell = cell * axis + static_cast<int>(all.place(member)[k] / spacing + shifts[k]);
    std::size_t& holder = cells.try_emplace(cell, member).first->second;
    if (all.losses[member] < all.losses[holder]) holder = member;
  }
  std::vector<std::int64_t> steps{0};
  for (std::size_t k = 0; k < dimensions; ++k) {
    for (const std::int64_t step : std::exchange(steps, {}))
      steps.insert(steps.end(), {step * axis - 1, step * axis, step * axis + 1});
  }
  const auto rank = [&](std::size_t member) { return std::pair(all.losses[member], member); };
  std::vector<std::size_t> hollows;
  for (const auto& cell : cells) {
    const auto is_beaten = [&](std::int64_t step) {
      const auto other = cells.find(cell.first + step);
      return other != cells.end() && rank(other->second) < rank(cell.second) &&
             distance_between(all.place(other->second), all.place(cell.second)) < spacing;
    };
    if (std::ranges::none_of(steps, is_beaten)) hollows.push_back(cell.second);
  }
  std::ranges::sort(hollows, {}, rank);
  return hollows;
}

// Some coordinates stay as they are, since the loss may jump along one and be smooth along another.
void add_neighbours(std::span<const double> place, std::size_t count, double spacing, RandomStream& random,
                    std::vector<double>& places) {
  constexpr double kept_share = 0.3;
  constexpr double far_share = 0.05;
  for (; count > 0; --count) {
    const std::size_t moved = random.below(place.size());
    for (std::size_t k = 0; k < place.size(); ++k) {
      const double chance = random.uniform();
      double reach = chance > 1 - far_share ? 0.5 : spacing * 0.1 * std::pow(40, random.uniform());
      if (k != moved && chance < kept_share) reach = 0;
      places.push_back(std::clamp(place[k] + reach * random.uniform(-1, 1), 0.0, 1.0));
    }
  }
}

void sample_hollows(Population& all, const Losses& losses, std::size_t stages, RandomStream& random) {
  for (std::size_t stage = 0; stage < stages; ++stage) {
    const auto from_to = [done = stage / (stages - 1.0)](double first, double last) {
      return first * std::pow(last / first, done);
    };
    const double spacing = from_to(0.06, 0.008);
    std::vector<std::size_t> hollows = hollows_in(all, from_to(30, 4), spacing, random);
    hollows.resize(std::min<std::size_t>(hollows.size(), std::lround(from_to(140, 30))));
    std::vector<double> places;
    for (const std::size_t hollow : hollows)
      add_neighbours(all.place(hollow), hollow == hollows.front() ? 32 : 8, spacing, random, places);
    all.add(places, losses(places));
  }
}

// The best places near one, that lie apart from each other.
Population population_around(const Population& all, std::size_t founder, double reach, std::size_t size) {
  std::vector<std::size_t> near;
  for (std::size_t member = 0; member < all.losses.size(); ++member) {
    if (distance_between(all.place(member), all.place(founder)) < reach) near.push_back(member);
  }
  std::ranges::stable_sort(near, {}, [&](std::size_t member) { return all.losses[member]; });
  std::vector<std::size_t> chosen;
  for (const std::size_t member : near) {
    const auto crowds = [&](std::size_t other) {
      return distance_between(all.place(member), all.place(other)) < reach / 10;
    };
    if (chosen.size() < size && std::ranges::none_of(chosen, crowds)) chosen.push_back(member);
  }
  Population population;
  for (std::size_t i = 0; i < size; ++i)
    population.add(all.place(chosen[i % chosen.size()]), {&all.losses[chosen[i % chosen.size()]], 1});
  return population;
}

// Each member is drawn towards the best, by up to `pull` of the way, and moved by the difference between two others.
void evolve(Population& population, const Losses& losses, double pull, RandomStream& random) {
  const std::size_t size = population.losses.size();
  std::vector<double> offspring;
  const auto best = population.place(population.best());
  for (std::size_t member = 0; member < size; ++member) {
    const auto one = population.place(random.below(size));
    const auto other = population.place(random.below(size));
    const double towards = random.uniform(0, pull);
    const double aside = random.uniform(0.4, 1);
    for (std::size_t k = 0; k < best.size(); ++k)
      offspring.push_back(
          std::clamp(std::lerp(population.place(member)[k], best[k], towards) + aside * (one[k] - other[k]), 0.0, 1.0));
  }
  const std::vector<double> found = losses(offspring);
  for (std::size_t member = 0; member < size; ++member) {
    if (found[member] > population.losses[member]) continue;
    population.losses[member] = found[member];
    std::copy_n(&offspring[member * best.size()], best.size(), &population.places[member * best.size()]);
  }
}

}  // namespace

std::vector<double> lowest_place(std::size_t dimensions, const Losses& losses, Effort effort) {
  const bool full = effort == Effort::full;
  RandomStream random{StreamKey(0)};
  Population all{even_sample(dimensions, full ? 5000 : 1000)};
  all.losses = losses(all.places);
  sample_hollows(all, losses, full ? 24 : 4, random);

  constexpr double reach = 0.12;
  std::vector<Population> populations;
  for (const std::size_t hollow : hollows_in(all, 3, reach, random)) {
    if (populations.size() == (full ? 3 : 1)) break;
    Population& population = populations.emplace_back(population_around(all, hollow, reach, full ? 48 : 16));
    for (int generation = 0; generation < 24; ++generation) evolve(population, losses, 0.3, random);
  }
  Population& winner = *std::ranges::min_element(populations, {}, &Population::best_loss);
  // A weak pull keeps a population among several narrow peaks. A strong one then brings it to the top of the best.
  for (int left = full ? 140 : 20; left > 0; --left) evolve(winner, losses, left > 20 ? 0.3 : 1, random);
  const auto best = winner.place(winner.best());
  return {best.begin(), best.end()};
}

}  // namespace kindred::models
