#include "runtime/storage/import/maps/mapped_tables.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "runtime/analysis/study/analyze.hpp"
#include "runtime/analysis/study/result_tables.hpp"
#include "runtime/common/files.hpp"
#include "runtime/storage/export/export.hpp"
#include "runtime/storage/import/import_summary.hpp"
#include "runtime/storage/import/inputs.hpp"
#include "runtime/storage/import/maps/draft_map.hpp"
#include "runtime/storage/import/maps/map_proposal.hpp"
#include "runtime/storage/import/maps/name_pattern.hpp"
#include "tests/support/folders.hpp"

namespace kindred::testing {
namespace {

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

Dataset imported(const std::string& map, const NamedTexts& files) {
  const ScratchFolder folder;
  std::vector<std::filesystem::path> tables;
  for (const auto& [name, text] : files) {
    replace_file(folder / name, text);
    if (name != "items.csv") tables.push_back(folder / name);
  }
  replace_file(folder / "map.json", map);
  return read_mapped_tables(tables, read_table_map(Json::read(folder / "map.json"), folder.path()));
}

std::string trials_in(const Dataset& data) {
  std::string text;
  for (const Participant& person : data.participants) {
    for (const Trial& trial : person.trials) {
      text += person.id + ' ' + name_of(trial.role).front() + ' ';
      for (const double value : trial.features) text += number_cell(value);
      text += ' ' + trial.category + '>' + trial.response() + ' ' + number_cell(trial.rt) + '|';
    }
  }
  return text;
}

std::string swapped(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

std::string as_windows(const std::string& text) { return swapped(text, "é", "\xE9"); }

std::string as_utf16(const std::string& text) {
  std::string wide = "\xFF\xFE";
  for (const char letter : as_windows(text)) wide.append({letter, '\0'});
  return wide;
}

const std::string lab_map = R"({"participant": "Who", "keep": {"part": ["learn", "test"]},
  "phase": {"column": "part", "values": {"learn": "training", "test": "categorization"}},
  "features": {"code": {"column": "picture", "pattern": "*/{}.png"}}, "category": "family",
  "response": {"column": "key", "values": {"1": "Café", "2": "Bar"}, "missed": [-1]},
  "rt": {"column": "ms", "unit": "ms"}})";
const std::string lab_table =
    "who,part,picture,family,key,ms\n007,demo,x,,,\n007,learn,a/stim/01.png,Café,1,500\n007,learn,a/stim/"
    "10.png,Bar,-1,NA\n"
    "007,test,a/stim/00.png,,2,250.5\n";
const std::string lab_trials = "007 t 01 Café>Café 0.5|007 t 10 Bar> |007 c 00 >Bar 0.2505|";

TEST_CASE("a mapped table reads the same however it and its map were saved") {
  const std::string semicolons = swapped(swapped(lab_table, ",", ";"), "250.5", "250,5");
  for (const std::string& table :
       {lab_table, semicolons, swapped(lab_table, ",", "\t"), "\xEF\xBB\xBF" + lab_table, as_utf16(lab_table),
        as_windows(lab_table), swapped(lab_table, "\n", "\r\n\r\n"), "Study 3, wave 2\n\n" + lab_table,
        swapped(lab_table, "learn", " LEARN "), swapped(lab_table, "\n", ",,\n"), swapped(lab_table, ",1,", ",1.0,"),
        swapped(lab_table, "-1,NA", "None,None")}) {
    CHECK(trials_in(imported(lab_map, {{"t.csv", table}})) == lab_trials);
  }
  for (const std::string& map : {as_utf16(lab_map), as_windows(lab_map), "\xEF\xBB\xBF" + lab_map}) {
    CHECK(trials_in(imported(map, {{"t.csv", lab_table}})) == lab_trials);
  }
  const Dataset data = imported(lab_map, {{"t.csv", lab_table}});
  CHECK(data.notices == std::vector<std::string>{"Rows left out because part is \"demo\": 1."});
  CHECK(import_summary(data).find("Bar = 10, Café = 01, from the training items (1 person)") != std::string::npos);
}

TEST_CASE("a map reads probability judgments") {
  const std::string map =
      swapped(lab_map, R"("rt":)", R"("probability": {"column": "p", "of": "Café", "unit": "percent"}, "rt":)");
  const std::string table = swapped(swapped(swapped(lab_table, "\n", ",\n"), "ms,", "ms,p"), ",2,250.5,", ",,250.5,75");
  const Trial judged = imported(map, {{"t.csv", table}}).participants.at(0).trials.back();
  CHECK(judged.answer_as<Judged>()->probability == 0.25);  // of Bar, which comes first
  CHECK(judged.rt == 0.2505);
  CHECK_THROWS_WITH_AS(imported(swapped(map, "percent", "share"), {{"t.csv", table}}), doctest::Contains("p is 75"),
                       InputError);
}

TEST_CASE("a workbook reads as its table does") {
  const std::string book = read_file(source_folder() / "tests/runtime/storage/import/made_up_trials.xlsx");
  CHECK(trials_in(imported(lab_map, {{"t.xlsx", book}})) == lab_trials);
  CHECK_THROWS_WITH_AS(imported(lab_map, {{"t.xlsx", book.substr(0, 200)}}), doctest::Contains("not an .xlsx workbook"),
                       InputError);
}

TEST_CASE("files may have no header, name the person and the run, and leave items to a look-up and a list") {
  const std::string map =
      R"({"columns": ["name", "said"], "participant": {"file": "s{}_run*.txt"}, "phase": {"value": "categorization"},
    "features": {"name": "name", "items": "items.csv"}, "category": {"value": ""}, "response": "said",
    "training": {"items": {"A": ["11"], "B": ["00", [1, 1]]}}, "prototypes": {"items": {"a": ["10"], "B": ["01"]}}})";
  const Dataset data = imported(map, {{"s4_run10.txt", "dog\tB\n"},
                                      {"s4_run2.txt", "a title\nCat\tA\n"},
                                      {"items.csv", "name,f1,f2\ncat,1,0\ndog,0,2\n"}});
  CHECK(trials_in(data) == "4 t 11 A> |4 t 00 B> |4 t 11 B> |4 c 10 >A |4 c 02 >B |");
  CHECK(data.notices.at(0).ends_with("2 files, s4_run2.txt to s4_run10.txt."));
  CHECK(data.participants.at(0).prototypes == std::vector<models::Stimulus>{{1, 0}, {0, 1}});
}

