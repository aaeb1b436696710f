// From a config, through simulated sessions, to tables, reports and exports.
#include <fmt/core.h>

#include <array>
#include <cmath>

#include "runtime/analysis/study/analyze.hpp"
#include "runtime/analysis/study/factor_effects.hpp"
#include "runtime/analysis/study/result_tables.hpp"
#include "runtime/analysis/study/study_statistics.hpp"
#include "runtime/app/session_ending.hpp"
#include "runtime/common/files.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/planning/analysis_checks.hpp"
#include "runtime/planning/designs.hpp"
#include "runtime/report/study/study_report.hpp"
#include "runtime/session/seeds.hpp"
#include "runtime/session/session.hpp"
#include "runtime/session/simulated/simulated_participant.hpp"
#include "runtime/storage/export/export.hpp"
#include "runtime/storage/import/inputs.hpp"
#include "runtime/storage/journal/journal_writer.hpp"
#include "runtime/storage/sessions/data_folder.hpp"
#include "runtime/storage/sessions/study_folder.hpp"
#include "tests/runtime/report/page_checks.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/long_tables.hpp"

namespace kindred::report {
namespace {

namespace fs = std::filesystem;

SettingTexts brief_analysis() { return {{"permutations", "10"}, {"simulations", "2"}, {"threads", "1"}}; }

// Six features, two categories, and `more`.
std::string animal_config(const std::string& more) {
  return R"({"name": "made-up", "stimuli": {"set": "animal", "features": ["colour", "body", "tail", "head", "crown", "feet"]},
    "categories": [{"name": "Hill", "key": "F"}, {"name": "Lake", "key": "J"}],
    "structure": {"prototypes": {"Hill": "000000", "Lake": "111111"},
      "training": {"Hill": ["110000", "001100", "000010", "100001"], "Lake": ["010111", "101011", "111101", "111110"]}},)" +
         more + "}";
}
constexpr std::string_view train_and_test =
    R"("phases": [{"role": "training", "blocks": 2},
                  {"role": "categorization", "items": {"training": true, "fresh": {"distances": [2], "each": 3}}}])";

class SimulatedStudy {
 public:
  explicit SimulatedStudy(const std::string& config, std::size_t people = 4, const std::string& items = "") {
    replace_file(folder_ / "items.csv", items);
    replace_file(folder_ / "study.json", config);
    run(folder_ / "study.json", people);
  }
  SimulatedStudy(const fs::path& config, std::size_t people) { run(config, people); }

  [[nodiscard]] fs::path operator/(const fs::path& name) const { return folder_ / name; }
  [[nodiscard]] Dataset read(const std::string& name = "data") const { return read_inputs(std::array{folder_ / name}); }

  // After checking that the export gives the same tables, and that the reports can be drawn.
  [[nodiscard]] StudyResult analysed(SettingTexts settings = {}) const {
    settings.merge(brief_analysis());
    write_export(read(), folder_ / "export");
    const Findings findings = analyze_into(folder_ / "results", read(), settings, {}, {});
    const StudyResult again = find_all(read("export"), settings, {}, {}).learning.value();
    const StudyResult& study = findings.learning.value();
    for (const auto table : {fits_csv, strategies_csv, predictions_csv, shares_csv, statistics_csv})
      CHECK(table(study) == table(again));
    // An analysis is given fewer of the trials' columns than an export is, and must miss none of them.
    analyze_into(folder_ / "lean", read_inputs(std::array{folder_ / "data"}, {}, {}, {}, TrialColumns::analysed),
                 settings, {}, {});
    CHECK(text("lean/.kindred-results") == text("results/.kindred-results"));
    check_marks_lie_inside(whole_study_report(findings));
    check_marks_lie_inside(person_report(by_person(study.participants).front(), study.settings));
    return study;
  }
  [[nodiscard]] std::string text(const fs::path& file) const { return read_file(folder_ / file); }

 private:
  void run(const fs::path& config, std::size_t people) {
    const Study study = load_study(config);
    check_analysis(study);
    StudyFolder sessions(folder_ / "data", study.name);
    for (std::size_t person = 0; person < people; ++person) {
      const auto key = models::StreamKey(1).with(person);
      SessionHeader header =
          header_for(study, draw_schedule(study, choose_cell(study, 1, person), seed_from(key), person));
      SessionState state;
      SimulatedParticipant participant("exemplar", header.schedule, state, key, parse_settings(study.analysis),
                                       models::Noise::none);
      JournalText journal(header.schedule);
      run_session(header.schedule, state, {participant, participant, participant, journal});
      header.participant = fmt::format("s{}", person);
      header.session = fmt::format("{}{:012x}", simulated_session_prefix, person);
      header.simulation = {"exemplar", 1, participant.parameters(), "none"};
      sessions.create_journal(header, journal.lines());
    }
  }

