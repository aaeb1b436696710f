#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "models/core/random.hpp"
#include "models/noise/simulated_learner.hpp"
#include "runtime/data/analysis_settings.hpp"
#include "runtime/design/schedule/schedule.hpp"
#include "runtime/session/devices.hpp"
#include "runtime/session/simulated/simulated_rater.hpp"

namespace kindred {

// A model in the participant's chair. It answers when it sees a prompt or a scale, learns when it sees feedback, and
// keeps a virtual clock that jumps over every wait. Its response times are arbitrary, and always within the window.
class SimulatedParticipant final : public Clock, public Display, public Input, private Mind {
 public:
  // `state` must be the one that the session runs on. `settings` give the model its metric, its decay and any fixed
  // parameters. Throws InputError for an unknown model, or for a model or noise that does not suit the study.
  SimulatedParticipant(std::string_view model, const Schedule& schedule, const SessionState& state,
                       models::StreamKey key, const AnalysisSettings& settings = {},
                       models::Noise noise = models::Noise::none);

  // Each name follows its LearningTask::prefix.
  [[nodiscard]] std::vector<std::pair<std::string, double>> parameters() const;

  [[nodiscard]] Seconds now() const override { return now_; }
  void prepare(std::span<const screen::Part> /*parts*/) override {}
  Seconds show(const screen::Screen& screen) override;
  [[nodiscard]] Refresh refresh() const override { return {}; }
  std::optional<InputEvent> wait_until(Seconds deadline) override;

 private:
  std::vector<double> category_probabilities(const models::Stimulus& item) override;
  double old_probability(const models::Stimulus& item) override {
    return learner_in(trial()).old_probability(perceived(trial(), item));
  }
  double rating(const TrialStep& step) override { return rater_.rate(step, random_); }
  models::RandomStream& random() override { return random_; }

  [[nodiscard]] const TrialStep& trial() const;
  models::SimulatedLearner& learner_in(const TrialStep& step);
  [[nodiscard]] models::Stimulus perceived(const TrialStep& step, const models::Stimulus& item) const;
  [[nodiscard]] const std::string& key_for_page() const;
  void learn(bool observed);
  Intent intent();
  void choose();
  void rate(const screen::RatingScale& scale);
  void fill_in(const screen::Question& shown);
  Seconds time_of_answer();
  void plan_key(std::string key, Seconds time);

  const Schedule& schedule_;
  const SessionState& state_;
  std::map<std::size_t, models::SimulatedLearner> learners_;  // by task; each starts afresh, and ratings need none
  std::map<std::string, models::Stimulus> made_up_;           // features for the items that have none
  SimulatedRater rater_;
  models::RandomStream random_;
  models::RandomStream form_random_;  // so that a form changes no trial
  Seconds now_ = 0;
  std::optional<InputEvent> planned_;
  Seconds planned_time_ = 0;
  std::optional<double> confidence_;  // in the last choice, until it has been asked for
};

}  // namespace kindred
