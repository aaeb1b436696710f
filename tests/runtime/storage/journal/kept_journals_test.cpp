// Labs keep their journals for years. If these tests fail, mend the reader: the journals and the trials below stay.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "runtime/common/csv.hpp"
#include "runtime/storage/export/export.hpp"
#include "runtime/storage/journal/materials.hpp"
#include "runtime/storage/sessions/amendments.hpp"
#include "runtime/storage/sessions/data_folder.hpp"
#include "tests/runtime/storage/small_lab.hpp"

namespace kindred::testing {
namespace {

constexpr std::string_view kept_p01 = R"(
training [1 0 0] Hill: Hill, 0.072 s, -
training [0 1 1] Lake: Lake, 0.081 s, -
recognition [1 0 0] Hill: old, 0.080 s, -
recognition [0 1 1] Lake: -, - s, -
categorization/choices [0 0 0] Hill: Hill, 0.058 s, confidence 0.75
categorization/choices [1 1 1] Lake: Lake, 0.066 s, confidence 0.25
categorization/judgments [1 1 1] Lake: -, 0.270 s, probability 0.48
categorization/judgments [0 0 0] Hill: -, 0.190 s, probability 0.51
typicality [1 0 0] Hill: -, 0.081 s, 100 rated 7
typicality [0 1 1] Lake: -, 0.072 s, 011 rated 3
)";
constexpr std::string_view kept_p02 = R"(
training [0 1 1] Lake: Hill, 0.068 s, -
training [1 0 0] Hill: Hill, 0.096 s, -
)";
constexpr std::string_view kept_pilot = R"(
training [0 1 1] Lake: Lake, 0.069 s, -
)";
constexpr std::string_view kept_gratings = R"(
training [9.5 11] Left: -, - s, -
training [12.25 8] Right: -, - s, -
categorization [12.25 8] Right: -, 0.669 s, probability 0.01
categorization [9.5 11] Left: -, 1.581 s, probability 0.99
)";
constexpr std::string_view kept_words = R"(
typicality [] birds: -, 1.581 s, robin rated 3
typicality [] birds: -, 1.360 s, Möwe rated 1
typicality [] birds: -, 1.064 s, owl rated 7
similarity [] birds: -, 0.621 s, owl+Möwe rated 4
similarity [] birds: -, 1.710 s, robin+owl rated 4
similarity [] birds: -, 0.833 s, robin+Möwe rated 3
)";

std::filesystem::path kept_folder(const std::string& version = "0.1.0") {
  return source_folder() / "tests/runtime/storage" / ("journals-" + version);
}

std::filesystem::path kept_journal(const std::string& start,
                                   const std::filesystem::path& data = kept_folder() / "data") {
  for (const std::filesystem::path& journal : find_journals(data)) {
    if (journal.lexically_relative(data).generic_string().starts_with(start)) return journal;
  }
  throw std::runtime_error("No journal is under " + start);
}

Participant only_person_in(const std::filesystem::path& journal) {
  const Dataset data = read_journals(std::array{journal});
  CHECK(data.notices.empty());
  REQUIRE(data.participants.size() == 1);
  return data.participants.front();
}

std::string graded_answer(const Trial& trial) {
  if (const auto* judged = trial.answer_as<Judged>())
    return fmt::format("probability {:.2f}", judged->probability.value());
  if (trial.confidence()) return fmt::format("confidence {:.2f}", *trial.confidence());
  const auto* const rated = trial.answer_as<Rated>();
  return rated != nullptr ? fmt::format("{} rated {:g}", fmt::join(rated->items, "+"), rated->rating.value()) : "-";
}

std::string trials_in_words(const Participant& person) {
  std::string text = "\n";
  for (const Trial& trial : person.trials) {
    text += fmt::format("{}{}{} [{:g}] {}: {}, {} s, {}\n", name_of(trial.role), trial.segment.empty() ? "" : "/",
                        *trial.segment, fmt::join(trial.features, " "), trial.category,
                        trial.response().empty() ? "-" : trial.response(),
                        trial.rt ? fmt::format("{:.3f}", *trial.rt) : "-", graded_answer(trial));
  }
  return text;
}

TEST_CASE("the journals of 0.1.0 give the same people and trials") {
  struct Kept {
    std::string folder;
    std::string id;
    Origin origin;
    bool finished;
    std::string excluded;
    std::string_view trials;
  };
  for (const Kept& kept : {Kept{"squares/P01", "007", Origin::real, true, "", kept_p01},
                           Kept{"squares/P02", "P02", Origin::real, false, "Fell asleep", kept_p02},
                           Kept{"squares/try", "try", Origin::pilot, false, "", kept_pilot},
                           Kept{"gratings", "sim0001", Origin::simulated, true, "", kept_gratings},
                           Kept{"words", "sim0001", Origin::simulated, true, "", kept_words}}) {
    INFO(kept.folder);
    const Participant person = only_person_in(kept_journal(kept.folder));
    CHECK(person.id == kept.id);
    CHECK(person.origin == kept.origin);
    CHECK(person.finished == kept.finished);
    CHECK(person.excluded == kept.excluded);
    CHECK(trials_in_words(person) == std::string(kept.trials));
  }
}

