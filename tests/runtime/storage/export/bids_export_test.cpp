#include <doctest/doctest.h>

#include <set>

#include "models/core/errors.hpp"
#include "runtime/common/csv.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/json.hpp"
#include "runtime/common/text.hpp"
#include "runtime/storage/export/export.hpp"
#include "runtime/storage/import/inputs.hpp"
#include "tests/support/example_results.hpp"
#include "tests/support/folders.hpp"

namespace kindred {
namespace {
using doctest::Contains;

constexpr ExportChoices as_bids{.format = ExportFormat::bids};

Dataset timed_people(const std::vector<std::string>& ids) {
  Dataset data;
  for (const std::string& id : ids) {
    data.participants.push_back(testing::example_participant(id));
    for (int second = 0; Trial& trial : data.participants.back().trials) {
      trial.details = {{"onset", std::to_string(second += 2)}, {"stimulus_duration", "1.5"}, {"run", "1"}};
    }
  }
  return data;
}

std::string all_text_in(const std::filesystem::path& folder) {
  std::string text;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) text += read_file(entry.path());
  }
  return text;
}

}  // namespace

TEST_CASE("BIDS events begin with onset and duration, have no empty cell, and are split where the clock restarts") {
  Dataset data = timed_people({"P-1", "P2"});
  data.participants[1].trials.back().details = {{"onset", "0.25"}, {"stimulus_duration", ""}, {"run", "2"}};
  data.participants[1].excluded = "=a\t\"b\"\nc\\";
  const testing::ScratchFolder folder;
  write_export(data, folder.path(), as_bids);
  const auto lines = split(trimmed(read_file(folder / "sub-P1/beh/sub-P1_task-Birds_events.tsv")), '\n');
  REQUIRE(lines.size() == data.participants[0].trials.size() + 1);
  CHECK(lines[0].starts_with("onset\tduration\ttrial_type\tresponse_time\t"));
  CHECK(lines[1].starts_with("2\t1.5\ttraining\t0.30000000000000004\tn/a\t1\t1\t1110\t"));
  const Json sidecar = Json::read(folder / "task-Birds_events.json");
  for (const std::string& column : split(lines[0], '\t')) CHECK(sidecar.find(column) != nullptr);
  for (const std::string& line : lines) CHECK(line.find("\t\t") == std::string::npos);
  CHECK(read_file(folder / "sub-P2/beh/sub-P2_task-Birds_run-2_events.tsv").c_str() == Contains("\n0.25\tn/a\t"));
  CHECK(read_file(folder / "participants.tsv").c_str() == Contains(R"("'=a\t""b""\nc\\")"));
}

TEST_CASE("Each pulse that starts a block starts a run under func, whose onsets count from it") {
  Participant person{.id = "1", .study = "s", .feature_names = {"f1"}, .categories = {"A", "B"}};
  for (const auto& [onset, from_pulse, run] :
       {std::tuple(5, "", "1"), {12, "2", "1"}, {16, "6", "1"}, {32, "2", "1"}, {32, "2", "2"}}) {
    person.trials.push_back({.features = {0},
                             .category = "A",
                             .details = {{"onset", std::to_string(onset)},
                                         {"stimulus_duration", "1"},
                                         {"onset_from_pulse", from_pulse},
                                         {"feedback_onset", std::to_string(onset + 1)},
                                         {"run", run}}});
  }
  const testing::ScratchFolder folder;
  write_export({{person}}, folder.path(), {ExportFormat::bids});
  const auto times_in = [&](int run) {
    const auto file = folder / ("sub-1/func/sub-1_task-s_run-" + std::to_string(run) + "_events.tsv");
    CsvReader table(file, read_file(file), {"onset"});
    std::vector<double> times;
    while (table.next()) {
      for (const char* column : {"onset", "feedback_onset"})
        times.push_back(table.number(table.column(column)).value_or(0));
    }
    return times;
  };
  CHECK(times_in(1) == std::vector<double>{2, 3, 6, 7});
  CHECK(times_in(2) == std::vector<double>{2, 3});
  CHECK(times_in(3) == std::vector<double>{2, 3});
}

TEST_CASE("BIDS labels are alphanumeric and differ by more than case") {
  const std::vector<std::string> ids{"a-1", "A_1", "a1", "é", "李", "../..", "007"};
  const testing::ScratchFolder folder;
  write_export(timed_people(ids), folder.path(), as_bids);
  std::set<std::string> labels;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
    if (entry.is_directory()) labels.insert(ascii_lower(entry.path().filename().string().substr(4)));
  }
  CHECK(labels.size() == ids.size());
  CHECK(labels.contains("007"));
  for (const std::string& label : labels) {
    CHECK(label.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789") == std::string::npos);
  }
}

TEST_CASE("A BIDS export replaces its own earlier tables, and nothing else") {
  const testing::ScratchFolder folder;
  write_export(timed_people({"stays", "withdrew"}), folder.path(), as_bids);
  replace_file(folder / "README", "Our own words");
  write_export(timed_people({"stays"}), folder.path(), as_bids);
  CHECK_FALSE(std::filesystem::exists(folder / "sub-withdrew"));
  CHECK(read_file(folder / "README") == "Our own words");
  replace_file(folder / "sub-stays/anat/scan.nii", "A scan");
  write_export(timed_people({"other"}), folder.path(), as_bids);
  CHECK(std::filesystem::exists(folder / "sub-stays/anat/scan.nii"));
  CHECK_FALSE(std::filesystem::exists(folder / "sub-stays/beh"));
  CHECK_THROWS_WITH_AS(write_export({{testing::example_participant("1")}}, folder / "new", as_bids), Contains("onset"),
                       InputError);
}

TEST_CASE("Neither format holds identifying details unless asked, or ever a path") {
  Dataset data = timed_people({"1"});
  data.participants[0].details = {{"notes", "secret note"},
                                  {"identifying_email", "secret address"},
                                  {"display_name", "secret screen"},
                                  {"intake_Age", "34"}};
  data.inputs = {{"/home/someone/journal.jsonl", ""}};
  data.notices = {"/home/someone/journal.jsonl: is a copy"};
  for (const ExportFormat format : {ExportFormat::csv, ExportFormat::bids}) {
    const testing::ScratchFolder folder;
    write_export(data, folder.path(), {format, true});
    for (const auto& [name, value] : data.participants[0].details)
      CHECK(all_text_in(folder.path()).c_str() == Contains(value.c_str()));
    CHECK(all_text_in(folder.path()).find("someone") == std::string::npos);
    CHECK(all_text_in(folder.path()).find("Analyses ignore it") == std::string::npos);
    write_export(data, folder.path(), {format});
    CHECK(all_text_in(folder.path()).find("secret") == std::string::npos);
    CHECK(all_text_in(folder.path()).c_str() == Contains("The intake field Age"));
  }
}

TEST_CASE("An export keeps its details when read back, and is marked for Excel only beyond ASCII") {
  const testing::ScratchFolder folder;
  for (const std::string id : {"e", "é"}) {
    Dataset data = timed_people({id});
    data.participants[0].details = {{"intake_age", "34"}};
    write_export(data, folder.path());
    CHECK(read_file(folder / "trials.csv").starts_with(id == "e" ? "participant" : "\xEF\xBB\xBFparticipant"));
    const Participant read = read_inputs({&folder.path(), 1}).participants.at(0);
    CHECK(read.details == data.participants[0].details);
    CHECK(read.trials.back().details == data.participants[0].trials.back().details);
  }
}

}  // namespace kindred
