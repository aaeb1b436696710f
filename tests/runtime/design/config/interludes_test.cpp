#include <doctest/doctest.h>

#include <array>

#include "models/core/errors.hpp"
#include "runtime/design/outline/summary.hpp"
#include "tests/runtime/design/mistakes.hpp"

namespace kindred::testing {
namespace {

// p for a page, t for a trial, q for a question and | for the end of a visit.
std::string kinds_of_steps(const Schedule& schedule) {
  std::string kinds;
  for (const Step& step : schedule.steps) kinds += std::string_view("ptq|").at(step.index());
  return kinds;
}

TEST_CASE("forms and visits come where they are listed, in any order of the tasks, and conditions change them") {
  const Study study = study_from(forms_and_visits);
  for (std::size_t number = 0; number < 4; ++number) {
    const Schedule day = draw_schedule(study, study.cells[0], number, number);
    CHECK(kinds_of_steps(day) == "qttpqq|pttpqqq");
    CHECK(kinds_of_steps(draw_schedule(study, study.cells[2], number, number)) == "qttpqqttpqq");
    CHECK(std::get<VisitStep>(day.steps[6]) == VisitStep{"Until then.", 24, 48});
    CHECK(std::get<VisitStep>(draw_schedule(study, study.cells[1], 0).steps[6]) == VisitStep{"Until then.", 1, 1.5});
    CHECK(schedule_from_json(Json::parse(to_json(day).compact(), "")) == day);
  }
  const std::string summary = plain_text(summary_of(study));
  CHECK(summary.c_str() == doctest::Contains("1 to 1.5 hours"));
  CHECK(summary.c_str() == doctest::Contains("remarks: text, identifying"));
}

TEST_CASE("meeting a criterion skips neither a form nor the end of a visit") {
  const Study study = study_from(edited(forms_and_visits, R"({"role": "training"})",
                                        R"({"role": "training", "blocks": 3, "criterion": {"accuracy": 0.5}})"));
  const Schedule schedule = draw_schedule(study, study.cells[0], 0);
  CHECK(kinds_of_steps(schedule).substr(std::get<TrialStep>(schedule.steps[2]).criterion.value().skip_to, 4) == "pqq|");
}

TEST_CASE("mistakes in forms and visits are refused with their remedy") {
  const std::vector<std::array<std::string, 3>> mistakes{
      {R"("name": "remarks")", R"("name": "WAY")", "already taken"},
      {R"("name": "remarks")", R"("name": "a b")", "names a column"},
      {R"("type": "whole")", R"("type": "text")", "no such key"},
      {R"("min": 18)", R"("min": 17.5)", "whole number"},
      {R"("Feel", "Luck"])", R"("Feel"], "keys": ["F", "f"])", "one of its own"},
      {R"("Feel", "Luck"])", R"("rule"])", "already taken"},
      {R"({"days": [1, 2]})", "1", "the least and the most"},
      {R"({"days": [1, 2]})", R"({"days": 1})", "the least and the most"},
      {R"({"days": [1, 2]})", R"({"days": [2, 2]})", "Raise the second"},
      {R"("before-tasks": [)", R"("before-tasks": [{"role": "next-visit"}, )", "would hold nothing"},
      {R"("before-tasks": [)", R"("before-tasks": [{"role": "training"}, )", R"(Move this to "phases")"},
      {R"("phases": [)", R"("phases": [{"role": "next-visit"}, )", "would hold nothing"},
      {R"({"name": "one"})", R"({"name": "one", "phases": [{"role": "next-visit"}, {"role": "training"}]})",
       "would hold nothing"},
      {R"({"role": "training"},)", "", "no trials"},
      {R"("role": "next-visit")", R"("role": "next_visit")", "next-visit"},
      {R"({"role": "training"})", R"({"role": "training", "scanner": {}, "timing": {"response-window": 2}})", "pulse"},
      {R"("decline": "No")", R"("decline": "yes")", "already taken"}};
  for (const auto& mistake : mistakes) {
    INFO(mistake[1]);
    CHECK_THROWS_WITH_AS(study_from(edited(forms_and_visits, mistake[0], mistake[1])),
                         doctest::Contains(mistake[2].c_str()), InputError);
  }
}

}  // namespace
}  // namespace kindred::testing
