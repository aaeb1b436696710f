#include "runtime/report/document/answer_first.hpp"

#include <doctest/doctest.h>

#include "runtime/analysis/behaviour.hpp"
#include "runtime/analysis/study/regressors.hpp"
#include "runtime/app/findings.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/report/document/html.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/report/study/study_report.hpp"
#include "runtime/storage/import/inputs.hpp"
#include "runtime/storage/sessions/live_session.hpp"
#include "tests/runtime/storage/small_lab.hpp"

namespace kindred::report::first {
namespace {

struct RunLab : testing::SmallLab {
  explicit RunLab(int people) {
    for (int person = 0; person < people; ++person) run(request("P" + std::to_string(person)));
  }
  [[nodiscard]] Dataset read() const { return read_inputs(std::array{data}); }
};

TEST_CASE("A study's report leads with its answer, keeps the config's order, and folds the rest") {
  const RunLab lab(6);
  const Findings findings = analyze_into(lab.folder / "out", lab.read(), {{"exclude-one-response", "false"}}, {}, {});
  const Document shown = answer_first(whole_study_report(findings));
  std::vector<Heading> headings;
  for (const Element& element : shown.elements) {
    if (const auto* const heading = std::get_if<Heading>(&element)) headings.push_back(*heading);
  }
  CHECK(std::get<Callout>(shown.elements.at(0)).title.starts_with("Recognition"));
  CHECK(headings.at(0).text == "Main figures");
  CHECK(std::ranges::count(headings, false, &Heading::folded) == 1);
  const std::string page = read_file(lab.folder / "out/report.html");
  CHECK(page.find(">near<") < page.find(">far<"));
  for (const char* part : {"Response times", "the models compared", "what this design can recover", "d′",
                           "The training phase had 2 blocks, with feedback", "The dashed line is guessing"})
    CHECK_MESSAGE(page.find(part) != std::string::npos, std::string(part));
  double commonest = 0;
  for (const StrategyShare& share : findings.learning.value().shares.at(0).everyone.shares)
    commonest += share.commonest;
  CHECK(commonest == doctest::Approx(1));
}

TEST_CASE("A leading figure is titled with its task and its topic, whatever their names hold") {
  const Figures figures{leading({"Curve"})};
  Document part;
  part.add(Heading{"Training"}, figures, heading_on("Test (a: b)", "accuracy"), figures);
  Document whole;
  add_task_part(whole, "Day 1: shapes", part);
  const Figures shown = std::get<Figures>(answer_first(whole).elements.at(1));
  CHECK(shown.at(0).title == "Day 1: shapes: Curve");
  CHECK(shown.at(1).title == "Day 1: shapes · Test (a: b): Curve");
}

TEST_CASE("The permutation test's counts name only the models that it compared") {
  const SettingTexts settings{{"models", "prototype,exemplar,mixture"}, {"exclude-one-response", "false"}};
  const std::string summary = study_summary(find_all(RunLab(1).read(), settings, {}, {}).learning.value());
  const std::size_t line = summary.find("By the published permutation test");
  REQUIRE(line != std::string::npos);
  CHECK(summary.substr(line, summary.find('\n', line) - line).find("mixture") == std::string::npos);
}

TEST_CASE("d′ and the criterion are those of R's qnorm, and stay finite for a perfect score") {
  const Detection usual = detection_of({{18, 20}, {6, 30}}).value_or(Detection());
  CHECK(usual.d_prime == doctest::Approx(1.9873).epsilon(1e-4));
  CHECK(usual.criterion == doctest::Approx(-0.1861).epsilon(1e-4));
  CHECK(detection_of({{10, 10}, {0, 10}}).value_or(Detection()).d_prime == doctest::Approx(3.3812).epsilon(1e-4));
  CHECK_FALSE(detection_of({{1, 2}, {}}));
}

TEST_CASE("A test's regressors multiply to its likelihood") {
  Dataset data = RunLab(1).read();
  const ModelResult fit = find_all(data, {}, {}, {}).learning.value().participants.at(0).tests().at(1)->models.at(1);
  add_regressors(data, {});
  double nll = 0;
  for (const Trial& trial : data.participants[0].trials) {
    const std::string probability = detail_named(trial.details, "model_exemplar_p_response");
    CHECK(probability.empty() == (trial.role == Role::training));
    if (trial.role == Role::categorization) nll -= std::log(std::stod(probability));
  }
  CHECK(nll == doctest::Approx(fit.nll));
}

TEST_CASE("A running session's progress is that of its journal") {
  const RunLab lab(1);
  const auto since = std::filesystem::file_time_type::clock::now() - std::chrono::minutes(1);
  for (const auto& earlier : std::filesystem::recursive_directory_iterator(lab.data)) {
    if (earlier.path().filename() == journal_file_name)
      std::filesystem::last_write_time(earlier, since - std::chrono::hours(1));
  }
  CHECK_FALSE(live_session(lab.data / "small", since));
  lab.run(lab.request("Q"), 10);
  const LiveSession live = live_session(lab.data / "small", since).value_or(LiveSession());
  CHECK(live.id == "Q");
  CHECK(live.phases.at(0).done == 8);
  CHECK(live.phases.at(1).done == 2);
  CHECK(live.phases.at(1).planned == 4);
}

}  // namespace
}  // namespace kindred::report::first