TEST_CASE("what would need a guess is refused with its file, row and cause") {
  const auto refused = [](const NamedTexts& files, const char* message, const std::string& map = lab_map) {
    CHECK_THROWS_WITH_AS(imported(map, files), doctest::Contains(message), InputError);
  };
  const auto changed = [](const char* from, const char* to) {
    return NamedTexts{{"a.csv", swapped(lab_table, "007", "008")}, {"b.csv", swapped(lab_table, from, to)}};
  };
  refused(changed("/00.png", "/0.png"), "b.csv, row 5: this item has 1 features");
  refused(changed("/00.png", "/1.1E+09.png"), "b.csv, row 5: the code \"1.1E+09\" is not a string of digits");
  refused(changed("00.png", "00.jpg"), "does not fit the map's pattern");
  refused(changed(",2,", ",3,"), "b.csv, row 5: the response \"3\" is not in the map");
  refused(changed("007,learn,a/stim/10", "007,demo,a/stim/10"), "add training items for that category");
  refused(changed(",learn,", ",test,"), "b.csv: participant \"007\" has training items in 0 categories");
  refused(changed("007,test", "who,part,picture,key,family,ms\n007,test"), "b.csv, row 5: this is a second header");
  refused({{"a.csv", lab_table + "007,demo,x,,,\"\n007,test,a/11.png,,1,9\n007,demo,x,,,5\"\n"}},
          "row 6: a quotation mark");
  refused({{"a.csv", lab_table}}, "row 3: this training trial is not among",
          swapped(lab_map, R"("rt":)", R"("training": {"items": {"Bar": ["01"]}}, "rt":)"));
  refused({{"a.csv", lab_table}}, "training items in 0",
          swapped(lab_map, R"("rt":)", R"("training": {"where": {"part": "olde"}}, "rt":)"));
  for (const std::string& damaged : {std::string("\xFF\xFE\0\0\xFF\xFF\xFF\xFF", 8), as_utf16(lab_table) + "\xD8"}) {
    refused({{"a.csv", damaged}}, "neither text nor");
  }
  refused(changed("picture", "image"), "b.csv, row 1: the header lacks \"picture\"");
  refused({{"a.csv", lab_table}, {"b.csv", lab_table}}, "hold the same trials");
  refused({{"a.csv", lab_table}, {"b.csv", lab_table + "007,test,a/11.png,,1,300\n"}}, "begin with the same trials");
  refused({{"a.csv", lab_table}, {"b.csv", lab_table.substr(0, lab_table.find("007,learn"))}},
          "has no trial that the map keeps");
  refused({{"a.csv", lab_table}}, "Did you mean \"response\"", swapped(lab_map, "response", "respons"));
}

