#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

#include "runtime/session/session.hpp"
#include "runtime/storage/journal/record_json.hpp"
#include "runtime/storage/journal/session_trials.hpp"
#include "tests/support/schedules.hpp"

namespace kindred::testing {

using Lines = std::vector<std::string>;

// Every device at once, on a virtual clock. It plays keys at set times and notes every flip, and it checks all along
// that nothing is shown unprepared and that no trial starts before the last is on the disk. Some keys of the script
// stand for commands, and "room" for the experimenter clearing the disk. "-left" releases that key, and "down 7",
// "drag 7", "up 7" and "click 7" are the mouse at a slider's point. "'ab" types ab. When the script runs out, it quits.
struct Lab final : Clock, Display, Input, Journal, Triggers, Speaker {
  explicit Lab(std::deque<KeyPress> script) : keys(std::move(script)) {}

  bool run(const Schedule& schedule, const SessionOptions& options = {}) {
    const bool thanked = run_session(schedule, state, {*this, *this, *this, *this, this, this}, options);
    CHECK(synced == records.size());
    if (!options.resumed) CHECK(replay(schedule, records.size()).next_step == state.next_step);
    return thanked;
  }

  // The state that the first `count` records give when they have been through their journal lines.
  [[nodiscard]] SessionState replay(const Schedule& schedule, std::size_t count) const {
    SessionState read;
    for (const Record& record : std::span(records).first(count)) {
      // The schedule has its chosen items already, so it could not take them again.
      if (std::holds_alternative<ChoiceRecord>(record)) continue;
      read.apply(read_record(record_json(record, schedule), schedule, read));
    }
    return read;
  }

  // One column of the export.
  [[nodiscard]] Lines column(const Schedule& schedule, const std::string& name) const {
    Lines values;
    for (const Trial& trial : trials_of(schedule, state)) {
      const Details details = trial.details.unpacked();
      values.push_back(std::map(details.begin(), details.end()).at(name));
    }
    return values;
  }

  [[nodiscard]] Seconds now() const override { return time; }
  [[nodiscard]] Refresh refresh() const override { return {claimed_frame.value_or(frame), frame > 0}; }

  void prepare(std::span<const screen::Part> parts) override {
    prepared.assign(parts.begin(), parts.end());
    time += painting;
  }

  Seconds show(const screen::Screen& screen) override {
    if (stall && time >= stall->first) time += std::exchange(stall, std::nullopt)->second;
    time = (frame > 0 ? (std::floor(time / frame + 1e-6) + 1) * frame : time) + flip_delay;
    std::string line = fmt::format("{:g}", time);
    for (const screen::Part& part : screen) {
      line += " " + describe(part);
      if (!std::holds_alternative<screen::Marker>(part)) CHECK(std::ranges::count(prepared, part) > 0);
    }
    flips.push_back(line);
    if (const auto* page = screen.empty() ? nullptr : std::get_if<screen::Page>(screen.data()))
      pages.push_back(page->text);
    return time;
  }

  std::optional<InputEvent> wait_until(Seconds deadline) override {
    static const std::map<std::string, Command> commands{{"quit", Command::quit},
                                                         {"escape", Command::pause},
                                                         {"focus", Command::focus_lost},
                                                         {"hurry", Command::skip_wait},
                                                         {"end", Command::skip_phase}};
    if (keys.empty() && deadline == never) return Command::quit;
    if (keys.empty() || keys.front().time > std::max(time, deadline)) {
      time = std::max(time, deadline);
      return std::nullopt;
    }
    const KeyPress press = keys.front();
    keys.pop_front();
    time = std::max(time, press.time);
    if (press.key == "room") disk_room = plenty;
    if (press.key.starts_with('\'')) return TypedText{press.key.substr(1)};
    if (press.key.starts_with('-')) return KeyRelease{{press.key.substr(1), press.time, press.device}};
    if (const std::size_t space = press.key.find(' '); space != std::string::npos) {
      const std::string act = press.key.substr(0, space);
      return SliderTouch{std::stoul(press.key.substr(space)), press.time, act == "up" || act == "click",
                         act == "up" || act == "drag"};
    }
    return commands.contains(press.key) ? InputEvent(commands.at(press.key)) : press;
  }

