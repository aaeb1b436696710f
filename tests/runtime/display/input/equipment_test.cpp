#include <doctest/doctest.h>
#include <fcntl.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <random>
#include <set>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/display/input/input_devices.hpp"
#include "runtime/display/window/timing_report.hpp"
#include "runtime/drawing/installed_fonts.hpp"
#include "runtime/drawing/text_painter.hpp"
#include "runtime/platform/serial_port.hpp"
#include "tests/support/folders.hpp"

namespace kindred {
namespace {

using doctest::Contains;

// `after` gives the time at which a flip that is asked for at some moment has finished.
SyncResult sync_of(double nominal_rate, const std::function<Seconds(Seconds)>& after) {
  Seconds now = 0;
  return test_sync([&] { return now = after(now); }, [&](Seconds time) { now += time; }, nominal_rate, 200);
}

Seconds next_frame(Seconds now, double rate) { return (std::floor(now * rate) + 1) / rate; }

TEST_CASE("a display that makes flips wait is found synchronised, at its true rate, despite jitter and a stall") {
  for (const double rate : {59.94, 144.0, 240.0}) {
    std::mt19937 random(1);
    std::uniform_real_distribution<Seconds> jitter(1e-5, 3e-4);
    int flips = 0;
    const SyncResult result = sync_of(std::round(rate), [&](Seconds now) {
      return next_frame(now + (++flips == 90 ? 0.04 : 0), rate) + jitter(random);
    });
    CHECK(result.fault == "");
    CHECK(std::abs(1 / result.period - rate) < 0.05);
    CHECK(result.dropped == 1);
  }
}

TEST_CASE("Lab failure: no imitation of vsync passes the sync test") {
  for (const double nominal : {60.0, 0.0}) {
    CHECK(sync_of(nominal, [](Seconds now) { return now + 0.0004; }).fault != "");
    CHECK(sync_of(nominal, [](Seconds now) { return now + 1.0 / 60; }).fault != "");
    Seconds last = 0;  // a driver that sleeps out the rest of a period
    CHECK(sync_of(nominal, [&](Seconds now) { return last = std::max(now, last + 1.0 / 60); }).fault != "");
  }
  CHECK(sync_of(144, [](Seconds now) { return next_frame(now, 60) + 1e-5; }).fault != "");
}

TEST_CASE("drawing that is steady at a display's rate, and then changes speed, does not pass for vsync") {
  for (int percent = 0; percent <= 200; percent += 5) {
    int flips = 0;
    const auto draw = [&](Seconds now) { return now + (++flips <= 206 ? 1 : percent / 100.0) / 60; };
    CHECK(sync_of(60, draw).fault.c_str() == Contains("whenever it is ready"));
  }
}

TEST_CASE("a PC is called fit only when its frames, waits and keys all are") {
  TimingCheck check{.display = {.synchronised = true},
                    .sync = {.flips = 300, .dropped = 1},
                    .wait_errors = {1e-5},
                    .key_delays = {1e-4},
                    .photodiode = PhotodiodeResult{2, {0.004, 0.005}}};
  CHECK(timing_verdict(check).c_str() == Contains("4.5 ms after the onset, SD 0.71 ms"));
  CHECK(timing_verdict(check).c_str() == Contains("This PC is fit"));
  SUBCASE("no sync") { check.display.synchronised = false; }
  SUBCASE("late frames") { check.sync.dropped = 9; }
  SUBCASE("late waits") { check.wait_errors.push_back(0.005); }
  SUBCASE("keys without times") { check.unstamped_keys = 1; }
  SUBCASE("Xwayland") { check.display.driver = "xwayland"; }
  SUBCASE("a missed flash") { check.photodiode->flashes = 3; }
  SUBCASE("signals in the dark") { check.photodiode->stray_signals = 1; }
  SUBCASE("light before its onset") { check.photodiode->delays = {-0.016, -0.016}; }
  SUBCASE("light at uneven delays") { check.photodiode->delays = {0.004, 0.021}; }
  SUBCASE("keys not tried") { check.key_delays.clear(); }
  CHECK(timing_verdict(check).find("This PC is fit") == std::string::npos);
}

#ifdef __linux__
TEST_CASE("every event code reaches a terminal unchanged, and a stuck or unplugged port never blocks") {
  const int far_end = posix_openpt(O_RDWR | O_NOCTTY);
  REQUIRE(unlockpt(far_end) == 0);
  CHECK_THROWS_WITH_AS(open_serial_port(ptsname(far_end), 12345), Contains("usual rate"), InputError);
  const SendByte send = open_serial_port(ptsname(far_end), 115200);
  for (int code = 0; code < 256; ++code) {
    unsigned char received = 0;
    REQUIRE(send(code));
    REQUIRE(read(far_end, &received, 1) == 1);
    CHECK(received == code);
  }
  int taken = 0;
  while (taken < 1'000'000 && send(1)) ++taken;
  CHECK(taken < 1'000'000);
  close(far_end);
  CHECK_FALSE(send(1));

  const testing::ScratchFolder folder;
  CHECK_THROWS_WITH_AS(open_serial_port(folder / "absent", 9600), Contains("Plug the device in"), InputError);
  replace_file(folder / "notes", "kept");
  CHECK_THROWS_WITH_AS(open_serial_port(folder / "notes", 9600), Contains("not a serial port"), InputError);
}
#endif

TEST_CASE("a gamepad's buttons come by name and a button box's by number, once for each press") {
  InputDevices::use_gamepads();
  const SteadyClock clock;
  InputDevices input(clock, [] {});
  const auto keys_from = [&](SDL_JoystickType type) {
    const int index = SDL_JoystickAttachVirtual(type, 0, 4, 0);
    input.wait_until(0);
    SDL_Joystick* const device = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(index));
    REQUIRE(device != nullptr);
    SDL_JoystickSetVirtualButton(device, 1, SDL_PRESSED);
    std::multiset<std::string> keys;
    while (const std::optional<InputEvent> event = input.wait_until(clock.now() + 0.02)) {
      CHECK(std::get<KeyPress>(*event).device == Device::gamepad);
      keys.insert(std::get<KeyPress>(*event).key);
    }
    SDL_JoystickDetachVirtual(index);
    return keys;
  };
  // The second time round, each has been unplugged and is plugged in again.
  for (int round = 0; round < 2; ++round) {
    CHECK(keys_from(SDL_JOYSTICK_TYPE_GAMECONTROLLER).count("b") == 1);
    CHECK(keys_from(SDL_JOYSTICK_TYPE_UNKNOWN).count("2") == 1);
  }
  SDL_Quit();
}

TEST_CASE("a character that no font has is refused, and invisible ones are not") {
  TextPainter painter;
  painter.require_glyphs("Größe\n\u200Fשלום سلام\tПривет");
  CHECK_THROWS_WITH_AS(painter.require_glyphs("a\U0010FFF0"), Contains("U+10FFF0"), InputError);
  CHECK_THROWS_AS(TextPainter({.font = "not a font"}).require_glyphs("a"), InputError);
  TextPainter own_font({.font = read_file(font_with(U'a', true).file)});
  CHECK(own_font.paint("illicit still", {})->w != painter.paint("illicit still", {})->w);
}

TEST_CASE("a PC's profile is optional, and its mistakes are named") {
  const testing::ScratchFolder folder;
  CHECK_FALSE(load_pc_profile(folder / "pc.json").monitor);
  const auto load = [&](std::string_view text) {
    replace_file(folder / "pc.json", text);
    return load_pc_profile(folder / "pc.json");
  };
  const PcProfile profile = load(R"({"monitor-width-cm": 50, "viewing-distance-cm": 57.29, "id-prefix": "B "})");
  CHECK(profile.id_prefix == "B");
  // At 57.3 cm, one degree is one centimetre.
  CHECK(profile.monitor->share_of_width(1) * 50 == doctest::Approx(1).epsilon(0.001));
  CHECK_THROWS_WITH_AS(load(R"({"monitor-width-cm": 50})"), Contains("viewing-distance-cm"), InputError);
  CHECK_THROWS_WITH_AS(load(R"({"backup-folder": "copies"})"), Contains("whole path"), InputError);

  CHECK_FALSE(load(R"({"serial-baud": 9600})").trigger_box.reset);
  CHECK(load(R"({"trigger-box": "brain-products-triggerbox"})").trigger_box.reset);
  CHECK(load(R"({"trigger-box": "neurospec-mmbt-s"})").serial_baud == 9600);
  const PcProfile tuned =
      load(R"({"trigger-box": "cedrus-stimtracker", "serial-baud": 19200, "code-pulse-ms": 5, "code-gap-ms": 2})");
  CHECK((tuned.trigger_box.xid && tuned.serial_baud == 19200 && tuned.trigger_box.pulse == 0.005 &&
         tuned.trigger_box.gap == 0.002));
  CHECK_THROWS_WITH_AS(load(R"({"trigger-box": "cedrus"})"), Contains("cedrus-stimtracker"), InputError);
  CHECK_THROWS_WITH_AS(load(R"({"trigger-box": "biosemi-usb", "code-pulse-ms": 2})"), Contains("its own pulse"),
                       InputError);
}

}  // namespace
}  // namespace kindred
