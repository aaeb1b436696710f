#include <doctest/doctest.h>

#include <set>

#include "runtime/common/files.hpp"
#include "runtime/common/json.hpp"
#include "runtime/common/text.hpp"
#include "runtime/storage/import/inputs.hpp"
#include "runtime/storage/sessions/data_folder.hpp"
#include "runtime/storage/sessions/record_changes.hpp"
#include "tests/end_to_end/process.hpp"

namespace kindred::testing {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;

// Replaces a whole string wherever it stands in JSON text.
void rename_in_json(std::string& json, const std::string& from, const std::string& to) {
  const std::string before = Json(from).compact();
  const std::string after = Json(to).compact();
  REQUIRE(json.find(before) != std::string::npos);
  for (std::size_t at = json.find(before); at != std::string::npos; at = json.find(before, at + after.size())) {
    json.replace(at, before.size(), after);
  }
}

// R reads each table, so that its cells are judged by a parser that is not ours.
constexpr const char* check_cells_in_r = R"(
  files <- list.files(commandArgs(TRUE), "[.][ct]sv$", recursive = TRUE, full.names = TRUE)
  for (file in files) {
    cells <- unlist(read.csv(file, sep = if (endsWith(file, "tsv")) "\t" else ",", header = FALSE, fill = FALSE,
                             colClasses = "character", encoding = "UTF-8"))
    formula <- grepl("^\\s*[-=+@]", cells) & is.na(suppressWarnings(as.numeric(cells)))
    if (any(formula)) stop(file, ": ", cells[formula][1])
  }
  cat(length(files)))";

TEST_CASE("markup, formulas, quotes and line breaks stay text everywhere, and survive export and re-analysis") {
  const ScratchFolder folder;
  const std::set<std::string> ids{"<script>planted()</script>", "=1+1", "\"a\", 'b'; c", "@é&amp;"};
  const std::string condition = "+<planted> \"x\"\n=2+2";
  const std::vector<std::string> categories{"-1,\n\"<planted>\"", "=SUM(A1)<script>planted()"};

  std::string config = read_file(source_folder() / "configs/demo.json");
  rename_in_json(config, "Lake", categories[0]);
  rename_in_json(config, "Hill", categories[1]);
  rename_in_json(config, "Hill family", "<planted>");
  rename_in_json(config, "Which family?", "<script>planted()</script>");
  Json study = Json::parse(config, "demo.json");
  study.set("conditions", Json::list().add(Json::object({{"name", condition}, {"structure", study.at("structure")}})));
  replace_file(folder / "study.json", study.indented());
  must_run({"simulate", folder / "study.json", "--participants=4", "--model=prototype", "--seed=1", "--data",
            folder / "data"});
  const std::vector<fs::path> journals = find_journals(folder / "data");
  for (std::size_t i = 0; const std::string& id : ids) {
    const fs::path& journal = journals.at(i++);
    amend_session(journal.parent_path(), Amendment::Kind::correct_id, id);
    amend_session(journal.parent_path(), Amendment::Kind::note, "=private\n<planted>");
  }
  amend_session(journals[0].parent_path(), Amendment::Kind::exclude, "=\"late\",\n<planted>");
  replace_file(folder / "data/broken/journal.jsonl", "not a journal\n");  // its notice names a path

  const fs::path out = folder / "out";
  must_run({"export", folder / "data", "--out", out / "csv"});
  must_run({"export", folder / "data", "--out", out / "bids", "--format=bids"});
  must_run({"export", folder / "data", "--out", folder / "named", "--identifying"});
  must_run({"analyze", folder / "data", "--permutations=20", "--simulations=0", "--out", out / "direct"});
  must_run({"analyze", out / "csv", "--permutations=20", "--simulations=0", "--out", out / "again"});

  std::set<std::string> ids_read;
  for (const Participant& person : read_inputs(std::vector{out / "csv"}).participants) {
    ids_read.insert(person.id);
    CHECK(person.condition == condition);
    CHECK(person.categories == categories);
  }
  CHECK(ids_read == ids);
  for (const char* table : {"fits.csv", "strategies.csv", "predictions.csv"}) {
    CHECK_MESSAGE((read_file(out / "direct" / table) == read_file(out / "again" / table)), table);
  }
  CHECK(read_file(folder / "named/participants.csv").c_str() == Contains(": =private\n<planted>\""));
  CHECK(read_file(out / "again/report.html").c_str() == Contains("&#60;script&#62;planted()"));
  CHECK(parse_number(output_of(run_program({"Rscript", "-e", check_cells_in_r, out}))) >= 15);

  for (const fs::path& file : fs::recursive_directory_iterator(out)) {
    if (fs::is_directory(file) || file.filename() == "analysis.json") continue;
    CAPTURE(file);
    const std::string text = read_file(file);
    CHECK(text.find(folder.path().string()) == std::string::npos);
    if (file.parent_path().filename() != "participants") CHECK(text.find("=private") == std::string::npos);
    if (file.extension() != ".html" && file.extension() != ".svg") continue;
    CHECK(text.find("<planted") == std::string::npos);
    CHECK(text.find("<script>planted") == std::string::npos);
  }
}

// Unequal groups, so that the type of the sums of squares matters.
constexpr const char* check_anova_in_r = R"(
  source(commandArgs(TRUE))
  set.seed(1)
  group <- factor(rep(1:3, c(5, 9, 14)))
  y <- matrix(rnorm(112), 28) %*% matrix(runif(16), 4) + outer(as.numeric(group), 1:4) / 9
  ours <- mixed_anova(y, group, "level")
  theirs <- anova(lm(y ~ group), X = ~1, test = "Spherical")
  coded <- model.matrix(~group, contrasts.arg = list(group = contr.sum))
  last <- anova(lm(y ~ 0 + coded[, -1] + coded[, 1]), X = ~1, test = "Spherical")
  between <- anova(lm(rowMeans(y) ~ group))
  stopifnot(all.equal(ours$p[1:3], c(between$Pr[1], last[2, "G-G Pr"], theirs[2, "G-G Pr"]))))";

TEST_CASE("the R script runs the paper's Results on an export, and its ANOVA agrees with R's own") {
  const ScratchFolder folder;
  const fs::path script = source_folder() / "docs/results.R";
  must_run({"simulate", source_folder() / "configs/bowman2020.json", "--participants=18", "--model=prototype",
            "--seed=1", "--data", folder / "data"});
  must_run({"export", folder / "data", "--out", folder / "tables"});
  must_run({"analyze", folder / "tables", "--permutations=0", "--simulations=0", "--out", folder / "results"});
  const std::string results = output_of(run_program({"Rscript", script, folder / "tables", folder / "results"}));
  for (const char* part : {"18 people", "simulated", "condition x block", "condition x typicality", "coherence",
                           "spearman_brown", "model x phase"}) {
    CHECK(results.c_str() == Contains(part));
  }
  CHECK(results.find("Not computed") == std::string::npos);
  output_of(run_program({"Rscript", "-e", check_anova_in_r, script}));

  must_run({"simulate", "five-four", "--participants=4", "--model=prototype", "--seed=1", "--data", folder / "plain"});
  must_run({"export", folder / "plain", "--out", folder / "tables"});
  must_run({"analyze", folder / "tables", "--permutations=0", "--simulations=0", "--out", folder / "results"});
  const std::string without_recognition =
      output_of(run_program({"Rscript", script, folder / "tables", folder / "results"}));
  CHECK(without_recognition.c_str() == Contains("(Fisher's z)\nNot computed"));
  CHECK(without_recognition.find(" -1 ") == std::string::npos);
}

}  // namespace
}  // namespace kindred::testing
