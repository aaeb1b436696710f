#include <doctest/doctest.h>

#include "runtime/analysis/study/result_tables.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/report/participant/verdicts.hpp"
#include "runtime/report/study/study_report.hpp"
#include "tests/runtime/report/page_checks.hpp"
#include "tests/support/example_results.hpp"
#include "tests/support/long_tables.hpp"

namespace kindred::report {
namespace {

// The permutation test says "prototype", which has what the rule leaves.
ParticipantResult rule_user(double probability, const std::string& id = "p1") {
  ParticipantResult result = testing::example_result(id);
  PhaseResult& test = result.phases[1];
  test.verdict = {{{"prototype", 1 - probability, 0, {-3, 0.3}},
                   {"exemplar", 0, 0, {-1, 0.4}},
                   {"rule", probability, 0.01},
                   {"chance"}},
                  2,
                  false,
                  0.5};
  test.models[0].posterior = {{"c", 7, {5, 9}}, {"w1", 0.375, {0.25, 1}}};
  test.models[0].cross_validation = {0.75, 0.125};
  return result;
}

Callout opening_of(const ParticipantResult& result) {
  const Document document = participant_report(result, {});
  check_marks_lie_inside(document);
  return std::get<Callout>(document.elements.at(result.tests().size() > 1 ? 1 : 0));  // after any recognition
}

TEST_CASE("The opening sentence is no surer than the verdict, and the permutation test comes second") {
  for (const auto& [probability, words] :
       {std::pair{1.0, "very probably a one-feature rule (99%)"},
        {0.899, "is probably a one-feature rule (89%), but may be the prototype model (10%)"},
        {0.65, "lean towards a one-feature rule"},
        {0.55, "do not decide between a one-feature rule"}}) {
    const Callout opening = opening_of(rule_user(probability));
    CHECK_MESSAGE(holds(opening.title, words), opening.title);
    CHECK(holds(opening.lines.at(0), "“tail”"));
    CHECK(holds(opening.lines.at(1), "permutation test gives the label “prototype”, whose probability is"));
  }
  CHECK(opening_of(rule_user(0.15)).lines.at(1) == "Sorting by “tail” alone remains possible (15%).");
  ParticipantResult odd = rule_user(0.99);
  odd.phases[1].verdict->check_p = 0.003;
  CHECK(holds(opening_of(odd).title, "none of the strategies describes"));
  CHECK_FALSE(holds(label_in_brief(odd.phases[1]), "99%"));
  CHECK(holds(study_summary({.participants = {odd}}), "For 1, none of the strategies"));
}

TEST_CASE("Without a verdict, the sentence says whose label it gives") {
  ParticipantResult result = testing::example_result("p1");
  PhaseResult& test = result.phases[1];
  const auto opens_with = [&](const char* strategy, const char* words) {
    test.strategy = strategy;
    return holds(finding(test, result.participant).title, words);
  };
  CHECK(opens_with("exemplar", "does not fit better outright"));
  CHECK(opens_with("comparable", "differ no more than"));
  test.p_first_better.reset();
  CHECK(opens_with("comparable", "predict every answer"));
  CHECK(opens_with("chance", "no model fits"));
  CHECK(opens_with("", "the label by AIC is “prototype”"));
  test.models.pop_back();
  CHECK(opens_with("prototype", "no other model"));
}

TEST_CASE("Someone who took no test still gets an opening sentence") {
  ParticipantResult result = rule_user(0.75);
  result.phases.erase(result.phases.begin());
  result.phases[0].role = Role::training;
  result.phases[0].segment = "1";
  CHECK(opening_of(result).title == "Training: rule (75%) in segment 1.");
}

TEST_CASE("The verdict reaches the tables and the study's counts") {
  StudyResult study{.participants = {rule_user(0.75), rule_user(0.95, "p2"), rule_user(0.95, "p3")}};
  study.participants[2].excluded = "did not finish";
  CHECK(holds(
      strategies_csv(study),
      "reliability,excluded,verdict,verdict_probability,verdict_error,probability_prototype,"
      "probability_exemplar,probability_rule,probability_chance,verdict_check_p,single_feature,log_bayes_factor,"));
  CHECK(holds(strategies_csv(study), ",0.25,,rule,0.75,0.01,0.25,0,0.75,0,0.5,tail,-2,0.5,,real\n"));
  CHECK(holds(fits_csv(study), ",7,5,9,0.75,0.125,,real\n"));
  CHECK(holds(intervals_csv(study), ",prototype,w1,0.5,0.375,0.25,1,,real\n"));
  for (const char* part :
       {"0 prototype, 0 exemplar, 2 rule, 0 chance", "1 of the 2 is at least 90%", "permutation test: 2 prototype"})
    CHECK_MESSAGE(holds(study_summary(study), part), study_summary(study));
  CHECK(holds(to_html(study_report(study)), "highest posterior probability"));
}

}  // namespace
}  // namespace kindred::report
