#include "runtime/session/code_line.hpp"

#include "tests/runtime/session/lab.hpp"

namespace kindred::testing {
namespace {

// A port on a virtual clock. It notes each byte as "milliseconds:value".
struct Wire final : Clock {
  explicit Wire(TriggerBox box) : line([this](std::uint8_t byte) { return take(byte); }, box, *this) {}

  [[nodiscard]] Seconds now() const override { return time; }
  bool take(std::uint8_t byte) {
    if (plugged) bytes += fmt::format("{:.0f}:{} ", 1000 * time, byte);
    return plugged;
  }
  void run_until(Seconds end) {
    Seconds due = line.advance();
    while (due <= end) {
      time = due;
      due = line.advance();
    }
    time = end;
  }
  void send(Seconds at, std::uint8_t code) {
    run_until(at);
    line.add({.code = code, .event_time = at});
    line.advance();
  }
  std::string sent_times() {
    run_until(10);
    std::string times;
    for (const CodeRecord& code : line.take_settled())
      times += code.sent ? fmt::format("{:.0f} ", 1000 * *code.sent) : "lost ";
    return times;
  }

  Seconds time = 0;
  bool plugged = true;
  std::string bytes;
  CodeLine line;
};

TEST_CASE("each code is a pulse of its own, even when an equal one follows at once") {
  const auto burst = [](TriggerBox box) {
    Wire wire(box);
    for (const Seconds at : {0.1, 0.101, 0.5}) wire.send(at, 7);
    const std::string times = wire.sent_times();
    return wire.bytes + "/ " + times;
  };
  CHECK(burst({.reset = true}) == "0:0 100:7 110:0 114:7 124:0 500:7 510:0 / 100 114 500 ");
  CHECK(burst({.pulse = 0.008}) == "100:7 112:7 500:7 / 100 112 500 ");
  CHECK(burst({.pulse = 0.005, .xid = true}) ==
        "0:109 0:112 0:5 0:0 0:0 0:0 100:109 100:104 100:7 100:0 109:109 109:104 109:7 109:0 "
        "500:109 500:104 500:7 500:0 / 100 109 500 ");
}

TEST_CASE("a code that the port refuses is lost, as is one sent to lines that could not be reset") {
  for (const bool reset : {false, true}) {
    Wire wire({.reset = reset});
    wire.send(0.1, 1);
    wire.plugged = false;
    wire.send(0.2, 1);
    wire.run_until(0.3);
    wire.plugged = true;
    wire.send(0.4, 1);
    CHECK(wire.sent_times() == "100 lost 400 ");
    CHECK(wire.bytes.ends_with(reset ? ":0 400:1 410:0 " : "100:1 400:1 "));
  }
}

TEST_CASE("codes tell items, categories and right from wrong answers apart, and each is in the journal") {
  Schedule schedule = training_schedule({.response_window = 2, .feedback = 1, .fixation = 1}, 3);
  schedule.equipment.event_codes = EventCodes{.response_by_answer = {4, 5},
                                              .feedback_by_answer = {6, 7},
                                              .items = {{"11", 30}},
                                              .categories = {{"Low", 20}, {"High", 21}}};
  Lab lab({{"space", 1}, {"f", 2.5}, {"f", 5}});
  Lines expected{"2 20", "2.5 4", "2.5 6", "4.5 30", "5 5", "5 7", "7 20", "9 3"};
  SUBCASE("as they go out") {}
  SUBCASE("though the line is slow") { lab.codes_are_slow = true; }
  SUBCASE("though the session is stopped with one still queued") {
    lab.codes_are_slow = true;
    lab.keys.push_back({"quit", 8});
    expected.pop_back();
  }
  lab.run(schedule);
  CHECK(lab.codes == expected);
  Lines journalled;
  for (const Record& record : lab.replay(schedule, lab.records.size()).course) {
    const auto* const code = std::get_if<CodeRecord>(&record);
    if (code == nullptr) continue;
    CHECK(code->step == 1 + journalled.size() / 3);
    CHECK(code->sent == code->event_time);
    journalled.push_back(fmt::format("{:g} {}", code->event_time, code->code));
  }
  CHECK(journalled == expected);
}

}  // namespace
}  // namespace kindred::testing