  testing::ScratchFolder folder_;
};

TEST_CASE("reports sort the answers by a column of the study's own table") {
  const SimulatedStudy study(
      R"({"name": "own", "stimuli": {"table": {"file": "items.csv", "features": ["x"]}},
    "categories": [{"name": "A", "key": "F"}, {"name": "B", "key": "J"}], "phases": [{"role": "training", "blocks": 3}]})",
      2, "name,category,x,spacing\nelm,A,1,massed\nash,A,2,spaced\noak,B,8,massed\nfir,B,9,spaced\n");
  CHECK(study.analysed().participants.size() == 2);
  const std::string page = study.text("results/report.html");
  for (const char* words : {"Answers by “spacing”", "massed", "Commonest answers", "Methods"})
    CHECK(page.find(words) != std::string::npos);
}

TEST_CASE("Tasks are analysed apart, in one folder and on one page for each person") {
  const SimulatedStudy lab(testing::source_folder() / "configs/two-tasks.json", 4);
  const StudyResult study = lab.analysed({{"group-means", "all"}});
  REQUIRE(study.shares.size() == 2);
  CHECK(study.shares[0].groups.at(0).people == 4);
  CHECK(lab.text("results/fits.csv").starts_with("participant,condition,task,phase,"));
  const std::string page = lab.text("results/report.html");
  for (const char* part :
       {"4 simulated participants in 2 tasks", "animals in rows, patches in columns", "Task: patches"})
    CHECK_MESSAGE(holds(page, part), part);
  for (const char* part : {"Task: animals", "Task: patches"})
    CHECK(holds(lab.text("results/participants/p-s0.html"), part));

  Dataset alone = lab.read();
  std::erase_if(alone.participants, [](const Participant& person) { return person.task != "patches"; });
  SettingTexts settings = brief_analysis();
  settings["group-means"] = "all";
  const StudyResult patches = analyze(alone, settings, {});
  CHECK(strategies_csv(patches) == strategies_csv(split_by_task(study).at(1).study));
  CHECK(shares_csv(patches) == shares_csv(split_by_task(study).at(1).study));

  save_labels(by_person(study.participants).front(), lab / "results");
  const std::string labels = lab.text(fs::path("results") / session_labels_name);
  CHECK((holds(labels, "animals · Categorization: ") && holds(labels, "patches · Categorization: ")));

  write_export(lab.read(), lab / "bids", {ExportFormat::bids});
  CHECK(std::ranges::count(lab.text("bids/participants.tsv"), '\n') == 1 + 4);
  CHECK(holds(lab.text("bids/participants.tsv"), "patches_task_position"));
  CHECK(fs::exists(lab / "bids/sub-s0/beh/sub-s0_task-animals_events.tsv"));
  write_export(alone, lab / "bids", {ExportFormat::bids});
  CHECK(!fs::exists(lab / "bids/sub-s0/beh/sub-s0_task-animals_events.tsv"));

  replace_file(lab / "plain.csv", trials_csv(lab.read().participants));
  CHECK(lab.read("plain.csv").participants.size() == 8);
}

TEST_CASE("A session ends with one table and one report for its tasks, of which one may only rate items") {
  const SimulatedStudy lab(R"({"name": "both", "analysis": {"permutations": 0, "simulations": 2}, "tasks": [
    {"name": "fruit", "categories": [{"name": "fruit", "items": ["apple", "pear", "fig", "lemon", "plum", "grape"]}],
     "phases": [{"role": "typicality"}, {"role": "similarity"}]},)" +
                               animal_config(std::string(train_and_test)) + "]}",
                           2);
  CHECK(lab.analysed().participants.size() == 2);
  CHECK(holds(lab.text("results/report.html"), "Ratings · "));
  const fs::path journal = find_journals(lab / "data").at(0);
  std::string verdict;
  const SessionEnding ending = end_session(journal, {}, {}, {}, {}, [&](const std::string& lines) { verdict = lines; });
  CHECK(verdict + '\n' == read_file(journal.parent_path() / session_labels_name));
  CHECK(ending.failures.empty());
  for (const char* part : {"made-up · Categorization: ", "Ratings · "})
    CHECK(holds(read_file(ending.report_file), part));
  for (const char* part : {",fruit,similarity,", ",made-up,training,"})
    CHECK(holds(read_file(journal.parent_path() / session_trials_name), part));
}

