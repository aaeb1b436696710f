#include <doctest/doctest.h>

#include <thread>

#include "runtime/common/csv.hpp"
#include "runtime/common/files.hpp"
#include "runtime/storage/journal/journal_format.hpp"
#include "runtime/storage/sessions/data_folder.hpp"
#include "runtime/storage/sessions/session_list.hpp"
#include "tests/end_to_end/virtual_desktop.hpp"

namespace kindred::testing {
namespace {

constexpr std::string_view console_study = R"({
  "name": "tiny",
  "stimuli": {"set": "animal", "features": ["body", "tail", "head", "crown"]},
  "categories": [{"name": "Hill", "key": "F"}, {"name": "Lake", "key": "J"}],
  "structure": {"prototypes": {"Hill": "0000", "Lake": "1111"},
                "training": {"Hill": ["1000", "0100"], "Lake": ["1110", "1101"]}},
  "phases": [
    {"role": "training", "blocks": 1, "timing": {"feedback": 0.05, "fixation": 0.02}},
    {"role": "categorization", "items": {"training": true, "prototypes": true}, "timing": {"fixation": 0.02}}
  ],
  "analysis": {"permutations": 200}
})";

// The console on a desktop and in a home of its own. Its window's title says what it shows.
class Desk {
 public:
  Desk() {
    std::vector<std::string> command = kindred_command({});
    command.insert(command.begin(), {"HOME=" + home.path().string(), "XDG_CONFIG_HOME=" + (home / "config").string()});
    kindred.emplace(command, desktop.display());
  }

  void until(const std::string& awaited, const std::function<bool()>& done) { kindred->until(awaited, done); }
  bool shows(const std::string& page) { return desktop.colours_in_window("Kindred: " + page) > 10; }
  // The console draws for as long as it has input to take, a layout to settle or work under way, and then rests.
  void until_at_rest() {
    using namespace std::chrono_literals;
    until("the console's rest", [&] {
      const std::chrono::nanoseconds before = kindred->processor_time();
      std::this_thread::sleep_for(125ms);
      desktop.colour_at(0, 0);  // a console that is only waiting for a busy X server must not pass for resting
      std::this_thread::sleep_for(125ms);
      return kindred->processor_time() - before < 5ms;
    });
  }
  void see(const std::string& page) {
    until(page, [&] {
      until_at_rest();
      return shows(page);
    });
  }
  void go_to(const std::string& number, const std::string& page) {
    desktop.press({"Control_L", number});
    see(page);
  }
  void type(std::string_view letters) {
    for (const char letter : letters) desktop.press({std::string(1, letter)});
  }
  // At a place in the console's window. Dear ImGui must see the pointer arrive before the button goes down.
  void click(int x, int y) {
    constexpr int window_top = 40;
    desktop.point_at(x, y + window_top);
    until_at_rest();
    desktop.click(x, y + window_top);
    until_at_rest();
  }
  void take_main_action() { desktop.press({"Control_L", "Return"}); }

  ScratchFolder home;
  VirtualDesktop desktop;
  std::optional<Process> kindred;
};

TEST_CASE("the console leads by keyboard from a study, through a session, to its report and an export") {
  Desk desk;
  replace_file(desk.home / "tiny.json", console_study);
  desk.see("Studies");
  desk.desktop.press({"Control_L", "o"});
  for (const char* key : {"t", "i", "n", "y", "period", "j", "s", "o", "n", "Return"}) desk.desktop.press({key});
  desk.see("Overview");
  desk.go_to("3", "Preview");
  desk.until("the stimuli", [&] { return desk.desktop.colours_in_window("Kindred: Preview") > 1000; });

  desk.go_to("4", "Run");
  desk.take_main_action();
  const std::filesystem::path data = desk.home / "kindred-data/tiny";
  desk.until("the journal", [&] { return !find_journals(data).empty(); });  // once the notice on timing has passed
  const std::filesystem::path journal = find_journals(data).at(0);
  desk.until("the last trial", [&] {
    for (const char* key : {"space", "f"}) desk.desktop.press({key});
    return parse_journal(read_file(journal), "journal").finished();
  });
  desk.until("the labels", [&] { return exists(journal.parent_path() / session_labels_name); });
  desk.desktop.press({"Control_L", "Shift_L", "q"});
  desk.see("Sessions");
  desk.desktop.set_focus(true);  // there is no window manager to do it

  desk.take_main_action();
  desk.see("Report");
  desk.go_to("7", "Export");
  desk.take_main_action();
  const std::filesystem::path table = desk.home / "kindred-results/tiny/export/csv/trials.csv";
  desk.until("the export", [&] { return exists(table) && desk.shows("Export"); });

  const std::string bytes = read_file(table);
  CsvReader rows(table, bytes, {"participant", "response"});
  std::size_t trials = 0;
  for (; rows.next(); ++trials) {
    CHECK(rows.text(rows.column("participant")) == "P001");
    CHECK(rows.text(rows.column("response")) == "Hill");
  }
  CHECK(trials == 10);
  CHECK(read_file(journal.parent_path() / session_labels_name).starts_with("Categorization: chance ("));
}