TEST_CASE("other programs' habits are read as they are meant") {
  const std::string map = R"({"participant": "id", "phase": "phase", "features": ["x", "y"], "category": "cat",
    "response": {"column": ["learn.keys", "test.keys"], "values": {"f": "A", " ": "B"}, "missed": ["[]"]}, "rt": {"column": "rt", "unit": "s"}})";
  for (const auto& [low, high] : {std::pair("0", "1"), {"1", "2"}, {"-1", "1"}, {"False", "TRUE"}}) {
    const std::string table =
        "id,phase,x,y,cat,learn.keys,test.keys,rt\n1,,,,,,,\n1,training,L,H,A,f,,1\n1,training,H,L,B, ,,-1\n"
        "1,categorization,H,H,,,f,2\n1,categorization,L,L,,,[],[]\n";
    const Dataset data = imported(map, {{"t.csv", swapped(swapped(table, "L", low), "H", high)}});
    CHECK(trials_in(data) == "1 t 01 A>A 1|1 t 10 B>B |1 c 11 >A 2|1 c 00 > |");
    CHECK(data.notices.at(0) == "Rows left out because they show no item: 1.");
  }
  CHECK(trials_in(imported(lab_map, {{"t.csv", swapped(lab_table, "/", "\\")}})) == lab_trials);
}

TEST_CASE("a pattern's star never cuts a word or a code in two") {
  for (const auto& [pattern, text, part] : {std::tuple("sub{}*.csv", "sub12_run1.csv", "12"),
                                            {"{}*.csv", "Zoë01 b.csv", "Zoë01"},
                                            {"*{}.csv", "run1_P12.csv", "P12"},
                                            {"*_{}.CSV", "a_b_c7.csv", "c7"},
                                            {"s{}r*", "s12r3", "12"},
                                            {"[{}]", "[0.61]", "0.61"}}) {
    CHECK(marked_part(pattern, text, WholePart::word) == part);
  }
  for (const char* name : {"1110.png", "1110a.png", "fish1110_b.png", "stim\\1110.png"})
    CHECK(marked_part("*{}*.png", name, WholePart::number) == "1110");
  CHECK_FALSE(marked_part("sub{}*.csv", "s12.csv", WholePart::word));
}

TEST_CASE("a draft map lists what it saw, and cannot be used until it is filled in") {
  const ScratchFolder folder;
  replace_file(folder / "t.csv", "A title\n" + lab_table);
  const std::string draft = draft_map(std::array{folder / "t.csv"});
  CHECK(draft.find(R"("part": "demo", "learn", "test")") != std::string::npos);
  replace_file(folder / "t.csv", "a,b\n1,x\n2,y\n");
  CHECK_THROWS_WITH_AS(imported(draft_map(std::array{folder / "t.csv"}), {}), doctest::Contains("Fill in \"features\""),
                       InputError);
}

