#include "runtime/storage/sessions/journal_summary.hpp"

#include <algorithm>
#include <charconv>
#include <span>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/storage/sessions/versions.hpp"

namespace kindred {
namespace {

// The members of an object, or the items of a list, in JSON without spaces. None is parsed.
std::vector<std::string_view> outer_parts(std::string_view json) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 1, start = 1, depth = 1; at < json.size(); ++at) {
    const char letter = json[at];
    if (letter == '"') {
      for (++at; at < json.size() && json[at] != '"'; ++at) at += json[at] == '\\' ? 1 : 0;
    } else if (letter == '{' || letter == '[') {
      ++depth;
    } else if (letter == ',' ? depth == 1 : (letter == '}' || letter == ']') && --depth == 0) {
      parts.push_back(json.substr(start, at - start));
      start = at + 1;
    }
  }
  return parts;
}

class SkimmedObject {
 public:
  explicit SkimmedObject(std::string_view json) : members_(outer_parts(json)) {}

  // The value as it is written; "null" if there is none.
  [[nodiscard]] std::string_view written(std::string_view key) const {
    const std::string start = '"' + std::string(key) + "\":";
    const auto found = std::ranges::find_if(members_, [&](std::string_view one) { return one.starts_with(start); });
    return found == members_.end() ? "null" : found->substr(start.size());
  }
  [[nodiscard]] Json value(std::string_view key) const { return Json::parse(written(key), ""); }
  [[nodiscard]] std::string text(std::string_view key) const { return written(key) == "null" ? "" : value(key).text(); }

 private:
  std::vector<std::string_view> members_;
};

// Every record begins with its type and, but for a stop, its step.
std::optional<std::size_t> step_if_of_type(std::string_view record, std::initializer_list<std::string_view> types) {
  constexpr std::string_view before = R"({"type":")";
  constexpr std::string_view after = R"(","step":)";
  if (!record.starts_with(before)) return std::nullopt;
  record.remove_prefix(before.size());
  const std::string_view type = record.substr(0, record.find('"'));
  if (std::ranges::count(types, type) == 0 || !record.substr(type.size()).starts_with(after)) return std::nullopt;
  std::size_t step = 0;
  std::from_chars(record.data() + type.size() + after.size(), record.data() + record.size(), step);
  return step;
}

bool reaches_the_end(std::span<const std::string_view> records, std::size_t steps) {
  return std::any_of(records.rbegin(), records.rend(), [&](std::string_view record) {
    return step_if_of_type(record, {"text", "outcome", "trial", "answer"}) == steps - 1 ||
           (step_if_of_type(record, {"skip"}) && SkimmedObject(record).value("next").whole() == steps);
  });
}

// A trial has a line for its outcome and one for its end, and either will do.
std::size_t trials_among(std::span<const std::string_view> records) {
  std::size_t trials = 0;
  for (std::size_t next_step = 0; const std::string_view record : records) {
    const std::optional<std::size_t> step = step_if_of_type(record, {"outcome", "trial"});
    if (!step || *step < next_step) continue;
    next_step = *step + 1;
    ++trials;
  }
  return trials;
}

}  // namespace

JournalSummary summary_of(const JournalContents& journal) {
  const SessionHeader& header = journal.header;
  return {.origin = header.origin(),
          .first_id = header.participant,
          .session = header.session,
          .started = header.started.value_or(""),
          .id_prefix = header.id_prefix,
          .condition = header.schedule.condition,
          .condition_version = header.schedule.version,
          .number_in_cell = header.schedule.number_in_cell,
          .version = experiment_version(header),
          .trials = journal.state.trials.size(),
          .finished = journal.finished(),
          .visit = due_visit(journal),
          .problems = journal.damage};
}

JournalSummary SummaryReader::read(const std::filesystem::path& journal) {
  const std::string text = read_file(journal);
  std::optional<JournalSummary> skimmed = skim(text);
  return skimmed ? std::move(*skimmed) : summary_of(parse_journal(text, journal.string()));
}

std::optional<JournalSummary> SummaryReader::skim(std::string_view text) {
  const std::vector<std::string_view> lines = lines_if_sound(text);
  if (lines.empty()) return std::nullopt;
  const SkimmedObject header(lines.front());
  const SkimmedObject schedule(header.written("schedule"));
  const auto records = std::span(lines).subspan(1);
  try {
    if (header.value("format").whole(1) > journal_format ||
        !reaches_the_end(records, outer_parts(schedule.written("steps")).size())) {
      return std::nullopt;
    }
    return JournalSummary{.origin = origin_named(header.text("origin")),
                          .first_id = header.text("participant"),
                          .session = header.text("session"),
                          .started = header.text("started"),
                          .id_prefix = header.text("id_prefix"),
                          .condition = schedule.text("condition"),
                          .condition_version = schedule.text("version"),
                          .number_in_cell = schedule.value("number_in_cell").whole(),
                          .version = version_of(header.written("config"), header.written("stimulus_checksums")),
                          .trials = trials_among(records),
                          .finished = true};
  } catch (const InputError&) {
    return std::nullopt;  // the full reading says what is wrong, and where
  }
}

std::string SummaryReader::version_of(std::string_view config, std::string_view stimulus_checksums) {
  const std::scoped_lock lock(guard_);
  std::string& version = versions_[std::string(config).append(stimulus_checksums)];
  if (version.empty()) {
    version = experiment_version(
        {.config = Json::parse(config, ""), .stimulus_checksums = Json::parse(stimulus_checksums, "")});
  }
  return version;
}

}  // namespace kindred