TEST_CASE("A column called task is ignored where it names the phases, or the whole experiment") {
  const testing::ScratchFolder folder;
  for (const char* second : {"test", "learn"}) {
    replace_file(folder / "t.csv",
                 fmt::format("participant,task,phase,stimulus,category,response\n1,learn,training,11,A,\n"
                             "1,learn,training,00,B,\n1,{},categorization,10,,A\n",
                             second));
    const Dataset data = read_inputs(std::array{folder / "t.csv"});
    REQUIRE(data.participants.size() == 1);
    CHECK(data.participants[0].task.empty());
  }
}

TEST_CASE("Conditions may differ in their features, categories and phases") {
  const SimulatedStudy lab(animal_config(R"(
    "phases": [{"role": "training", "blocks": 2}, {"role": "categorization", "name": "early", "items": {"training": true}},
               {"role": "categorization", "name": "final", "items": {"training": true}, "repeats": 2}],
    "conditions": [{"name": "six"}, {"name": "three", "phases": {"early": null},
      "stimuli": {"set": "animal", "features": ["colour", "body", "tail"]},
      "categories": [{"name": "Moor", "key": "D"}, {"name": "Wood", "key": "G"}, {"name": "Dune", "key": "K"}],
      "structure": {"prototypes": null, "training": {"Moor": ["000", "001"], "Wood": ["110", "100"], "Dune": ["011", "111"]}}}])"));
  const StudyResult study = lab.analysed({{"group-means", "all"}, {"segments", "2"}});
  CHECK(holds(lab.text("results/report.html"), "by segment: three<"));
  CHECK(!holds(lab.text("results/report.html"), "by segment<"));
  const std::vector<StudyTest> tests = study_tests(study);
  REQUIRE(tests.size() == 2);
  CHECK(std::ranges::find(tests, "final", &StudyTest::segment)->takers.size() == 4);
  CHECK(holds(lab.text("results/report.html"), "Attention: exemplar (three)"));
  CHECK(holds(lab.text("results/report.html"), "There is no mean in categorization (final)"));
}

TEST_CASE("Factors reach the tables, and are tested with any conditions that they are crossed with") {
  const SimulatedStudy lab(
      animal_config(std::string(train_and_test) + R"(, "conditions": [{"name": "a"}, {"name": "b"}],
    "factors": {"length": [{"name": "short"}, {"name": "long", "phases": {"training": {"blocks": 3}}}]})"),
      12);
  const std::vector<MeasureEffects> found = factor_effects(lab.analysed());
  CHECK(lab.text("results/shares.csv").starts_with("condition,factor_length,phase"));
  CHECK(holds(lab.text("results/strategies.csv"), ",b+long,long,categorization,"));
  REQUIRE(found.size() == 4);
  CHECK(found.back().factors.at(0).levels == std::vector<std::string>{"a", "b"});
  CHECK(found.back().term(found.back().effects.at(2)) == "condition x length");
  CHECK(found.back().effects.at(2).error_df == 8);
  CHECK(holds(lab.text("results/statistics.csv"), "shares,categorization,,verdict,,length,probability_differ,"));
}

// In R, with the same scores: drop1(lm(y ~ a * b * c), ~ ., test = "F") under contr.sum.
TEST_CASE("An unbalanced analysis of variance agrees with R") {
  std::vector<FactorialScore> scores;
  scores.reserve(41);
  for (std::size_t i = 0; i < 41; ++i)
    scores.push_back({{i % 2, i % 3, i / 7 % 2}, 1.0 * (i * i % 11) + 4.0 * (i % 2) * (i % 3)});
  const std::array<std::size_t, 3> levels{2, 3, 2};
  const std::vector<AnovaEffect> effects = factorial_anova(scores, levels);
  constexpr std::array<std::array<double, 3>, 7> in_r{{{1, 17.02779372, 0.0002834891516},
                                                       {2, 5.4516590065, 0.0097755304778},
                                                       {1, 0.16178057348, 0.69047179912},
                                                       {2, 6.3070860737, 0.0053182984857},
                                                       {1, 0.37304958026, 0.54610435728},
                                                       {2, 0.062003745678, 0.94000361813},
                                                       {2, 0.76759940044, 0.47332568046}}};
  REQUIRE(effects.size() == in_r.size());
  for (std::size_t i = 0; i < effects.size(); ++i) {
    CHECK(effects[i].df == in_r[i][0]);
    CHECK(effects[i].f == doctest::Approx(in_r[i][1]).epsilon(1e-8));
    CHECK(effects[i].p / in_r[i][2] == doctest::Approx(1).epsilon(1e-8));
  }
  std::erase_if(scores, [](const FactorialScore& score) { return score.levels == std::vector<std::size_t>{1, 2, 0}; });
  CHECK(factorial_anova(scores, levels).empty());
}

TEST_CASE("Items without features are told apart by name, and no model is fitted") {
  const SimulatedStudy lab(
      R"({"name": "words", "stimuli": {"table": "items.csv"},
    "categories": [{"name": "Hill", "key": "F"}, {"name": "Lake", "key": "J"}],
    "phases": [{"role": "training", "blocks": 3, "order": "blocked"},
               {"role": "categorization", "items": {"training": true, "transfer": true}, "repeats": 3}]})",
      3,
      "name,category,use,source\nant,Hill,training,x\nbee,Hill,training,y\ncod,Lake,training,x\ndab,Lake,training,y\n"
      "elk,Hill,transfer,x\ngar,Lake,transfer,y\n");
  const StudyResult study = lab.analysed({{"segments", "2"}, {"group-means", "all"}});
  const Participant person = lab.read("export").participants.at(0);
  const ItemFacts facts(person);
  for (const Trial& trial : person.trials) CHECK(facts.is_old(trial) == (trial.item < "elk"));
  CHECK(training_set_of(person).size == 2);
  CHECK(!detail_named(person.trials.at(0).details, "extra_source").empty());
  CHECK(holds(lab.text("export/stimuli.csv"), "s0,new,Lake,,,gar"));
  CHECK(!holds(lab.text("export/dictionary.csv"), "A further value"));
  for (const char* page : {"results/report.html", "results/participants/p-s0.html"}) {
    for (const char* part : {"no model is fitted", "Learning curve", "Categorization: accuracy"})
      CHECK_MESSAGE(holds(lab.text(page), part), page, part);
  }
  CHECK(!holds(lab.text("results/report.html"), "we fitted"));
  replace_file(lab / "plain.csv", trials_csv(lab.read().participants));
  CHECK(lab.read("plain.csv").participants.size() == 3);
  CHECK_THROWS_WITH_AS(design_of(person, Role::categorization, {}), doctest::Contains("no features"), InputError);
}

