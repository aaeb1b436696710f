#include "runtime/analysis/results.hpp"

namespace kindred {

std::vector<const PhaseResult*> ParticipantResult::tests() const {
  std::vector<const PhaseResult*> found;
  for (const Role role : {Role::categorization, Role::recognition}) {
    for (const PhaseResult& test : phases) {
      if (test.role == role) found.push_back(&test);
    }
  }
  return found;
}

std::vector<Notice> notices_of(const ParticipantResult& result) {
  std::vector<Notice> notices;
  const auto add = [&](std::span<const std::string> texts, const std::string& test, const std::string& segment) {
    for (const std::string& text : texts) notices.push_back({text, result.participant.id, test, segment});
  };
  add(result.notices, "", "");
  for (const PhaseResult* test : result.tests()) add(test->notices, test_title(test->role, test->segment), "");
  for (const JudgmentResult& test : result.judgments) add(test.notices, judgments_title(test.segment), "");
  for (const PhaseResult& phase : result.phases) {
    if (phase.role == Role::training) add(phase.notices, "", phase.segment);
  }
  return notices;
}

}  // namespace kindred
