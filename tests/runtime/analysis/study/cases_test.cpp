#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>

#include "models/core/errors.hpp"
#include "models/core/random.hpp"
#include "runtime/analysis/study/analyze.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"
#include "runtime/storage/import/inputs.hpp"
#include "runtime/storage/import/maps/mapped_tables.hpp"
#include "tests/support/folders.hpp"

// Tables whose every row is valid, but which could give a wrong result in silence. All values are invented.
namespace kindred::cases {
namespace {

using doctest::Contains;

std::filesystem::path case_file(const std::string& name) { return testing::source_folder() / "tests/cases" / name; }

Dataset read_table(const std::string& table, const std::string& map = "") {
  const testing::ScratchFolder folder;
  const std::array files{folder / "t.csv"};
  replace_file(files[0], table);
  return map.empty() ? read_inputs(files) : read_mapped_tables(files, read_table_map(Json::parse(map, "map"), {}));
}

Dataset read_case(const std::string& name) {
  const auto map = case_file(name + "/map.json");
  return read_table(read_file(case_file(name + "/data.csv")), std::filesystem::exists(map) ? read_file(map) : "");
}

std::vector<ParticipantResult> results_of(Dataset data, SettingTexts settings = {}) {
  settings.insert({{"permutations", "40"}, {"simulations", "0"}});
  return analyze(std::move(data), settings, {}).participants;
}

void check_as_expected(Dataset data, const std::string& name) {
  const auto results = results_of(std::move(data), {{"permutations", "0"}});
  const auto expected = results_of(read_inputs(std::array{case_file(name + "/expected.csv")}), {{"permutations", "0"}});
  REQUIRE(results.size() == expected.size());
  for (std::size_t person = 0; person < results.size(); ++person) {
    REQUIRE_FALSE(results[person].phases.empty());
    REQUIRE(results[person].phases.size() == expected[person].phases.size());
    for (std::size_t test = 0; test < results[person].phases.size(); ++test) {
      const PhaseResult& found = results[person].phases[test];
      CHECK(found.strategy_aic == expected[person].phases[test].strategy_aic);
      for (const std::size_t model : {0, 1})
        CHECK(std::abs(found.models[model].nll - expected[person].phases[test].models[model].nll) < 1e-4);
    }
  }
}

std::string map_with(const std::string& more) {
  return R"({"participant": "participant", "phase": "phase", "features": {"code": "stimulus"}, "category": "category",
             "response": "response", )" +
         more + "}";
}

const std::string header = "participant,phase,stimulus,category,response,segment\n";
constexpr std::array codes{"1110", "1101", "1011", "0111", "0001", "0010", "0100", "1000"};

// Each of the eight items once. `category` is given the item's place.
std::string block(const std::string& phase, const auto& category, const std::string& segment = "",
                  const char* id = "P") {
  std::string rows;
  for (std::size_t item = 0; item < codes.size(); ++item) {
    rows += fmt::format("{},{},{},{},{},{}\n", id, phase, codes[item], category(item), item % 3 == 0 ? "Hill" : "Lake",
                        segment);
  }
  return rows;
}
const auto by_family = [](std::size_t item) { return item < 4 ? "Hill" : "Lake"; };
const std::string training = block("training", by_family);
const std::string final_test = block("categorization", by_family);

std::string times(int count, const std::string& rows) { return count == 0 ? "" : rows + times(count - 1, rows); }

TEST_CASE("Units, joined IDs, several filled columns and a code with a suffix give the results of the plain table") {
  for (const char* name :
       {"small-units", "ids-repeat-across-conditions", "cues-in-several-columns", "suffix-in-picture-name"}) {
    INFO(name);
    check_as_expected(read_case(name), name);
  }
}

TEST_CASE("Files in other programs' shapes give the results of the plain table") {
  const std::map<std::string, std::vector<const char*>> cases{
      {"codes-differ-by-phase", {"data.csv"}}, {"condition-as-optional-letter", {"logfix1.csv", "lognfix2.csv"}},
      {"eprime-text-log", {"data.txt"}},       {"item-table-of-own-shape", {"data.csv"}},
      {"one-row-a-person", {"data.csv"}},      {"phase-by-trial-number", {"data.csv"}},
      {"rdata-mat-and-sheets", {"data.xlsx"}}, {"test-rows-are-shorter", {"data.csv"}}};
  for (const auto& [name, tables] : cases) {
    const std::filesystem::path folder = case_file(name);
    INFO(folder);
    std::vector<std::filesystem::path> files;
    for (const char* table : tables) files.push_back(folder / table);
    check_as_expected(read_mapped_tables(files, read_table_map(Json::read(folder / "map.json"), folder)), name);
  }
  check_as_expected(read_inputs(std::array{case_file("workbook-with-inline-text/data.xlsx")}),
                    "workbook-with-inline-text");
}

TEST_CASE("R data and MATLAB files are named, with the line that converts them") {
  CHECK_THROWS_WITH_AS(read_inputs(std::array{case_file("rdata-mat-and-sheets/data.rda")}), Contains("write.csv("),
                       InputError);
  CHECK_THROWS_WITH_AS(read_inputs(std::array{case_file("rdata-mat-and-sheets/data.mat")}), Contains("writetable("),
                       InputError);
}

TEST_CASE("An exemplar is as strong as it was frequent, unless the setting says otherwise") {
  const auto exemplar_nll = [](Dataset data, const SettingTexts& settings) {
    return results_of(std::move(data), settings).at(0).phases.at(0).models.at(1).nll;
  };
  const Dataset data = read_case("item-shown-more-often");
  CHECK(std::abs(exemplar_nll(data, {}) - 47.661) < 0.001);
  CHECK(std::abs(exemplar_nll(data, {{"exemplar-strength", "equal"}}) - 47.060) < 0.001);

  const std::string again = "P,training,1110,Hill,Hill,\n";
  const double by_rows = exemplar_nll(read_table(header + training + times(4, again) + final_test), {});
  CHECK(by_rows != exemplar_nll(read_table(header + training + final_test), {}));
  CHECK(exemplar_nll(read_table(header + times(7, training) + final_test), {}) ==
        exemplar_nll(read_table(header + training + final_test), {}));
  const std::string repeating = header + training + times(4, again) + final_test;
  for (const char* listing : {R"("training": {"where": {"phase": "training"}})", R"("training": {"items":
         {"Hill": ["1110", "1101", "1011", "0111"], "Lake": ["0001", "0010", "0100", "1000"]}})"}) {
    CHECK(exemplar_nll(read_table(repeating, map_with(listing)), {}) == by_rows);
  }
}

