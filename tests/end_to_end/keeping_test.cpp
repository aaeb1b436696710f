#include <doctest/doctest.h>

#include <csignal>
#include <random>
#include <thread>

#include "runtime/common/files.hpp"
#include "runtime/storage/journal/journal_format.hpp"
#include "runtime/storage/sessions/amendments.hpp"
#include "runtime/storage/sessions/data_folder.hpp"
#include "tests/end_to_end/virtual_desktop.hpp"

namespace kindred::testing {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;

// A study in which F answers every trial, in a folder with an awkward name.
struct KeepingLab {
  explicit KeepingLab(const std::string& more = "") { write_config(more); }

  void write_config(const std::string& more) const {
    replace_file(config, "{" + more + R"(
      "name": "kept",
      "stimuli": {"set": "animal", "features": ["body", "tail", "head"]},
      "categories": [{"name": "Hill", "key": "F"}, {"name": "Lake", "key": "J"}],
      "structure": {"training": {"Hill": ["000", "100"], "Lake": ["111", "110"]}},
      "phases": [
        {"role": "training", "instructions": ["Learn."], "blocks": 3, "timing": {"feedback": 0.05, "fixation": 0.02}},
        {"role": "categorization", "items": {"training": true}, "repeats": 2, "timing": {"fixation": 0.02}}],
      "analysis": {"permutations": 20}})");
  }

  // Under this lab's own PC profile, which is the default one.
  [[nodiscard]] std::vector<std::string> command(const std::string& id, std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"run", config, "--participant", id, "--data", data, "--windowed"});
    options = kindred_command(options);
    options.insert(options.begin(), "XDG_CONFIG_HOME=" + folder.path().string());
    return options;
  }

  [[nodiscard]] fs::path journal() const { return find_journals(data).at(0); }
  [[nodiscard]] JournalContents contents() const { return parse_journal(read_file(journal()), "journal"); }

  ScratchFolder folder;
  fs::path config = folder / "mes études/研究 1.json";
  fs::path data = folder / "données 資料";
};

bool has_said(const Process& process, std::string_view words) {
  return process.errors().find(words) != std::string::npos;
}

void await_words(Process& process, std::string_view words) {
  process.until(words, [&] { return has_said(process, words); });
}

void answer_until(VirtualDesktop& desktop, Process& kindred, const std::function<bool()>& done) {
  kindred.until("answers", [&] {
    if (done()) return true;
    for (const char* key : {"Return", "space", "f"}) desktop.press({key});
    return false;
  });
}

TEST_CASE("Lab failure: the real program, killed again and again, resumes to the end of its schedule") {
  const KeepingLab lab;
  VirtualDesktop desktop;
  std::mt19937 random(2);
  std::string kept;
  for (const std::size_t trials : {3, 9, 14, 20}) {
    Process kindred(kept.empty() ? lab.command("P1") : lab.command("p1", {"--resume"}), desktop.display());
    answer_until(desktop, kindred, [&] { return has_said(kindred, "Saving to"); });
    if (kept.empty()) {
      Process second(lab.command("P1", {"--resume"}), desktop.display());
      CHECK(second.wait() == 2);
      CHECK(second.errors().c_str() == Contains("another Kindred is running"));
    }
    answer_until(desktop, kindred, [&] { return lab.contents().state.trials.size() >= trials; });
    std::this_thread::sleep_for(std::chrono::milliseconds(random() % 80));
    kindred.signal(SIGKILL);
    CHECK(kindred.wait() == 128 + SIGKILL);
    CHECK(read_file(lab.journal()).starts_with(kept));
    kept = read_file(lab.journal());
    lab.write_config(R"("thanks": "Changed since.",)");
  }
  fs::remove(lab.journal().replace_filename("report.html"));
  CHECK(Process(lab.command("P1", {"--resume"})).wait() == 0);  // with no display
  CHECK(fs::exists(lab.journal().replace_filename("report.html")));
  CHECK(read_file(lab.journal()) == kept);
  CHECK(lab.contents().finished());
  CHECK(lab.contents().state.trials.size() == 20);
}

TEST_CASE("the experimenter is told of a failed backup and a changed experiment, and may cancel") {
  const KeepingLab lab(R"("backup": "drive", "intake": [{"name": "age", "type": "whole"}],)");
  VirtualDesktop desktop;
  Process first(lab.command("P1"), desktop.display());
  await_words(first, "NOT backed up");
  // Enter passes the notice, and the form once it holds a number.
  wait_until("the intake", [&] {
    for (const char* key : {"BackSpace", "7", "Return"}) desktop.press({key});
    return has_said(first, "Saving to") || !first.running();
  });
  CHECK(lab.contents().header.intake.at(0).value == "7");
  first.signal(SIGTERM);
  CHECK(first.wait() == 1);
  CHECK(first.errors().c_str() == Contains("WARNING: Sessions are NOT backed up"));

  const fs::path drive = lab.config.parent_path() / "drive";
  fs::create_directory(drive);
  lab.write_config(R"("backup": "drive", "intake": [{"name": "age", "type": "whole"}], "thanks": "Bye",)");
  Process second(lab.command("P2", {"--intake", "age=30"}), desktop.display());
  await_words(second, R"(thanks: added, as "Bye")");
  CHECK(read_file(find_journals(drive).at(0)) == read_file(lab.journal()));
  wait_until("the cancelling", [&] {
    desktop.press({"Escape"});
    return !second.running();
  });
  CHECK(second.output().c_str() == Contains("Cancelled"));
  CHECK(find_journals(lab.data).size() == 1);
}

