#include "runtime/app/use_cases/use_cases.hpp"
#include "runtime/common/text.hpp"
#include "runtime/platform/system.hpp"

namespace kindred {
namespace {

const std::vector<std::string> remark_kinds{"result", "notice", "warning", "error", "aside"};

std::vector<Remark> remarks_of_child(const std::vector<std::string>& words, const Progress& progress) {
  const ChildExit child = run_self(words, [&] { progress(0); });
  std::vector<Remark> remarks;
  for (const std::string& line : split(child.output, '\n')) {
    if (!line.starts_with("{\"kind\"") || !line.ends_with("\"}")) continue;  // a graphics driver may print too
    const Json json = Json::parse(line, "The session's output");
    remarks.push_back({static_cast<Remark::Kind>(json.at("kind").one_of(remark_kinds)), json.at("text").text()});
  }
  if (!child.failure.empty() && (remarks.empty() || remarks.back().kind != Remark::Kind::error))
    remarks.push_back({Remark::Kind::error, "It stopped unexpectedly (" + child.failure + ")."});
  return remarks;
}

}  // namespace

std::string json_line(const Remark& remark) {
  return Json::object({{"kind", remark_kinds.at(static_cast<std::size_t>(remark.kind))}, {"text", remark.text}})
      .compact();
}

std::vector<Remark> run_in_child(const RunRequest& request, const Progress& progress) {
  std::vector<std::string> words{"run", request.config.string(), "--json", "--data=" + request.data.string()};
  // An option and its value are one word, so that an ID such as "--pilot" stays an ID.
  if (!request.participant.empty()) words.push_back("--participant=" + request.participant);
  if (!request.condition.empty()) words.push_back("--condition=" + request.condition);
  if (request.pilot) words.emplace_back("--pilot");
  if (request.resume) words.emplace_back("--resume");
  return remarks_of_child(words, progress);
}

std::vector<Remark> check_timing_in_child(const TimingRequest& request, const Progress& progress) {
  std::vector<std::string> words{"timing", "--json", "--data=" + request.data.string()};
  if (request.photodiode) words.emplace_back("--photodiode");
  return remarks_of_child(words, progress);
}

}  // namespace kindred
