#include "runtime/storage/export/export.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/storage/import/inputs.hpp"
#include "tests/support/example_results.hpp"
#include "tests/support/folders.hpp"

namespace kindred {
namespace {
using doctest::Contains;
using testing::example_participant;
using Paths = std::vector<std::filesystem::path>;

void check_same(const Participant& read, const Participant& written) {
  const auto facts = [](const Participant& p) {
    return std::tie(p.id, p.study, p.condition, p.origin, p.finished, p.excluded, p.feature_names, p.categories,
                    p.prototypes);
  };
  const auto trial_facts = [](const Trial& t) {
    return std::tie(t.role, t.segment, t.features, t.category, t.answer, t.count, t.block, t.number, t.rt);
  };
  CAPTURE(written.id);
  CHECK(facts(read) == facts(written));
  CHECK(std::ranges::equal(read.trials, written.trials, {}, trial_facts, trial_facts));
}

}  // namespace

TEST_CASE("An export reads back with everything that an analysis uses") {
  Dataset data{.settings = {{"difference", "raw"}}};
  for (const char* id : {"007", "=1+1", "a, \"b\"\nc", "NA", "<é>"})
    data.participants.push_back(example_participant(id));
  data.participants[1].trials.resize(1);  // stopped before seeing category B
  data.participants[1].finished = false;
  data.participants[1].excluded = "=\"asleep\",\ntwice";
  data.participants[2].prototypes.clear();
  data.participants[2].feature_names[0] = "-colour";
  data.participants[3].feature_names.emplace_back("size");
  for (auto& prototype : data.participants[3].prototypes) prototype.push_back(1.0 / 3);
  for (Trial& trial : data.participants[3].trials) trial.features.change([](auto& item) { item.push_back(-2e-7); });
  data.participants[4].trials.back().segment = "final";
  data.participants[4].trials.back().count = 2.5;
  for (Participant& participant : data.participants) participant.origin = Origin::simulated;

  const testing::ScratchFolder folder;
  write_export(data, folder.path());
  for (const auto& input : {folder.path(), folder / "trials.csv"}) {
    const Dataset read = read_inputs(Paths{input});
    REQUIRE(read.participants.size() == data.participants.size());
    for (std::size_t i = 0; i < read.participants.size(); ++i) check_same(read.participants[i], data.participants[i]);
    CHECK(parse_settings(read.settings).raw_difference);
    CHECK(read.inputs.size() == 4);
  }
  CHECK(read_file(folder / "trials.csv").find("\n'=1+1,") != std::string::npos);
  CHECK(read_file(folder / "dictionary.csv").find("Analyses ignore it") == std::string::npos);
}

TEST_CASE("Graded answers read back from an export, with or without features") {
  Participant judge = example_participant("judge");
  std::get<Chosen>(judge.trials[0].answer).confidence = 2.0 / 3;
  for (const std::optional<double> probability : {std::optional(0.07), std::optional<double>()}) {
    judge.trials.push_back(
        {.role = Role::categorization, .features = {0, 1, 0, 1}, .answer = Judged{"A", probability}});
  }
  Participant rater{.id = "rater", .categories = {"birds"}, .details = {{"session", "abc"}}};
  rater.trials = {{.role = Role::typicality, .category = "birds", .answer = Rated{{"=wren"}, 17}},
                  {.role = Role::typicality, .category = "birds", .answer = Rated{{"NA"}}},
                  {.role = Role::similarity, .category = "birds", .answer = Rated{{"007", "=wren"}, -2.5}}};
  for (const Dataset& data : {Dataset{{judge}}, Dataset{{rater}}, Dataset{{judge, rater}}}) {
    const testing::ScratchFolder folder;
    write_export(data, folder.path());
    const Dataset read = read_inputs(Paths{folder.path()});
    for (std::size_t i = 0; i < data.participants.size(); ++i)
      check_same(read.participants.at(i), data.participants[i]);
    if (data.participants.back().id == "rater") CHECK(read.participants.back().details.back() == rater.details.back());
    CHECK(read_file(folder / "dictionary.csv").find("Analyses ignore it") == std::string::npos);
  }
}

TEST_CASE("A table's probability may be for either category, and is refused where it would need a guess") {
  const testing::ScratchFolder folder;
  const auto read = [&](const std::string& row) {
    replace_file(folder / "t.csv",
                 "participant,phase,f1,category,response,probability_of,probability\n"
                 "1,training,1,A,,,0.8\n1,training,2,B,,,\n1,categorization,1.5,," +
                     row + "\n");
    return read_inputs(Paths{folder / "t.csv"}).participants.at(0).trials.back();
  };
  replace_file(folder / "bare.csv", "participant,phase,f1,category,response,probability\n1,categorization,1,,,0.8\n");
  CHECK_THROWS_WITH_AS(read_inputs(Paths{folder / "bare.csv"}), Contains("which category"), InputError);
  CHECK(read(",a,0.25").answer_as<Judged>()->probability == 0.25);
  CHECK(read(",B,0.25").answer_as<Judged>()->probability == 0.75);
  CHECK(read(",B,0.25").response().empty());
  CHECK_FALSE(read(",B,NA").is_answered());
  CHECK_FALSE(read("B,,0.25").is_judged());
  CHECK_THROWS_WITH_AS(read(",A,25"), Contains("row 4: probability is 25"), InputError);
  CHECK_THROWS_WITH_AS(read(",,0.25"), Contains("which category"), InputError);
  CHECK_THROWS_WITH_AS(read("A,A,0.25"), Contains("both a choice"), InputError);
  CHECK_THROWS_WITH_AS(read(",C,0.25"), Contains("judged category \"C\""), InputError);
}

TEST_CASE("Exported tables say what is old, typical and correct") {
  Dataset data{{example_participant("1")}};
  data.participants[0].trials[0].details = {{"key", "j"}};
  const testing::ScratchFolder folder;
  write_export(data, folder.path());
  const auto holds = [&](const char* file, const char* text) {
    return read_file(folder / file).find(text) != std::string::npos;
  };
  CHECK(holds("trials.csv", "f4,category,response,count,rt,old,typicality,correct,origin,finished,key\n"));
  CHECK(holds("trials.csv", "1,small set,training,,1,1,1110,1,1,1,0,A,B,1,0.30000000000000004,1,3,0,real,1,j\n"));
  CHECK(holds("trials.csv", ",0000,0,0,0,0,B,old,1,0.30000000000000004,0,4,0,real,1,\n"));
  CHECK(holds("trials.csv", ",0001,0,0,0,1,B,,1,,1,3,,real,1,\n"));
  CHECK(holds("stimuli.csv", "1,prototype,B,4,0000,0,0,0,0\n1,old,A,3,1110,"));
  CHECK(holds("participants.csv", "coherence,set_size,training_accuracy,training_missed,recognition_accuracy"));
  CHECK(holds("participants.csv", "\n1,Birds,small set,real,1,,15,0.75,1,0.75,0,0.6,0,0.75,"));
}

TEST_CASE("Inputs are joined only where that is safe") {
  const testing::ScratchFolder folder;
  Dataset data{{example_participant("p1")}};
  write_export(data, folder / "first");
  const Paths both{folder / "first", folder / "second"};
  const auto second = [&](const char* id, Origin origin, const SettingTexts& settings) {
    data.participants[0].id = id;
    data.participants[0].origin = origin;
    data.settings = settings;
    write_export(data, folder / "second");
  };
  second("p2", Origin::real, {});
  CHECK(read_inputs(both).participants.size() == 2);
  second("P1", Origin::real, {});
  CHECK_THROWS_WITH_AS(read_inputs(both), Contains("is in both"), InputError);
  second("p2", Origin::simulated, {});
  CHECK_THROWS_WITH_AS(read_inputs(both), Contains("separately"), InputError);
  second("p2", Origin::real, {{"max-c", "20"}});
  CHECK_THROWS_WITH_AS(read_inputs(both), Contains("--max-c"), InputError);
  CHECK(read_inputs(both, {{"max-c", "5"}}).participants.size() == 2);
  CHECK_THROWS_WITH_AS(read_inputs(Paths{folder.path()}), Contains("no sessions"), InputError);
  CHECK_THROWS_WITH_AS(read_inputs(Paths{folder / "absent.csv"}), Contains("absent.csv"), InputError);
}

TEST_CASE("An edited export drops removed people and refuses damaged IDs") {
  const testing::ScratchFolder folder;
  write_export({{example_participant("007"), example_participant("008")}}, folder.path());
  replace_file(folder / "trials.csv", trials_csv(std::vector{example_participant("008")}));
  CHECK(read_inputs(Paths{folder.path()}).participants.size() == 1);
  replace_file(folder / "trials.csv", trials_csv(std::vector{example_participant("8")}));
  CHECK_THROWS_WITH_AS(read_inputs(Paths{folder.path()}), Contains("007 into 7"), InputError);
}

TEST_CASE("An export never replaces its input, and names a folder that it cannot write to") {
  const testing::ScratchFolder folder;
  const std::string table = "participant,phase,stimulus,category,response\n1,training,01,A,\n";
  replace_file(folder / "trials.csv", table);
  const Dataset data = read_inputs(Paths{folder / "trials.csv"});
  CHECK_THROWS_WITH_AS(write_export(data, folder / "."), Contains("would be overwritten"), InputError);
  CHECK_THROWS_WITH_AS(write_export(data, folder / "new" / ".."), Contains("would be overwritten"), InputError);
  CHECK_THROWS_WITH_AS(write_export(data, folder / "trials.csv"), Contains("cannot be written"), InputError);
  CHECK(read_file(folder / "trials.csv") == table);
}

}  // namespace kindred
