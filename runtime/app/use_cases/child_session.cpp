#include "runtime/app/use_cases/use_cases.hpp"
#include "runtime/common/text.hpp"
#include "runtime/platform/system.hpp"

namespace kindred {
namespace {

const std::vector<std::string> remark_kinds{"result", "notice", "warning", "error", "aside", "verdict"};

void follow_child(const std::vector<std::string>& words, const Observer& observer) {
  std::size_t heard = 0;
  bool ends_in_error = false;
  const auto pass_on = [&](std::string_view output) {
    const std::size_t whole = output.rfind('\n') + 1;  // the last line may be half written
    for (const std::string& line : split(output.substr(heard, whole - heard), '\n')) {
      if (!line.starts_with("{\"kind\"") || !line.ends_with("\"}")) continue;  // a graphics driver may print too
      const Json json = Json::parse(line, "The session's output");
      const Remark remark{static_cast<Remark::Kind>(json.at("kind").one_of(remark_kinds)), json.at("text").text()};
      ends_in_error = remark.kind == Remark::Kind::error;
      observer.tell(remark);
    }
    heard = whole;
  };
  const Progress progress = observer.stage("Running");
  const ChildExit child = run_self(words, [&](std::string_view output) {
    progress(0);
    pass_on(output);
  });
  pass_on(child.output);
  if (!child.failure.empty() && !ends_in_error)
    observer.tell({Remark::Kind::error, "It stopped unexpectedly (" + child.failure + ")."});
}

}  // namespace

std::string json_line(const Remark& remark) {
  return Json::object({{"kind", remark_kinds.at(static_cast<std::size_t>(remark.kind))}, {"text", remark.text}})
      .compact();
}

void run_in_child(const RunRequest& request, const Observer& observer) {
  std::vector<std::string> words{"run", request.config.string(), "--json", "--data=" + request.data.string()};
  // An option and its value are one word, so that an ID such as "--pilot" stays an ID.
  if (!request.participant.empty()) words.push_back("--participant=" + request.participant);
  if (!request.condition.empty()) words.push_back("--condition=" + request.condition);
  if (request.pilot) words.emplace_back("--pilot");
  if (request.resume) words.emplace_back("--resume");
  follow_child(words, observer);
}

void check_timing_in_child(const TimingRequest& request, const Observer& observer) {
  std::vector<std::string> words{"timing", "--json", "--data=" + request.data.string()};
  if (request.photodiode) words.emplace_back("--photodiode");
  follow_child(words, observer);
}

}  // namespace kindred
