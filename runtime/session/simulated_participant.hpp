#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "models/core/random.hpp"
#include "models/inference/simulated_learner.hpp"
#include "runtime/design/schedule.hpp"
#include "runtime/session/devices.hpp"

namespace kindred {

// A model in the participant's chair. It answers when it sees a prompt, learns when it sees feedback, and keeps a
// virtual clock that jumps over every wait. Its response times are arbitrary, and always within the window.
class SimulatedParticipant final : public Clock, public Display, public Input {
 public:
  // `state` must be the one that the session runs on. Throws InputError for an unknown model.
  SimulatedParticipant(std::string_view model, const Schedule& schedule, const SessionState& state,
                       models::StreamKey key);

  [[nodiscard]] std::vector<std::pair<std::string, double>> parameters() const { return learner_.parameters(); }

  [[nodiscard]] Seconds now() const override { return now_; }
  void prepare(std::span<const screen::Part> /*parts*/) override {}
  Seconds show(const screen::Screen& screen) override;
  [[nodiscard]] Refresh refresh() const override { return {}; }
  std::optional<InputEvent> wait_until(Seconds deadline) override;

 private:
  [[nodiscard]] const TrialStep& trial() const;
  [[nodiscard]] const std::string& key_for_page() const;
  void learn(bool observed);
  KeyPress answer();

  const Schedule& schedule_;
  const SessionState& state_;
  models::SimulatedLearner learner_;
  models::RandomStream random_;
  Seconds now_ = 0;
  std::optional<KeyPress> planned_;
};

}  // namespace kindred
