#pragma once

#include <array>
#include <filesystem>

#include "models/core/random.hpp"
#include "models/fit/problem.hpp"
#include "runtime/analysis/choices/tests_taken.hpp"
#include "runtime/design/schedule/study.hpp"

// The data that the benchmark works on.
namespace kindred::benchmark {

inline constexpr std::array<const char*, 3> generators{"prototype", "exemplar", "guess"};

std::vector<Participant> read_table(const std::filesystem::path& table);
std::vector<TestTaken> tests_of(Participant participant);

Study study_of_2020();
// The same arguments give the same participant.
Participant simulate(const Study& study, const Cell& cell, std::string_view generator, std::uint64_t seed,
                     std::size_t number);
// Seven training sets and three generators take turns, so every 21 participants have each pairing once.
Participant numbered_participant(const Study& study, std::uint64_t seed, std::size_t number);
// A participant of the 2020 study's largest condition, with 20 training items.
Participant full_participant(std::string_view generator);

// The problem that an analysis with default settings solves.
models::Problem problem_for(const TestTaken& test, std::string_view model);
// Shuffles of one design's responses, end to end. They begin at `first_cell` of the counts, and the rest stay as they
// are.
models::Counts shuffles_of(const models::Design& design, const models::Counts& counts, models::StreamKey key,
                           std::size_t shuffles, std::size_t first_cell = 0);
models::Counts shuffles_of(const TestTaken& test, std::string_view participant, std::size_t shuffles);

}  // namespace kindred::benchmark