TEST_CASE("a study with two conditions is built from the gallery, piloted, run and reported, by mouse and keys") {
  Desk desk;
  const std::filesystem::path file = desk.home / "mine.json";
  const auto until_saved = [&](const std::string& words) {
    desk.until(words, [&] { return exists(file) && read_file(file).find(words) != std::string::npos; });
    desk.see("Build");
  };
  desk.see("Studies");
  desk.click(340, 330);  // the demo's card
  desk.click(420, 129);
  desk.type("mine");
  desk.desktop.press({"Return"});
  until_saved(R"("name": "mine")");

  desk.click(310, 317);  // Phases
  desk.click(340, 378);  // the training
  desk.click(600, 585);  // its blocks
  desk.desktop.press({"Control_L", "a"});
  desk.type("1");
  until_saved(R"("blocks": 1,)");
  desk.click(310, 317);
  desk.click(300, 420);  // Add a setting
  desk.click(360, 264);  // Conditions
  desk.type("near");
  until_saved(R"("conditions": [{"name": "near"}])");
  for (const char* key : {"Tab", "Tab", "Return"}) desk.desktop.press({key});
  until_saved(R"({"name": ""})");
  desk.type("far");
  until_saved(R"("conditions": [{"name": "near"}, {"name": "far"}])");
  CHECK(read_file(file).find("// close to Hill's members") != std::string::npos);

  const std::filesystem::path data = desk.home / "kindred-data/mine";
  const auto leave_session = [&] {
    desk.desktop.press({"Control_L", "Shift_L", "q"});
    desk.see("Sessions");
    desk.desktop.set_focus(true);
  };
  const auto answer_until = [&](std::size_t sessions, const auto& is_enough) {
    desk.until("the journal", [&] { return find_journals(data).size() == sessions; });
    auto journal = std::ranges::max(find_journals(data), {}, [](const auto& one) { return last_write_time(one); });
    desk.until("the answers", [&] {
      for (const char* key : {"space", "f"}) desk.desktop.press({key});
      return is_enough(parse_journal(read_file(journal), "journal"));
    });
    return journal;
  };
  desk.go_to("2", "Overview");
  desk.take_main_action();
  answer_until(1, [](const JournalContents& pilot) { return pilot.header.pilot && !pilot.state.trials.empty(); });
  leave_session();
  desk.go_to("4", "Run");
  desk.take_main_action();
  const auto journal = answer_until(2, std::mem_fn(&JournalContents::finished));
  desk.until("the labels", [&] { return exists(journal.parent_path() / session_labels_name); });
  leave_session();
  desk.take_main_action();
  desk.see("Report");
  const std::string condition = parse_journal(read_file(journal), "journal").header.schedule.condition;
  CHECK((condition == "near" || condition == "far"));
}

TEST_CASE("the console runs the timing check, which leaves its report in the data folder") {
  Desk desk;
  desk.see("Studies");
  desk.go_to("0", "Timing");
  desk.take_main_action();
  desk.until("the check's window", [&] { return desk.desktop.colours_in_window("Kindred") > 10; });
  desk.until("the verdict", [&] {
    desk.desktop.press({"Escape"});
    return desk.shows("Timing");
  });
  CHECK(read_file(*std::filesystem::directory_iterator(desk.home / "kindred-data/timing-checks")).c_str() ==
        doctest::Contains("not fit"));
}

TEST_CASE("Tab reaches a control that is no text field, and Enter uses it") {
  Desk desk;
  desk.see("Studies");
  for (const char* key : {"Tab", "Tab", "Tab", "Tab", "Tab", "Return"}) desk.desktop.press({key});
  desk.see("Overview");
  CHECK(Json::read(desk.home / "config/kindred/console.json").at("recent").items().size() == 1);
}

TEST_CASE("a session gives the console its error as JSON, whatever the text holds") {
  const Outcome outcome = run_kindred({"run", "a \"b\"\nc/d.json", "--pilot", "--json"});
  CHECK(outcome.status == 2);
  const Json remark = Json::parse(outcome.output, "output");
  CHECK(remark.at("kind").text() == "error");
  CHECK(remark.at("text").text().starts_with("a \"b\"\nc/d.json"));
}

TEST_CASE("without a display, kindred alone prints its help and says why") {
  const Outcome outcome = run_kindred({});
  CHECK(outcome.status == 0);
  CHECK(outcome.output.c_str() == doctest::Contains("analyze"));
  CHECK(outcome.output.c_str() == doctest::Contains("needs a display"));
}

}  // namespace
}  // namespace kindred::testing
