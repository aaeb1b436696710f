#include <doctest/doctest.h>

#include <csignal>
#include <set>

#include "runtime/common/csv.hpp"
#include "runtime/common/files.hpp"
#include "runtime/storage/journal/journal_format.hpp"
#include "runtime/storage/sessions/data_folder.hpp"
#include "tests/end_to_end/virtual_desktop.hpp"
#include "tests/end_to_end/virtual_serial_port.hpp"

namespace kindred::testing {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;

constexpr std::string_view short_study = R"({
  "name": "short",
  "stimuli": {"set": "animal"},
  "categories": [{"name": "Hill", "key": "F"}, {"name": "Lake", "key": "J"}],
  "structure": {
    "prototypes": {"Hill": "0000000000", "Lake": "1111111111"},
    "training": {"Hill": ["1100000000", "0011000000"], "Lake": ["1111001111", "1111110011"]}
  },
  "phases": [
    {"role": "training", "instructions": ["Learn the families."], "blocks": 2, "break": "Rest.",
     "timing": {"prompt-delay": 0.05, "feedback": 0.05, "fixation": 0.02}},
    {"role": "recognition", "items": {"training": true, "prototypes": true}, "timing": {"fixation": 0.02},
     "answers": {"old": {"key": "1"}, "new": {"key": "2"}}},
    {"role": "categorization", "items": {"training": true, "fresh": {"distances": [1, 2, 3], "each": 2}},
     "timing": {"fixation": 0.02}}
  ],
  "analysis": {"permutations": 200}
})";

std::vector<std::string> column_of(const fs::path& table, const std::string& name) {
  const std::string bytes = read_file(table);
  CsvReader rows(table, bytes, {name});
  std::vector<std::string> cells;
  while (rows.next()) cells.push_back(rows.text(rows.column(name)));
  return cells;
}

// `kindred run` on a desktop of its own, with a participant who knows every answer but errs on the second trial.
class Booth {
 public:
  explicit Booth(std::vector<std::string> options = {}, std::string_view study = short_study,
                 const Json& profile = Json::object()) {
    replace_file(folder / "kindred/pc.json", profile.compact());
    replace_file(folder / "short.json", study);
    options.insert(options.begin(), {"run", folder / "short.json", "--participant", " 007 ", "--data", data});
    options = kindred_command(options);
    options.insert(options.begin(), "XDG_CONFIG_HOME=" + folder.path().string());
    kindred.emplace(options, desktop.display());
    kindred->until("the journal", [&] {
      desktop.press({"Return"});  // for the notice that a virtual display is not synchronised
      return kindred->errors().find("Ctrl+Shift+R") != std::string::npos;
    });
    journal = find_journals(data).at(0);
    schedule = parse_journal(read_file(journal), "journal").header.schedule;
  }

  // Presses each step's key until the journal has that step. No step is shown before the last is in the journal, and
  // the screen is frozen from the look to the press, so a key can be early but can never answer the next trial.
  void play_until(std::size_t end) {
    for (; step_ < end; ++step_) {
      std::string key = schedule.continue_key;
      if (const auto* trial = std::get_if<TrialStep>(&schedule.steps[step_])) {
        const Phase& phase = schedule.phases[trial->phase];
        const bool first_is_right = phase.task.controls().choices[0].response == correct_response(schedule, *trial);
        const Choice& choice = phase.task.controls().choices[first_is_right == (responses.size() != 1) ? 0 : 1];
        responses.push_back(choice.response);
        key = choice.key;
      }
      repeat_until([&](const SessionState& state) { return state.next_step > step_; }, [&] { desktop.press({key}); });
    }
  }

  void repeat_until(const std::function<bool(const SessionState&)>& reached, const std::function<void()>& act) {
    kindred->until("the next step", [&] {
      bool done = false;
      desktop.while_frozen([&] {
        done = reached(parse_journal(read_file(journal), "journal").state);
        if (!done) act();
      });
      return done;
    });
  }

  // Plays every step. `rate` acts on a trial's scale, given how many scales came before, and is repeated until it
  // counts.
  void play_with_ratings(const std::function<void(std::size_t)>& rate) {
    for (std::size_t rated = 0; step_ < schedule.steps.size();) {
      const std::size_t step = step_;
      const auto* const trial = std::get_if<TrialStep>(&schedule.steps[step]);
      if (trial == nullptr || !schedule.phases[trial->phase].task.controls().choices.empty()) play_until(step + 1);
      if (trial == nullptr) continue;
      const auto has_rating = [&](const SessionState& state) {
        return state.next_step > step && state.trials.back().rating;
      };
      repeat_until(has_rating, [&] { rate(rated); });
      ++rated;
      step_ = step + 1;
    }
  }

  std::string await_report() {
    const fs::path report = journal.parent_path() / "report.html";
    kindred->until("the report's path", [&] { return kindred->output().find(report) != std::string::npos; });
    desktop.press({"Control_L", "Shift_L", "q"});
    CHECK(kindred->wait() == 0);
    return read_file(report);
  }

