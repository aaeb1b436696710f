#include "runtime/storage/export/output_folder.hpp"

#include <doctest/doctest.h>
#ifdef __linux__
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <csignal>
#include <functional>

#include "models/core/errors.hpp"
#include "runtime/app/output_files.hpp"
#include "runtime/app/session_ending.hpp"
#include "runtime/common/file_errors.hpp"
#include "runtime/storage/export/export.hpp"
#include "runtime/storage/import/inputs.hpp"
#include "tests/runtime/storage/small_lab.hpp"
#include "tests/support/example_results.hpp"

namespace kindred::testing {
namespace {
namespace fs = std::filesystem;

using Tree = std::map<std::string, std::string>;
using People = std::vector<std::string>;

Tree tree_of(const fs::path& folder) {
  Tree tree;
  for (const fs::path& path : fs::recursive_directory_iterator(folder))
    tree[path.lexically_relative(folder).string()] = fs::is_regular_file(path) ? read_file(path) : "";
  return tree;
}

Tree without_bookkeeping(Tree tree) {
  std::erase_if(tree, [](const auto& file) { return file.first.find("kindred-") != std::string::npos; });
  return tree;
}

Dataset study_of(const People& ids, const std::string& study = "Birds") {
  Dataset data;
  for (const std::string& id : ids) {
    data.participants.push_back(example_participant(id));
    data.participants.back().study = study;
    for (Trial& trial : data.participants.back().trials)
      trial.details = {{"onset", "2"}, {"stimulus_duration", "1"}, {"run", "1"}};
  }
  return data;
}

void export_csv(const fs::path& out, const People& ids) { write_export(study_of(ids), out); }
void export_bids(const fs::path& out, const People& ids) { write_export(study_of(ids), out, {ExportFormat::bids}); }
void draw_picture(const fs::path& out, const People& ids) { write_output(out / "study #1.png", ids.back()); }
void write_analysis(const fs::path& out, const People& ids) {
  StudyResult study;
  for (const std::string& id : ids) study.participants.push_back(example_result(id));
  report::write_findings({study}, out);
}

constexpr std::array writers{export_csv, export_bids, draw_picture, write_analysis};

#ifdef __linux__
bool is_about_to_change_something(pid_t traced) {
  constexpr auto harmless =
      std::to_array<std::uint64_t>({SYS_read, SYS_newfstatat, SYS_close, SYS_getdents64, SYS_fcntl});
  __ptrace_syscall_info call{};
  ptrace(PTRACE_GET_SYSCALL_INFO, traced, sizeof call, &call);
  return call.op == PTRACE_SYSCALL_INFO_ENTRY && std::ranges::count(harmless, call.entry.nr) == 0;
}

// Kills the work as it enters its nth such call to the system. Gives false if it had ended by then.
bool killed_at_call(int nth, const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0 || raise(SIGSTOP) != 0) _exit(1);
    work();
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  ptrace(PTRACE_SETOPTIONS, child, nullptr, PTRACE_O_TRACESYSGOOD);
  while (nth > 0 && WIFSTOPPED(status)) {
    ptrace(PTRACE_SYSCALL, child, nullptr, nullptr);
    waitpid(child, &status, 0);
    if (is_about_to_change_something(child)) --nth;
  }
  if (!WIFSTOPPED(status)) {
    REQUIRE(status == 0);
    return false;
  }
  kill(child, SIGKILL);
  waitpid(child, &status, 0);
  return true;
}
#endif

TEST_CASE("Output: a run leaves what it would in a new folder, the user's files, and no trace of who has gone") {
  for (const auto write : writers) {
    const ScratchFolder folder;
    write(folder / "used", {"p1", "alice"});
    for (const auto& [name, text] : tree_of(folder / "used"))
      CHECK_FALSE((name.starts_with('.') && text.find("alice") != std::string::npos));
    for (const char* own : {"notes.csv", "participants.tsv.partial", "figures/mine.svg", "participants/p-notes.html",
                            "sub-p1/anat/scan.nii", "sub-p1/beh/sub-p1_task-stroop_events.tsv"}) {
      for (const char* out : {"used", "new"}) replace_file(folder / out / own, "mine");
    }
    const Tree own = tree_of(folder / "new");
    for (const char* out : {"used", "new"}) write(folder / out, {"p1", "p2"});
    CHECK(tree_of(folder / "used") == tree_of(folder / "new"));
    CHECK(std::ranges::includes(tree_of(folder / "used"), own));
  }
}

TEST_CASE("Output: no file is replaced that the user made, edited, linked or spelt in capitals") {
  for (const auto write : writers) {
    const ScratchFolder first;
    write(first.path(), {"p1"});
    for (const auto& file : without_bookkeeping(tree_of(first.path()))) {
      const fs::path name = file.first;
      if (name == "README" || name == "dataset_description.json") continue;
      CAPTURE(name);
      const ScratchFolder folder;
      const auto check_refused = [&](const fs::path& out) {
        const Tree before = tree_of(folder.path());
        CHECK_THROWS_WITH_AS(write(out, {"p1"}), doctest::Contains("nothing was written"), InputError);
        // An analysis does not wait for its fitting to say so.
        if (write == write_analysis)
          CHECK_THROWS_AS(report::prepare_analysis_folder(out, {}, study_of({"p1"}).participants), InputError);
        CHECK(tree_of(folder.path()) == before);
      };
      replace_file(folder / "made" / name, "mine");
      check_refused(folder / "made");

      std::string capitals = name.string();
      for (char& letter : capitals) letter = static_cast<char>(std::toupper(letter));
      replace_file(folder / "capitals" / capitals, "mine");
      check_refused(folder / "capitals");

      const fs::path used = folder / "used";
      fs::copy(first.path(), used, fs::copy_options::recursive);
#ifdef __linux__
      fs::rename(used / name, folder / "moved");
      fs::create_symlink(folder / "moved", used / name);
      check_refused(used);
#endif
      fs::remove_all(used / name);
      replace_file(used / name, file.second + "edited");
      check_refused(used);
    }
  }
}

#ifdef __linux__
TEST_CASE(
    "Output: an export that is killed at any moment is whole or lacks its main table, and the next one mends it") {
  for (const auto& [write, table] : {std::pair(&export_csv, "trials.csv"), {export_bids, "participants.tsv"}}) {
    const ScratchFolder folder;
    const std::map<std::string, People> runs{{"old", {"p1", "alice"}}, {"new", {"p1", "bob"}}, {"next", {"p3"}}};
    for (const auto& [name, people] : runs) write(folder / name, people);
    const fs::path out = folder / "out";
    int caught_midway = 0;
    for (int call = 1;; ++call) {
      CAPTURE(call);
      fs::remove_all(out);
      fs::copy(folder / "old", out, fs::copy_options::recursive);
      if (!killed_at_call(call, [&, run = write] { run(out, runs.at("new")); })) break;
      const Tree left = without_bookkeeping(tree_of(out));
      if (left != without_bookkeeping(tree_of(folder / "old")) &&
          left != without_bookkeeping(tree_of(folder / "new"))) {
        CHECK_FALSE(left.contains(table));
        ++caught_midway;
      }
      write(out, runs.at("next"));
      CHECK(tree_of(out) == tree_of(folder / "next"));
    }
    CHECK(caught_midway > 0);
  }
}
#endif

TEST_CASE("Output: a full disk is no mistake of the user's, and leaves the last run as it was") {
  const ScratchFolder folder;
  export_csv(folder.path(), {"p1"});
  const Tree before = tree_of(folder.path());
  const SaveFile no_room = [](const fs::path& file, std::string_view) {
    fail_to_write(file, std::make_error_code(std::errc::no_space_on_device));
  };
  try {
    OutputFolder(folder.path(), {"export", {"trials.csv"}, no_room}).add("trials.csv", "more");
    FAIL("It was written.");
  } catch (const std::runtime_error& error) {
    CHECK(dynamic_cast<const InputError*>(&error) == nullptr);
  }
  CHECK(tree_of(folder.path()) == before);
}

TEST_CASE("Output: a BIDS data set belongs to one study, and its description to the lab once edited") {
  const ScratchFolder folder;
  const fs::path out = folder / "out";
  export_bids(out, {"p1", "alice"});
  const Tree before = tree_of(out);
  for (const char* study : {"Fish", "Birds!"}) {
    CHECK_THROWS_WITH_AS(write_export(study_of({"p1"}, study), out, {ExportFormat::bids}),
                         doctest::Contains("another study"), InputError);
  }
  CHECK(tree_of(out) == before);

  const std::string description = R"({"Name": "Ours"})";
  for (const char* set : {"out", "foreign"}) replace_file(folder / set / "dataset_description.json", description);
  CHECK_THROWS_WITH_AS(export_bids(folder / "foreign", {"p1"}), doctest::Contains("another study"), InputError);
  fs::rename(out / "README", out / "README.md");
  export_bids(out, {"p1", "alice", "p3"});
  CHECK(read_file(out / "dataset_description.json") == description);
  CHECK_FALSE(fs::exists(out / "README"));

  replace_file(out / "sub-alice/beh/sub-alice_task-Birds_events.tsv", "edited");
  CHECK_THROWS_WITH_AS(export_bids(out, {"p1"}), doctest::Contains("sub-alice"), InputError);
}

TEST_CASE("Output: version 0.1.0's results are replaced, and its exports only where nothing changes") {
  const ScratchFolder folder;
  std::string list;
  for (const std::string name : {"fits.csv", "participants/p-alice.html", "figures/03-gone.svg", "../outside.csv"}) {
    replace_file(folder / "old" / name, name);
    list += checksum(name) + "  " + name + '\n';
  }
  replace_file(folder / "old/.kindred-results", list);
  for (const char* out : {"old", "new"}) write_analysis(folder / out, {"p1"});
  CHECK(tree_of(folder / "old") == tree_of(folder / "new"));
  CHECK(fs::exists(folder / "outside.csv"));

  export_csv(folder / "tables", {"p1"});
  fs::remove(folder / "tables/.kindred-export");
  CHECK_THROWS_WITH_AS(export_csv(folder / "tables", {"p2"}), doctest::Contains("trials.csv"), InputError);
  export_csv(folder / "tables", {"p1"});
  CHECK_NOTHROW(export_csv(folder / "tables", {"p2"}));
}

TEST_CASE("Output: the end of a session keeps an edited table or report under another name") {
  const SmallLab lab;
  const fs::path journal = lab.run(lab.request("P1"));
  const fs::path folder = journal.parent_path();
  const auto end = [&] { REQUIRE(end_session(journal, {}, [](double) {}).failures.empty()); };
  end();
  end();
  Tree expected = tree_of(folder);
  for (const auto& [name, kept] :
       {std::pair("trials.csv", "trials-kept-1.csv"), {"report.html", "report-kept-1.html"}}) {
    replace_file(folder / name, "edited");
    expected[kept] = "edited";
  }
  end();
  CHECK(tree_of(folder) == expected);
}

#ifdef __linux__
TEST_CASE("A read error in any file of a session or an export is an error that names it, and is not bad input") {
  const SmallLab lab;
  const fs::path session = lab.run(lab.request("P1")).parent_path();
  lab.run(lab.request("P2"));
  const fs::path tables = lab.folder / "tables";
  write_export(read_inputs(std::array{lab.data}), tables);
  for (const fs::path& file : {tables / ".kindred-export", tables / "trials.csv", tables / "stimuli.csv",
                               session / "amendments.jsonl", session / "journal.jsonl"}) {
    CAPTURE(file);
    fs::remove(file);
    fs::create_symlink("/proc/self/mem", file);  // it opens, and reading its start fails with EIO
    try {
      write_export(read_inputs(std::array{file.parent_path() == tables ? tables : lab.data}), tables);
      FAIL("It was read.");
    } catch (const std::runtime_error& error) {
      CHECK(dynamic_cast<const InputError*>(&error) == nullptr);
      CHECK(std::string(error.what()).starts_with(file.string() + ": cannot be read"));
    }
    fs::remove(file);
  }
}
#endif

TEST_CASE("A table that is written in pieces is the same as one written whole, and can replace it") {
  const ScratchFolder scratch;
  const std::string long_piece(200'000, 'x');
  for (const People& pieces : {People{"a\n", "", long_piece}, People{"ü\n", "b\n"}, People{long_piece, "ü\n"}}) {
    std::string whole;
    for (const std::string& piece : pieces) whole += piece;
    write_output(scratch / "t.csv", marked_as_utf8(whole));
    const Tree expected = tree_of(scratch.path());
    {
      OutputFolder folder(scratch.path(), {"t.csv", {"t.csv"}});
      folder.add_table("t.csv", [&](const TakeLines& take) { std::ranges::for_each(pieces, take); });
      folder.commit();
    }
    CHECK(tree_of(scratch.path()) == expected);
  }
}

}  // namespace
}  // namespace kindred::testing
