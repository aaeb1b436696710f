#include <doctest/doctest.h>
#ifdef __linux__
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <csignal>
#include <mutex>
#include <random>
#include <system_error>
#include <thread>

#include "runtime/storage/sessions/data_folder.hpp"
#include "tests/runtime/storage/small_lab.hpp"
#include "tests/support/schedules.hpp"

namespace kindred::testing {
namespace {

// A trial that the participant has seen the end of.
struct FinishedTrial {
  std::size_t step = 0;
  long answered = 0;  // in microseconds
  char key = 0;
  bool operator==(const FinishedTrial&) const = default;
};

FinishedTrial finished_trial(const TrialRecord& trial) {
  return {trial.step, std::lround(trial.answer.value().time * 1e6), trial.answer.value().key.front()};
}

void require_kept(const std::vector<FinishedTrial>& finished, const JournalContents& journal) {
  for (const FinishedTrial& trial : finished) {
    REQUIRE(std::ranges::count(journal.state.trials, trial, finished_trial) == 1);
  }
}

void require_whole(const JournalContents& journal, const Schedule& began_with) {
  REQUIRE(journal.finished());
  REQUIRE(journal.header.schedule == began_with);
  std::vector<std::size_t> scheduled;
  for (std::size_t step = 0; step < began_with.steps.size(); ++step) {
    if (std::holds_alternative<TrialStep>(began_with.steps[step])) scheduled.push_back(step);
  }
  REQUIRE(std::ranges::equal(journal.state.trials, scheduled, {}, &TrialRecord::step));
}

#ifdef __linux__
[[noreturn]] void run_as_child(const SmallLab& lab, const std::string& id, bool resume, int acknowledgements) {
  try {
    const std::unique_ptr<OpenSession> session = resume ? resume_session(lab.request(id)) : lab.begin(lab.request(id));
    const std::vector<TrialRecord>& trials = session->contents.state.trials;
    QuickPerson person;
    person.on_new_step = [&, told = trials.size()]() mutable {
      for (; told < trials.size(); ++told) {
        const FinishedTrial trial = finished_trial(trials[told]);
        if (write(acknowledgements, &trial, sizeof trial) != sizeof trial) _exit(1);
      }
      std::this_thread::sleep_for(std::chrono::microseconds(500));
    };
    person.run(*session);
    _exit(0);
  } catch (...) {
    _exit(1);
  }
}

// Most kills come a random time after a trial, and the rest while the session is being opened. False if it came too
// late.
bool run_and_kill(const SmallLab& lab, const std::string& id, bool resume, std::mt19937& random,
                  std::vector<FinishedTrial>& finished) {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) run_as_child(lab, id, resume, ends[1]);
  close(ends[1]);
  const auto hear = [&] {
    FinishedTrial trial;
    const bool heard = read(ends[0], &trial, sizeof trial) == sizeof trial;
    if (heard) finished.push_back(trial);
    return heard;
  };
  const bool early = random() % 5 == 0 || !hear();
  std::this_thread::sleep_for(std::chrono::microseconds(random() % (early ? 20000 : 3000)));
  kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  while (hear()) {
  }
  close(ends[0]);
  REQUIRE((WIFSIGNALED(status) ? WTERMSIG(status) == SIGKILL : WEXITSTATUS(status) == 0));
  return WIFSIGNALED(status);
}

TEST_CASE("200 kills at random moments lose no finished trial, and each session ends with the schedule it began with") {
  SmallLab lab;
  std::mt19937 random(4);
  int kills = 0;
  for (int person = 0; kills < 200; ++person) {
    lab.data = lab.folder / std::to_string(person);
    std::vector<FinishedTrial> finished;
    std::optional<Schedule> began_with;
    std::string before;
    for (bool over = false; !over;) {
      kills += run_and_kill(lab, "P1", began_with.has_value(), random, finished) ? 1 : 0;
      const auto journals = find_journals(lab.data);
      REQUIRE((journals.size() == 1 || (journals.empty() && finished.empty())));
      if (journals.empty()) continue;
      const std::string text = read_file(journals.front());
      REQUIRE(text.starts_with(std::exchange(before, text)));
      const JournalContents journal = parse_journal(text, "journal");
      if (!began_with) began_with = journal.header.schedule;
      require_kept(finished, journal);
      over = journal.finished();
      if (over) require_whole(journal, *began_with);
    }
  }
}
#endif

// A disk on which one write, or one sync, goes wrong.
struct FaultyDisk {
  enum class Fault {
    write_fails,
    write_tears,
    write_lacks_line_feed,
    sync_drops_all,
    sync_drops_start,
    sync_keeps_all
  };
  Fault fault;
  int countdown;   // operations of the fault's kind that succeed first
  bool power_cut;  // nothing works after the fault
  std::string synced;
  std::string cached;
  std::mutex mutex;

