#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <limits>

#include "runtime/analysis/five_four.hpp"
#include "runtime/analysis/study/result_tables.hpp"
#include "runtime/app/output_files.hpp"
#include "runtime/common/files.hpp"
#include "runtime/report/study/study_report.hpp"
#include "tests/runtime/report/page_checks.hpp"
#include "tests/support/example_results.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/long_tables.hpp"

namespace kindred::report {
namespace {
using testing::example_result;

models::Stimulus coded(unsigned code, std::size_t features) {
  models::Stimulus item(features);
  for (double& value : item) value = code >> --features & 1U;
  return item;
}

Participant five_four_learner() {
  Participant participant{.feature_names = {"a", "b", "c", "d"}, .categories = {"A", "B"}};
  for (const unsigned code : {0b1110, 0b1010, 0b1011, 0b1101, 0b0111, 0b1100, 0b0110, 0b0001, 0b0000}) {
    participant.trials.push_back({.features = coded(code, 4), .category = participant.trials.size() < 5 ? "A" : "B"});
  }
  return participant;
}

// Item i has the code i. Its first response has the observed share i / items, and half that as its prediction.
ParticipantResult with_profile(Participant participant, unsigned items, std::size_t features) {
  PhaseResult test{.responses = participant.categories, .models = {{.model = "prototype"}}, .strategy_aic = "chance"};
  const auto shares = [&](double first) {
    std::vector<double> all(test.responses.size(), (1 - first) / (test.responses.size() - 1));
    all[0] = first;
    return all;
  };
  for (unsigned i = 0; i < items; ++i) {
    participant.trials.push_back({.role = Role::categorization, .features = coded(i, features)});
    test.models[0].predictions.push_back({.item = coded(i, features),
                                          .probabilities = shares(0.5 * i / items),
                                          .observed = i == 1 ? std::vector<double>{} : shares(1.0 * i / items),
                                          .old = i % 2 == 0});
  }
  return {participant, {test}};
}

ParticipantResult with_segments(const std::string& id, double first_fit) {
  ParticipantResult result = example_result(id);
  for (int number = 1; number <= 11; ++number) {
    result.phases.push_back(
        {.role = Role::training,
         .segment = std::to_string(number),
         .models = {{.model = "prototype", .fit = first_fit * number}, {.model = "exemplar", .fit = 5}},
         .strategy = number < 3 ? "prototype" : "exemplar"});
  }
  return result;
}

}  // namespace

TEST_CASE("The 5-4 structure is found however it is coded, and in no neighbouring structure") {
  std::array<std::size_t, 4> order{0, 1, 2, 3};
  do {
    for (unsigned swaps = 0; swaps < 16; ++swaps) {
      Participant participant = five_four_learner();
      for (Trial& trial : participant.trials) {
        models::Stimulus moved(4);
        for (std::size_t k = 0; k < 4; ++k) moved[k] = trial.features[order.at(k)] != (swaps >> k & 1U) ? 1 : 0;
        trial.features = moved;
        if (trial.category == "A" && swaps % 3 == 0) trial.category = "zebra";
      }
      const FiveFour found = find_five_four(participant).value_or(FiveFour{});
      CHECK(found.category == participant.trials[0].category);
      CHECK(found.a1 == participant.trials[0].features);
      CHECK(found.a2 == participant.trials[1].features);
    }
  } while (std::ranges::next_permutation(order).found);
  Participant other = five_four_learner();
  other.trials[1].features = {1, 1, 1, 1};
  CHECK_FALSE(find_five_four(other));
}

TEST_CASE("The A2 advantage is A2's share of correct answers minus A1's") {
  const std::string page = page_of(with_profile(five_four_learner(), 16, 4));
  CHECK(holds(page, table_row({"Observed", "87.5%", "62.5%", "-25.0"})));
  CHECK(holds(page, ">-12.5<"));
  CHECK_FALSE(holds(page_of(with_profile(five_four_learner(), 12, 4)), "A2"));  // A1 was not tested
}

TEST_CASE("Profiles show each response that says something new, and list the items where they are few") {
  for (const unsigned items : {1, 16, 62}) {
    const ParticipantResult two = with_profile({.categories = {"A", "B"}}, items, 6);
    CHECK(check_marks_lie_inside(participant_report(two, {})) == 1);
    CHECK(check_marks_lie_inside(participant_report(with_profile({.categories = {"A", "B", "C"}}, items, 6), {})) == 3);
    CHECK(holds(page_of(two), ">Old<"));
    CHECK(holds(page_of(two), ">New<") == (items > 1));
    CHECK(holds(page_of(two), "<td>000011</td><td>new</td>" + table_row({"A", "19%", "9%"})) == (items == 16));
  }
}

TEST_CASE("The table of fits suits least squares, a rule and an impossible answer") {
  ParticipantResult result = example_result("1");
  result.phases.erase(result.phases.begin());
  constexpr double infinity = std::numeric_limits<double>::infinity();
  result.phases[0].models.push_back({.model = "rule",
                                     .nll = infinity,
                                     .ssd = 0.125,
                                     .pva = 91.5,
                                     .aic = infinity,
                                     .further_parameters = {{"feature", 4}, {"direction", 1}, {"error", 0}},
                                     .predictions = result.phases[0].models[0].predictions,
                                     .fit = 0.125});
  const std::string page = to_html(participant_report(result, {.least_squares = true}));
  for (const char* part :
       {"feature = “crown”", ">infinite<", "rules out an answer", ">0.1250<", ">91.5%<", "minimise SSD",
        "actual SSD: 0.333", "Of the 3 models and guessing, BIC gives", "first two"}) {
    CHECK_MESSAGE(holds(page, part), std::string(part));
  }
  CHECK_FALSE(holds(page, "Attention in the rule"));
  result.phases[0].models[1].c.reset();
  const std::string study_page = to_html(study_report({.participants = {result}}));
  CHECK(holds(study_page, "Attention: exemplar"));  // a model needs no c to have weights
  CHECK((holds(study_page, ">error</th>") && !holds(study_page, ">feature</th>")));
  result.phases[0].strategy.clear();
  CHECK(holds(page_of(result), "the label by AIC"));
}

TEST_CASE("Segments get one chart, and stay out of the tests' summaries and the predictions") {
  StudyResult study{.participants = {with_segments("1", 1), with_segments("2", 3), with_segments("3", 100)}};
  study.participants[2].excluded = "did not finish";
  StudyResult without = study;
  for (ParticipantResult& result : without.participants) result.phases.resize(2);
  CHECK(study_summary(study) == study_summary(without) +
                                    "\nTraining segment 1 of 11: 2 prototype, 0 exemplar, 0 comparable, 0 chance; mean "
                                    "NLL: prototype 2.000, exemplar 5.000"
                                    "\nTraining segment 11 of 11: 0 prototype, 2 exemplar, 0 comparable, 0 chance; "
                                    "mean NLL: prototype 22.000, exemplar 5.000");
  CHECK(predictions_csv(study) == predictions_csv(without));
  CHECK(check_marks_lie_inside(study_report(study)) == check_marks_lie_inside(study_report(without)) + 2);
  study.participants[0].phases.back().models[0].fit = std::numeric_limits<double>::infinity();
  CHECK(check_marks_lie_inside(participant_report(study.participants[0], {})) ==
        check_marks_lie_inside(participant_report(without.participants[0], {})) + 1);
}

TEST_CASE("A group mean is marked, has a page of its own, and is never counted as a person") {
  const testing::ScratchFolder folder;
  StudyResult study{.participants = {example_result("mean"), example_result("2")}};
  const std::string people_only = study_summary(study);
  study.group_means = {example_result("mean")};
  study.group_means[0].group_size = 2;
  CHECK(study_summary(study).starts_with(people_only + "\nMean of 2 participants"));
  for (const auto table : {fits_csv, strategies_csv, predictions_csv}) {
    CHECK(holds(table(study), ",mean_of,origin\n"));
    CHECK(table(study).ends_with(",2,real\n"));
  }
  write_findings({study}, folder.path());
  CHECK(holds(read_file(folder / "report.html"), "participants/mean-mean.html"));
  CHECK(holds(read_file(folder / "participants/mean-mean.html"), "not a person"));
  CHECK(holds(read_file(folder / "participants/p-mean.html"), "Participant mean"));
  study.group_means.clear();
  write_findings({study}, folder.path());
  CHECK_FALSE(std::filesystem::exists(folder / "participants/mean-mean.html"));
}

}  // namespace kindred::report
