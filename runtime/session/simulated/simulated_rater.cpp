#include "runtime/session/simulated/simulated_rater.hpp"

#include <algorithm>
#include <cmath>

#include "models/core/errors.hpp"

namespace kindred {
namespace {

models::Stimulus place_of(const ShownStimulus& item) {
  constexpr std::size_t dimensions = 3;
  if (!item.features.empty()) return item.features;
  models::RandomStream random(models::StreamKey(0).with(item.name));
  models::Stimulus place(dimensions);
  std::ranges::generate(place, [&] { return random.uniform(); });
  return place;
}

double likeness(const models::Stimulus& one, const models::Stimulus& other) {
  constexpr double sensitivity = 2;
  double squares = 0;
  for (std::size_t k = 0; k < one.size(); ++k) squares += (one[k] - other[k]) * (one[k] - other[k]);
  return std::exp(-sensitivity * std::sqrt(squares));
}

}  // namespace

SimulatedRater::SimulatedRater(std::string_view model, const Schedule& schedule)
    : base_model_(model.substr(0, model.find('+'))) {
  for (const Step& step : schedule.steps) {
    const auto* const trial = std::get_if<TrialStep>(&step);
    if (trial == nullptr || !rates_items(schedule.phases[trial->phase].role)) continue;
    for (const ShownStimulus& item : trial->stimuli) categories_[trial->category][item.name] = place_of(item);
  }
  if (!categories_.empty() && base_model_ != "exemplar" && base_model_ != "prototype" && base_model_ != "guess") {
    throw InputError("This study asks for typicality or similarity. For --model, choose exemplar, prototype or guess.");
  }
}

double SimulatedRater::rate(const TrialStep& trial, models::RandomStream& random) const {
  if (base_model_ == "guess") return random.uniform();
  const Places& members = categories_.at(trial.category);
  const models::Stimulus& place = members.at(trial.stimuli.front().name);
  constexpr double error = 0.08;
  const double slip = random.uniform(-error, error);
  if (trial.stimuli.size() > 1) {
    return std::clamp(likeness(place, members.at(trial.stimuli.back().name)) + slip, 0.0, 1.0);
  }
  // People use the whole scale.
  std::vector<double> all;
  all.reserve(members.size());
  for (const auto& [name, other] : members) all.push_back(typicality(other, members));
  const auto [least, most] = std::ranges::minmax(all);
  return std::clamp((most > least ? (typicality(place, members) - least) / (most - least) : 0.5) + slip, 0.0, 1.0);
}

double SimulatedRater::typicality(const models::Stimulus& place, const Places& members) const {
  models::Stimulus centroid(place.size());
  double summed = 0;
  for (const auto& [name, other] : members) {
    summed += likeness(place, other);
    for (std::size_t k = 0; k < centroid.size(); ++k) centroid[k] += other[k] / members.size();
  }
  return base_model_ == "exemplar" ? summed : likeness(place, centroid);
}

}  // namespace kindred
