#include <fmt/format.h>

#include "models/core/workers.hpp"
#include "models/fit/apply.hpp"
#include "models/library/catalogue.hpp"
#include "runtime/analysis/choices/fitting.hpp"
#include "runtime/common/csv.hpp"
#include "runtime/common/files.hpp"
#include "tools/benchmark/baseline/scoreboard.hpp"
#include "tools/benchmark/samples.hpp"
#include "tools/benchmark/sections.hpp"

namespace kindred::benchmark {
namespace {

constexpr std::array<const char*, 3> checked_models{"prototype", "exemplar", "exemplar+gamma"};

std::string group_name(std::string_view data, std::string_view model) {
  return fmt::format("{} | {}", model == "exemplar+gamma" ? "`exemplar+gamma`" : "Prototype and exemplar", data);
}

void compare_with_listed(const std::filesystem::path& folder, Scoreboard& board) {
  const std::filesystem::path file = folder / "best_known.csv";
  if (!std::filesystem::exists(file)) {
    fmt::print("Skipped: there is no {}\n", file.string());
    return;
  }
  std::map<std::pair<std::string, std::string>, TestTaken> tests;  // by participant and phase
  for (const Participant& participant : read_table(folder / "trials.csv")) {
    for (const TestTaken& test : tests_of(participant)) tests[{participant.id, std::string(name_of(test.role))}] = test;
  }
  const std::string bytes = read_file(file);
  for (CsvReader row(file, bytes, {"participant", "phase", "model", "nll"}); row.next();) {
    const std::string participant = row.text(row.column("participant"));
    const auto found = tests.find({participant, row.text(row.column("phase"))});
    const std::optional<double> loss = row.number(row.column("nll"));
    if (found == tests.end() || !loss) row.fail("it needs an nll, and a participant and phase from trials.csv");
    const TestTaken& test = found->second;
    const std::string model = row.text(row.column("model"));
    const models::Search search(problem_for(test, model), test.counts);
    board.compare(
        {group_name(file.parent_path().filename().string(), model), participant, {&test.design, 1}, model, search},
        test.counts, [&](auto /*counts*/) { return Solution{.loss = *loss}; });
  }
}

void compare_apart(const Participant& participant, std::size_t shuffles, ReferenceFits& reference, Scoreboard& board) {
  for (const TestTaken& test : tests_of(participant)) {
    const models::Counts shuffled = shuffles_of(test, participant.id, shuffles);
    for (const char* model : checked_models) {
      const models::Search search(problem_for(test, model), test.counts);
      board.compare({group_name("fresh, observed", model), participant.id, {&test.design, 1}, model, search},
                    test.counts, reference);
      board.compare({group_name("fresh, shuffled", model), participant.id, {&test.design, 1}, model, search}, shuffled,
                    reference);
    }
  }
}

void compare_jointly(const Participant& participant, std::size_t shuffles, ReferenceFits& reference,
                     Scoreboard& board) {
  const AnalysisSettings settings{.recognition_fit = RecognitionFit::joint};
  const std::vector<TestTaken> tests = tests_of(participant);
  for (const std::string& model : settings.models) {
    for (const TestTaken& test : tests) {
      const TestFitting fitting(test, tests, settings);
      const models::FitRequest request = fitting.request(models::find_model(model));
      const models::Search search(models::problem_for(models::find_model(model), request), request.counts);
      const auto compare = [&](std::string_view data, std::span<const double> sets) {
        board.compare({fmt::format("Joint | {}", data), participant.id + ", " + model, request.designs, model, search},
                      sets, reference);
      };
      if (&test == tests.data()) compare("fresh, observed", request.counts);
      const models::StreamKey key = models::StreamKey(1).with(participant.id).with(test.title());
      compare("fresh, shuffled", shuffles_of(test.design, request.counts, key, shuffles, fitting.first_cell()));
    }
  }
}

}  // namespace

void optima(const OptimaOptions& options) {
  Scoreboard board(options.verbose);
  for (const std::filesystem::path& folder : options.known) compare_with_listed(folder, board);

  const Study study = study_of_2020();
  ReferenceFits reference(options.reference.cache, options.reference.starts);
  std::atomic<std::size_t> done = 0;
  models::Workers(0).for_each(options.participants, [&](std::size_t number) {
    const Participant participant = numbered_participant(study, options.seed, number);
    compare_apart(participant, options.shuffles, reference, board);
    compare_jointly(participant, options.shuffles, reference, board);
    fmt::print(stderr, "Participant {} of {}\n", ++done, options.participants);
  });
  board.print(std::array<std::string_view, 2>{"Models", "Data"});
}

}  // namespace kindred::benchmark
