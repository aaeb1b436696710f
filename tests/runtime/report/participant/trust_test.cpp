#include <doctest/doctest.h>

#include "runtime/analysis/study/result_tables.hpp"
#include "runtime/analysis/study/strategy_shares.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/report/participant/verdicts.hpp"
#include "runtime/report/study/study_report.hpp"
#include "tests/runtime/report/page_checks.hpp"
#include "tests/support/example_results.hpp"

namespace kindred::report {
namespace {

constexpr Confusion lopsided{{{830, 70, 80, 20}, {420, 500, 60, 20}, {30, 30, 10, 930}}};

PhaseResult& categorization_of(ParticipantResult& result) {
  return *std::ranges::find(result.phases, Role::categorization, &PhaseResult::role);
}

ParticipantResult checked_result(double reliability, const Confusion& confusion = lopsided) {
  ParticipantResult result = testing::example_result("p1");
  PhaseResult& test = categorization_of(result);
  test.checks = LabelChecks{2,           {{{-4, 4, {0, 1, 5}}, {-4, 4, {5, 2, 1}}}},
                            reliability, "prototype",
                            reliability, 0.75,
                            0.125,       {-1, 3},
                            -2,          0.25,
                            confusion};
  test.models[0].intervals = {{"c", {5, 9}}, {"w1", {0.25, 1}}};
  test.models[0].cross_validation = {0.75, 0.125};
  test.models[1].cross_validation = {0.5, 0.25};
  return result;
}

template <std::size_t size>
std::size_t pick(const std::array<std::size_t, size>& counts, models::RandomStream& random) {
  return random.choose(std::vector<double>(counts.begin(), counts.end()));
}

}  // namespace

TEST_CASE("The opening sentence is no surer than the label's reliability") {
  for (const auto& [reliability, words] : {std::pair{1.0, "exemplar model (reliability about 99%)"},
                                           {0.899, "not certain (reliability about 89%)"},
                                           {0.65, "only slightly"},
                                           {0.55, "toss-up"},
                                           {0.45, "toss-up"},
                                           {0.0, "points to the exemplar model (reliability about 1%)"}}) {
    const Document document = participant_report(checked_result(reliability), {});
    const std::string title = std::get<Callout>(document.elements.at(0)).title;
    CHECK_MESSAGE(holds(title, words), title);
    CHECK(holds(title, "favour") == (reliability >= 0.9));
    check_marks_lie_inside(document);
  }
}

TEST_CASE("Someone who took no test still gets an opening sentence") {
  ParticipantResult result = testing::example_result("p1");
  PhaseResult segment = categorization_of(result);
  segment.role = Role::training;
  segment.segment = "1";
  result.phases = {segment};
  CHECK(std::get<Callout>(participant_report(result, {}).elements.at(0)).title ==
        "Training: the label is “prototype” in segment 1.");
}

TEST_CASE("The checks reach the page and the tables, and excluded people reach no share") {
  StudyResult study{.participants = {checked_result(0.75), checked_result(0.75)}};
  study.participants[1].excluded = "did not finish";
  for (const char* part :
       {"c = 7.5 (5 to 9)", "better in 150 and exemplar in 25", "about 7.4 times as likely under exemplar",
        "Monte Carlo error 0.25", "of 0.125 and exemplar of 0.250"}) {
    CHECK_MESSAGE(holds(page_of(study.participants[0]), part), std::string(part));
  }
  CHECK(holds(strategies_csv(study), ",prototype,0.75,,,0.75,0.75,0.125,2,-1,3,-2,0.25,,real\n"));
  CHECK(holds(fits_csv(study), ",0.75,0.125,,real\n"));
  CHECK(holds(intervals_csv(study), ",prototype,w1,0.5,0.25,1,,real\n"));
  CHECK(holds(shares_csv(study), "\nsmall set,categorization,,exemplar,1,0,"));
  CHECK(holds(to_html(study_report(study)), "42% / 50% / 6% / 2%"));
}

TEST_CASE("A design that cannot separate the models gets no corrected shares for them") {
  const StudyResult study{.participants = {checked_result(0.5, {{{60, 30, 10, 0}, {55, 35, 10, 0}, {2, 2, 1, 95}}})}};
  CHECK(holds(to_html(study_report(study)), "much the same labels under prototype and exemplar,"));
  CHECK(holds(shares_csv(study), ",prototype,1,1,,0,1,"));
}

TEST_CASE("Corrected shares undo the confusion, and their intervals carry both kinds of noise") {
  const models::StreamKey key(1);
  // Exactly what 3,000, 6,000 and 1,000 people of the three kinds would be labelled.
  const LabelTally labels{5040, 3240, 610, 1110};
  const StrategyShares shares = estimate_shares(labels, lopsided, key, 200);
  CHECK(shares[0].corrected.value() == doctest::Approx(0.3).epsilon(0.001));
  CHECK(shares[1].corrected.value() == doctest::Approx(0.6).epsilon(0.001));
  const Confusion few{{{42, 3, 4, 1}, {21, 25, 3, 1}, {1, 1, 1, 47}}};
  const auto width = [](const StrategyShare& share) { return share.interval.high - share.interval.low; };
  CHECK(width(estimate_shares(labels, few, key, 200)[0]) > 2 * width(shares[0]));

  const Confusion perfect{{{500, 0, 0, 0}, {0, 500, 0, 0}, {0, 0, 0, 500}}};
  const StrategyShare unanimous = estimate_shares({5, 0, 0, 0}, perfect, key)[0];
  CHECK(unanimous.interval.high == doctest::Approx(1));
  CHECK(unanimous.interval.low == doctest::Approx(0.48).epsilon(0.08));  // Clopper and Pearson's, for 5 of 5
}

TEST_CASE("Intervals of corrected shares cover known mixtures") {
  constexpr int studies = 40;
  models::RandomStream random(models::StreamKey(2));
  int covered = 0;
  for (const auto& tenths : {std::array<std::size_t, 3>{3, 6, 1}, {8, 1, 1}, {0, 10, 0}}) {
    for (int study = 0; study < studies; ++study) {
      LabelTally labels{};
      Confusion confusion{};
      for (int person = 0; person < 30; ++person) ++labels[pick(lopsided[pick(tenths, random)], random)];
      for (int person = 0; person < 600; ++person) ++confusion[person % 3][pick(lopsided[person % 3], random)];
      const StrategyShares shares = estimate_shares(labels, confusion, models::StreamKey(study), 100);
      for (const std::size_t s : {0, 1}) {
        const double truth = tenths[s] / 10.0;
        covered += shares[s].interval.low - 0.005 <= truth && truth <= shares[s].interval.high + 0.005 ? 1 : 0;
      }
    }
  }
  CHECK(covered / (6.0 * studies) > 0.88);
}

}  // namespace kindred::report
