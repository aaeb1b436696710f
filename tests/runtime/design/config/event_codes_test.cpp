#include <doctest/doctest.h>

#include "tests/runtime/design/mistakes.hpp"

namespace kindred::testing {
namespace {

Schedule coded_schedule(const std::string& config) {
  const Study study = study_from(config);
  Schedule schedule = draw_schedule(study, study.cells.front(), 1);
  CHECK(schedule_from_json(Json::parse(to_json(schedule).compact(), "")).equipment == schedule.equipment);
  return schedule;
}

std::string with_codes(std::string_view config, const std::string& codes) {
  return edited(config, "{", R"({"equipment": {"event-codes": )" + codes + "},");
}

TEST_CASE("event codes by answer, category and item reach the schedule, and come back from its journal") {
  const Schedule schedule = coded_schedule(with_codes(three_categories, R"({"response-correct": 4, "response-wrong": 5,
      "feedback-correct": 6, "feedback-wrong": 7, "categories": {"B": 8}, "items": {"0000": 9, "1111": 9}})"));
  CHECK(schedule.equipment.event_codes == EventCodes{1, 2, 3, {4, 5}, {6, 7}, {{"0000", 9}, {"1111", 9}}, {{"B", 8}}});
}

TEST_CASE("items-from gives each item of any kind a code of its own") {
  for (const std::string_view config : {three_categories, generated_structure, grating_study, rating_study}) {
    const Schedule schedule = coded_schedule(with_codes(config, R"({"items-from": 10})"));
    std::set<std::pair<models::Stimulus, std::string>> items;
    std::set<int> codes;
    for (const Step& step : schedule.steps) {
      const auto* const trial = std::get_if<TrialStep>(&step);
      if (trial == nullptr) continue;
      const ShownStimulus& item = trial->stimuli.front();
      items.emplace(item.features, item.features.empty() ? item.name : "");
      codes.insert(onset_code(*schedule.equipment.event_codes, *trial));
    }
    CHECK(codes.size() == items.size());
    CHECK(*codes.begin() == 10);
  }
  CHECK_THROWS_WITH_AS(study_from(with_codes(three_categories, R"({"items-from": 254})")),
                       doctest::Contains("only 2 codes"), InputError);
}

TEST_CASE("event codes that a recording could confuse, or that name nothing, are refused") {
  const std::string place = "at equipment.event-codes";
  const std::string given = R"("onset": 200)";
  check_mistakes(lab_study, {{given, R"("response-wrong": 3)", place, "its own"},
                             {given, R"("categories": {"A": 9}, "items": {"000": 9})", place, "its own"},
                             {given, R"("categories": {"Hill": 9})", place, "A, B"},
                             {given, R"("items": {"0000": 9})", place, "3 digits"},
                             {given, R"("items": {"000": 256})", place, "255"},
                             {given, R"("items-from": 3)", place, "above 3"},
                             {given, R"("items-from": 20, "categories": {"A": 9})", place, "Remove one"}});
  check_mistakes(with_codes(rating_study, "{ }"), {{"{ }", R"({"items": {"dodo": 9}})", place, "No category"}});
  check_mistakes(with_codes(grating_study, "{ }"), {{"{ }", R"({"items": {"01": 9}})", place, "items-from"}});
}

}  // namespace
}  // namespace kindred::testing
