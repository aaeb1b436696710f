#include "runtime/session/code_line.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

namespace kindred {
namespace {

bool send_bytes(const SendByte& port, std::initializer_list<std::uint8_t> bytes) {
  return std::ranges::all_of(bytes, std::cref(port));
}

}  // namespace

CodeLine::CodeLine(SendByte port, TriggerBox box, const Clock& clock)
    : port_(std::move(port)), box_(box), clock_(clock), owes_reset_(box.reset) {
  // The pulse's length, in four bytes of milliseconds. A port that refuses this loses the codes too, which is recorded.
  if (box_.xid) send_bytes(port_, {'m', 'p', static_cast<std::uint8_t>(std::lround(box_.pulse * 1000)), 0, 0, 0});
  advance();
}

bool CodeLine::set_lines(std::uint8_t code) const {
  return box_.xid ? send_bytes(port_, {'m', 'h', code, 0}) : port_(code);
}

Seconds CodeLine::advance() {
  while (owes_reset_ || has_waiting()) {
    if (clock_.now() < busy_until_) return busy_until_;
    owes_reset_ ? end_pulse() : begin_pulse();
  }
  return never;
}

void CodeLine::end_pulse() {
  owes_reset_ = !set_lines(0);
  busy_until_ = clock_.now() + box_.gap;
  // On lines that are still up, a code might leave no mark.
  while (owes_reset_ && has_waiting()) settle(std::nullopt);
}

void CodeLine::begin_pulse() {
  if (!set_lines(waiting_.front().code)) return settle(std::nullopt);
  const Seconds now = clock_.now();
  settle(now);
  owes_reset_ = box_.reset;
  busy_until_ = now + box_.pulse + (box_.reset ? 0 : box_.gap);
}

void CodeLine::settle(std::optional<Seconds> sent) {
  settled_.emplace_back(waiting_.front()).sent = sent;
  waiting_.pop_front();
}

std::vector<CodeRecord> CodeLine::take_settled() { return std::exchange(settled_, {}); }

TimedCodeLine::TimedCodeLine(SendByte port, TriggerBox box, const Clock& clock)
    : clock_(clock),
      line_(std::move(port), box, clock),
      thread_([this](const std::stop_token& stop) { keep_time(stop); }) {}

void TimedCodeLine::send(const CodeRecord& code) {
  const std::lock_guard lock(mutex_);
  line_.add(code);
  line_.advance();
  has_news_ = true;
  changed_.notify_all();
}

std::vector<CodeRecord> TimedCodeLine::take_settled(bool all) {
  std::unique_lock lock(mutex_);
  if (all) changed_.wait(lock, [this] { return !line_.has_waiting(); });
  return line_.take_settled();
}

void TimedCodeLine::keep_time(const std::stop_token& stop) {
  const auto until = [this](Seconds due) { return std::chrono::duration<Seconds>(due - clock_.now()); };
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const Seconds due = line_.advance();
    changed_.notify_all();
    changed_.wait_for(lock, stop, until(std::min(due, clock_.now() + 60)),
                      [this] { return std::exchange(has_news_, false); });
  }
  // The last pulse runs its length, and the lines are left down.
  if (const Seconds due = line_.advance(); due != never) {
    std::this_thread::sleep_for(until(due + 0.001));
    line_.advance();
  }
}

}  // namespace kindred
