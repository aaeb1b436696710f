#include "runtime/console/console.hpp"

#include <doctest/doctest.h>

#include <future>

#include "runtime/app/session_ending.hpp"
#include "runtime/common/files.hpp"
#include "runtime/console/pages/version_list.hpp"
#include "runtime/console/preview.hpp"
#include "runtime/display/checks/screen_check.hpp"
#include "runtime/drawing/bitmap_file.hpp"
#include "runtime/report/study/study_report.hpp"
#include "runtime/storage/sessions/data_folder.hpp"
#include "runtime/storage/sessions/lab_session.hpp"
#include "tests/runtime/storage/small_lab.hpp"
#include "tests/support/folders.hpp"

namespace kindred::console {
namespace {

using Lines = std::vector<std::string>;

// A console whose sessions are only noted.
struct Office {
  Office() { settle(); }

  void settle() {
    for (console.update(); console.task() != nullptr; console.update()) std::this_thread::yield();
  }
  void open(const std::filesystem::path& file) {
    console.open(file);
    settle();
  }
  void begin(const std::string& participant) const {
    begin_session(*chosen.study, {chosen.file, home / "kindred-data", participant});
  }

  testing::ScratchFolder home;
  std::filesystem::path demo = testing::source_folder() / "configs/demo.json";
  RunRequest asked;
  std::function<void(const Observer&)> child = [](const Observer&) {};
  Console console{home.path(), home / "console.json", [this](const RunRequest& request, const Observer& observer) {
                    asked = request;
                    child(observer);
                    observer.tell({Remark::Kind::aside, "Saving"});
                    observer.tell({Remark::Kind::error, "No room."});
                  }};
  const ChosenStudy& chosen = console.state().chosen;
  const Message& message = console.state().message;
};

TEST_CASE_FIXTURE(Office, "Every shipped study can start a new one, which overwrites nothing") {
  REQUIRE(console.state().shipped.studies.size() >= 4);
  for (const std::filesystem::path& shipped : console.state().shipped.studies) {
    const std::string name = "my-" + shipped.stem().string();
    CHECK(load_study(create_study({shipped, home.path(), name})).name == name);
  }
  replace_file(home / "taken.json", "mine");
  for (const char* name : {"taken", "../away", ""}) {
    console.create_study(demo, name);
    settle();
    CHECK(message.failure);
  }
  CHECK(read_file(home / "taken.json") == "mine");
}

TEST_CASE_FIXTURE(Office, "An import analyses nothing until it is confirmed, and its map is there the next time") {
  const std::string table = read_file(testing::source_folder() / "tests/cases/phase-by-trial-number/expected.csv");
  replace_file(home / "lab/trials.csv", "who" + table.substr(table.find(',')));
  const ImportState& import = console.state().imported;
  console.open_for_import(home / "lab/trials.csv");
  settle();
  REQUIRE(import.survey);
  MapChoices choices = import.choices;
  std::erase_if(choices.picks, [](const Pick& pick) { return pick.meaning == Meaning::participant; });
  console.choose_meanings(choices);
  settle();
  CHECK(import.problem == "Say which column has the participant.");
  const SettingTexts quick{{"permutations", "0"}, {"simulations", "0"}};
  console.analyse_import(home / "out", quick);
  choices.picks.push_back({Meaning::participant, "who"});
  console.choose_meanings(choices);
  settle();
  CHECK(import.is_ready());
  CHECK_FALSE(std::filesystem::exists(home / "out"));

  console.analyse_import(home / "out", quick);
  settle();
  CHECK(std::filesystem::exists(home / "out/fits.csv"));
  console.open_for_import(home / "lab/trials.csv");
  settle();
  CHECK_FALSE(import.saved_map.empty());
  CHECK(map_of(import.choices).compact() == map_of(choices).compact());
}

TEST_CASE("The preview shows a grid of gratings in its rows, and every word") {
  const auto preview_of = [](const std::string& name) {
    const Study study = load_study(testing::source_folder() / "configs" / name);
    return paint_preview(study, study.cells.front(), [](double) {});
  };
  const Preview gratings = preview_of("seitz-ii.json");
  CHECK(gratings.stimuli.back().row_length == 5);
  CHECK(gratings.phases.size() == 2);
  const Preview words = preview_of("typicality.json");
  CHECK(words.stimuli.at(1).pictures.size() == 12);
  CHECK(words.phases.size() == 2);
}

TEST_CASE_FIXTURE(Office, "A study with a mistake shows it, keeps its name and is remembered") {
  replace_file(home / "broken.json", R"({"name": "broken v1.2", "stimulus": {}})");
  open("~/broken.json");
  CHECK(!chosen.study);
  CHECK(chosen.name == "broken v1.2");
  CHECK(chosen.problem.c_str() == doctest::Contains("stimuli"));
  CHECK(Console(home.path(), home / "console.json", {}).state().preferences.recent == std::vector{chosen.file});
}

TEST_CASE_FIXTURE(Office, "A session that dies is shown, with how to resume it; a refused start stays on its page") {
  open(demo);
  begin("P001");
  console.go_to(Page::run);
  settle();
  console.run_session({.participant = "P001"});
  settle();
  CHECK(console.state().page == Page::run);
  child = [&](const Observer&) { begin("P002"); };
  console.run_session({.participant = "P002"});
  settle();
  CHECK(console.state().page == Page::sessions);
  CHECK(chosen.last_run.filename().string().starts_with("P002_"));
  CHECK(message.lines.back().starts_with("P002 is unfinished"));
}

TEST_CASE_FIXTURE(Office, "Drawing the preview gives way to a pilot, and is done afterwards") {
  console.open(demo);
  while (!chosen.study) console.update();
  REQUIRE(console.task() != nullptr);
  CHECK_FALSE(console.is_busy());
  console.run_session({.pilot = true});
  CHECK(console.is_busy());
  settle();
  CHECK(asked.pilot);
  CHECK(chosen.preview_is_current);
}

TEST_CASE_FIXTURE(Office, "The verdict is shown while the session's process works on, and is gone before the next") {
  open(demo);
  std::promise<void> seen;
  child = [&](const Observer& observer) {
    observer.tell({Remark::Kind::verdict, "Recognition: exemplar (70%)\nCategorization: rule (97%)"});
    seen.get_future().wait();
  };
  console.run_session({.participant = "P001"});
  while (!console.update() || console.state().verdict.empty()) std::this_thread::yield();
  CHECK(console.in_session());
  CHECK(console.state().verdict == Lines{"Recognition: exemplar (70%)", "Categorization: rule (97%)"});
  seen.set_value();
  settle();
  CHECK(console.state().verdict.empty());
  CHECK(message.lines == Lines{"No room."});
}

TEST_CASE_FIXTURE(Office, "Likely slips are pointed out, and the shipped studies have none") {
  for (const std::filesystem::path& shipped : console.state().shipped.studies)
    CHECK(check_screens(load_study(shipped)) == Lines{});
  replace_file(home / "words.json",
               R"({"name": "words", "categories": [{"name": "nuts", "items": ["pecan", "walnut", "hazel"]}],
    "phases": [{"role": "typicality"}]})");
  open("~/words.json");
  REQUIRE(chosen.cautions.size() == 2);
  CHECK(chosen.cautions[0].c_str() == doctest::Contains("instructions"));
  CHECK(chosen.cautions[1].c_str() == doctest::Contains("takes 5 items"));