TEST_CASE("the experimenter hears of a missing button box first, and of inexact timing before the ID is used") {
  const KeepingLab lab(R"("continue": {"button": 1},)");
  VirtualDesktop desktop;
  Process kindred(lab.command("P1"), desktop.display());
  await_words(kindred, "No button box is plugged in");
  CHECK_FALSE(has_said(kindred, "timing is not exact"));
  for (const char* key : {"Return", "Escape"}) desktop.press({key});
  CHECK(kindred.wait() == 0);
  CHECK(has_said(kindred, "not locked to the display"));
  CHECK(kindred.output().c_str() == Contains("the ID is still free"));
  CHECK(find_journals(lab.data).empty());
}

TEST_CASE("the next start asks about a stopped session, whose place is kept unless the answer is yes") {
  const KeepingLab lab;
  VirtualDesktop desktop;
  // Gives the number of the new session's place.
  const auto start_and_stop = [&](const std::string& id, const std::vector<std::string>& options,
                                  const std::vector<std::string>& keys) {
    Process kindred(lab.command(id, options), desktop.display());
    if (!keys.empty()) await_words(kindred, "dropped out?");
    wait_until("the start", [&] {
      for (const std::string& key : keys) desktop.press({key});
      desktop.press({"space"});
      return has_said(kindred, "Saving to") || !kindred.running();
    });
    kindred.signal(SIGTERM);
    REQUIRE(kindred.wait() == 0);
    return parse_journal(read_file(find_journals(lab.data).back()), "journal").header.schedule.number_in_cell;
  };
  CHECK(start_and_stop("P1", {}, {}) == 0);
  CHECK(start_and_stop("P2", {}, {"Return"}) == 1);
  CHECK(start_and_stop("P3", {"--keep-places"}, {}) == 2);

  const auto without_display = [&](const std::string& id) {
    return run_kindred({"run", lab.config, "--data", lab.data, "--dropped-out", "p1", "--dropped-out", id}).status;
  };
  CHECK(without_display("P9") == 2);
  CHECK(read_amendments(lab.journal().parent_path()).empty());
  CHECK(without_display("P3") == 0);
  CHECK(start_and_stop("P4", {}, {"Down", "Return"}) == 0);
  CHECK(has_dropped_out(read_amendments(find_journals(lab.data).at(1).parent_path())));
}

TEST_CASE("Lab failure: of two processes that start one ID at once, one gets it") {
  const KeepingLab lab;
  const VirtualDesktop desktop;
  Process one(lab.command("p01"), desktop.display());
  Process other(lab.command("P01"), desktop.display());
  wait_until("a refusal", [&] { return !one.running() || !other.running(); });
  Process& loser = one.running() ? other : one;
  CHECK(loser.wait() == 2);
  CHECK(loser.errors().c_str() == Contains("Use another ID"));
  await_words(&loser == &one ? other : one, "Saving to");
  CHECK(find_journals(lab.data).size() == 1);
}

TEST_CASE("Lab failure: paths with spaces, accents and CJK, and a German locale, give the same results") {
  const KeepingLab lab;
  REQUIRE(Process({"localedef", "-i", "de_DE", "-f", "UTF-8", lab.folder / "de_DE.UTF-8"}).wait() == 0);
  const auto under = [&](const std::string& locale, std::vector<std::string> command) {
    command.insert(command.begin(), {"LOCPATH=" + lab.folder.path().string(), "LC_ALL=" + locale});
    return command;
  };
  Process proof(under("de_DE.UTF-8", {"locale", "decimal_point"}));
  proof.wait();
  REQUIRE(proof.output() == ",\n");

  // A window may make the process adopt the locale, so the session is a real one.
  VirtualDesktop desktop;
  Process german(under("de_DE.UTF-8", lab.command("Zoë 参加者")), desktop.display());
  answer_until(desktop, german, [&] { return german.output().find("The report is") != std::string::npos; });
  CHECK(lab.contents().damage.empty());
  const fs::path plain = lab.folder / "plain";
  fs::copy(lab.data, plain, fs::copy_options::recursive);
  const auto results = [&](const std::string& locale, const fs::path& data, const fs::path& out) {
    for (const char* verb : {"export", "analyze"}) {
      REQUIRE(Process(under(locale, kindred_command({verb, data, "--out", out}))).wait() == 0);
    }
    return read_file(out / "trials.csv") + read_file(out / "participants.csv") + read_file(out / "fits.csv");
  };
  CHECK(results("de_DE.UTF-8", lab.data, lab.folder / "résultats 結果") == results("C", plain, lab.folder / "results"));
  CHECK(read_file(lab.journal().replace_filename("trials.csv")) == read_file(lab.folder / "results/trials.csv"));
}

}  // namespace
}  // namespace kindred::testing