  std::size_t append(const Record& record) override {
    if (std::holds_alternative<TrialStart>(record)) CHECK(synced >= last_outcome);
    records.push_back(record);
    saved_at.push_back(time + sync_time);
    if (std::holds_alternative<OutcomeRecord>(record)) last_outcome = records.size();
    failed = failed || records.size() > disk_room;
    return records.size();
  }

  SaveStatus wait_until_synced(std::size_t count, Seconds patience) override {
    if (failed && count > std::max(synced, std::min(disk_room, room_at_failure()))) return {false, "No space left"};
    const Seconds ready = count > 0 ? saved_at[count - 1] : 0;
    time = std::clamp(ready, time, time + patience);
    if (time >= ready) synced = std::max(synced, count);
    return {.synced = time >= ready};
  }

  bool play(const Sound& sound) override {
    if (has_speaker) sounds.push_back(fmt::format("{:g} {:g}", time, sound.hertz));
    return has_speaker;
  }
  void retry() override { failed = records.size() > disk_room; }
  void send(const CodeRecord& code) override {
    codes.push_back(fmt::format("{:g} {}", time, code.code));
    settled_codes.emplace_back(code).sent = time;
  }
  std::vector<CodeRecord> take_settled(bool all) override {
    return all || !codes_are_slow ? std::exchange(settled_codes, {}) : std::vector<CodeRecord>();
  }

  // Room made after a failure helps only once there has been a retry.
  [[nodiscard]] std::size_t room_at_failure() const { return disk_room == plenty ? synced : disk_room; }

  static std::string describe(const screen::Part& part) {
    constexpr std::array names{"page", "cross", "picture", "prompt", "scale", "", "", "pause", "", "pilot"};
    if (const auto* feedback = std::get_if<screen::Feedback>(&part)) return feedback->text;
    if (const auto* asked = std::get_if<screen::Question>(&part))
      return fmt::format("{} {}{}{}", asked->text, asked->typed, asked->chosen, asked->refused ? " refused" : "");
    if (std::holds_alternative<screen::Mask>(part)) return "mask";
    if (const auto* marker = std::get_if<screen::Marker>(&part)) return fmt::format("at {:g}", marker->share);
    if (const auto* patch = std::get_if<screen::Patch>(&part)) return patch->lit ? "white" : "black";
    const auto* const pause = std::get_if<screen::Pause>(&part);
    return pause != nullptr && pause->text.find("No space left") != std::string::npos ? "full" : names.at(part.index());
  }

  static constexpr std::size_t plenty = 1000000;
  std::deque<KeyPress> keys;
  Seconds frame = 0;  // 0 for a display that flips at once
  std::optional<Seconds> claimed_frame;
  Seconds flip_delay = 0;
  Seconds painting = 0;
  Seconds sync_time = 0;
  bool codes_are_slow = false;                       // they settle only when they are waited for
  std::optional<std::pair<Seconds, Seconds>> stall;  // holds up the first flip from this time on, for this long
  std::size_t disk_room = plenty;                    // in records

  Seconds time = 0;
  SessionState state;
  std::vector<screen::Part> prepared;
  Lines flips;
  Lines codes;
  Lines pages;
  Lines sounds;
  bool has_speaker = true;
  std::vector<CodeRecord> settled_codes;
  std::vector<Record> records;
  std::vector<Seconds> saved_at;
  std::size_t last_outcome = 0;
  std::size_t synced = 0;
  bool failed = false;
};

inline constexpr Timing self_paced{.feedback = 1, .fixation = 1};
inline constexpr Timing brief{.prompt_delay = 1, .stimulus = 2, .response_window = 4, .feedback = 1, .fixation = 1};

inline TrialStep& trial_at(Schedule& schedule, std::size_t step) { return std::get<TrialStep>(schedule.steps[step]); }

}  // namespace kindred::testing