  const Surface white = clear_surface(40, 30);
  SDL_FillRect(white.get(), nullptr, SDL_MapRGB(white->format, 255, 255, 255));
  replace_file(home / "shapes/0.png", png_of(*white));
  replace_file(home / "shapes/1.png", png_of(*clear_surface(80, 60)));
  CHECK(load_stimulus_set(home / "shapes")->check() == Lines{});
  replace_file(home / "shapes/1.png", png_of(*clear_surface(30, 30)));
  CHECK(load_stimulus_set(home / "shapes")->check().size() == 1);
}

TEST_CASE_FIXTURE(Office, "Sessions are listed, counted, amended, resumed and erased") {
  open(demo);
  begin("P001");
  begin("P002");
  replace_file(home / "kindred-data/demo/torn_1" / journal_file_name, "not a journal");
  console.go_to(Page::run);
  settle();
  REQUIRE(chosen.sessions.size() == 3);
  CHECK(chosen.sessions.back().status == ListedSession::Status::unreadable);
  CHECK(chosen.next_id == "P003");
  CHECK(chosen.counts.at("").unfinished == 2);

  console.amend(chosen.sessions[0], Amendment::Kind::exclude, "Fell asleep");
  settle();
  CHECK(chosen.counts.at("").excluded == 1);
  console.amend(chosen.sessions[0], Amendment::Kind::correct_id, "A7");
  settle();
  console.run_session({.participant = chosen.sessions[0].id, .resume = true});
  settle();
  CHECK(asked.participant == "A7");
  CHECK(asked.config == chosen.file);
  CHECK(asked.data == home / "kindred-data");
  CHECK(message.failure);
  CHECK(message.lines == Lines{"No room."});

  const ListedSession session = chosen.sessions[0];
  console.erase(session, "yes");
  settle();
  CHECK(exists(session.folder));
  console.erase(session, "A7");
  settle();
  CHECK(!exists(session.folder));
  CHECK(chosen.sessions.size() == 2);
}

// A finished session, after which the config is edited.
struct OfficeWithData : Office {
  OfficeWithData() {
    lab.data = home / "kindred-data";
    folder = lab.run(lab.request("Quixote")).parent_path();
    end_session(folder / journal_file_name, {}, {});
    open(lab.config);
    console.go_to(Page::sessions);
    settle();
  }

