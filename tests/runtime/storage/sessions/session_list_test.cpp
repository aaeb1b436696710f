#include "runtime/storage/sessions/session_list.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <tuple>

#include "runtime/session/simulated/simulated_participant.hpp"
#include "runtime/storage/sessions/data_folder.hpp"
#include "runtime/storage/sessions/record_changes.hpp"
#include "tests/runtime/storage/small_lab.hpp"

namespace kindred::testing {
namespace {

auto summary_fields(const JournalSummary& one) {
  return std::tuple(one.origin, one.first_id, one.session, one.started, one.id_prefix, one.condition,
                    one.condition_version, one.number_in_cell, one.version, one.trials, one.finished,
                    one.visit.has_value(), one.problems);
}

// A finished, sound journal is skimmed to the same summary, and no other is skimmed at all.
void check_skimming(SummaryReader& reader, std::string_view text) {
  const JournalSummary full = summary_of(parse_journal(text, "journal"));
  const std::optional<JournalSummary> skimmed = reader.skim(text);
  REQUIRE(skimmed.has_value() == (full.finished && full.problems.empty()));
  if (skimmed) CHECK(summary_fields(*skimmed) == summary_fields(full));
}

TEST_CASE("Skimming agrees with reading, wherever a journal stops and whichever line is damaged or lost") {
  const SmallLab lab;
  SessionRequest request = lab.request("a\",\"session\":[{ü\\");
  request.id_prefix = "B";
  const std::string text = read_file(lab.run(request));
  SummaryReader reader;
  REQUIRE(reader.skim(text));
  for (std::size_t start = text.find('\n') + 1; start < text.size(); start = text.find('\n', start) + 1) {
    const std::size_t length = text.find('\n', start) + 1 - start;
    check_skimming(reader, text.substr(0, start));
    check_skimming(reader, text.substr(0, start + length / 2));
    check_skimming(reader, std::string(text).replace(start + length / 2, 1, "~"));
    check_skimming(reader, std::string(text).erase(start, length));
  }
  check_skimming(reader, std::string(text).replace(text.find("\"B\""), 3, "\"C\""));
}

TEST_CASE("Skimming agrees with reading for each version, a skip to the end, other designs and 0.1.0's journals") {
  SmallLab lab;
  SummaryReader reader;
  check_skimming(reader, read_file(lab.run(lab.request("P1"))));
  lab.edit("Learn.", "Learn well.");
  check_skimming(reader, read_file(lab.run(lab.request("P2", true))));

  const std::string stopped = read_file(lab.run(lab.request("P3"), 3));
  const JournalContents contents = parse_journal(stopped, "journal");
  const Schedule& schedule = contents.header.schedule;
  for (const std::size_t next : {schedule.steps.size() - 1, schedule.steps.size()}) {
    const SkipRecord skip{contents.state.next_step, next};
    check_skimming(reader, stopped + sealed(journal_line(skip, schedule), contents.end.next_serial));
  }
  for (const char* const name : {"two-tasks.json", "two-visits.json", "inference.json"}) {
    const Study study = load_study(source_folder() / "configs" / name);
    const SessionHeader header = header_for(study, draw_schedule(study, study.cells.back(), 1, 3));
    SessionState state;
    SimulatedParticipant person("guess", header.schedule, state, models::StreamKey(1), parse_settings(study.analysis));
    JournalText journal(header.schedule);
    run_session(header.schedule, state, {person, person, person, journal});
    check_skimming(reader, journal_line(header) + journal.lines());
  }
  for (const auto& journal : find_journals(source_folder() / "tests/runtime/storage/journals-0.1.0"))
    check_skimming(reader, read_file(journal));
}

TEST_CASE("A journal of a later format is not skimmed") {
  const SmallLab lab;
  const std::string text = read_file(lab.run(lab.request("P1")));
  Json header = Json::parse(text.substr(0, text.find('\n')), "").erase("serial").erase("check");
  const auto in_format = [&](std::uint64_t format) {
    return sealed(header.set("format", format).compact(), 0) + text.substr(text.find('\n') + 1);
  };
  CHECK(SummaryReader().skim(in_format(journal_format)));
  CHECK_FALSE(SummaryReader().skim(in_format(journal_format + 1)));
}

TEST_CASE("A list that builds on the last one follows every change, and writes nothing") {
  using Status = ListedSession::Status;
  const SmallLab lab;
  const std::filesystem::path journal = lab.run(lab.request("P1"), 3);
  const std::filesystem::path folder = journal.parent_path();
  std::vector<ListedSession> list;
  const auto listed = [&] {
    const auto files = [&] { return std::distance(std::filesystem::recursive_directory_iterator(lab.data), {}); };
    const auto before = files();
    list = list_sessions(folder.parent_path(), list, {});
    CHECK(files() == before);
    return list.at(0);
  };
  CHECK(listed().status == Status::unfinished);
  {
    const std::unique_ptr<OpenSession> resumed = resume_session(lab.request("P1"));
    CHECK(listed().status == Status::running);
    QuickPerson().run(*resumed);
  }
  CHECK(listed().status == Status::finished);
  CHECK(listed().trials == journal_at(journal).state.trials.size());

  replace_file(folder / session_labels_name, "Categorization: rule\n");
  amend_session(folder, Amendment::Kind::correct_id, "Q7");
  CHECK(listed().id == "Q7");
  CHECK(listed().labels == "Categorization: rule");
  std::filesystem::remove(folder / session_labels_name);
  CHECK(listed().labels.empty());

  std::string text = read_file(journal);
  replace_file(journal, text.replace(text.size() / 4 * 3, 1, "~"));
  std::filesystem::last_write_time(journal, list.at(0).journal_written + std::chrono::seconds(10));
  CHECK_FALSE(listed().problems.empty());
  erase_session(folder, {});
  CHECK(list_sessions(folder.parent_path(), list, {}).empty());
}

}  // namespace
}  // namespace kindred::testing
