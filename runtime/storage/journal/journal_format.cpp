#include "runtime/storage/journal/journal_format.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/version.hpp"
#include "runtime/session/item_chooser.hpp"
#include "runtime/storage/journal/record_json.hpp"

namespace kindred {
namespace {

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
      .set("stimulus_folder", header.stimulus_sets.at(0).folder.string())
      .set("backup", header.backup.string());
  if (!header.consent.is_null()) line.set("consent", header.consent);
}

void read_lab_details(const Json& line, SessionHeader& header) {
  header.id_prefix = line.at("id_prefix").text();
  for (const bool identifying : {false, true}) {
    for (const Json& answer : line.at(identifying ? "identifying_intake" : "intake").members()) {
      header.intake.push_back({answer.key(), answer.text(), identifying});
    }
  }
  header.config_file = line.at("config_file").text();
  header.backup = line.at("backup").text();
  if (const Json* const consent = line.find("consent")) header.consent = *consent;
}

Json sources_json(const std::vector<StimulusSource>& sources) {
  Json list = Json::list();
  for (const auto& [config, folder] : sources) list.add(Json(config).set("folder", folder.string()));
  return list;
}

std::vector<StimulusSource> read_sources(const Json& line) {
  const Json* const list = line.find("stimulus_sets");
  if (list == nullptr) {  // in format 1, the config's own
    const Json* const folder = line.find("stimulus_folder");
    return {{stimulus_source(line.at("config")), folder != nullptr ? folder->text() : ""}};
  }
  std::vector<StimulusSource> sources;
  for (const Json& source : list->items())
    sources.push_back({Json(source).erase("folder"), source.at("folder").text()});
  return sources;
}

SessionHeader read_header(const Json& line) {
  if (const Json& format = line.at("format"); format.whole(1) > journal_format) {
    format.fail("this version of Kindred cannot read that format. Use the version that wrote it.");
  }
  SessionHeader header{.program_version = line.at("program_version").text(),
                       .participant = line.at("participant").text(),
                       .session = line.at("session").text(),
                       .config = line.at("config"),
                       .stimulus_sets = read_sources(line),
                       .stimulus_checksums = line.at("stimulus_checksums"),
                       .schedule = schedule_from_json(line.at("schedule"))};
  for (const LearningTask& task : header.schedule.tasks) {
    if (task.stimulus_set >= header.stimulus_sets.size()) line.at("schedule").fail("a task's stimuli are not listed.");
  }
  if (const Json* const started = line.find("started")) header.started = started->text();
  if (const Json* const display = line.find("display")) header.display = *display;
  for (const Json& setting : line.at("analysis").members()) header.analysis[setting.key()] = setting.text();
  const auto origin = static_cast<Origin>(line.at("origin").one_of({"real", "simulated", "pilot"}));
  header.pilot = origin == Origin::pilot;
  if (origin != Origin::simulated) {
    read_lab_details(line, header);
  } else {
    const Json& simulation = line.at("simulation");
    header.simulation = {
        simulation.at("model").text(), simulation.at("seed").whole(), {}, simulation.at("noise").text()};
    for (const Json& parameter : simulation.at("parameters").members()) {
      header.simulation->parameters.emplace_back(parameter.key(), parameter.number());
    }
  }
  return header;
}

// Where the first line is in doubt, a trial's own line, which is not, says what was shown.
void require_as_scheduled(const Json& line, const Record& record, const Schedule& schedule) {
  const Json scheduled = Json::parse(journal_line(record, schedule), "");
  for (const std::string_view key : {"phase", "features", "category", "items"}) {
    const Json* const shown = line.find(key);
    if (shown != nullptr && (scheduled.find(key) == nullptr || shown->compact() != scheduled.at(key).compact()))
      shown->fail("line 1 says otherwise.");
  }
}

}  // namespace

std::string set_prefix(std::size_t set) { return set == 0 ? "" : fmt::format("set {}:", set + 1); }

Json checksums_of(const StimulusSets& sets, std::span<const StimulusFile> study_files) {
  Json checksums = Json::object();
  for (std::size_t set = 0; set < sets.size(); ++set) {
    for (const StimulusFile& file : sets[set]->files) checksums.set(set_prefix(set) + file.name, file.checksum);
  }
  for (const StimulusFile& file : study_files) checksums.set(std::string(study_file_prefix) + file.name, file.checksum);
  return checksums;
}

SessionHeader header_for(const Study& study, Schedule schedule) {
  std::vector<StimulusSource> sources;
  sources.reserve(study.stimulus_sets.size());
  for (const StimulusSet& set : study.stimulus_sets) sources.push_back({set->source});
  return {.program_version = std::string(program_version()),
          .config = study.config,
          .analysis = study.analysis,
          .stimulus_sets = sources,
          .stimulus_checksums = checksums_of(study.stimulus_sets, study.files),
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
                                         {"noise", simulation->noise},
                                         {"parameters", object_of(simulation->parameters)}}));
  } else {
    write_lab_details(header, line);
  }
  line.set("config", header.config)
      .set("analysis", object_of(header.analysis))
      .set("stimulus_sets", sources_json(header.stimulus_sets))
      .set("stimulus_checksums", header.stimulus_checksums)
      .set("schedule", to_json(header.schedule));
  return sealed(line.compact(), 0);
}

std::string journal_line(const Record& record, const Schedule& schedule) {
  return record_json(record, schedule).compact() + '\n';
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
      const Record record = read_record(json, journal.header.schedule, journal.state);
      if (!lines.header_intact) require_as_scheduled(json, record, journal.header.schedule);
      journal.state.apply(record);
      if (const auto* const choice = std::get_if<ChoiceRecord>(&record)) apply_choice(journal.header.schedule, *choice);
    } catch (const InputError& error) {
      journal.damage.push_back(fmt::format("A line that does not fit the schedule is left out. {}", error.what()));
    }
  }
  return journal;
}

JournalContents read_journal(const std::filesystem::path& file) {
  return parse_journal(read_file(file), file.string());
}

}  // namespace kindred
