#include "runtime/storage/amendments.hpp"

#include <doctest/doctest.h>

#include "models/core/errors.hpp"
#include "runtime/analysis/analyze.hpp"
#include "runtime/storage/backup.hpp"
#include "runtime/storage/data_folder.hpp"
#include "tests/runtime/storage/small_lab.hpp"

namespace kindred::testing {
namespace {

TEST_CASE("notes, exclusions and corrected IDs reach the analysis, and leave the journal as it was") {
  const SmallLab lab;
  const auto journal = lab.run(lab.request("P1"));
  lab.run(lab.request("P2"));
  const auto folder = journal.parent_path();
  const std::string before = read_file(journal);
  const auto people = [&] { return read_journals(find_journals(folder.parent_path())); };

  amend_session(folder, Amendment::Kind::note, "said \"hello\"\ntwice");
  amend_session(folder, Amendment::Kind::exclude, " fell asleep ");
  CHECK_THROWS_AS(amend_session(folder, Amendment::Kind::exclude, " "), InputError);
  CHECK_THROWS_WITH_AS(amend_session(folder, Amendment::Kind::correct_id, "p2"), doctest::Contains("belongs to"),
                       InputError);
  amend_session(folder, Amendment::Kind::correct_id, "Q/7");
  const ParticipantResult result = analyze(people(), {{"permutations", "0"}}, {}).participants.at(0);
  CHECK(result.participant.id == "Q/7");
  CHECK(result.excluded.starts_with("fell asleep"));
  CHECK(result.participant.details.back().second.ends_with("said \"hello\"\ntwice"));

  // The new ID is taken, and the old one is free for the person it really belongs to.
  CHECK_THROWS_AS(lab.run(lab.request("q/7")), InputError);
  lab.run(lab.request("P1"));
  amend_session(folder, Amendment::Kind::include, "was awake after all");
  CHECK(people().participants.size() == 3);
  for (const Participant& person : people().participants) CHECK(person.excluded.empty());
  CHECK(read_amendments(folder).size() == 4);
  CHECK(read_file(journal) == before);

  replace_file(folder / amendments_file_name, "{\"kind\":\"excl");
  CHECK_THROWS_WITH_AS(people(), doctest::Contains("amendments.jsonl, line 1"), InputError);
}

TEST_CASE("erasing a person removes their session and its backup, and nobody else's") {
  const SmallLab lab;
  const ScratchFolder backup;
  const auto gone = lab.run(lab.request("P1")).parent_path();
  const auto kept = lab.run(lab.request("P2")).parent_path();
  const auto study = kept.parent_path();
  amend_session(kept, Amendment::Kind::note, "a note");
  REQUIRE(back_up(study, {backup.path()}).empty());
  CHECK(read_amendments(backup / study.filename() / kept.filename()).size() == 1);

  CHECK_THROWS_AS(erase_session(study, backup.path()), InputError);
  CHECK(erase_session(gone, backup.path()).size() == 1);
  CHECK(find_journals(study) == std::vector{kept / "journal.jsonl"});
  CHECK(find_journals(backup.path()).size() == 1);
  CHECK(read_file(study / "erased.txt").find("P1") == std::string::npos);
  CHECK(erase_session(kept, backup / "unplugged").front().find("could not be reached") != std::string::npos);
}

}  // namespace
}  // namespace kindred::testing
