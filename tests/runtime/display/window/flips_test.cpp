#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "runtime/display/window/flip_timer.hpp"
#include "runtime/display/window/photodiode_check.hpp"
#include "runtime/display/window/sync_check.hpp"

namespace kindred {
namespace {

// A driver like Mesa's: it shows one queued frame at each refresh, and drawing waits only when no buffer is free.
struct QueueingDriver final : Clock {
  [[nodiscard]] Seconds now() const override { return time; }

  void wait_for_queue(std::size_t length) {
    for (; !queued.empty() && (queued.size() > length || queued.front() <= time); queued.pop_front()) {
      time = std::max(time, queued.front() + 0.0002);
    }
  }
  void present() {
    wait_for_queue(spare_buffers);
    time += 0.0003;
    shown = (std::floor(std::max(time, shown) / period + 1e-6) + 1) * period;
    queued.push_back(shown);
  }
  std::optional<Seconds> await_report() {
    if (!report_error) return std::nullopt;
    wait_for_queue(0);
    return shown + *report_error;
  }

  TimedFlip flip() {
    return timed_flip(
        {[this] { present(); }, [this] { return await_report(); }, [this] { wait_for_queue(spare_buffers); }}, *this);
  }
  // Over flips that are asked for at every point within a frame.
  Seconds largest_onset_error() {
    Seconds largest = 0;
    for (int i = 0; i < 50; ++i) {
      time += 0.5 + 0.001 * i;
      const Seconds onset = flip().time;
      largest = std::max(largest, std::abs(onset - shown));
    }
    return largest;
  }
  std::string sync_fault() {
    return test_sync([this] { return flip().time; }, [this](Seconds pause) { time += pause; }, 60, 50).fault;
  }

  static constexpr Seconds period = 1.0 / 60;
  std::size_t spare_buffers = 2;
  std::optional<Seconds> report_error = 0;  // unset for a driver that reports nothing
  Seconds time = 0;
  Seconds shown = 0;  // when the last frame to be presented appears
  std::deque<Seconds> queued;
};

TEST_CASE("on a driver that queues frames, onsets are the driver's own and the sync test passes") {
  QueueingDriver driver;
  CHECK(driver.sync_fault() == "");
  CHECK(driver.largest_onset_error() == 0);
  CHECK(driver.flip().reported);
}

TEST_CASE("a driver's time that is stale, or from another clock, gives way to the end of the wait") {
  for (const Seconds error : {-2 * QueueingDriver::period, -1000.0, 1.7e9}) {
    QueueingDriver driver;
    driver.report_error = error;
    CHECK(driver.sync_fault() == "");
    CHECK(driver.largest_onset_error() < 0.0003);
    CHECK_FALSE(driver.flip().reported);
  }
}

TEST_CASE("without the driver's report, the sync test passes only where a read-back gives true onsets") {
  for (const std::size_t spare_buffers : {0, 1, 2}) {
    QueueingDriver driver;
    driver.report_error.reset();
    driver.spare_buffers = spare_buffers;
    CHECK(driver.sync_fault().empty() == (spare_buffers == 0));
    CHECK((driver.largest_onset_error() < 0.0003) == (spare_buffers == 0));
  }
}

// `signals` gives the delays after a flip at which the sensor signals.
PhotodiodeResult light_test_with(const std::function<std::vector<Seconds>(bool lit)>& signals) {
  QueueingDriver driver;
  std::deque<Seconds> coming;
  const auto show = [&](bool lit) {
    const Seconds onset = driver.flip().time;
    for (const Seconds delay : signals(lit)) coming.push_back(driver.shown + delay);
    return onset;
  };
  const auto await = [&](Seconds deadline) -> std::optional<Seconds> {
    const bool comes = !coming.empty() && coming.front() <= deadline;
    driver.time = comes ? coming.front() : deadline;
    if (comes) coming.pop_front();
    return comes ? std::optional(driver.time) : std::nullopt;
  };
  return test_photodiode({show, await});
}

TEST_CASE("the photodiode test finds the light's delay, whatever else the sensor sends") {
  const PhotodiodeResult chatty =
      light_test_with([](bool lit) { return lit ? std::vector{0.007, 0.008} : std::vector{0.03}; });
  CHECK(chatty.flashes == 40);
  CHECK(std::ranges::count_if(chatty.delays, [](Seconds delay) { return std::abs(delay - 0.007) < 1e-9; }) == 40);
  CHECK(chatty.stray_signals == 0);

  CHECK(light_test_with([](bool lit) { return std::vector{lit ? 0.007 : 0.25}; }).stray_signals == 40);
  const PhotodiodeResult blind = light_test_with([](bool) { return std::vector<Seconds>(); });
  CHECK(blind.flashes == 5);
  CHECK(blind.delays.empty());
}

}  // namespace
}  // namespace kindred
