#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "runtime/app/output_files.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"
#include "runtime/report/document/html.hpp"
#include "runtime/report/document/notices.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/report/participant/participant_report.hpp"
#include "runtime/report/participant/verdicts.hpp"
#include "runtime/report/study/study_report.hpp"
#include "tests/runtime/report/page_checks.hpp"
#include "tests/support/example_results.hpp"
#include "tests/support/folders.hpp"

namespace kindred::report {
using testing::example_result;

TEST_CASE("A participant's report opens with the label and then shows all the evidence") {
  const Document document = participant_report(example_result("p1"), {});
  CHECK(std::get<Callout>(document.elements.at(1)).title ==
        "Categorization: the permutation test gives the label “prototype”.");
  CHECK(check_marks_lie_inside(document) == 3 + 2 * 7 + 2);
  const std::string page = to_html(document);
  for (const char* part :
       {"There is no verdict", "From 50% correct at the start to 100%", "Categorization: accuracy",
        "50% of old (training) items, the hits, and 33% of new items", "Exemplar model against chance",
        "Relative difference", ">crown<", "by BIC “chance”", "log_k = -2.5"}) {
    CHECK_MESSAGE(holds(page, part), std::string(part));
  }
  for (const char* part : {"Simulated", "Left out", "Notices", "http", "src=", "<script", "<link"}) {
    CHECK_MESSAGE(!holds(page, part), std::string(part));
  }
}

TEST_CASE("A notice says whom and which test it concerns, and is given once for those who share it") {
  ParticipantResult first{.participant = {.id = "a"}, .notices = {"Own."}};
  first.phases = {{.role = Role::training, .segment = "1", .notices = {"Few."}},
                  {.role = Role::training, .segment = "2", .notices = {"Few."}},
                  {.role = Role::recognition, .notices = {"Flat."}},
                  {.role = Role::categorization, .segment = "final", .notices = {"Flat."}}};
  first.judgments = {{.notices = {"Alike."}}};
  CHECK(notices_box(first)->lines == std::vector<std::string>{"Own.", "Categorization (final): Flat.",
                                                              "Recognition: Flat.", "Probability judgments: Alike.",
                                                              "Training (1, 2): Few."});
  CHECK_FALSE(notices_box(ParticipantResult{}));

  const ParticipantResult second{.participant = {.id = "b"}, .notices = {"Own."}};
  const ParticipantResult mean{.group_size = 2, .notices = {"Own.", "Pooled."}};
  CHECK(study_notices({.participants = {first, second}, .group_means = {mean}, .notices = {"A copy."}}) ==
        "Notice: A copy.\n"
        "Notice for participant a: Categorization (final): Flat.\n"
        "Notice for participant a: In training segments: Few.\n"
        "Notice for participant a and 1 other: Own.\n"
        "Notice for participant a: Probability judgments: Alike.\n"
        "Notice for participant a: Recognition: Flat.\n"
        "Notice (Mean of 2 participants): Pooled.\n");
}

TEST_CASE("Simulation, exclusion and notices are said, and sections without data are left out") {
  ParticipantResult result = example_result("p1");
  result.participant.origin = Origin::simulated;
  result.excluded = "did not finish";
  result.phases[0].notices = {"Feet never vary."};
  for (const char* part : {"Simulated participant p1", "Did not finish", "Recognition: Feet never vary."}) {
    CHECK_MESSAGE(holds(page_of(result), part), std::string(part));
  }
  for (PhaseResult& test : result.phases) {
    for (ModelResult& model : test.models) model.c = 0;
  }
  CHECK_FALSE(holds(page_of(result), "Attention"));
  result.phases.clear();
  result.participant.trials.clear();
  CHECK(holds(page_of(result), "no label"));
  CHECK_FALSE(holds(page_of(result), "<h2>"));
}

TEST_CASE("Charts stay inside their frames at the extremes") {
  ParticipantResult result = example_result("p1");
  result.phases.erase(result.phases.begin());
  result.participant.feature_names.assign(32, "a very long name for a feature, 非常に長い名前");
  PhaseResult& test = result.phases[0];
  test.models.resize(8, test.models[0]);
  for (ModelResult& model : test.models) model.weights.assign(32, 1.0 / 32);
  test.models[0].shuffled_fits = {0, 0, {10000}};
  test.models[0].fit = 0;
  test.models[1].fit = 1e6;
  test.shuffled_differences = {-1e-12, 1e-12, {1, 0, 9999}};
  test.difference = 0;
  for (int block = 3; block < 300; ++block) {
    result.participant.trials.push_back(result.participant.trials[0]);
    result.participant.trials.back().block = block;
  }
  CHECK(check_marks_lie_inside(participant_report(result, {})) == 2 + 8 + 1 + 8 + 8 + 2);
}

TEST_CASE("Users' text stays text") {
  const std::string markup = "<i x=\"'&";
  StudyResult study{.participants = {example_result(markup), example_result("p2")}, .notices = {markup}};
  ParticipantResult& result = study.participants[0];
  result.participant.study = result.participant.condition = result.participant.feature_names[0] = markup;
  result.phases[0].segment = result.excluded = markup;
  result.notices = {markup};
  for (const std::string& page : {page_of(result), to_html(study_report(study))}) {
    CHECK_FALSE(holds(page, "<i "));
    CHECK(holds(page, "&#60;i x=&#34;&#39;&#38;"));
  }
}

TEST_CASE("Study summaries count by condition and leave out excluded people") {
  StudyResult study{.participants = {example_result("1"), example_result("2"), example_result("3")}};
  study.participants[1].participant.condition = "large set";
  study.participants[1].phases[1].strategy = "exemplar";
  study.participants[2].excluded = "did not finish";
  CHECK(study_summary(study) ==
        "3 participants, 1 excluded\n"
        "Recognition: 0 prototype, 0 exemplar, 0 comparable, 2 chance\n"
        "Categorization: 1 prototype, 1 exemplar, 0 comparable, 0 chance");
  const Document document = study_report(study);
  // Training, behaviour, shares, labels compared, fits, and then predictions and times.
  CHECK(check_marks_lie_inside(document) == 2 + 5 + 2 + 2 + 10 + 8);
  CHECK(holds(to_html(document), R"(<td>large set</td><td class="number">0</td><td class="number">1</td>)"));
  CHECK(holds(to_html(document), "3</a></td><td>small set</td><td>did not finish"));
  for (ParticipantResult& result : study.participants) result.excluded = "did not finish";
  CHECK(check_marks_lie_inside(study_report(study)) == 0);
}

TEST_CASE("A study's report gives confidence where it was asked for") {
  StudyResult study{.participants = {example_result("p1")}};
  CHECK_FALSE(holds(to_html(study_report(study)), ": confidence"));
  for (Trial& trial : study.participants[0].participant.trials)
    trial.answer = Chosen{trial.response(), trial.response() == trial.category ? 0.91 : 0.37};
  const std::string page = to_html(study_report(study));
  for (const char* words : {"Categorization: confidence", ">0.91<", ">0.37<"}) CHECK(holds(page, words));
}

TEST_CASE("An analysis and a simulation never replace each other's results") {
  const testing::ScratchFolder folder;
  write_findings({StudyResult{.participants = {example_result("p1")}}}, folder / "analysis");
  CHECK_NOTHROW(prepare_analysis_folder(folder / "analysis", {}));
  CHECK_THROWS_WITH(prepare_plan_folder(folder / "analysis", {}, false), doctest::Contains("holds an analysis"));
  CHECK_THROWS_WITH(prepare_variability_folder(folder / "analysis", {}), doctest::Contains("holds an analysis"));
  replace_file(folder / "plan/recovery.csv", "share\n");
  CHECK_THROWS_WITH(prepare_analysis_folder(folder / "plan", {}), doctest::Contains("holds a simulation"));
  CHECK_THROWS_WITH(prepare_typicality_folder(folder / "plan", {}), doctest::Contains("holds a simulation"));
}

TEST_CASE("Every ID gets a safe page of its own, and a new analysis removes only the pages that it outdates") {
  const testing::ScratchFolder folder;
  StudyResult study;
  for (const std::string& id : std::vector<std::string>{"p1", "P1", "a/b", "a-b", "a b", "..", "con", "é", "è",
                                                        std::string(300, 'x'), std::string(301, 'x')}) {
    study.participants.push_back(example_result(id));
  }
  write_findings({study}, folder.path());
  std::set<std::string> names;
  for (const ParticipantResult& result : study.participants) {
    const std::string page = participant_page(result.participant.id);
    names.insert(ascii_lower(page));
    CHECK(std::filesystem::path(page).parent_path() == "participants");
    CHECK(holds(read_file(folder / "report.html"), "href=\"" + page + '"'));
    CHECK(holds(read_file(folder / page), "<h1>Participant " + result.participant.id + "</h1>"));
  }
  CHECK(names.size() == study.participants.size());

  replace_file(folder / "participants/p-notes.html", "mine");
  study.participants.resize(1);
  write_findings({study}, folder.path());
  CHECK(std::distance(std::filesystem::directory_iterator(folder / "participants"), {}) == 2);
  CHECK(read_file(folder / "participants/p-notes.html") == "mine");
}

}  // namespace kindred::report