  testing::SmallLab lab;
  std::filesystem::path folder;
};

TEST_CASE_FIXTURE(OfficeWithData, "Analysing and exporting use the settings that the config has now") {
  lab.edit(R"("permutations": 20)", R"("permutations": 0, "max-c": 9)");
  console.analyse("out", "");
  settle();
  CHECK(Json::read(home / "out/analysis.json").at("settings").at("max-c").text() == "9");
  CHECK(message.lines.back().c_str() == doctest::Contains("max-c 9"));
  console.export_data("tables", {});
  settle();
  CHECK(Json::read(home / "tables" / export_file::settings).at("max-c").text() == "9");
  CHECK(message.lines.at(0).starts_with("Exported 1 "));

  replace_file(lab.config, "{");
  console.analyse("out", "");
  settle();
  CHECK(message.failure);
}

TEST_CASE_FIXTURE(OfficeWithData, "The study is read again whenever its file is saved") {
  const auto follow = [&] {
    std::filesystem::last_write_time(lab.config, chosen.saved + std::chrono::seconds(1));
    console.update();
    settle();
  };
  console.go_to(Page::run);
  settle();
  lab.edit(R"("near")", R"("close")");
  follow();
  CHECK(chosen.counts.contains("close"));
  replace_file(lab.config, "{");
  follow();
  CHECK(console.state().page == Page::overview);
  CHECK(chosen.sessions.size() == 1);
}

TEST_CASE_FIXTURE(OfficeWithData, "Changes to the record reach the session's report, and a backup that is new") {
  create_directory(lab.folder / "drive");
  lab.edit(R"("phases")", R"("backup": "drive", "phases")");
  const std::filesystem::path copy = lab.folder / "drive/small" / folder.filename();
  console.amend(chosen.sessions.at(0), Amendment::Kind::correct_id, "S17");
  settle();
  CHECK_FALSE(message.failure);
  for (const auto& file : {folder / session_report_name, copy / session_report_name, copy / session_trials_name}) {
    CHECK(read_file(file).find("S17") != std::string::npos);
    CHECK(read_file(file).find("Quixote") == std::string::npos);
  }
  std::filesystem::rename(lab.folder / "drive", lab.folder / "away");
  console.erase(chosen.sessions.at(0), "S17");
  settle();
  CHECK(message.failure);
  std::filesystem::rename(lab.folder / "away", lab.folder / "drive");
  console.go_to(Page::sessions);
  settle();
  CHECK_FALSE(exists(copy));
}

TEST_CASE_FIXTURE(OfficeWithData, "Each version that people took can be analysed alone, and the latest is first") {
  lab.edit(R"("near")", R"("close")");
  lab.run(lab.request("Rocinante"));
  console.go_to(Page::analyse);
  settle();
  const std::vector<ListedVersion> versions = versions_of(chosen.sessions);
  REQUIRE(versions.size() == 2);
  console.analyse("out", versions[0].name);
  settle();
  CHECK(exists(home / "out" / report::participant_page(chosen.sessions[0].id)));
  CHECK_FALSE(exists(home / "out" / report::participant_page(chosen.sessions[1].id)));
  CHECK(chosen.report_page == home / "out/report.html");

  std::vector<ListedSession> simulated;
  simulated.reserve(3);
  for (const auto& [id, version] : {std::pair("sim0001", "a"), {"sim0002", "b"}, {"sim0003", "b"}})
    simulated.emplace_back(ListedSession{{.origin = Origin::simulated, .version = version, .trials = 9}}).id = id;
  CHECK(versions_of(simulated).at(0).description == "2 sessions, from sim0002 (b)");
}

TEST_CASE_FIXTURE(Office, "The planner's improved study can be opened") {
  open(demo);
  console.plan(
      {.out = "plan", .participants = 2, .settings = {{"permutations", "0"}, {"simulations", "0"}}, .improve = true});
  settle();
  CHECK(console.state().page == Page::report);
  open("plan/design_improved.json");
  CHECK(chosen.problem == "");
}

TEST_CASE_FIXTURE(Office, "The check of large pictures can be cancelled, and then does not start again by itself") {
  replace_file(home / "study.json", R"({"name": "large", "categories": [{"name": "A", "items": ["large.png", "word"]}],
    "phases": [{"role": "typicality"}]})");
  // A busy machine can finish the check before this thread cancels it. Each try needs a picture that is not yet stored.
  for (int side = 1500; side < 1510 && chosen.problem.empty(); ++side) {
    replace_file(home / "large.png", png_of(*clear_surface(side, side)));
    console.open(home / "study.json");
    console.cancel();
    settle();
  }
  CHECK(chosen.problem.starts_with("Its check was cancelled"));
  open(home / "study.json");
  CHECK(chosen.study);
}

TEST_CASE_FIXTURE(Office, "Long work can be cancelled, and leaves no report") {
  open(demo);
  console.plan({.out = "plan", .participants = 10000});
  console.cancel();
  settle();
  CHECK(message.lines == Lines{"Simulating participants: cancelled."});
  CHECK(!chosen.report);
  CHECK(!exists(home / "plan/report.html"));
}

}  // namespace
}  // namespace kindred::console