TEST_CASE("a table reads the same as MATLAB, R, Gorilla and jsPsych write it") {
  const std::string plain = swapped(lab_table, "007,demo,x,,,\n", "");
  const std::string filled = swapped(plain, ",,", ",NaN,");
  const std::string quoted = "'" + swapped(swapped(filled, ",", "','"), "\n", "'\n'");
  const std::string row_names =
      swapped(swapped(swapped("\"who\"" + plain.substr(3), "007,learn,a/stim/01", "\"1\",007,learn,a/stim/01"),
                      "007,learn,a/stim/10", "\"2\",007,learn,a/stim/10"),
              "007,test", "\"3\",007,test");
  const std::string records = R"([{"who": "007", "part": "demo"},
    {"who": "007", "part": "learn", "picture": "a/01.png", "family": "Café", "key": 1, "ms": 500},
    {"who": "007", "part": "learn", "picture": "a/10.png", "family": "Bar", "key": -1, "ms": null},
    {"who": "007", "part": "test", "picture": "a/00.png", "key": "2", "ms": 250.5}])";
  for (const std::string& table : {swapped(filled, ",", "    "), quoted.substr(0, quoted.size() - 1), row_names,
                                   plain + "END OF FILE\n", plain.substr(0, plain.size() - 1), records}) {
    INFO(table);
    CHECK(trials_in(imported(lab_map, {{"t.csv", table}})) == lab_trials);
  }
}

// A map whose fields are the columns of their own names, but for these.
std::string usual_map_with(const std::string& members) {
  Json map = Json::parse(R"({"participant": "id", "phase": {"value": "training"}, "features": {"code": "code"},
                             "category": "category", "response": "response"})",
                         "");
  const Json changes = Json::parse("{" + members + "}", "");
  for (const Json& member : changes.members()) map.set(member.key(), member);
  return map.compact();
}

TEST_CASE("any field can be joined, cut out, translated, or absent from some files") {
  const std::string map = usual_map_with(R"(
    "participant": {"join": [{"file": "{}_*.csv"}, "id"], "with": "/"},
    "phase": {"column": "n", "values": {"1-2": "training", "3-": "categorization"}},
    "response": {"column": ["key", "mouse"], "values": {"left*": "A", "right*": "B"}},
    "rt": {"column": "time", "pattern": "[{}]", "unit": "s"})");
  CHECK(trials_in(imported(map, {{"x_1.csv",
                                  "id,n,code,category,key,time\n1,1,01,A,left,[0.5]\n1,2,10,B,left,[1]\n"
                                  "1,3,11,,right,[2]\n"},
                                 {"y_1.csv", "id,n,code,category,mouse\n1,1,01,A,rightButton\n1,2,10,B,\n"}})) ==
        "x/1 t 01 A>A 0.5|x/1 t 10 B>A 1|x/1 c 11 >B 2|y/1 t 01 A>B |y/1 t 10 B> |");
}

TEST_CASE("an item table keeps its own names, and words become a feature for each value") {
  const std::string map = usual_map_with(R"("look-up": {"file": "items.csv", "on": {"Kind": "set", "No": "token"}},
                                            "features": ["size", "colour"])");
  const std::string items = "kind,no,size,colour\na,1,0,red\na,2,1,green\nb,1,1,blue\nc,1,0,red\nc,1,1,red\n";
  const std::string head = "id,set,token,category,response\n";
  CHECK(trials_in(imported(map, {{"items.csv", items}, {"t.csv", head + "P,a,1,A,A\nP,a,2,B,A\nP,b,1,B,B\n"}})) ==
        "P t 0001 A>A |P t 1010 B>A |P t 1100 B>B |");
  CHECK_THROWS_WITH_AS(imported(map, {{"items.csv", items}, {"t.csv", head + "P,a,1,A,A\nP,b,2,B,B\n"}}),
                       doctest::Contains("row 3"), InputError);
  CHECK_THROWS_WITH_AS(imported(map, {{"items.csv", items}, {"t.csv", head + "P,a,1,A,A\nP,c,1,B,B\n"}}),
                       doctest::Contains("items.csv, row 6: \"c, 1\" is listed twice"), InputError);
}

TEST_CASE("a wide table gives a trial for each of its columns") {
  const std::string map = usual_map_with(R"("wide": {"response": "r_{}"}, "features": {"code": "heading"},
    "look-up": {"file": "items.csv", "on": {"code": "heading"}})");
  CHECK(trials_in(imported(
            map, {{"items.csv", "code,category\n01,A\n10,B\n"}, {"t.csv", "id,r_01,age,r_10\nP,A,30,A\nQ,,31,B\n"}})) ==
        "P t 01 A>A |P t 10 B>A |Q t 01 A> |Q t 10 B>B |");
}

