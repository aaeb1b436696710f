#include <doctest/doctest.h>

#include <array>
#include <atomic>
#include <future>
#include <system_error>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/names.hpp"
#include "runtime/storage/import/inputs.hpp"
#include "runtime/storage/journal/journal_writer.hpp"
#include "runtime/storage/sessions/data_folder.hpp"
#include "runtime/storage/sessions/study_folder.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/privacy.hpp"
#include "tests/support/schedules.hpp"

namespace kindred {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;
using testing::ScratchFolder;

SessionHeader header_of(const std::string& participant, const std::string& session = "1") {
  return {.participant = participant,
          .session = session,
          .started = session,
          .config = Json::object(),
          .analysis = {{"permutations", "50"}},
          .stimulus_checksums = Json::object(),
          .schedule = testing::training_schedule({.response_window = 2, .feedback = 1})};
}

std::vector<Record> whole_session() {
  return {TextRecord{0, 0.25, 1}, TrialRecord{1, 2, 2.5, 4, 3.25, 4, KeyPress{"j", 3.125}, "High"},
          UnscoredKey{1, {"f", 4.5}}, UnscoredKey{2, {"j", 7.5}, true}, TrialRecord{2, 5, 5.5, 8, 7, 8}};
}

std::string record_lines() {
  std::string lines;
  for (std::size_t serial = 0; const Record& record : whole_session())
    lines += sealed(journal_line(record, header_of("").schedule), ++serial);
  return lines;
}

fs::path save(const fs::path& data, const SessionHeader& header, const std::string& records = record_lines()) {
  return StudyFolder(data, header.schedule.study).create_journal(header, records).path;
}

Dataset read(const fs::path& data) { return read_journals(find_journals(data)); }

TEST_CASE("a journal reads back as the state that wrote it") {
  const ScratchFolder data;
  const SessionHeader header = header_of("P1");
  auto [path, file] = StudyFolder(data.path(), "tiny").create_journal(header);
  JournalWriter writer(std::move(file), header.schedule);
  SessionState state;
  for (const Record& record : whole_session()) {
    state.apply(record);
    writer.wait_until_synced(writer.append(record), 10);
    const JournalContents journal = parse_journal(read_file(path), "journal");
    CHECK(journal.state == state);
    CHECK(journal.header.schedule == header.schedule);
    CHECK(journal.damage.empty());
  }
}

TEST_CASE("a journal becomes a participant, with each prototype beside its sorted category") {
  const ScratchFolder data;
  save(data.path(), header_of("007"));
  const Dataset dataset = read(data.path());
  CHECK(dataset.settings == SettingTexts{{"permutations", "50"}});
  CHECK(dataset.notices.empty());
  const Participant& person = dataset.participants.at(0);
  CHECK(person.id == "007");
  CHECK(person.finished);
  CHECK(person.categories == std::vector<std::string>{"High", "Low"});
  CHECK(person.prototypes == std::vector<models::Stimulus>{{1, 1}, {0, 0}});
  REQUIRE(person.trials.size() == 2);
  CHECK(person.trials[0].category == "Low");
  CHECK(person.trials[0].response() == "High");
  CHECK(person.trials[0].rt == 1.125);
  const Details details = person.trials[0].details.unpacked();
  const std::map answered(details.begin(), details.end());
  CHECK(answered.at("rt_from_prompt") == "0.625000");
  CHECK(answered.at("early_keys") == "1");
  CHECK(person.trials[1].response().empty());
  CHECK_FALSE(person.trials[1].rt);
  CHECK(person.trials[1].details.value_of("late_response") == "High");
}

TEST_CASE("a journal cut off at any byte keeps every whole trial") {
  const std::string header = journal_line(header_of("P1"));
  const std::string records = record_lines();
  for (std::size_t length = 0; length <= records.size(); ++length) {
    const std::string kept = records.substr(0, length);
    const auto lines = std::ranges::count(kept + (length < records.size() ? records[length] : ' '), '\n');
    CHECK(parse_journal(header + kept, "journal").state.trials.size() == (lines >= 2 ? 1 : 0) + (lines >= 5 ? 1 : 0));
  }
}

TEST_CASE("damage is named, and the rest is kept") {
  const ScratchFolder data;
  for (const auto& [sound, damaged] :
       {std::pair{R"("step":1,"phase")", R"("step":9,"phase")"}, std::pair{R"("response":"High")", R"("response":"H")"},
        std::pair{R"("type":"trial")", R"("type":"tr)"}}) {
    std::string records = record_lines();
    records.replace(records.find(sound), std::string_view(sound).size(), damaged);
    const JournalContents journal = parse_journal(journal_line(header_of("P1")) + records, "journal");
    CHECK(journal.state.trials.size() == 1);
    CHECK(journal.damage.at(0).c_str() == Contains("journal, line 3"));
  }
  replace_file(data / "tiny/P2_1/journal.jsonl", "");
  CHECK_THROWS_WITH_AS(read(data.path()), Contains("P2_1"), InputError);
  save(data.path(), header_of("P1"));
  CHECK(read(data.path()).participants.size() == 1);
  CHECK(read(data.path()).notices.at(0).c_str() == Contains("P2_1"));
}

TEST_CASE("a change to any one byte is named by its line, and costs no other line") {
  const std::string header = journal_line(header_of("P1"));
  const std::string records = record_lines();
  for (std::size_t at = 0; at < records.size(); ++at) {
    std::string text = header + records;
    text[header.size() + at] ^= 1;
    const JournalLines lines = unseal(text, "journal");
    const auto line = 2 + std::count(records.begin(), records.begin() + at, '\n');
    REQUIRE_FALSE(lines.damage.empty());
    CHECK(lines.damage.front().starts_with("journal, line " + std::to_string(line) + ":"));
    CHECK(lines.records.size() == whole_session().size() - (records[at] == '\n' ? 0 : 1));
  }
}

TEST_CASE("a deleted line is noticed, and line ends from another system are no damage") {
  std::string text = journal_line(header_of("P1")) + record_lines();
  std::string from_windows = "\xEF\xBB\xBF";
  for (const char byte : text) from_windows += byte == '\n' ? std::string("\r\n") : std::string(1, byte);
  CHECK(parse_journal(from_windows, "journal").damage.empty());
  const std::size_t start = text.find(R"({"type":"key")");
  text.erase(start, text.find('\n', start) + 1 - start);
  CHECK(parse_journal(text, "journal").damage ==
        std::vector<std::string>{"journal, line 4: records are missing before it: 1."});
}

TEST_CASE("a changed first line is named, and cannot change what a trial showed") {
  SessionHeader changed = header_of("P1");
  std::get<TrialStep>(changed.schedule.steps[1]).stimuli.front().features = {0, 1};
  const JournalContents journal = parse_journal(" " + journal_line(changed) + record_lines(), "journal");
  CHECK(journal.damage.at(0).starts_with("journal, line 1:"));
  REQUIRE(journal.state.trials.size() == 1);
  CHECK(journal.state.trials.front().step == 2);
}

// Each sync waits to be told how it ends.
struct SlowFile final : AppendFile {
  explicit SlowFile(std::shared_future<void> outcome) : sync_outcome(std::move(outcome)) {}
  void append(std::string_view /*bytes*/) override {}
  void sync() override { sync_outcome.get(); }
  std::shared_future<void> sync_outcome;
};

TEST_CASE("appending does not wait for the disk, and a record is safe only once its sync has succeeded") {
  const Schedule schedule = header_of("").schedule;
  std::promise<void> disk;
  JournalWriter writer(std::make_unique<SlowFile>(disk.get_future()), schedule);
  for (const Record& record : whole_session()) writer.append(record);
  disk.set_exception(std::make_exception_ptr(std::system_error(std::make_error_code(std::errc::no_space_on_device))));
  CHECK(writer.wait_until_synced(1, 10).failure.find("No space left") != std::string::npos);
}

TEST_CASE("Lab failure: odd IDs are trimmed and kept as text, or refused") {
  CHECK(checked_participant_id(" 007\t") == "007");
  CHECK(checked_participant_id("\u00A0Zoë B\u3000") == "Zoë B");
  for (const std::string& id : std::vector<std::string>{"", " \n", "a\nb", "caf\xE9", std::string(51, 'x')}) {
    CHECK_THROWS_AS(checked_participant_id(id), InputError);
  }
}

TEST_CASE("Lab failure: any ID gets a private folder of its own inside the study's, and comes back as typed") {
  const ScratchFolder data;
  std::string longest;
  for (int i = 0; i < 50; ++i) longest += "𠮷";
  for (const std::string& id :
       std::vector<std::string>{"a/b", "a:b", "..", "CON", "=1+1", "\"Zoë\"", "参加者", longest}) {
    const fs::path journal = save(data / "new", header_of(id, checksum(id).substr(0, 24)));
    CHECK(journal.parent_path().parent_path() == data / "new/tiny");
    CHECK(read_journals(std::array{journal}).participants.at(0).id == id);
    for (fs::path path = journal; path != data.path(); path = path.parent_path()) {
      CHECK(testing::is_private(path));
    }
  }
}

TEST_CASE("Lab failure: an ID is refused a second time in any letter case, and the earlier data keep every byte") {
  for (const auto& [first, second] : {std::pair{"p01", "P01"}, {"Émile", "éMILE"}, {"Zoe\u0308", "zo\u00EB"}}) {
    const ScratchFolder data;
    const fs::path journal = save(data.path(), header_of(first));
    const std::string before = read_file(journal);
    CHECK_THROWS_WITH_AS(save(data.path(), header_of(second, "2")), Contains("Use another ID"), InputError);
    CHECK(read_file(journal) == before);
  }
}

TEST_CASE("Lab failure: of several who claim one ID at once, one gets it") {
  const ScratchFolder data;
  std::atomic<int> refused = 0;
  std::vector<std::jthread> claims(8);
  for (std::size_t i = 0; i < claims.size(); ++i) {
    claims[i] = std::jthread([&, i] {
      try {
        save(data.path(), header_of("P1", std::to_string(i)));
      } catch (const InputError&) {
        ++refused;
      }
    });
  }
  claims.clear();
  CHECK(refused == 7);
  CHECK(find_journals(data.path()).size() == 1);
}

TEST_CASE("folders copied together") {
  const ScratchFolder data;
  save(data / "one", header_of("p1", "1"));
  SessionHeader other = header_of("P2", "2");

  SUBCASE("an ID used twice is reported, and never merged") {
    save(data / "two", header_of("P1", "2"));
    const Dataset dataset = read(data.path());
    CHECK(dataset.participants.at(0).id == "p1_1");
    CHECK(dataset.participants.at(1).id == "P1_2");
    CHECK(dataset.notices.at(0).c_str() == Contains("was used for 2 sessions"));
  }
  SUBCASE("a copy made during a session gives way to the whole") {
    const std::string records = record_lines();
    const fs::path copy = save(data / "copy", header_of("p1", "1"), records.substr(0, records.rfind('{')));
    CHECK_FALSE(read_journals(std::array{copy}).participants.at(0).finished);
    const Dataset dataset = read(data.path());
    REQUIRE(dataset.participants.size() == 1);
    CHECK(dataset.participants.front().finished);
  }
  SUBCASE("simulated sessions are read alone, but never among real ones") {
    other.simulation = Simulation{"guess", 1, {{"c", 2.5}}};
    save(data / "two", other);
    CHECK(read(data / "two").participants.at(0).origin == Origin::simulated);
    const Dataset dataset = read(data.path());
    REQUIRE(dataset.participants.size() == 1);
    CHECK(dataset.participants.front().origin == Origin::real);
    CHECK(dataset.notices.at(0).c_str() == Contains("Simulated sessions are left out"));
  }
  SUBCASE("changed analysis settings are reported, and are no new version") {
    other.config.set("analysis", Json::object({{"permutations", 99}}));
    other.analysis = {{"permutations", "99"}};
    save(data / "two", other);
    const Dataset dataset = read_inputs(std::array{data.path()});
    CHECK(dataset.settings == other.analysis);
    CHECK(dataset.notices.at(0).c_str() == Contains("changed during this study"));
  }
  SUBCASE("different studies are refused") {
    other.schedule.study = "vast";
    save(data / "two", other);
    CHECK_THROWS_WITH_AS(read(data.path()), Contains("tiny, vast"), InputError);
  }
}

}  // namespace
}  // namespace kindred
