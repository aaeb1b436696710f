#include "runtime/planning/designs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <set>
#include <utility>

#include "models/core/errors.hpp"
#include "models/core/random.hpp"
#include "runtime/analysis/choices/model_choice.hpp"
#include "runtime/analysis/choices/training_segments.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/session/seeds.hpp"
#include "runtime/storage/import/inputs.hpp"
#include "runtime/storage/import/maps/mapped_tables.hpp"

namespace kindred {
namespace {

std::optional<TestTaken> last_test(const Participant& participant, std::span<const TestTaken> tests, Role role) {
  if (role == Role::learning && !tests.empty() && tests.back().role == role) return tests.back();
  for (const Trial& trial : std::views::reverse(participant.trials)) {
    const auto found = std::ranges::find_if(
        tests, [&](const TestTaken& test) { return test.role == trial.role && test.segment == trial.segment; });
    if (trial.role == role && found != tests.end()) return *found;
  }
  return std::nullopt;
}

// With a learning model, the answers of the categorization tests are part of the whole sequence.
Role role_to_plan(Role phase, const AnalysisSettings& settings) {
  return phase == Role::categorization && !sequence_models(settings).empty() ? Role::learning : phase;
}

AnalysisSettings settings_to_plan_with(SettingTexts texts, const DesignRequest& request) {
  for (const auto& [name, text] : request.overrides) texts[name] = text;
  AnalysisSettings settings = parse_settings(texts);
  const auto task = request.phase == Role::recognition ? models::Task::recognition : models::Task::categorization;
  if (role_to_plan(request.phase, settings) != Role::learning && models_for(task, settings).size() < 2) {
    throw InputError(fmt::format("Planning compares two models that have a form for {}. Name them with --models.",
                                 name_of(request.phase)));
  }
  return settings;
}

bool left_out_for_want_of_label(DesignSet& set, const PlannedDesign& design, std::string_view name) {
  const std::string reason = why_no_label(design.test, set.settings);
  if (!reason.empty()) set.notices.push_back(fmt::format("{} is left out. {}", name, reason));
  return !reason.empty();
}

std::string task_to_plan(const std::vector<std::string>& names, const std::string& wanted,
                         std::vector<std::string>& notices) {
  if (wanted.empty() && names.size() > 1)
    notices.push_back(
        fmt::format(R"(Of the tasks {}, this is for "{}" alone.)", fmt::join(names, ", "), names.front()));
  if (wanted.empty()) return names.front();
  if (std::ranges::count(names, wanted) > 0) return wanted;
  throw InputError(
      fmt::format(R"(--task: there is no task "{}". {})", wanted,
                  names.front().empty() ? "This study names none: leave out --task." : suggestion(wanted, names)));
}

std::size_t most_adaptive_designs(const Study& study, const std::string& condition) {
  constexpr std::size_t draws_of_a_cell = 4;
  std::size_t designs = 0;
  for (const Cell& cell : study.cells) {
    if (cell.condition == condition)
      designs += cell.weight * (cell.tasks.front().structure.is_drawn() ? draws_of_a_cell : 1);
  }
  return designs;
}

DesignSet designs_of_config(const std::filesystem::path& file, const DesignRequest& request) {
  DesignSet set{.inputs = {{file.string(), checksum(read_file(file))}}};
  set.study = std::make_shared<const Study>(with_one_task(load_study(file), request.task, set.notices));
  const Study& study = *set.study;
  set.settings = settings_to_plan_with(study.analysis, request);
  std::map<const Cell*, std::size_t> drawn;
  for (const std::string& condition : condition_names(study.cells)) {
    for (std::size_t person = 0; person < request.per_condition; ++person) {
      const Cell& cell = choose_cell(study, set.settings.seed, person, condition);
      const auto seed = seed_from(models::StreamKey(set.settings.seed).with("design").with(condition).with(person));
      const std::size_t number = drawn[&cell]++;
      std::optional<PlannedDesign> design =
          design_of(draw_schedule(study, cell, seed, number), role_to_plan(request.phase, set.settings), set.settings);
      // Each adaptive design needs predictions of its own, which are slow to make.
      if (!design || (design->adaptive && person >= most_adaptive_designs(study, condition))) break;
      design->participant.id = fmt::format("design{:04}", set.designs.size() + 1);
      if (left_out_for_want_of_label(set, *design, condition.empty() ? "The design" : "The condition " + condition))
        break;
      design->cell = &cell;
      design->schedule_seed = seed;
      design->number_in_cell = number;
      set.designs.push_back(std::move(*design));
    }
  }
  return set;
}

DesignSet designs_of_participants(std::span<const std::filesystem::path> inputs, const DesignRequest& request) {
  Dataset data = request.map.empty() ? read_inputs(inputs, request.overrides) : read_with_map(inputs, request.map);
  DesignSet set{.settings = settings_to_plan_with(data.settings, request),
                .inputs = std::move(data.inputs),
                .notices = std::move(data.notices)};
  std::vector<std::string> tasks;
  for (const Participant& participant : data.participants) place_among(tasks, participant.task);
  std::erase_if(data.participants, [task = task_to_plan(tasks, request.task, set.notices)](const Participant& one) {
    return one.task != task;
  });
  std::ranges::sort(data.participants, {}, [](const Participant& one) { return std::tie(one.condition, one.id); });
  std::vector<std::string> left_out;
  for (const Participant& participant : data.participants) {
    try {
      auto design = participant.finished
                        ? design_of(participant, role_to_plan(request.phase, set.settings), set.settings)
                        : std::nullopt;
      if (design && design->test.adaptive)
        throw InputError(
            "Their items were chosen from their answers, and would suit nobody else. Plan the config instead.");
      if (!design) {
        left_out.push_back(participant.id);
      } else if (!left_out_for_want_of_label(set, *design, fmt::format("Participant {}", participant.id))) {
        set.designs.push_back(std::move(*design));
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("Participant {}: {}", participant.id, error.what()));
    }
  }
  if (!left_out.empty()) {
    set.notices.push_back(fmt::format("These participants did not finish or have no {} test, and are left out: {}.",
                                      name_of(request.phase), fmt::join(left_out, ", ")));
  }
  return set;
}

}  // namespace

std::vector<TestTaken> unanswered_tests(Participant participant, const AnalysisSettings& settings) {
  for (Trial& trial : participant.trials) {
    // A table's training rows have no answers where they only list the items.
    const bool listed = trial.role == Role::training && !trial.number && trial.response().empty();
    if (listed || trial.answer_as<Chosen>() == nullptr || participant.categories.empty()) continue;
    trial.answer = Chosen{trial.role == Role::recognition ? std::string(old_response) : participant.categories.front()};
  }
  std::vector<TestTaken> tests = tests_taken(participant, settings);
  if (!sequence_models(settings).empty()) tests.push_back(learning_sequence(participant, settings));
  std::erase_if(tests, [&](const TestTaken& test) { return test.answered == 0 || models_for(test, settings).empty(); });
  for (TestTaken& test : tests) {
    for (double& count : test.counts) count = count > 0 ? std::max(1.0, std::round(count)) : 0;
    test.answered = std::accumulate(test.counts.begin(), test.counts.end(), 0.0);
    adopt_settings(test, settings);
  }
  // Recognition comes first, and has every parameter that categorization has.
  if (!tests.empty()) check_fixed_names(tests.front().design, settings);
  return tests;
}

Study with_one_task(Study study, const std::string& name, std::vector<std::string>& notices) {
  std::vector<std::string> names;
  for (const Cell& cell : study.cells) {
    for (const TaskPlan& task : cell.tasks) place_among(names, task.name);
  }
  const std::string chosen = task_to_plan(names, name, notices);
  for (Cell& cell : study.cells) std::erase_if(cell.tasks, [&](const TaskPlan& task) { return task.name != chosen; });
  std::erase_if(study.cells, [](const Cell& cell) { return cell.tasks.empty(); });
  return study;
}

std::vector<std::string> DesignSet::conditions() const {
  std::vector<std::string> names;
  for (const PlannedDesign& design : designs) {
    if (names.empty() || names.back() != design.condition) names.push_back(design.condition);
  }
  return names;
}

DesignSet read_designs(std::span<const std::filesystem::path> inputs, const DesignRequest& request) {
  const std::filesystem::path& input = inputs.front();
  const bool is_config = request.map.empty() && ascii_lower(input.extension().string()) == ".json";
  if (is_config && inputs.size() > 1) throw InputError("A plan is for one config. Give just that one.");
  DesignSet set = is_config ? designs_of_config(input, request) : designs_of_participants(inputs, request);
  if (set.designs.empty()) {
    throw InputError(
        fmt::format("{}: there is no {} test to plan for. Add one, or choose the other with --phase. A plan "
                    "needs choices: probability judgments get no label, and `kindred variability` simulates them.{}",
                    input.string(), name_of(request.phase), set.notices.empty() ? "" : " " + set.notices.back()));
  }
  return set;
}

std::optional<PlannedDesign> design_of(Participant participant, Role phase, const AnalysisSettings& settings) {
  if (learnt_without_features(participant)) {
    throw InputError(
        "These items have no features, so no model can predict the answers to them, and there is nothing to plan. Give "
        "their table a column for each feature, such as coordinates from scaling.");
  }
  settle_prototypes(participant, settings);
  const std::vector<TestTaken> tests = unanswered_tests(participant, settings);
  std::optional<TestTaken> test = last_test(participant, tests, phase);
  if (!test) return std::nullopt;
  const bool recognition = phase == Role::recognition;
  std::optional<TestTaken> partner;
  if (settings.recognition_fit == RecognitionFit::joint ||
      (recognition && settings.recognition_fit == RecognitionFit::categorization_weights)) {
    partner = last_test(participant, tests, recognition ? Role::categorization : Role::recognition);
  }
  return PlannedDesign{participant.condition, std::move(participant), std::move(*test), std::move(partner)};
}

Participant participant_given(const Schedule& schedule, std::size_t task_index) {
  const LearningTask& task = schedule.tasks.at(task_index);
  Participant participant{.study = schedule.study,
                          .condition = schedule.condition,
                          .origin = Origin::simulated,
                          .feature_names = task.feature_names,
                          .categories = task.categories,
                          .task = task.name};
  std::ranges::sort(participant.categories);
  for (const std::string& name : participant.categories) {
    if (!task.prototypes.empty()) participant.prototypes.push_back(task.prototypes.at(place_of(name, task.categories)));
  }
  const auto add = [&](const TrialStep& trial, const Phase& phase) {
    participant.trials.push_back({.role = phase.role,
                                  .segment = phase.segment,
                                  .features = trial.stimuli.front().features,
                                  .category = trial.category,
                                  .answer = phase.task.answer(asked_in(schedule, trial), {}),
                                  .block = trial.block,
                                  .number = participant.trials.size() + 1,
                                  .details = {{std::string(phase_name_column), phase.name}},
                                  .item = trial.stimuli.front().name});
  };
  std::set<std::size_t> pools_added;
  for (const Step& step : schedule.steps) {
    const auto* const trial = std::get_if<TrialStep>(&step);
    if (trial == nullptr) continue;
    const Phase& phase = schedule.phases[trial->phase];
    if (phase.practice || rates_items(phase.role) || phase.learning_task != task_index) continue;
    if (!phase.adaptive) {
      add(*trial, phase);
    } else if (pools_added.insert(trial->phase).second) {
      for (const TrialStep& item : phase.adaptive->pool) add(item, phase);
    }
  }
  return participant;
}

std::optional<PlannedDesign> design_of(const Schedule& schedule, Role phase, const AnalysisSettings& settings) {
  Participant participant = participant_given(schedule);
  std::optional<PlannedDesign> design =
      participant.trials.empty() ? std::nullopt : design_of(std::move(participant), phase, settings);
  if (!design) return design;
  if (phase == Role::learning &&
      std::ranges::any_of(schedule.phases, [](const Phase& one) { return one.adaptive.has_value(); }))
    throw InputError("A plan cannot take learning models through an adaptive test. Leave them out of --models.");
  PlannedDesign::Adaptive adaptive;
  for (const Step& step : schedule.steps) {
    const auto* const trial = std::get_if<TrialStep>(&step);
    if (trial == nullptr) continue;
    const Phase& own = schedule.phases[trial->phase];
    if (own.practice || own.role != phase || own.segment != design->test.segment) continue;
    if (own.adaptive) adaptive.rules = own.adaptive->rules;
    if (trial->awaits_choice) {
      ++adaptive.trials;
    } else {
      adaptive.fixed.push_back(trial->stimuli.front().features);
    }
  }
  if (adaptive.trials > 0) design->adaptive = std::move(adaptive);
  return design;
}

TestTaken with_counts(TestTaken test, std::span<const double> counts) {
  const std::size_t responses = test.responses.size();
  const std::vector<models::Probe> probes = std::exchange(test.design.probes, {});
  test.counts.clear();
  for (std::size_t probe = 0; probe < probes.size(); ++probe) {
    const auto own = counts.subspan(probe * responses, responses);
    if (std::ranges::max(own) == 0) continue;
    test.design.probes.push_back(probes[probe]);
    test.counts.insert(test.counts.end(), own.begin(), own.end());
  }
  test.shown = test.design.probes;
  test.answered = std::accumulate(counts.begin(), counts.end(), 0.0);
  return test;
}

void ask_for_choices(Participant& participant) {
  for (Trial& trial : participant.trials) {
    if (trial.is_judged()) trial.answer = Chosen{};
  }
}

}  // namespace kindred
