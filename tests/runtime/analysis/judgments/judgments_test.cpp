#include <doctest/doctest.h>

#include <cmath>
#include <numeric>
#include <set>

#include "models/core/errors.hpp"
#include "models/inference/generators.hpp"
#include "models/library/catalogue.hpp"
#include "runtime/analysis/choices/tests_taken.hpp"
#include "runtime/analysis/judgments/judgment_tables.hpp"
#include "runtime/analysis/study/result_tables.hpp"
#include "runtime/app/findings.hpp"
#include "runtime/app/output_files.hpp"
#include "runtime/common/files.hpp"
#include "runtime/report/study/study_report.hpp"
#include "tests/models/oracle.hpp"
#include "tests/runtime/analysis/made_up.hpp"
#include "tests/runtime/report/page_checks.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/long_tables.hpp"

namespace kindred {
namespace {

const models::NamedValues judge_parameters{{"c", 1.2}, {"w1", 0.6}, {"w2", 0.4}, {"tau", 2}};

// Learns two round clouds, centred at (-1, 0) and (1, 0), and is shown a 5 by 5 grid.
Participant silent_judge(std::size_t repeats, std::size_t exemplars = 40) {
  Participant judge{.id = "j", .origin = Origin::simulated, .feature_names = {"x", "y"}, .categories = {"A", "B"}};
  models::RandomStream random{models::StreamKey(2)};
  for (std::size_t i = 0; i < exemplars; ++i) {
    const double x = random.normal() + (i % 2 == 0 ? -1 : 1);
    judge.trials.push_back({.features = {x, random.normal()}, .category = i % 2 == 0 ? "A" : "B"});
  }
  for (std::size_t trial = 0; trial < 25 * repeats; ++trial) {
    const std::size_t row = trial / 5 % 5;
    judge.trials.push_back(
        {.role = Role::categorization, .features = {2.0 * (trial % 5) - 4, 2.0 * row - 4}, .answer = Judged{"A"}});
  }
  return judge;
}

models::Design judged_design(Participant judge) {
  settle_prototypes(judge, {});
  const TestTaken test = judged_tests(judge, {}).at(0);
  return {
      .prototypes = test.design.prototypes, .memories = test.design.memories, .probes = test.shown, .euclidean = true};
}

// `answer` turns a belief into a judgment.
Participant noisy_judge(models::Noise noise, std::uint64_t seed, std::size_t repeats, const auto& answer) {
  Participant judge = silent_judge(repeats);
  models::Formula formula = models::find_model("exemplar+softmax").formula(judged_design(judge));
  models::suit_ranges_to_design(formula);
  const models::NoisyModel model(formula, judge_parameters, models::feature_sds(formula.design));
  models::RandomStream random{models::StreamKey(seed)};
  const auto& probes = formula.design.probes;
  for (Trial& trial : judge.trials) {
    if (!trial.is_judged()) continue;
    const std::size_t probe = std::ranges::find(probes, *trial.features, &models::Probe::features) - probes.begin();
    std::get<Judged>(trial.answer).probability =
        std::clamp(answer(model.trial(probe, noise, 1, random)[0], random), 0.0, 1.0);
  }
  return judge;
}

double a_little_off(double belief, models::RandomStream& random) { return belief + 0.03 * random.normal(); }

StudyResult judged_study(Participant judge, const char* simulations) {
  return analyze({.participants = {std::move(judge)}},
                 {{"models", "prototype,exemplar+softmax"},
                  {"metric", "euclidean"},
                  {"simulations", simulations},
                  {"permutations", "0"}},
                 {});
}

TEST_CASE("Judgments are fitted to their means, split into bias and variability, and are no choices or misses") {
  Participant judge = silent_judge(2, 400);
  const oracle::Values truth{{"c", 1.2}, {"w1", 0.6}, {"w2", 0.4}, {"tau", 0.02}};
  const models::Design design = judged_design(judge);
  const oracle::Prediction expected = oracle::predict("exemplar+softmax", design, truth);
  for (std::size_t row = 400; row < judge.trials.size(); ++row) {
    Trial& trial = judge.trials[row];
    const auto probe =
        std::ranges::find(design.probes, *trial.features, &models::Probe::features) - design.probes.begin();
    std::get<Judged>(trial.answer).probability =
        std::exp(expected.log_probabilities[2 * probe]) + (row < 425 ? 0.05 : -0.05);
  }
  const StudyResult study = judged_study(judge, "0");
  const ParticipantResult& result = study.participants[0];
  CHECK(result.excluded.empty());
  CHECK(result.phases.empty());
  CHECK(result.notices.empty());
  const JudgmentResult& test = result.judgments.at(0);
  REQUIRE(test.best == 1);
  for (const auto& [name, value] : test.fits[1].parameters)
    CHECK(value == doctest::Approx(truth.at(name)).epsilon(0.01));
  CHECK(*test.variability() == doctest::Approx(0.05 * std::sqrt(2)));
  // Between such clouds the log-odds are -2x.
  for (const JudgedItem& item : test.items) {
    if (item.item[1] == 0)
      CHECK(std::abs(item.judged.mean - *item.bias() - 1 / (1 + std::exp(2 * item.item[0]))) < 0.05);
  }
  CHECK(!test.noise);
  const std::string page = report::page_of(result);
  CHECK(report::holds(page, report::table_row({"50", "0"}).substr(4)));
  CHECK(!report::holds(page, "NLL"));
  CHECK(!report::holds(page, "at its bound"));
  CHECK(report::holds(report::study_summary(study), "For 1, no source was looked for"));
  CHECK(std::ranges::count(fits_csv(study), '\n') == 1);
  CHECK(std::ranges::count(judgment_items_csv(study), '\n') == 26);
}

TEST_CASE("A parameter that ends at its bound is pointed out, unless it was fixed there") {
  const auto pages = [](const Participant& person, SettingTexts settings) {
    settings.insert({{"permutations", "0"}, {"simulations", "0"}});
    const StudyResult study = analyze({.participants = {person}}, settings, {});
    return report::page_of(study.participants[0]) + report::to_html(report::study_report(study));
  };
  const Participant learner = made_up::learner("P");
  const std::string limited = pages(learner, {{"max-c", "1"}});
  for (const char* part :
       {"c = 1 (at its bound)", "is no estimate: the search", "In 1 fit of the exemplar model, c is at"})
    CHECK_MESSAGE(report::holds(limited, part), std::string(part));
  CHECK(report::holds(pages(learner, {{"max-c", "1"}, {"fix", "w1=0.2"}}), "c = 1 (at its bound)"));
  CHECK(!report::holds(pages(learner, {{"max-c", "1"}, {"fix", "c=1"}}), "at its bound"));

  // With so low a c, only a huge tau could give these judgments.
  const Participant judge = noisy_judge(models::Noise::none, 1, 2, a_little_off);
  CHECK(report::holds(pages(judge, {{"models", "prototype+softmax"}, {"fix", "c=0.001"}}), "100 (at its bound)"));
}

TEST_CASE("A strong source of noise is named, whatever the order of the trials") {
  Participant judge = noisy_judge(models::Noise::perception, 1, 20, a_little_off);
  const StudyResult study = judged_study(judge, "60");
  const ParticipantResult& result = study.participants[0];
  CHECK(result.judgments.at(0).source() == "perception");
  CHECK(report::check_marks_lie_inside(report::participant_report(result, study.settings)) == 9);
  CHECK(report::check_marks_lie_inside(report::study_report(study)) == 3);
  std::reverse(judge.trials.begin() + 40, judge.trials.end());
  CHECK(noise_sources_csv(judged_study(judge, "60")) == noise_sources_csv(study));
}

TEST_CASE("Plain response noise of any habit gets no source") {
  using Habit = double (*)(double, models::RandomStream&);
  const std::array<Habit, 4> habits{
      a_little_off, [](double belief, models::RandomStream& random) { return belief + random.uniform(-0.3, 0.3); },
      [](double belief, models::RandomStream& random) { return std::round(4 * a_little_off(belief, random)) / 4; },
      [](double belief, models::RandomStream& random) {
        return random.uniform() < 0.03 ? random.uniform() : a_little_off(belief, random);
      }};
  for (std::size_t habit = 0; habit < habits.size(); ++habit) {
    CAPTURE(habit);
    const StudyResult study = judged_study(noisy_judge(models::Noise::none, habit, 20, habits[habit]), "60");
    REQUIRE(study.participants[0].judgments.at(0).noise);
    CHECK(study.participants[0].judgments[0].source().empty());
  }
}

TEST_CASE("No source is named from too few simulations to set the bars") {
  const StudyResult study = judged_study(noisy_judge(models::Noise::perception, 1, 20, a_little_off), "10");
  CHECK(study.participants[0].judgments.at(0).source().empty());
  CHECK(report::holds(report::page_of(study.participants[0]), "cannot tell"));
}

TEST_CASE("Judgments that were missed, or all alike, are grounds for exclusion") {
  Participant judge = silent_judge(2);
  CHECK(judged_study(judge, "0").participants[0].excluded == "missed 100% of categorization");
  for (Trial& trial : judge.trials) {
    if (trial.is_judged()) std::get<Judged>(trial.answer).probability = 0.5;
  }
  CHECK(judged_study(judge, "5").participants[0].excluded == "gave only one response in categorization");
  judge.categories.emplace_back("C");
  CHECK_THROWS_WITH_AS(judged_study(judge, "0"), doctest::Contains("two categories"), InputError);
}

TEST_CASE("Choices, confidence, judgments and ratings can stand in one session") {
  Participant mixed = made_up::learner("m");
  const std::string alone =
      fits_csv(analyze({.participants = {mixed}}, {{"permutations", "0"}, {"simulations", "0"}}, {}));
  for (Trial& trial : mixed.trials) {
    if (trial.role != Role::categorization) continue;
    trial.category = std::ranges::count(trial.features, 1.0) > 2 ? "A" : "B";
    trial.answer = Chosen{trial.response(), trial.response() == trial.category ? 0.9 : 0.2};
  }
  for (std::size_t trial = 0; trial < 32; ++trial) {
    mixed.trials.push_back(
        {.role = Role::categorization, .features = made_up::item(trial % 8), .answer = Judged{"A", trial / 40.0}});
  }
  const Trial rating{.role = Role::typicality, .answer = Rated{{"robin"}, 7}};
  mixed.trials.push_back(rating);
  const StudyResult study = analyze({.participants = {mixed, {.id = "rater", .trials = {rating}}}},
                                    {{"permutations", "0"}, {"simulations", "0"}}, {});
  CHECK(study.participants[0].judgments.size() == 1);
  CHECK(study.participants[1].notices.empty());
  CHECK(study.participants[1].excluded.empty());
  CHECK(fits_csv(study) == alone);
  CHECK(std::ranges::count(predictions_csv(study), '\n') == 1 + 2 * 128);
  const std::string page = report::page_of(study.participants[0]);
  for (const char* part : {"mean confidence", ">90%<", ">20%<", "never saw the confidence"})
    CHECK(report::holds(page, part));
  report::check_marks_lie_inside(report::participant_report(study.participants[0], study.settings));
  report::check_marks_lie_inside(report::study_report(study));
}

std::set<std::filesystem::path> contents_of(const std::filesystem::path& folder) {
  std::set<std::filesystem::path> names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
    names.insert(entry.path().lexically_relative(folder));
  return names;
}

TEST_CASE("A folder holds the results of the last analysis alone, whatever came before, and the user's own files") {
  const Trial rating{.role = Role::typicality, .category = "birds", .answer = Rated{{"robin"}, 7}};
  Participant everything = noisy_judge(models::Noise::none, 1, 2, a_little_off);
  everything.origin = Origin::simulated;
  everything.trials.push_back(rating);
  const auto analyzed_into = [](const std::filesystem::path& out, const Participant& person) {
    return analyze_into(out, {.participants = {person}}, {{"permutations", "0"}, {"simulations", "0"}}, {}, {});
  };
  const testing::ScratchFolder folder;
  const std::filesystem::path used = folder / "used";
  replace_file(used / "figures/notes.csv", "mine");
  for (const Participant& person :
       {everything, made_up::learner("Zoë"), Participant{.id = "rater", .trials = {rating}}}) {
    const Findings findings = analyzed_into(used, person);
    replace_file(folder / person.id / "figures/notes.csv", "mine");
    analyzed_into(folder / person.id, person);
    CHECK(contents_of(used) == contents_of(folder / person.id));
    const std::string page = report::to_html(session_report(findings, person));
    CHECK(page.find("Simulated data") == page.rfind("Simulated data"));
  }
  CHECK(read_file(folder / "Zoë/fits.csv").starts_with("\xEF\xBB\xBF"));  // or Excel would garble the name

  // Neither an edited result nor one that is now an input is removed.
  replace_file(used / "stress.csv", "edited");
  const InputFile input{(used / "items.csv").string()};
  analyze_into(used, {.participants = {made_up::learner("P")}, .inputs = {input}},
               {{"permutations", "0"}, {"simulations", "0"}}, {}, {});
  CHECK((exists(used / "stress.csv") && exists(used / "items.csv") && !exists(used / "comparisons.csv")));
}

}  // namespace
}  // namespace kindred
