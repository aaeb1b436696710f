#pragma once

#include "models/core/random.hpp"
#include "runtime/analysis/study/analyze.hpp"

// Simulated participants, built row by row.
namespace kindred::made_up {

inline models::Stimulus item(std::size_t bits, std::size_t features = 5) {
  models::Stimulus values(features);
  for (std::size_t k = 0; k < features; ++k) values[k] = (bits >> k) & 1;
  return values;
}

// A's items differ from its prototype, all ones, on a single feature; B's are their opposites.
inline Participant trained(std::string id, std::size_t features = 5) {
  Participant participant{.id = std::move(id), .origin = Origin::simulated, .categories = {"A", "B"}};
  for (std::size_t k = 0; k < features; ++k) {
    participant.feature_names.push_back("f" + std::to_string(k + 1));
    participant.trials.push_back({.features = item(~(1U << k), features), .category = "A"});
    participant.trials.push_back({.features = item(1U << k, features), .category = "B"});
  }
  return participant;
}

inline Trial answer(Role role, models::Stimulus features, bool first) {
  const char* category = first ? "A" : "B";
  return {.role = role,
          .features = std::move(features),
          .answer = Chosen{role == Role::recognition ? std::string(first ? old_response : new_response) : category}};
}

// Meets each of the 32 items twice in both tests, and loosely follows the prototypes.
inline Participant learner(const std::string& id) {
  models::RandomStream random(models::StreamKey(1).with(id));
  Participant participant = trained(id);
  for (const Role role : {Role::recognition, Role::categorization}) {
    for (std::size_t trial = 0; trial < 64; ++trial) {
      const double ones = std::ranges::count(item(trial), 1.0);
      const double rate = role == Role::recognition ? std::abs(ones - 2.5) / 2.5 : ones / 5;
      participant.trials.push_back(answer(role, item(trial), random.uniform() < rate));
    }
  }
  return participant;
}

// All three models, and no shuffles unless `settings` asks for them.
inline ParticipantResult analyzed(Participant participant, const SettingTexts& settings = {}) {
  Dataset data{.participants = {std::move(participant)},
               .settings = {{"models", "prototype,exemplar,exemplar+gamma"}, {"permutations", "0"}}};
  data.settings["simulations"] = settings.contains("permutations") ? "5" : "0";
  return analyze(std::move(data), settings, {}).participants.at(0);
}

}  // namespace kindred::made_up