TEST_CASE("with two categories, the response follows from whether it was right") {
  const std::string map = R"({"participant": "id", "phase": {"value": "training"}, "features": {"code": "code"},
                              "category": "category", "correct": "acc"})";
  const std::string table = "id,code,category,acc\nP,01,A,1\nP,10,B,0\n";
  CHECK(trials_in(imported(map, {{"t.csv", table}})) == "P t 01 A>A |P t 10 B>A |");
  CHECK_THROWS_AS(imported(map, {{"t.csv", table + "P,11,C,0\n"}}), InputError);
}

TEST_CASE("a timeout that was scored as wrong is no answer") {
  const std::string map = R"({"participant": "id", "phase": {"value": "training"}, "features": {"code": "code"},
                              "category": "category", "correct": "acc", "rt": {"column": "rt", "unit": "s"}})";
  const std::string head = "id,code,category,acc,rt\n";
  CHECK(trials_in(imported(map, {{"t.csv", head + "P,01,A,1,1\nP,10,B,0,\nP,10,B,0,0\nP,10,B,0,2\n"}})) ==
        "P t 01 A>A 1|P t 10 B> |P t 10 B> |P t 10 B>A 2|");
  CHECK(trials_in(imported(map, {{"t.csv", head + "P,01,A,1,\nP,10,B,0,\n"}})) == "P t 01 A>A |P t 10 B>A |");
}

TEST_CASE("numbers in a name keep their signs and points, and a hyphen that may be a minus is refused") {
  const std::string map = usual_map_with(R"("features": {"numbers": "code"})");
  const std::string head = "id,code,category,response\n";
  CHECK(trials_in(imported(map, {{"t.csv", head + "P,g-3_-.5.png,A,A\nP,g-4_2.25.png,B,A\n"}})) ==
        "P t 3-0.5 A>A |P t 42.25 B>A |");
  CHECK_THROWS_WITH_AS(imported(map, {{"t.csv", head + "P,sf1_ori10,A,A\nP,sf1_ori-10,B,A\n"}}),
                       doctest::Contains("may be a minus"), InputError);
}

TEST_CASE(
    "visits go by their numbers beside listed training, None yields to an answer, and A/not-A needs one category") {
  const std::string map = usual_map_with(R"("phase": {"value": "categorization"}, "visit": "day",
    "response": ["key", "mouse"], "training": {"items": {"A": ["00"]}})");
  const std::string head = "id,day,code,category,key,mouse\n";
  CHECK(trials_in(imported(map, {{"post.csv", head + "P,2,01,,None,A\n"}, {"pre.csv", head + "P,1,11,,not-A,\n"}})) ==
        "P t 00 A> |P c 11 >not-A |P c 01 >A |");
}

TEST_CASE("each program's usual columns are proposed, and the choices survive a saved map") {
  const auto rows = [](const std::string& head, const char* row) {
    std::string table = head + '\n';
    for (int trial = 0; trial < 8; ++trial)
      table += fmt::format(fmt::runtime(row), trial % 2 == 0 ? "0110" : "1001", trial % 2 == 0 ? 'f' : 'j') + '\n';
    return table;
  };
  for (const std::string& table :
       {rows("image,corrAns,key_resp.keys,key_resp.corr,key_resp.rt,participant", "img/{0}.png,{1},{1},1,[0.5],P"),
        rows("rt,stimulus,response,trial_type,subject_id,correct_response", "500,img/{0}.png,{1},image,P,{1}"),
        rows("Participant Private ID,Reaction Time,Response,ANSWER,Image", "P,500,{1},{1},{0}.png"),
        rows("Subject,Stim.CRESP,Stim.RESP,Stim.RT,Picture", "P,{1},{1},500,s{0}.bmp")}) {
    INFO(table);
    const ScratchFolder folder;
    replace_file(folder / "t.csv", table);
    const MapChoices choices = propose_map(survey_tables({{folder / "t.csv"}}));
    const std::string map = map_of(choices).indented();
    CHECK(trials_in(imported(map, {{"t.csv", table}})).starts_with("P t 0110 f>f 0.5|P t 1001 j>j 0.5|"));
    CHECK(map_of(choices_in(Json::parse(map, "")).value_or(MapChoices{})).indented() == map);
  }
}