  [[nodiscard]] std::vector<std::string> logged(const std::string& column) const {
    return column_of(journal.parent_path() / "trials.csv", column);
  }

  std::vector<std::string> exported(const std::string& column) {
    REQUIRE(run_kindred({"export", data, "--out", folder / "export"}).status == 0);
    return column_of(folder / "export/trials.csv", column);
  }

  ScratchFolder folder;
  fs::path data = folder / "données 資料";
  VirtualDesktop desktop;
  std::optional<Process> kindred;
  fs::path journal;
  Schedule schedule;
  std::vector<std::string> responses;

 private:
  std::size_t step_ = 0;
};

TEST_CASE("a session in a real window ends with every response in the export and a label in the report") {
  Booth booth;
  booth.kindred->until("the window", [&] { return booth.desktop.colours_in_window("Kindred") > 10; });
  booth.desktop.press({"Escape"});
  booth.kindred->until("the pause's end", [&] {
    booth.desktop.press({"Return"});
    return read_file(booth.journal).find(R"("type":"continue")") != std::string::npos;
  });
  booth.play_until(1);
  // Text and keys alone have a few hundred shades.
  booth.kindred->until("the first animal", [&] { return booth.desktop.colours_in_window("Kindred") > 1000; });
  booth.play_until(booth.schedule.steps.size());

  const fs::path report = booth.journal.parent_path() / "report.html";
  booth.kindred->until("the report's path", [&] { return booth.kindred->output().find(report) != std::string::npos; });
  CHECK(booth.kindred->errors().c_str() == Contains("The verdict:\nRecognition: "));
  CHECK(booth.desktop.colours_in_window("Kindred report") == 0);
  booth.desktop.press({"Control_L", "Shift_L", "r"});
  booth.kindred->until("the report's window", [&] { return booth.desktop.colours_in_window("Kindred report") > 10; });
  wait_until("the report's closing", [&] {
    booth.desktop.press({"Escape"});
    return !booth.kindred->running();
  });
  CHECK(booth.kindred->wait() == 0);

  CHECK(booth.responses.size() == 30);
  CHECK(booth.exported("response") == booth.responses);
  CHECK(read_file(booth.folder / "export/trials.csv") == read_file(booth.journal.parent_path() / "trials.csv"));
  const std::vector<std::string> phases = column_of(booth.folder / "export/trials.csv", "phase");
  CHECK(std::set(phases.begin(), phases.end()).size() == 3);
  CHECK(column_of(booth.folder / "export/trials.csv", "participant").front() == "007");
  for (const std::string& rt : column_of(booth.folder / "export/trials.csv", "rt_from_prompt"))
    CHECK(std::stod(rt) >= 0);

  REQUIRE(run_kindred({"analyze", booth.data, "--out", booth.folder / "results"}).status == 0);
  const std::vector<std::string> labels = column_of(booth.folder / "results/strategies.csv", "strategy");
  REQUIRE(labels.size() == 2);
  for (const std::string& label : labels) {
    CHECK(read_file(report).find("permutation test gives the label “" + label + "”") != std::string::npos);
  }
}

TEST_CASE("a session of gratings keeps each confidence, click and arrow, and ends in a report") {
  Booth booth({}, R"({
    "name": "gratings",
    "stimuli": {"gratings": {"frequency": {"values": [4, 18], "cycles": [3, 17]},
                             "orientation": {"values": [4, 18], "degrees": [3, 87]}}},
    "categories": [{"name": "Hill", "key": "F"}, {"name": "Lake", "key": "J"}],
    "structure": {"means": {"Hill": [8.5, 11], "Lake": [13.5, 11]}, "covariance": [[0.5, 0], [0, 2.75]], "size": 2,
                  "grid": {"points": 2}},
    "phases": [
      {"role": "training", "confidence": {}, "timing": {"feedback": 0.05, "fixation": 0.02}},
      {"role": "categorization", "items": {"transfer": true}, "repeats": 2, "probability": {"category": "Lake"},
       "timing": {"fixation": 0.02}}
    ],
    "analysis": {"permutations": 100, "metric": "euclidean"}
  })");
  booth.kindred->until("the grey screen", [&] { return booth.desktop.colour_at(5, 400) == 0xC4C4C4; });
  booth.play_with_ratings([&](std::size_t number) {
    if (number < 4) return booth.desktop.press({std::to_string(5 - number)});
    // On this screen the slider runs from x = 256 to 1024.
    if (number < 11) return booth.desktop.click(256 + 768 * static_cast<int>(number - 4) * 16 / 100, 650);
    for (const char* key : {"Left", "space"}) booth.desktop.press({key});
  });
  const std::string report = booth.await_report();
  CHECK(booth.logged("scale_value") ==
        std::vector<std::string>{"5", "4", "3", "2", "0", "16", "32", "48", "64", "80", "96", "50"});
  CHECK(std::equal(booth.responses.begin(), booth.responses.end(), booth.logged("response").begin()));
  for (const char* text : {"data:image/png", ">Confidence<", "fit, bias and variability"}) {
    CHECK_MESSAGE(report.find(text) != std::string::npos, std::string(text));
  }
}

