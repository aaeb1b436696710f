#include "runtime/storage/import/trial_table.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/common/csv.hpp"
#include "runtime/common/files.hpp"
#include "runtime/storage/export/export.hpp"
#include "tests/support/folders.hpp"

namespace kindred {
namespace {

constexpr std::string_view clean =
    "participant,phase,stimulus,category,response,rt\n"
    "007,training,0011,A,,\n"
    "007,training,1100,B,B,0.5\n"
    "007,recognition,0011,A,old,1.25\n"
    "007,categorization,0111,A,A,2\n"
    "007,categorization,0101,,,\n";

std::string replaced(std::string_view original, std::string_view from, std::string_view to) {
  std::string text(original);
  REQUIRE(text.find(from) != std::string::npos);
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::vector<Participant> read_people(std::string_view text) { return read_trial_table("lab.csv", text); }

}  // namespace

TEST_CASE("A clean trial table gives its trials") {
  const Participant person = read_people(clean).at(0);
  CHECK(person.id == "007");
  CHECK(person.categories == CsvRow{"A", "B"});
  REQUIRE(person.trials.size() == 5);
  CHECK(person.trials[0].features == models::Stimulus{0, 0, 1, 1});
  CHECK(person.trials[2].role == Role::recognition);
  CHECK(person.trials[2].rt == 1.25);
  CHECK(person.trials[4].response().empty());
  CHECK(person.trials[4].count == 1);
}

TEST_CASE("A table as people save it gives the clean result") {
  const std::string text(clean);
  const std::string semicolons = replaced(clean, ",", ";");
  for (const std::string& variant : {
           semicolons,
           replaced(semicolons, ".", ","),
           replaced(replaced(clean, "0.5", "\"0,5\""), "1.25", "\"1,250\""),
           replaced(clean, ",", "\t"),
           replaced(clean, ",", " , "),
           replaced(clean, ",A,",
                    ",\xC2\xA0"
                    "A,"),
           replaced(clean, "\n", "\r\n"),
           replaced(clean, "\n", "\r"),
           replaced(clean, "\n", ",,\n"),
           replaced(clean, "\n", "\n\n,,,,,\n"),
           replaced(replaced(clean, "\n", ",note\n"), "rt,note", "rt,remark"),
           replaced(clean, ",,\n", "\n"),
           replaced(clean, ",,,\n", ",NA,None,NaN\n"),
           replaced(clean, "participant,phase", "\"Participant\",PHASE"),
           replaced(clean, "categorization", "Categorisation"),
           replaced(replaced(clean, "0111,A,A", "0111,a,a"), "old", "OLD"),
           replaced(clean, ",0011", ",'0011"),
           "\xEF\xBB\xBF" + text,
           "Pilot of 5\" screens; participant, phase and more\n\n" + text,
           "sep=;\n" + semicolons,
           text + "participant,phase,stimulus,category,response,rt\n",
           text.substr(0, text.size() - 1),
       }) {
    CAPTURE(variant);
    CHECK(trials_csv(read_people(variant)) == trials_csv(read_people(clean)));
  }
}

TEST_CASE("Continuous features, counts, segments and numbered categories are read") {
  const auto people = read_people(
      "participant;phase;f2;f1;category;response;count;segment;condition\n"
      "NA;training;-0,25;1,5;1;;;;none\n"
      "NA;training;2;3;2;;;;\n"
      "NA;categorization;1e-3;0;1;2,0;5,76;final;None\n"
      "NA;categorization;1e-3;0;1;1;0;final;none\n");
  const Participant& person = people.at(0);
  CHECK(person.id == "NA");
  CHECK(person.condition == "none");
  CHECK(person.trials[0].features == models::Stimulus{1.5, -0.25});
  CHECK(person.trials[2].response() == "2");
  CHECK(person.trials[2].count == 5.76);
  CHECK(person.trials[2].segment == "final");
  CHECK(person.trials[3].count == 0);
}

TEST_CASE("What would need a guess is refused with its file, row and cause") {
  const auto refused = [](const std::string& text, const std::string& row, const char* cause) {
    CAPTURE(text);
    CHECK_THROWS_WITH_AS(read_people(text), doctest::Contains(("lab.csv, row " + row + ":").c_str()), InputError);
    CHECK_THROWS_WITH(read_people(text), doctest::Contains(cause));
  };
  refused(replaced(clean, "0011", "11"), "3", "leading zeros");
  refused(replaced(clean, "1100", "1.1E+11"), "3", "round long ones");
  refused(replaced(clean, "1100", "213"), "3", "f1, f2");
  refused(replaced(clean, "1100", std::string(33, '1')), "3", "at most 32");
  refused(replaced(clean, "A,A,2", "A,F,2"), "5", "response \"F\"");
  refused(replaced(clean, "A,A,2", "C,A,2"), "5", "category \"C\"");
  refused(replaced(clean, "old", "A"), "4", "old, new");
  refused(replaced(clean, "B,B", "NA,B"), "3", "no category");
  refused(replaced(clean, "recognition", "recogniton"), "4", "Did you mean");
  refused(replaced(clean, "0.5", "0,5"), "3", "7 cells");
  refused(replaced(clean, "0.5", "fast"), "3", "not a number");
  refused(replaced(clean, "1.25", "\"1,250\""), "4", "thousands");
  refused(replaced(clean, "1.25", "\"1,25\""), "4", "mix points and commas");
  refused(replaced(clean, "old", "\"old"), "4", "quotation mark");
  refused(replaced(clean, "old", std::string(1, '\0')), "1", "neither text nor");
  refused(replaced(clean, "007,recognition", ",recognition"), "4", "participant is empty");
  refused(replaced(replaced(clean, "007,rec", "P1,rec"), "007", "p1"), "4", "one participant or two");
  refused(replaced(clean, ",rt", ",condition"), "4", "give each an ID");
  refused(replaced(replaced(clean, ",rt", ",count"), "0.5", "-1"), "3", "negative");
  refused(replaced(clean, ",rt", ",block"), "3", "whole number");
  refused(replaced(clean, ",rt", ",Response"), "1", "two columns");
  refused(replaced(clean, "response", "resp"), "1", "lacks \"response\"");
  refused(replaced(clean, "stimulus", "f0"), "1", "no column f1");
  refused(replaced(clean, "stimulus", "picture"), "1", "no column describes");
  refused(replaced(clean, ",,,\n", ","), "6", "stops in the middle");
  refused("participant,phase,f1,f2,category,response\n1,training,,2,A,\n", "2", "f1 is empty");
  refused("participant,phase,stimulus,category,response\n", "1", "no trials");
  refused("", "1", "no table");
}

TEST_CASE("Any text survives a table, and no cell starts a formula") {
  const CsvRow pieces{"", "=", "+", "-", "@", "'", "\"", ",", ";", "x\ny", "x\r\ny", "x y", "NA", "1", "é", "SUM(A1)"};
  const std::size_t n = pieces.size();
  for (std::size_t i = 0; i < n * n * n; ++i) {
    const std::string text = pieces[i % n] + pieces[i / n % n] + pieces[i / n / n];
    CAPTURE(text);
    const std::string line = csv_line({text, "end"});
    const std::string bytes = "first,last\n" + line;
    CsvReader table("any.csv", bytes, {"first"});
    table.keep_single_quotes();
    REQUIRE(table.next());
    REQUIRE(table.value(0) == text);
    if (text != "-1" && text != "-11") REQUIRE(line.find_first_of("=+-@") != (line.starts_with('"') ? 1 : 0));
  }
}

TEST_CASE("The published tables are read whole" * doctest::skip(testing::lacks_reference_data())) {
  struct Published {
    const char* folder;
    std::size_t people;
    std::size_t features;
  };
  for (const auto& [folder, people, features] : {Published{"houser", 68, 8}, Published{"nosofsky-1989", 4, 2},
                                                 Published{"medin-schaffer-1978", 2, 4}, Published{"minda", 10, 6}}) {
    const auto data = testing::reference_data(folder);
    const std::string text = read_file(data / "trials.csv");
    const auto participants = read_people(text);
    CHECK(participants.size() == people);
    std::ptrdiff_t trials = 0;
    for (const Participant& participant : participants) {
      CHECK(participant.feature_names.size() == features);
      trials += std::ssize(participant.trials);
    }
    CHECK(trials == std::ranges::count(text, '\n') - 1);
  }
}

}  // namespace kindred