TEST_CASE("A mistyped category or segment is refused at its row, and a rare category is not") {
  CHECK_THROWS_WITH_AS(read_case("mistyped-category"), Contains(R"(row 3: the category "Lak")"), InputError);
  for (const char* slip : {"Lak,Lake", "Laek,Hill", "Lake.,", "X,Lake", "Lakes,Lakes"}) {
    INFO(slip);
    const std::string table = fmt::format("{0}{1}P,training,0001,{2},\n{1}{3}", header, training, slip, final_test);
    CHECK_THROWS_WITH_AS(read_table(table), Contains("row 10: the category"), InputError);
  }
  const std::string rare = header + times(3, training) + "P,training,1100,Sea,Hill,\n" + final_test;
  CHECK(read_table(rare + "P,categorization,1100,,Sea,\n").participants[0].categories.size() == 3);
  const std::string declared = R"({"participant": "participant", "phase": "phase", "features": {"code": "stimulus"},
    "category": {"column": "category", "values": {"Hill": "Hill", "Lake": "Lake", "Sea": "Sea"}}, "response": "response"})";
  CHECK(read_table(rare, declared).participants[0].categories.size() == 3);

  for (const char* slip : {"pots", ""}) {
    const std::string table = header + training + block("categorization", by_family, "post");
    CHECK_THROWS_WITH_AS(read_table(table + fmt::format("P,categorization,1111,,Hill,{}\n", slip)),
                         Contains("row 18: the segment"), InputError);
  }
}

