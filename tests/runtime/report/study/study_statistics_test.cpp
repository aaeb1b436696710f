#include "runtime/analysis/study/study_statistics.hpp"

#include <cmath>

#include "runtime/analysis/study/result_tables.hpp"
#include "runtime/app/output_files.hpp"
#include "runtime/common/files.hpp"
#include "runtime/report/study/study_report.hpp"
#include "tests/runtime/report/page_checks.hpp"
#include "tests/support/example_results.hpp"
#include "tests/support/folders.hpp"

namespace kindred::report {
namespace {

doctest::Approx as_in_r(double value) { return doctest::Approx(value).epsilon(1e-8); }

// Each group is its coherence, its set size, its prototype users and its people.
LogisticFit fit_groups(std::initializer_list<std::array<int, 4>> groups) {
  std::vector<Observation> observations;
  for (const auto& [coherence, size, users, people] : groups) {
    for (int i = 0; i < people; ++i) observations.push_back({{1.0 * coherence, 1.0 * size}, i < users ? 1.0 : 0.0});
  }
  return logistic_regression(observations);
}

// Four people at 75% coherence and four at 100%. A quarter and three quarters of them are labelled prototype users
// by the permutation test, and none and all by the verdict.
StudyResult two_coherences() {
  StudyResult study;
  for (std::size_t i = 0; i < 8; ++i) {
    ParticipantResult result = testing::example_result(std::to_string(i));
    const bool coherent = i >= 4;
    result.participant.condition = coherent ? "high" : "low";
    for (Trial& trial : result.participant.trials) {
      if (coherent && trial.role == Role::training)
        trial.features.change([](auto& item) { item.back() = item.front(); });
    }
    PhaseResult& test = result.phases[1];
    test.strategy = i == 0 || i > 4 ? "prototype" : "exemplar";
    test.verdict = {{{"prototype", coherent ? 1.0 : 0}, {"exemplar", coherent ? 0 : 1.0}}};
    study.participants.push_back(result);
  }
  return study;
}

}  // namespace

// The figures are from R's glm(family = binomial), mcnemar.test and binom.test.
TEST_CASE("The logistic regression and McNemar's test agree with R") {
  const LogisticFit fit =
      fit_groups({{6, 5, 2, 8}, {6, 8, 1, 7}, {7, 5, 4, 9}, {7, 10, 5, 8}, {8, 6, 7, 9}, {8, 8, 6, 7}});
  const std::array<Coefficient, 3> from_r{{{-10.4494933102, 3.36222805205, -3.10790736038, 0.00188417119453},
                                           {1.40797498456, 0.455855853355, 3.08864079334, 0.00201074392801},
                                           {0.0960931462826, 0.169931327577, 0.565482231281, 0.571745806782}}};
  REQUIRE(fit.coefficients.size() == from_r.size());
  for (std::size_t i = 0; i < from_r.size(); ++i) {
    CHECK(fit.coefficients[i].estimate == as_in_r(from_r[i].estimate));
    CHECK(fit.coefficients[i].error == as_in_r(from_r[i].error));
    CHECK(fit.coefficients[i].z == as_in_r(from_r[i].z));
    CHECK(fit.coefficients[i].p == as_in_r(from_r[i].p));
  }
  for (const auto& [first, second, expected] : {std::tuple(12, 3, McNemar{4.26666666667, 0.0388671038124, 0.03515625}),
                                                {4, 4, {0, 1, 1}},
                                                {0, 1, {0, 1, 1}},
                                                {950, 1050, {4.9005, 0.0268489206008, 0.0268241462403}}}) {
    const McNemar result = mcnemar_test(first, second).value();
    CHECK(result.chi_squared == as_in_r(expected.chi_squared));
    CHECK(result.p == as_in_r(expected.p));
    CHECK(result.exact_p == as_in_r(expected.exact_p));
  }
  CHECK_FALSE(mcnemar_test(0, 0));
}

TEST_CASE("A regression without a finite, single answer gives its reason and no numbers") {
  using enum LogisticFit::Status;
  CHECK(fit_groups({{6, 5, 0, 9}, {7, 8, 0, 9}, {8, 6, 9, 9}}).status == separated);
  CHECK(fit_groups({{6, 5, 4, 9}, {6, 8, 5, 9}, {8, 6, 9, 9}}).status == separated);
  CHECK(fit_groups({{6, 5, 0, 900}, {8, 5, 400, 900}, {8, 6, 500, 900}}).status == separated);
  CHECK(fit_groups({{6, 5, 4, 9}, {8, 7, 5, 9}}).status == collinear);
  CHECK(fit_groups({{6, 5, 0, 9}, {7, 8, 0, 9}, {8, 6, 0, 9}}).status == one_outcome);
}

TEST_CASE("Prototype use is regressed on the training set, by each kind of label") {
  StudyResult study = two_coherences();
  study.participants.push_back(study.participants.front());
  study.participants.back().excluded = "did not finish";
  const auto regressions = regress_prototype_use(study_tests(study).front());
  const double slope = std::log(9) / 2.5;  // odds of 1:3 and 3:1, 25 points apart
  CHECK(regressions.at(1).fit.coefficients.at(1).estimate == doctest::Approx(slope));
  const std::string page = to_html(study_report(study));
  CHECK(holds(page, "Set size does not vary"));
  CHECK(holds(page, "Verdict: the predictors separate"));
  CHECK(holds(page, "shared on average 75 to 100%"));
  CHECK(holds(statistics_csv(study), "mcnemar,categorization,recognition,permutation,,test_only,4,"));

  study.participants.resize(4);
  for (ParticipantResult& result : study.participants) result.phases.erase(result.phases.begin());
  for (const char* absent : {"logistic regression", "McNemar", "false alarms"})
    CHECK_FALSE(holds(to_html(study_report(study)), absent));
}

TEST_CASE("Accuracy at the end of training counts those who finished early") {
  StudyResult study{.participants = {testing::example_result("1"), testing::example_result("2")}};
  std::erase_if(study.participants[0].participant.trials, [](const Trial& trial) { return trial.block == 2; });
  const Document document = study_report(study);
  const auto training = std::ranges::find_if(document.elements, [](const Element& element) {
    const auto* const figures = std::get_if<Figures>(&element);
    return figures != nullptr && figures->at(0).title == "Learning curves";
  });
  CHECK(std::get<Figures>(*training).at(1).drawing.data.at(1) ==
        std::vector<std::string>{"small set", "0.75", "0.25", "2"});
}

TEST_CASE("Figures are saved with their data, without weights at c = 0, and outdated ones go") {
  StudyResult study = two_coherences();
  study.notices = {"/home/account7/data/1.jsonl: holds no trial, and is left out."};
  for (PhaseResult& test : study.participants[0].phases) {
    test.models[0].c = 0;
    test.models[0].weights.assign(4, 0.25);
  }
  const testing::ScratchFolder folder;
  const auto figures = [&](std::string_view ending) {
    std::vector<std::string> texts;
    for (const auto& entry : std::filesystem::directory_iterator(folder / "figures")) {
      if (entry.path().string().ends_with(ending)) texts.push_back(read_file(entry));
    }
    return texts;
  };
  write_findings({study}, folder.path());
  CHECK_FALSE(holds(read_file(folder / report_file), "account7"));
  CHECK(figures(".svg").size() == check_marks_lie_inside(study_report(study)));
  for (const std::string& table : figures(".csv")) CHECK(std::ranges::count(table, '\n') > 1);
  CHECK(holds(figures("attention-prototype.csv").at(0), "1 colour,0.5,0,7"));

  replace_file(folder / "figures/01-mine.svg", figures(".svg").front());
  study.participants.resize(4);
  write_findings({study}, folder.path());
  CHECK(figures(".csv").size() == check_marks_lie_inside(study_report(study)));
  CHECK(figures(".svg").size() == figures(".csv").size() + 1);
}

}  // namespace kindred::report
