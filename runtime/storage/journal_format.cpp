#include "runtime/storage/journal_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "models/core/errors.hpp"
#include "runtime/common/version.hpp"

namespace kindred {
namespace {

constexpr std::uint64_t journal_format = 1;

// In the order of Record's alternatives.
enum class RecordType { text, trial, key, stop };
std::vector<std::string> record_types() { return {"text", "trial", "key", "stop"}; }

Json time_json(std::optional<Seconds> time) { return time ? Json(std::round(*time * 1e6) / 1e6) : Json(); }

std::optional<Seconds> optional_time(const Json& line, std::string_view key) {
  const Json* const time = line.find(key);
  return time != nullptr ? std::optional(time->number()) : std::nullopt;
}

void write(const TextRecord& text, const Schedule& /*schedule*/, Json& line) {
  line.set("step", text.step).set("onset", time_json(text.onset)).set("continued", time_json(text.continued));
}

// The phase, item and category repeat the schedule, for whoever reads the file by eye.
void write(const TrialRecord& trial, const Schedule& schedule, Json& line) {
  const auto& step = std::get<TrialStep>(schedule.steps[trial.step]);
  line.set("step", trial.step)
      .set("phase", schedule.phases[step.phase].name)
      .set("features", step.stimuli.front().features)
      .set("category", step.category)
      .set("response", trial.answer ? Json(trial.response) : Json())
      .set("key", trial.answer ? Json(trial.answer->key) : Json())
      .set("key_time", trial.answer ? time_json(trial.answer->time) : Json())
      .set("onset", time_json(trial.onset))
      .set("prompt_onset", time_json(trial.prompt_onset))
      .set("stimulus_offset", time_json(trial.stimulus_offset))
      .set("feedback_onset", time_json(trial.feedback_onset))
      .set("fixation_onset", time_json(trial.fixation_onset));
}

void write(const UnscoredKey& key, const Schedule& /*schedule*/, Json& line) {
  line.set("step", key.step)
      .set("key", key.press.key)
      .set("key_time", time_json(key.press.time))
      .set("when", key.late ? "late" : "early");
}

void write(const StopRecord& stop, const Schedule& /*schedule*/, Json& line) { line.set("time", time_json(stop.time)); }

template <class Kind>
std::size_t read_step(const Json& line, const Schedule& schedule, std::size_t first_allowed) {
  const Json& number = line.at("step");
  const std::size_t step = number.whole();
  if (step >= schedule.steps.size() || !std::holds_alternative<Kind>(schedule.steps[step])) {
    number.fail("the schedule has no such step.");
  }
  if (step < first_allowed) number.fail("this step is out of order, or already recorded.");
  return step;
}

KeyPress read_press(const Json& line) { return {line.at("key").text(), line.at("key_time").number()}; }

TrialRecord read_trial(const Json& line, const Schedule& schedule, std::size_t next_step) {
  TrialRecord trial{.step = read_step<TrialStep>(line, schedule, next_step),
                    .onset = line.at("onset").number(),
                    .prompt_onset = optional_time(line, "prompt_onset"),
                    .stimulus_offset = optional_time(line, "stimulus_offset"),
                    .feedback_onset = optional_time(line, "feedback_onset"),
                    .fixation_onset = optional_time(line, "fixation_onset")};
  if (const Json* const response = line.find("response")) {
    const Phase& phase = schedule.phases[std::get<TrialStep>(schedule.steps[trial.step]).phase];
    trial.answer = read_press(line);
    trial.response = response->text();
    if (std::ranges::count(phase.choices, trial.response, &Choice::response) == 0) {
      response->fail("the trial did not offer this response.");
    }
  }
  return trial;
}

Record read_record(const Json& line, const Schedule& schedule, std::size_t next_step) {
  switch (static_cast<RecordType>(line.at("type").one_of(record_types()))) {
    case RecordType::text:
      return TextRecord{read_step<TextStep>(line, schedule, next_step), line.at("onset").number(),
                        line.at("continued").number()};
    case RecordType::trial:
      return read_trial(line, schedule, next_step);
    case RecordType::key:
      return UnscoredKey{read_step<TrialStep>(line, schedule, 0), read_press(line),
                         line.at("when").one_of({"early", "late"}) == 1};
    case RecordType::stop:
      break;
  }
  return StopRecord{line.at("time").number()};
}

template <class Pairs>
Json object_of(const Pairs& pairs) {
  Json object = Json::object();
  for (const auto& [name, value] : pairs) object.set(name, value);
  return object;
}

SessionHeader read_header(const Json& line) {
  if (const Json& format = line.at("format"); format.whole() != journal_format) {
    format.fail("this version of Kindred cannot read that format. Use the version that wrote it.");
  }
  SessionHeader header{.program_version = line.at("program_version").text(),
                       .participant = line.at("participant").text(),
                       .session = line.at("session").text(),
                       .config = line.at("config"),
                       .stimulus_checksums = line.at("stimulus_checksums"),
                       .schedule = schedule_from_json(line.at("schedule"))};
  if (const Json* const started = line.find("started")) header.started = started->text();
  if (const Json* const display = line.find("display")) header.display = *display;
  for (const Json& setting : line.at("analysis").members()) header.analysis[setting.key()] = setting.text();
  if (line.at("origin").one_of({"real", "simulated"}) == 1) {
    const Json& simulation = line.at("simulation");
    header.simulation = {simulation.at("model").text(), simulation.at("seed").whole()};
    for (const Json& parameter : simulation.at("parameters").members()) {
      header.simulation->parameters.emplace_back(parameter.key(), parameter.number());
    }
  }
  return header;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

}  // namespace

SessionHeader header_for(const Study& study, Schedule schedule) {
  Json checksums = Json::object();
  for (const StimulusFile& file : study.appearance.set.files) checksums.set(file.name, file.checksum);
  return {.program_version = std::string(program_version()),
          .config = study.config,
          .analysis = study.analysis,
          .stimulus_checksums = std::move(checksums),
          .schedule = std::move(schedule)};
}

std::string journal_line(const SessionHeader& header) {
  Json line = Json::object({{"type", "session"},
                            {"format", journal_format},
                            {"program_version", header.program_version},
                            {"participant", header.participant},
                            {"session", header.session},
                            {"started", header.started},
                            {"origin", header.simulation ? "simulated" : "real"},
                            {"seed", header.schedule.seed},
                            {"display", header.display}});
  if (const auto& simulation = header.simulation) {
    line.set("simulation", Json::object({{"model", simulation->model},
                                         {"seed", simulation->seed},
                                         {"parameters", object_of(simulation->parameters)}}));
  }
  line.set("config", header.config)
      .set("analysis", object_of(header.analysis))
      .set("stimulus_checksums", header.stimulus_checksums)
      .set("schedule", to_json(header.schedule));
  return line.compact() + '\n';
}

std::string journal_line(const Record& record, const Schedule& schedule) {
  Json line = Json::object({{"type", record_types()[record.index()]}});
  std::visit(
      [&](const auto& kind) {
        if constexpr (requires { write(kind, schedule, line); }) write(kind, schedule, line);
      },
      record);
  return line.compact() + '\n';
}

JournalContents parse_journal(std::string_view text, const std::string& source) {
  JournalContents journal{.header = read_header(Json::parse(take_line(text), source))};
  for (std::size_t number = 2; !text.empty(); ++number) {
    const bool torn = text.find('\n') == std::string_view::npos;
    const std::string_view line = take_line(text);
    if (line.find_first_not_of(" \r") == std::string_view::npos) continue;
    try {
      const Json json = Json::parse(line, source, number);
      journal.state.apply(read_record(json, journal.header.schedule, journal.state.next_step));
    } catch (const InputError& error) {
      journal.damage.push_back(torn ? fmt::format("{}: the last line was cut off, and is left out.", source)
                                    : fmt::format("A damaged line is left out. {}", error.what()));
    }
  }
  return journal;
}

}  // namespace kindred