  [[nodiscard]] bool struck() const { return countdown < 0; }
};

class FaultyFile final : public AppendFile {
 public:
  explicit FaultyFile(FaultyDisk& disk) : disk_(disk) {}

  void append(std::string_view bytes) override {
    const std::lock_guard lock(disk_.mutex);
    const bool strikes = due(disk_.fault < Fault::sync_drops_all);
    if (strikes && disk_.fault == Fault::write_fails) fail();
    if (strikes) bytes.remove_suffix(disk_.fault == Fault::write_tears ? bytes.size() / 2 : 1);
    disk_.cached += bytes;
    if (strikes) fail();
  }

  // As on Linux, what a failed sync dropped reads as zeros, and the next sync does not mention it.
  void sync() override {
    const std::lock_guard lock(disk_.mutex);
    const bool strikes = due(disk_.fault >= Fault::sync_drops_all);
    if (strikes && disk_.fault != Fault::sync_keeps_all) {
      std::fill_n(disk_.cached.begin(), disk_.cached.size() / (disk_.fault == Fault::sync_drops_all ? 1 : 2), '\0');
    }
    disk_.synced += std::exchange(disk_.cached, "");
    if (strikes) fail();
  }

 private:
  using Fault = FaultyDisk::Fault;
  [[noreturn]] static void fail() { throw std::system_error(std::make_error_code(std::errc::io_error)); }
  bool due(bool of_this_kind) {
    if (disk_.struck() && disk_.power_cut) fail();
    return of_this_kind && disk_.countdown-- == 0;
  }
  FaultyDisk& disk_;
};

// Goes on with the journal on the disk, which must hold each trial that was finished before.
void run_on(FaultyDisk& disk, std::vector<FinishedTrial>& finished) {
  JournalContents journal = parse_journal(disk.synced, "journal");
  require_kept(finished, journal);
  JournalWriter writer(std::make_unique<FaultyFile>(disk), journal.header.schedule, journal.end);
  QuickPerson person;
  person.quits_at_pause = disk.power_cut;
  person.on_new_step = [&, told = journal.state.trials.size()]() mutable {
    for (; told < journal.state.trials.size(); ++told) finished.push_back(finished_trial(journal.state.trials[told]));
  };
  person.run(journal.header.schedule, journal.state, writer, journal.end.next_serial > 1);
}

TEST_CASE("failing or tearing each write and each sync in turn loses no finished trial") {
  const Schedule schedule = training_schedule({.feedback = 1, .fixation = 1}, 4);
  const std::string header =
      journal_line({.config = Json::object(), .stimulus_checksums = Json::object(), .schedule = schedule});
  for (int kind = 0; kind < 12; ++kind) {
    for (int operation = 0;; ++operation) {
      CAPTURE(kind);
      CAPTURE(operation);
      FaultyDisk disk{static_cast<FaultyDisk::Fault>(kind / 2), operation, kind % 2 == 1, header};
      std::vector<FinishedTrial> finished;
      try {
        run_on(disk, finished);
      } catch (const std::runtime_error&) {
        REQUIRE(disk.power_cut);
      }
      if (!disk.struck()) {
        CHECK(operation >= 5);
        break;
      }
      if (std::exchange(disk.power_cut, false)) {
        disk.synced += std::exchange(disk.cached, "");
        run_on(disk, finished);
      }
      const JournalContents journal = parse_journal(disk.synced, "journal");
      require_kept(finished, journal);
      require_whole(journal, schedule);
    }
  }
}

}  // namespace
}  // namespace kindred::testing