TEST_CASE("Answers from before the training are not fitted to it") {
  const ParticipantResult result = results_of(read_case("test-before-any-training")).at(0);
  REQUIRE(result.phases.size() == 1);
  CHECK(result.phases[0].segment == "post");
  CHECK(result.notices.at(0).c_str() == Contains("categorization (pre) stand before training"));

  const auto trials_fitted = [](const std::string& rows) {
    const ParticipantResult person = results_of(read_table(header + rows)).at(0);
    CHECK_FALSE(person.notices.empty());
    return person.phases.empty() ? 0 : person.phases[0].trials;
  };
  CHECK(trials_fitted(final_test + training + final_test) == 8);
  CHECK(trials_fitted(final_test + training) == 0);
  CHECK(trials_fitted("P,training,1110,Hill,Hill,\n" + final_test + training) == 0);

  const std::string grown = training + final_test + "P,training,1111,Hill,Hill,\n" + training + final_test;
  const PhaseResult pooled = results_of(read_table(header + grown)).at(0).phases.at(0);
  CHECK(pooled.trials == 16);
  CHECK(pooled.stage_starts == std::vector<std::size_t>{25});
}

TEST_CASE("Rows in another order are fitted where their numbers, their files or their scatter show it") {
  const auto nll = [](Dataset data) { return results_of(std::move(data)).at(0).phases.at(0).models.at(1).nll; };
  const double expected = nll(read_table(header + training + final_test));
  std::vector<std::string> rows = split(trimmed(training + final_test), '\n');
  std::string numbered;
  for (std::size_t row = 0; row < rows.size(); ++row) numbered.insert(0, fmt::format("{}{}\n", rows[row], row + 1));
  CHECK(nll(read_table("participant,phase,stimulus,category,response,trial\n" + numbered)) == expected);

  std::ranges::sort(rows, {}, [](const std::string& row) { return split(row, ',')[2]; });
  std::string by_item = header;
  for (const std::string& row : rows) by_item += row + '\n';
  CHECK(nll(read_table(by_item)) == expected);

  const testing::ScratchFolder folder;
  const std::array files{folder / "P_test.csv", folder / "P_training.csv"};
  replace_file(files[0], header + final_test);
  replace_file(files[1], header + training);
  CHECK(nll(read_mapped_tables(files, read_table_map(Json::parse(map_with(R"("segment": "segment")"), "map"), {}))) ==
        expected);
}

TEST_CASE("Tasks with conflicting feedback are refused until the map tells them apart") {
  const std::string name = "task-relearnt-in-each-session";
  CHECK_THROWS_WITH_AS(read_case(name), Contains(R"(row 24: from here on)"), InputError);
  check_as_expected(read_table(read_file(case_file(name + "/data.csv")), map_with(R"("task": "session")")), name);

  const std::string other_rule =
      block("training", [](std::size_t item) { return codes[item][0] == '1' ? "Hill" : "Lake"; });
  const std::string reversed = block("training", [](std::size_t item) { return by_family(7 - item); });
  std::string gratings = "participant,phase,f1,f2,category,response,segment\n";
  models::RandomStream random(models::StreamKey(1));
  for (int trial = 0; trial < 120; ++trial) {
    gratings += fmt::format("P,training,{},{},{},A,{}\n", random.normal() + 3 * (trial % 2), random.normal(),
                            (trial % 2 == 0) == (trial < 60) ? "A" : "B", trial / 60);
  }
  const std::array tables{header + training + final_test + other_rule + final_test,
                          header + times(6, training) + times(6, reversed) + final_test, gratings};
  for (const std::string& table : tables) {
    CHECK_THROWS_WITH_AS(read_table(table), Contains(R"("task")"), InputError);
  }
  CHECK(
      read_table(header + training + final_test + reversed, map_with(R"("task": {"value": ""})")).participants.size() ==
      1);
}

TEST_CASE("Probabilistic feedback may have a test after every pass through the items") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    models::RandomStream random{models::StreamKey(seed)};
    const auto noisy = [&](std::size_t item) { return by_family(random.uniform() < 0.75 ? item : 7 - item); };
    std::string table = header;
    for (int number = 1; number <= 8; ++number)
      table.append(block("training", noisy)).append(block("categorization", by_family, std::to_string(number)));
    CHECK_NOTHROW(read_table(table));
  }
}

TEST_CASE("Probabilistic feedback is never taken for several tasks") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    models::RandomStream random{models::StreamKey(seed)};
    const double validity = random.uniform(0.5, 0.98);
    const auto noisy = [&](std::size_t item) { return by_family(random.uniform() < validity ? item : 7 - item); };
    std::string table = header;
    for (int number = 1; number <= 12; ++number) {
      table += block("training", noisy);
      if (number % 4 == 0) table += block("categorization", by_family, std::to_string(number));
    }
    CHECK_NOTHROW(read_table(table));
  }
}