TEST_CASE("a null in a map does not stand for a default") {
  const std::string start = R"({"participant": "a", "phase": "b", "features": ["c"], "category": "d", "response": )";
  for (const char* end : {R"("e", "keep": null})", R"("e", "count": null})", R"({"column": "e", "missed": null}})"})
    CHECK_THROWS_WITH_AS(read_table_map(Json::parse(start + end, ""), {}), doctest::Contains("Found null"), InputError);
}

Dataset with_shipped_map(const char* map, std::span<const std::filesystem::path> files) {
  return read_mapped_tables(files, read_table_map(Json::read(source_folder() / "configs/maps" / map), {}));
}

TEST_CASE("Houser's raw files, with the shipped map, give the results of the plain table" *
          doctest::skip(lacks_reference_data())) {
  const auto folder = reference_data("houser");
  const std::vector<std::filesystem::path> raw(std::filesystem::directory_iterator(folder / "raw"), {});
  const SettingTexts settings{{"permutations", "50"}, {"simulations", "0"}};
  const StudyResult mapped = analyze(with_shipped_map("houser.json", raw), settings, {});
  CHECK(mapped.participants.size() == 68);
  CHECK((fits_csv(mapped) == fits_csv(analyze(read_inputs(std::vector{folder / "trials.csv"}), settings, {}))));
}

TEST_CASE("other labs' files give fits unedited" * doctest::skip(lacks_reference_data())) {
  for (const auto& [map, file, segments] : {std::tuple("basel.json", "other-labs/basel.csv", 0),
                                            {"gabor.json", "other-labs/gabor.csv", 3},
                                            {"devraj.json", "devraj/exp1_control_long.csv", 11}}) {
    const auto table = reference_data(file);
    Dataset data = with_shipped_map(map, std::vector{table});
    data.participants.resize(1);
    const auto phases =
        analyze(data, {{"permutations", "0"}, {"segments", std::to_string(segments)}}, {}).participants[0].phases;
    REQUIRE(std::cmp_equal(phases.size(), std::max(segments, 1)));
    const auto beats_a_coin = [](const PhaseResult& phase) { return phase.models[1].nll < 0.69 * phase.trials; };
    CHECK(std::ranges::any_of(phases, beats_a_coin));
  }
}

constexpr auto plain_map = R"({"participant": "participant", "phase": "phase", "features": {"code": "stimulus"},
  "category": "category", "response": "response", "block": "block", "trial": "trial",
  "rt": {"column": "rt", "unit": "s"}})";

Dataset read_rows(bool mapped, const std::string& rows) {
  const std::string table = "participant,phase,block,trial,stimulus,category,response,rt\n" + rows;
  if (mapped) return imported(plain_map, {{"lab.csv", table}});
  const ScratchFolder folder;
  replace_file(folder / "lab.csv", table);
  return read_inputs(std::array{folder / "lab.csv"});
}

TEST_CASE("rows pasted twice are refused, unless the numbers are seen to start again") {
  const std::string first = "p,training,1,1,00,A,A,\n";
  const std::string block = first + "p,training,1,2,11,B,A,\n";
  for (const bool mapped : {false, true}) {
    for (const std::string& rows : {block + block, block + first, swapped(block + block, "training,1", "training,")}) {
      CHECK_THROWS_WITH_AS(read_rows(mapped, rows), doctest::Contains("row 4: this repeats row 2"), InputError);
    }
    for (const std::string& more : {swapped(block, "training,1", "training,2"), swapped(block, "p,", "q,"),
                                    swapped(block, "training", "categorization"), swapped(block, "B,A", "B,B")}) {
      CHECK_NOTHROW(read_rows(mapped, block + more));
    }
  }
}

TEST_CASE("response times in the wrong unit get a notice, and one long pause does not") {
  const std::string rows = "p,training,1,1,00,A,A,T\np,training,1,2,11,B,A,T\np,training,1,3,11,B,B,300\n";
  for (const bool mapped : {false, true}) {
    for (const std::string time : {"850", "0.00085"}) {
      CHECK(read_rows(mapped, swapped(rows, "T", time)).notices.at(0).c_str() ==
            doctest::Contains(("is " + time + " seconds").c_str()));
    }
    for (const char* time : {"0.2", "12"}) CHECK(read_rows(mapped, swapped(rows, "T", time)).notices.empty());
  }
}

}  // namespace
}  // namespace kindred::testing