TEST_CASE("a journal of 0.1.0 gives its header, its amendments and all that happened between its trials") {
  const std::filesystem::path path = kept_journal("squares/P01");
  const JournalContents contents = journal_at(path);
  CHECK(contents.damage.empty());
  CHECK(contents.header.program_version == "0.1.0");
  CHECK(contents.header.analysis.at("permutations") == "20");
  REQUIRE(contents.header.intake.size() == 2);
  CHECK(contents.header.intake[0].value == "30");
  CHECK(contents.header.intake[1].identifying);
  CHECK(only_person_in(path).prototypes == std::vector<models::Stimulus>{{0, 0, 0}, {1, 1, 1}});
  CHECK(read_amendments(path.parent_path()).at(0).text == "The fire alarm went off.");

  const auto steps_of = [&]<class Kind>(const Kind& /*example*/) {
    std::set<std::size_t> steps;
    for (const Record& record : contents.state.course) {
      if (const Kind* found = std::get_if<Kind>(&record)) steps.insert(found->step);
    }
    return steps;
  };
  using Steps = std::set<std::size_t>;
  CHECK(steps_of(PauseRecord{}) == Steps{2});
  CHECK(steps_of(ContinueRecord{}) == Steps{2});
  CHECK(steps_of(SkipRecord{}) == Steps{3});
  CHECK(steps_of(PulseRecord{}).contains(9));
  CHECK(steps_of(ResumeRecord{}) == Steps{12});
  CHECK(steps_of(TrialStart{}) == Steps{1, 2, 10, 11, 12, 13, 14, 15, 16, 17});
  REQUIRE(contents.state.unscored_keys.size() == 2);
  CHECK_FALSE(contents.state.unscored_keys[0].late);
  CHECK(contents.state.unscored_keys[1].late);
}

TEST_CASE("an unfinished journal of 0.1.0 resumes, and keeps every byte") {
  const ScratchFolder scratch;
  const std::filesystem::path lab = scratch / "lab";
  std::filesystem::copy(kept_folder(), lab, std::filesystem::copy_options::recursive);
  const std::filesystem::path journal = kept_journal("squares/P02", lab / "data");
  const std::string before = read_file(journal);
  {
    const SessionRequest request{.config = lab / "squares.json", .data = lab / "data", .participant = "P02"};
    const std::unique_ptr<OpenSession> session = resume_session(request);
    CHECK(materials_of(session->contents.header, request.config).sets[0]->features.size() == 3);
    CHECK(session->contents.state.next_step == 3);
    QuickPerson person;
    person.quits = [&] { return session->contents.state.trials.size() >= 4; };
    person.run(*session);
  }
  CHECK(read_file(journal).starts_with(before));
  const Participant resumed = only_person_in(journal);
  CHECK(resumed.trials.size() == 4);
  CHECK(trials_in_words(resumed).starts_with(kept_p02));
}

// A later table may have further columns.
void check_holds_all_of(const std::filesystem::path& kept_table, const std::filesystem::path& new_table) {
  const std::string kept_text = read_file(kept_table);
  const std::string new_text = read_file(new_table);
  CsvReader kept(kept_table, kept_text, {"participant"});
  CsvReader made(new_table, new_text, {"participant"});
  while (kept.next()) {
    REQUIRE(made.next());
    for (const std::string& name : kept.header()) {
      INFO(kept_table.filename().string(), ", row ", kept.row(), ", ", name);
      CHECK(made.text(made.column(name)) == kept.text(kept.column(name)));
    }
  }
  CHECK(kept.row() > 1);
  CHECK_FALSE(made.next());
}

TEST_CASE("the journals of 0.2.0 give every cell that 0.2.0 exported") {
  const ScratchFolder scratch;
  const std::vector<std::filesystem::path> journals = find_journals(kept_folder("0.2.0") / "data");
  REQUIRE(journals.size() == 2);
  for (const std::filesystem::path& journal : journals) CHECK(journal_at(journal).damage.empty());
  write_export(read_journals(journals), scratch / "export", {.identifying = true});
  for (const char* table : {"trials.csv", "participants.csv"})
    check_holds_all_of(kept_folder("0.2.0") / "export" / table, scratch / "export" / table);
}

TEST_CASE("an unfinished journal of 0.2.0 resumes, and keeps every byte") {
  const ScratchFolder scratch;
  const std::filesystem::path lab = scratch / "lab";
  std::filesystem::copy(kept_folder("0.2.0"), lab, std::filesystem::copy_options::recursive);
  const std::filesystem::path journal = kept_journal("whole/P02", lab / "data");
  const std::string before = read_file(journal);
  const std::size_t trials = journal_at(journal).state.trials.size();
  {
    const std::unique_ptr<OpenSession> session =
        resume_session({.config = lab / "whole.json", .data = lab / "data", .participant = "P02"});
    QuickPerson person;
    person.quits = [&] { return session->contents.state.trials.size() > trials; };
    person.run(*session);
  }
  CHECK(read_file(journal).starts_with(before));
  CHECK(journal_at(journal).state.trials.size() == trials + 1);
}

}  // namespace
}  // namespace kindred::testing