TEST_CASE("A prototype holds each value's share of a feature coded in several columns") {
  const ParticipantResult result = results_of(read_case("three-valued-features")).at(0);
  CHECK(result.participant.prototypes == std::vector(2, models::Stimulus(6, 1.0 / 3)));

  const auto prototypes_of = [](const std::vector<std::string>& items) {
    std::string table = header;
    for (const std::string& item : items) table += fmt::format("P,training,{},,\n", item);
    return results_of(read_table(table)).at(0).participant.prototypes;
  };
  CHECK(prototypes_of({"1001,A", "1000,A", "0101,A", "0011,A", "0010,B"}).at(0) ==
        models::Stimulus{0.5, 0.25, 0.25, 1});
  // Both categories have mostly 1s, but one more so.
  CHECK(prototypes_of({"111,A", "110,B", "101,B", "011,B", "111,B"}).at(1) == models::Stimulus(3, 2.5 / 3.5));
}

TEST_CASE("Identical prototypes give fits but no label, unless no compared model uses them") {
  const std::string exclusive_or =
      header + "P,training,00,A,,\nP,training,11,A,,\nP,training,01,B,,\nP,training,10,B,,\n" +
      times(6, "P,categorization,00,A,A,\nP,categorization,01,B,B,\nP,categorization,11,A,A,\n");
  for (const Dataset& data : {read_case("three-valued-features"), read_table(exclusive_or)}) {
    const PhaseResult phase = results_of(data).at(0).phases.at(0);
    CHECK(phase.models.at(1).nll < 0.01);
    CHECK(phase.strategy + phase.strategy_aic + phase.strategy_bic == "");
    CHECK(phase.notices.back().c_str() == Contains("the same prototype"));
    CHECK(results_of(data, {{"models", "exemplar,rule"}}).at(0).phases.at(0).strategy_aic == "exemplar");
  }
}

TEST_CASE("Two people under one ID are refused, and one person's phases may stand apart") {
  const auto both = [](const auto& rows_of) { return rows_of("1") + rows_of("2"); };
  const auto trained = [](const char* id) { return block("training", by_family, "", id); };
  const auto tested = [](const char* id) { return block("categorization", by_family, "", id); };
  const std::string group = both([&](const char* id) { return trained(id) + tested(id); });
  CHECK_THROWS_WITH_AS(read_table(header + group + group),
                       Contains("row 34: participant \"1\" is trained and tested again"), InputError);
  CHECK(read_table(header + both(trained) + both(tested)).participants.size() == 2);
}

TEST_CASE("A map refuses to choose between filled columns, or to pass over one of its own keys") {
  const auto refused = [](const std::string& key, const std::string& field, const std::string& rows,
                          const char* cause) {
    std::map<std::string, std::string> fields{{"participant", R"("a")"},
                                              {"phase", R"({"value": "training"})"},
                                              {"features", R"({"code": "c"})"},
                                              {"category", R"("d")"},
                                              {"response", R"("d")"}};
    fields[key] = field;
    std::string map;
    for (const auto& [name, value] : fields) map += fmt::format(R"({}"{}": {})", map.empty() ? "{" : ",", name, value);
    CHECK_THROWS_WITH_AS(read_table("a,b,c,d\n" + rows, map + "}"), Contains(cause), InputError);
  };
  refused("response", R"(["b", "d"])", "1,A,01,A\n1,A,10,B\n",
          R"(row 3: the columns b, d give the response as both "A" and "B")");
  refused("participant", R"(["a", "b"])", "x-y,z,01,A\nx,y-z,10,B\n", "would both make the ID");
  refused("features", R"({"code": {"column": "c", "pattern": "{}*"}})", "1,,0_1_1.png,A\n", "takes only one digit");
  refused("features", R"({"code": "c", "items": {"01": "11"}})", "", R"(a "name" with "items")");
  refused("participant", R"({"file": "{}.csv", "pattern": "s{}"})", "", "pattern is given already");
  refused("keep", R"({"b": 1, "B": 2})", "", "listed twice");
}

}  // namespace
}  // namespace kindred::cases
