#include <doctest/doctest.h>

#include "runtime/common/files.hpp"
#include "runtime/storage/sessions/data_folder.hpp"
#include "tests/end_to_end/process.hpp"

namespace kindred::testing {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;
using Words = std::vector<std::string>;

std::string config(const char* name) { return source_folder() / "configs" / name; }

TEST_CASE("simulated sessions give the same numbers from their data folder and from its export") {
  for (const char* study : {"demo.json", "bowman2020.json"}) {
    CAPTURE(study);
    const ScratchFolder folder;
    for (const char* model : {"prototype", "exemplar"}) {
      must_run(
          {"simulate", config(study), "--participants=1", "--model", model, "--seed=3", "--data", folder / "data"});
    }
    must_run({"analyze", folder / "data", "--permutations=40", "--out", folder / "direct"});
    must_run({"export", folder / "data", "--out", folder / "export"});
    must_run({"analyze", folder / "export", "--permutations=40", "--out", folder / "exported"});
    for (const char* table : {"fits.csv", "strategies.csv", "predictions.csv"}) {
      const std::string direct = read_file(folder / "direct" / table);
      CHECK(direct.c_str() == Contains("sim0002"));
      CHECK_MESSAGE((direct == read_file(folder / "exported" / table)), table);
    }
    CHECK(read_file(folder / "export/participants.csv").c_str() == Contains("true_c"));
    CHECK(read_file(folder / "exported/report.html").c_str() == Contains("imulated"));
  }
}

TEST_CASE("the seed decides every byte that simulate writes") {
  const auto journals = [](const char* seed) {
    const ScratchFolder data;
    must_run({"simulate", config("demo.json"), "--participants=2", "--model=exemplar", seed, "--data", data.path()});
    std::string bytes;
    for (const fs::path& journal : find_journals(data.path())) bytes += read_file(journal);
    return checksum(bytes);
  };
  CHECK(journals("--seed=1") == journals("--seed=1"));
  CHECK(journals("--seed=1") != journals("--seed=2"));
}

TEST_CASE("bad input ends with status 2, anything else with 1, and neither leaves a session behind") {
  const ScratchFolder folder;
  const std::string data = "--data=" + (folder / "data").string();
  const std::string out = "--out=" + (folder / "out").string();
  const std::string demo = config("demo.json");
  replace_file(folder / "broken.json", R"({"name": )");

  struct Failure {
    Words arguments;
    int status;
    const char* message;
  };
  for (const Failure& failure : std::vector<Failure>{
           {{"run", demo, data}, 2, "--participant"},
           {{"run", demo, data, "--participant", "  "}, 2, "ID is empty"},
           {{"run", folder / "absent.json", data, "--participant=P1"}, 2, "absent.json"},
           {{"run", folder / "broken.json", data, "--participant=P1"}, 2, "broken.json"},
           {{"run", config("bowman2020.json"), data, "--participant=P1", "--condition=odd"}, 2, "odd"},
           {{"run", demo, "--data", folder / "broken.json", "--participant=P1"}, 2, "cannot be saved here"},
           {{"run", demo, data, "--participant=P1"}, 1, "no display"},
           {{"simulate", demo, data, "--participants=1", "--model=prototipe"}, 2, "prototype"},
           {{"simulate", demo, data, "--participants=0", "--model=guess"}, 2, "--participants"},
           {{"analyze", folder / "absent", out}, 2, "absent"},
           {{"export", folder.path(), out}, 2, "no sessions"}}) {
    CAPTURE(failure.message);
    const Outcome outcome = run_kindred(failure.arguments);
    CHECK(outcome.status == failure.status);
    CHECK(outcome.errors.c_str() == Contains(failure.message));
    CHECK(outcome.output.empty());
  }
  CHECK(find_journals(folder.path()).empty());
}

}  // namespace
}  // namespace kindred::testing