TEST_CASE("a session of words keeps each typicality and similarity with its items, and ends in a report") {
  Booth booth({"--windowed"}, R"({
    "name": "words",
    "categories": [{"name": "birds", "items": ["owl", "hen", "émeu", "דרור", "swift"]}],
    "phases": [{"role": "typicality", "timing": {"fixation": 0.02}}, {"role": "similarity", "timing": {"fixation": 0.02}}]
  })");
  const auto digit = [](std::size_t number) { return std::to_string(1 + number * 3 % 7); };
  booth.play_with_ratings([&](std::size_t number) { booth.desktop.press({digit(number)}); });
  const std::string report = booth.await_report();
  std::vector<std::string> ratings, items, partners;
  for (const Step& step : booth.schedule.steps) {
    const auto* const trial = std::get_if<TrialStep>(&step);
    if (trial == nullptr) continue;
    ratings.push_back(digit(ratings.size()));
    items.push_back(trial->stimuli.front().name);
    partners.push_back(trial->stimuli.size() == 2 ? trial->stimuli.back().name : "");
  }
  CHECK(ratings.size() == 5 + 10);
  CHECK(booth.logged("rating") == ratings);
  CHECK(booth.logged("item") == items);
  CHECK(booth.logged("item_2") == partners);
  for (const char* text : {"Birds", "émeu", "דרור"}) CHECK(report.find(text) != std::string::npos);
}

TEST_CASE("a trigger box gets a pulse for every event of a session, and the journal has each code, sent or lost") {
  VirtualSerialPort box;
  const std::string equipment = R"({"equipment": {"event-codes": {"categories": {"Hill": 10, "Lake": 13},
      "response-correct": 20, "response-wrong": 21, "feedback-correct": 30, "feedback-wrong": 31}},)";
  Booth booth({}, equipment + std::string(short_study.substr(1)),
              Json::object({{"serial-port", box.path()}, {"trigger-box", "brain-products-triggerbox"}}));
  booth.play_until(booth.schedule.steps.size() - 2);
  // The last answer has been given, and the next trial waits for its own.
  constexpr std::size_t codes_so_far = 8 * 3 + 20 * 2 + 1;
  booth.kindred->until("the last reset", [&] { return box.received().size() == 1 + 2 * codes_so_far; });
  const std::vector<int> bytes = box.received();
  box.unplug();
  booth.play_until(booth.schedule.steps.size());
  booth.await_report();
  CHECK(booth.kindred->errors().c_str() == Contains("did not take 3 of"));

  std::vector<int> expected;
  const std::vector<std::string> categories = booth.logged("category");
  for (std::size_t trial = 0; trial < categories.size(); ++trial) {
    const int wrong = trial == 1 ? 1 : 0;
    expected.insert(expected.end(), {categories[trial] == "Hill" ? 10 : 13, 20 + wrong});
    if (trial < 8) expected.push_back(30 + wrong);
  }
  std::vector<int> journalled;
  std::vector<int> pulses{0};
  Seconds last_sent = -1;
  for (const Record& record : parse_journal(read_file(booth.journal), "journal").state.course) {
    const auto* const code = std::get_if<CodeRecord>(&record);
    if (code == nullptr) continue;
    journalled.push_back(code->code);
    if (!code->sent) continue;
    pulses.insert(pulses.end(), {code->code, 0});
    CHECK(*code->sent >= code->event_time);
    CHECK(*code->sent - std::exchange(last_sent, *code->sent) > 0.01399);
  }
  CHECK(journalled == expected);
  CHECK(bytes == pulses);
}

TEST_CASE("a session that is stopped or killed keeps its trials, and its ID") {
  Booth booth({"--windowed"});
  booth.play_until(4);
  SUBCASE("by the experimenter's chord") {
    booth.desktop.press({"Control_L", "Shift_L", "q"});
    CHECK(booth.kindred->wait() == 0);
    CHECK(booth.kindred->output().c_str() == Contains("stopped early"));
  }
  SUBCASE("by a kill") {
    booth.kindred->signal(SIGKILL);
    booth.kindred->wait();
  }
  CHECK(booth.exported("response") == booth.responses);
  CHECK(booth.exported("finished").at(0) == "0");
  const Outcome again = run_kindred({"run", booth.folder / "short.json", "--participant", "007", "--data", booth.data});
  CHECK(again.status == 2);
  CHECK(again.errors.c_str() == Contains("Use another ID"));
}

}  // namespace
}  // namespace kindred::testing
