#include "runtime/storage/journal_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "models/core/errors.hpp"
#include "runtime/common/version.hpp"
#include "runtime/storage/trial_table.hpp"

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

void write_lab_details(const SessionHeader& header, Json& line) {
  Json intake = Json::object();
  Json identifying = Json::object();
  for (const IntakeAnswer& answer : header.intake)
    (answer.identifying ? identifying : intake).set(answer.name, answer.value);
  line.set("id_prefix", header.id_prefix)
      .set("intake", std::move(intake))
      .set("identifying_intake", std::move(identifying))
      .set("config_file", header.config_file.string())
      .set("stimulus_folder", header.stimulus_folder.string())
      .set("backup", header.backup.string());
}

void read_lab_details(const Json& line, SessionHeader& header) {
  header.id_prefix = line.at("id_prefix").text();
  for (const bool identifying : {false, true}) {
    for (const Json& answer : line.at(identifying ? "identifying_intake" : "intake").members()) {
      header.intake.push_back({answer.key(), answer.text(), identifying});
    }
  }
  header.config_file = line.at("config_file").text();
  header.stimulus_folder = line.at("stimulus_folder").text();
  header.backup = line.at("backup").text();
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
  const auto origin = static_cast<Origin>(line.at("origin").one_of({"real", "simulated", "pilot"}));
  header.pilot = origin == Origin::pilot;
  if (origin != Origin::simulated) {
    read_lab_details(line, header);
  } else {
    const Json& simulation = line.at("simulation");
    header.simulation = {simulation.at("model").text(), simulation.at("seed").whole()};
    for (const Json& parameter : simulation.at("parameters").members()) {
      header.simulation->parameters.emplace_back(parameter.key(), parameter.number());
    }
  }
  return header;
}

// Where the first line is in doubt, a trial's own line, which is not, says what was shown.
void require_as_scheduled(const Json& line, const Record& record, const Schedule& schedule) {
  const Json scheduled = Json::parse(journal_line(record, schedule), "");
  for (const std::string_view key : {"phase", "features", "category"}) {
    const Json* const shown = line.find(key);
    if (shown != nullptr && shown->compact() != scheduled.at(key).compact()) shown->fail("line 1 says otherwise.");
  }
}

}  // namespace

Json checksums_of(const StimulusSet& set, std::span<const StimulusFile> study_files) {
  Json checksums = Json::object();
  for (const StimulusFile& file : set.files) checksums.set(file.name, file.checksum);
  for (const StimulusFile& file : study_files) checksums.set(std::string(study_file_prefix) + file.name, file.checksum);
  return checksums;
}

SessionHeader header_for(const Study& study, Schedule schedule) {
  return {.program_version = std::string(program_version()),
          .config = study.config,
          .analysis = study.analysis,
          .stimulus_checksums = checksums_of(study.appearance.set, study.files),
          .schedule = std::move(schedule)};
}

std::string journal_line(const SessionHeader& header) {
  Json line = Json::object({{"type", "session"},
                            {"format", journal_format},
                            {"program_version", header.program_version},
                            {"participant", header.participant},
                            {"session", header.session},
                            {"started", header.started},
                            {"origin", origin_name(header.origin())},
                            {"seed", header.schedule.seed},
                            {"display", header.display}});
  if (const auto& simulation = header.simulation) {
    line.set("simulation", Json::object({{"model", simulation->model},
                                         {"seed", simulation->seed},
                                         {"parameters", object_of(simulation->parameters)}}));
  } else {
    write_lab_details(header, line);
  }
  line.set("config", header.config)
      .set("analysis", object_of(header.analysis))
      .set("stimulus_checksums", header.stimulus_checksums)
      .set("schedule", to_json(header.schedule));
  return sealed(line.compact(), 0);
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
  JournalLines lines = unseal(text, source);
  JournalContents journal{.header = read_header(Json::parse(lines.header, source)),
                          .damage = std::move(lines.damage),
                          .header_intact = lines.header_intact,
                          .end = lines.end};
  if (!lines.header_intact) {
    journal.damage.insert(journal.damage.begin(),
                          fmt::format("{}, line 1: is damaged or was edited. It is used as it stands, so check the ID, "
                                      "the condition and the prototypes against a copy.",
                                      source));
  }
  for (const JournalLine& line : lines.records) {
    try {
      const Json json = Json::parse(line.text, source, line.number);
      const Record record = read_record(json, journal.header.schedule, journal.state.next_step);
      if (!lines.header_intact) require_as_scheduled(json, record, journal.header.schedule);
      journal.state.apply(record);
    } catch (const InputError& error) {
      journal.damage.push_back(fmt::format("A line that does not fit the schedule is left out. {}", error.what()));
    }
  }
  return journal;
}

}  // namespace kindred
