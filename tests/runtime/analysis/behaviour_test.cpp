#include "runtime/analysis/behaviour.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "runtime/analysis/study/result_tables.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/json.hpp"
#include "runtime/storage/import/trial_table.hpp"
#include "tests/support/example_results.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/long_tables.hpp"

namespace kindred {

TEST_CASE("Accuracy, hits and false alarms leave out missed trials, and typicality leaves out old items") {
  Participant person = testing::example_participant("1");
  person.trials[12].count = 3;
  const SharesByItem accuracy = categorization_accuracy(person, "");
  CHECK(accuracy.old_items.whole == 1);
  CHECK(accuracy.old_items.value() == 1);
  CHECK(accuracy.new_items.value() == 0.4);
  CHECK(accuracy.new_by_typicality.size() == 2);
  CHECK(accuracy.new_by_typicality.at(3).value() == 0.25);
  CHECK(accuracy.new_by_typicality.at(4).value() == 1);
  CHECK_FALSE(categorization_accuracy(person, "final").new_items.value());

  const SharesByItem old = called_old(person, "");
  CHECK(old.old_items.value() == 0.5);
  CHECK(old.new_items.value() == 1.0 / 3);
  CHECK(old.new_by_typicality.at(3).value() == 0);
  CHECK(old.new_by_typicality.at(4).value() == 1);
}

TEST_CASE("An item trained only after a test is new in it, unless the rows are out of order") {
  Participant person = testing::example_participant("1");
  person.trials.push_back({.features = {0, 0, 0, 0}, .category = "B"});
  CHECK(called_old(person, "").old_items.whole == 2);
  Participant scattered = person;
  std::swap(scattered.trials[8], scattered.trials[10]);
  CHECK(called_old(scattered, "").old_items.whole == 3);
}

TEST_CASE("The learning curve has a point for each block of each training phase") {
  Participant person = testing::example_participant("1");
  const auto curve = [&] {
    std::vector<double> values;
    for (const Share& share : learning_curve(person).accuracy) values.push_back(share.value().value());
    return values;
  };
  CHECK(curve() == std::vector{0.5, 1.0});
  person.trials.push_back(person.trials[0]);
  person.trials.back().number = 16;
  CHECK(curve() == std::vector{0.5, 1.0, 0.0});
  person.trials.pop_back();
  std::ranges::reverse(person.trials);
  CHECK(curve() == std::vector{0.5, 1.0});
  for (Trial& trial : person.trials) trial.answer = Chosen{};
  CHECK(curve().empty());
}

TEST_CASE("Learning curves give the published accuracy of Devraj, Griffiths and Zhang's segments" *
          doctest::skip(testing::lacks_reference_data())) {
  const auto folder = testing::reference_data("devraj");
  std::vector<Share> pooled(11);
  for (Participant& person : read_trial_table("trials.csv", read_file(folder / "trials.csv"))) {
    CHECK(learning_curve(person).accuracy.size() == 8);
    for (int i = 0; Trial& trial : person.trials) trial.block = i++ / 56;
    for (std::size_t i = 0; const Share& share : learning_curve(person).accuracy) {
      pooled.at(i).part += share.part;
      pooled.at(i++).whole += share.whole;
    }
  }
  CHECK(std::abs(*pooled[0].value() - 0.620) < 0.0005);
  CHECK(std::abs(*pooled[5].value() - 0.707) < 0.0005);
  CHECK(std::abs(*pooled[10].value() - 0.728) < 0.0005);
}

TEST_CASE("Result tables have the documented columns, at full precision") {
  StudyResult study{.inputs = {{"lab.csv", "abc"}}, .participants = {testing::example_result("=1")}};
  study.participants[0].excluded = "did not finish";
  const auto holds = [](const std::string& table, const char* text) { return table.find(text) != std::string::npos; };

  const std::string fits = fits_csv(study);
  CHECK(holds(fits,
              "model,trials,nll,ssd,aad,pva,aic,bic,p_chance,free_parameters,c,w1,w2,w3,w4,log_k,c_median,c_low,"
              "c_high,cv_accuracy,cv_brier,mean_of,origin\n"));
  CHECK(
      holds(fits, "\n'=1,small set,recognition,,exemplar,5,2.5,0,0,,0,0,0.4,0,7.5,0.5,0.25,0.25,0,-2.5,,,,,,,real\n"));
  CHECK(holds(fits,
              "categorization,,prototype,5,0.3333333333333333,0,0,,0,0,0.0001,0,7.5,0.5,0.25,0.25,0,,,,,,,,real\n"));

  const std::string strategies = strategies_csv(study);
  CHECK(holds(strategies, "p_model_2_better,strategy_aic,strategy_bic,reliability,excluded,verdict,"));
  CHECK(holds(strategies, ",prototype,prototype,exemplar,0.25,0.01,0.99,prototype,chance,,did not finish,,,"));

  const std::string predictions = predictions_csv(study);
  CHECK(std::ranges::count(predictions, '\n') == 1 + 2 * 11);
  CHECK(holds(predictions, "count,p_old,p_new,p_A,p_B,summed_similarity,log_summed_similarity,mean_of,origin\n"));
  CHECK(holds(predictions, "exemplar,1,11,0001,0,0,0,1,B,,1,,,0.125,0.875,1,0,,real\n"));
  CHECK(holds(predictions, "prototype,1,5,1110,1,1,1,0,A,old,1,0.75,0.25,,,1,0,,real\n"));

  const Json record = Json::parse(analysis_json(study), "analysis.json");
  CHECK(record.at("inputs").items().at(0).at("sha256").text() == "abc");
  CHECK(record.at("settings").at("permutations").text() == "10000");
  CHECK(record.at("seed").whole() == 1);
}

}  // namespace kindred