TEST_CASE("Misleading feedback changes neither the training set nor what the best answers are") {
  const SimulatedStudy lab(
      animal_config(R"("phases": [{"role": "training", "blocks": 10, "validity": 0.75, "frequencies": {"110000": 3}},
    {"role": "categorization", "items": {"training": true}, "repeats": 2}])"));
  const StudyResult study = lab.analysed({{"group-means", "all"}});
  CHECK(study.group_means.size() == 1);
  CHECK(holds(lab.text("results/report.html"), "Best answers"));
  CHECK(holds(lab.text("results/report.html"), "where feedback was probabilistic"));
  CHECK(holds(lab.text("results/report.html"), "Training sets held 4 items per category"));
  Participant person = study.participants.at(0).participant;
  std::vector<std::string> usual;
  for (Trial& trial : person.trials) {
    usual.push_back(trial.role == Role::training ? detail_named(trial.details, usual_category_column) : trial.category);
    trial.details = {};  // as in another lab's table
  }
  const ItemFacts facts(person);
  for (std::size_t i = 0; const Trial& trial : person.trials)
    CHECK(facts.is_best_answer(trial) == (trial.response() == usual[i++]));
  CHECK(training_set_of(person).coherence == doctest::Approx(1 - 13.0 / 48));
}

TEST_CASE("Each answer of a pooled test is fitted with what had been learnt by then") {
  const auto config = [](const std::string& first_items) {
    return animal_config(R"("phases": [{"role": "training", "name": "few", "items": {"list": [)" + first_items + R"(]}},
      {"role": "categorization", "name": "one", "fit-as": "both", "items": {"training": true}, "repeats": 2},
      {"role": "training", "blocks": 2},
      {"role": "categorization", "name": "two", "fit-as": "both", "items": {"training": true}, "repeats": 2}])");
  };
  const SimulatedStudy lab(config(R"("110000", "010111")"), 2);
  const StudyResult study = lab.analysed({{"group-means", "all"}});
  const ParticipantResult& result = study.participants.at(0);
  const PhaseResult& test = result.phases.at(0);
  CHECK(test.trials == 32);
  const ItemFacts facts(result.participant);
  double nll = 0;
  std::size_t old = 0;
  for (const Trial& trial : result.participant.trials) {
    if (trial.role == Role::training) continue;
    const ItemPrediction* const prediction = test.prediction_for(test.models.at(1), result.participant, trial);
    REQUIRE(prediction != nullptr);
    CHECK(prediction->old == facts.is_old(trial));
    old += prediction->old ? 1 : 0;
    nll -= std::log(prediction->probabilities.at(trial.response() == "Hill" ? 0 : 1));
  }
  CHECK(old == 2 * 2 + 2 * 8);
  CHECK(nll == doctest::Approx(test.models.at(1).nll));
  CHECK_THROWS_WITH_AS(SimulatedStudy(config(R"("110000")"), 1), doctest::Contains("every category"), InputError);
}

}  // namespace
}  // namespace kindred::report
