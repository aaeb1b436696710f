#include <SDL.h>
#include <doctest/doctest.h>

#include <csignal>
#include <cstring>
#include <tuple>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"
#include "runtime/display/input/keyboard.hpp"
#include "runtime/display/window/participant_window.hpp"
#include "tests/end_to_end/virtual_desktop.hpp"
#include "tests/end_to_end/virtual_serial_port.hpp"

namespace kindred::testing {
namespace {

// X key codes.
constexpr unsigned code_of_1 = 10;
constexpr unsigned code_of_q = 24;
constexpr unsigned code_of_f = 41;
constexpr unsigned code_of_shift = 50;
constexpr unsigned code_of_caps_lock = 66;
constexpr unsigned code_of_num_lock = 77;
constexpr unsigned code_of_keypad_1 = 87;

// A real window of this process, on a desktop of its own.
struct LabPc {
  explicit LabPc(const std::string& layout = "us", const std::vector<std::string>& screens = {"800x600"})
      : desktop(screens) {
    desktop.host_own_windows();
    REQUIRE(Process({"setxkbmap", layout}, desktop.display()).wait() == 0);
  }

  void open(const WindowOptions& options = {}, const Equipment& equipment = {}) {
    window.reset();
    window.emplace(StimulusSets{load_stimulus_set(resource_folder() / "assets/stimuli/animal")}, options);
    window->set_up({.equipment = equipment}, {});
  }

  void focus() {
    desktop.set_focus(true);
    wait_until("the focus", [&] { return !window->input().wait_until(0) && SDL_GetKeyboardFocus() != nullptr; });
  }

  InputEvent next() { return window->input().wait_until(window->clock().now() + 60).value(); }

  std::string tap(unsigned code) {
    desktop.set_key(code, true);
    desktop.set_key(code, false);
    return std::get<KeyPress>(next()).key;
  }

  VirtualDesktop desktop;
  std::optional<ParticipantWindow> window;
};

TEST_CASE("Lab failure: layouts, Caps Lock, Shift and the keypad give the same response, under the key's own name") {
  for (const auto& [layout, f_label, q_label] :
       {std::tuple{"us", "F", "Q"}, {"fr", "F", "A"}, {"ru", "F / А", "Q / Й"}}) {
    INFO(std::string(layout));
    LabPc pc(layout);
    pc.open();
    pc.focus();
    const auto check_keys = [&] {
      CHECK(pc.tap(code_of_f) == "f");
      CHECK(pc.tap(code_of_q) == "q");
      CHECK(pc.tap(code_of_1) == "1");
      CHECK(pc.tap(code_of_keypad_1) == "1");
    };
    check_keys();
    for (const unsigned lock : {code_of_caps_lock, code_of_num_lock}) {
      pc.tap(lock);
      check_keys();
    }
    pc.desktop.set_key(code_of_shift, true);
    pc.next();
    check_keys();
    CHECK(printed_on_key("f") == f_label);
    CHECK(printed_on_key("q") == q_label);
    CHECK(printed_on_key("1") == "1");
  }
}

TEST_CASE("Lab failure: a key held for seconds, and repeated by the X server, is one press") {
  int repeats = 0;
  LabPc pc;
  pc.open();
  pc.focus();
  SDL_AddEventWatch(
      [](void* count, SDL_Event* event) {
        return *static_cast<int*>(count) += event->type == SDL_KEYDOWN ? event->key.repeat : 0;
      },
      &repeats);
  pc.desktop.set_key(code_of_f, true);
  CHECK(std::get<KeyPress>(pc.next()).key == "f");
  wait_until("the key's repeats", [&] {
    REQUIRE_FALSE(pc.window->input().wait_until(0).has_value());
    return repeats >= 40;
  });
  pc.desktop.set_key(code_of_f, false);
  CHECK(pc.tap(code_of_q) == "q");
}

TEST_CASE("a key keeps its own time while the program is busy") {
  LabPc pc;
  pc.open();
  pc.focus();
  const Clock& clock = pc.window->clock();
  const Seconds before = clock.now();
  pc.desktop.press({"f"});
  const Seconds after = clock.now();
  wait_until("a stall's end", [&] { return clock.now() > after + 0.1; });
  const Seconds time = std::get<KeyPress>(pc.next()).time;
  CHECK(time > before - 0.002);
  CHECK(time < after + 0.001);
}

TEST_CASE("Lab failure: a real window reports that it lost the focus, and Escape") {
  LabPc pc;
  pc.open();
  pc.focus();
  pc.desktop.set_focus(false);
  CHECK((pc.next() == InputEvent(Command::focus_lost)));
  pc.focus();
  pc.desktop.press({"Escape"});
  CHECK((pc.next() == InputEvent(Command::pause)));
}

TEST_CASE(
    "Lab failure: on a second display with finer pixels, or in a window, the stimulus keeps its size in degrees") {
  LabPc pc("us", {"640x480", "1280x960"});
  const Monitor monitor{.width_cm = 40, .viewing_distance_cm = 57.15};  // 10 degrees are 10 cm
  for (const bool windowed : {false, true}) {
    for (const int display : {1, 2}) {
      pc.open({.windowed = windowed, .profile = {.monitor = monitor, .display = display}}, {.stimulus_degrees = 10});
      CHECK(pc.window->description().stimulus_pixels == 160 * display);
    }
  }
  const auto set_up = [&](double degrees) { pc.window->set_up({.equipment = {.stimulus_degrees = degrees}}, {}); };
  CHECK_THROWS_WITH_AS(set_up(30), doctest::Contains("does not fit"), InputError);
  CHECK_THROWS_WITH_AS(pc.open({}, {.stimulus_degrees = 10}), doctest::Contains("monitor-width-cm"), InputError);
  CHECK_THROWS_WITH_AS(pc.open({.profile = {.display = 3}}), doctest::Contains("1280 by 960"), InputError);
}

TEST_CASE("Lab failure: a display without vsync is marked unsynchronised") {
  LabPc pc;
  pc.open();
  CHECK_FALSE(pc.window->display().refresh().synchronised);
  CHECK_FALSE(to_json(pc.window->description()).at("synchronised").boolean());
  CHECK(pc.window->description().sync_fault != "");
}

TEST_CASE("a click on an option is its key, and the photodiode's patch is on the screen when the flip returns") {
  LabPc pc;
  pc.open({}, {.mouse = true});
  for (const bool lit : {true, false}) {
    pc.window->display().show({screen::Prompt{"?", {{"f", "Hill"}, {"j", "Lake"}}}, screen::Patch{lit}});
    CHECK(pc.desktop.colour_at(10, 10) == (lit ? 0xFFFFFF : 0));
  }
  for (const auto& [x, y, key] : {std::tuple{292, 500, "f"}, {508, 550, "j"}, {400, 200, "click"}}) {
    pc.desktop.click(x, y);
    const KeyPress click = std::get<KeyPress>(pc.next());
    CHECK(click.key == key);
    CHECK(click.device == Device::mouse);
  }
  CHECK_THROWS_WITH_AS(pc.open({}, {.event_codes = EventCodes{}}), doctest::Contains("serial-port"), InputError);
}

TEST_CASE("the experimenter's form insists on valid values, and a notice can be cancelled") {
  LabPc pc;
  pc.open();
  pc.focus();
  const auto type = [&](const std::string& keys) {
    for (const std::string& key : split(keys, ' ')) pc.desktop.press({key});
  };
  const FieldCheck check = [](std::size_t field, const std::string& value) {
    return field == 0 && !parse_number(value) ? "Give a number." : "";
  };
  type("Down Return x Return BackSpace 2 3 Return BackSpace e space Return");
  CHECK((pc.window->ask("Intake", {{"Age"}, {"Experimenter", "Zoë"}}, check) == std::vector<std::string>{"23", "Zoe"}));
  type("Escape space Return space Escape");
  CHECK_FALSE(pc.window->ask("Intake", {{"Age"}}, check).has_value());
  CHECK(pc.window->confirm("Changed", "Go on?"));
  CHECK_FALSE(pc.window->confirm("Changed", "Go on?"));
}

TEST_CASE("Lab failure: a button box that is plugged in before or during a form or a notice works after it") {
  LabPc pc;
  pc.open();
  pc.focus();
  CHECK_FALSE(pc.window->lacks_button_box());
  pc.window->set_up({.continue_button = "2"}, {});
  for (const bool form : {true, false}) {
    CHECK(pc.window->lacks_button_box());
    const int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_UNKNOWN, 0, 4, 0);
    CHECK_FALSE(pc.window->lacks_button_box());
    pc.desktop.press({"Return"});
    const FieldCheck any = [](std::size_t, const std::string&) { return ""; };
    CHECK((form ? pc.window->ask("Intake", {{"Age"}}, any).has_value() : pc.window->confirm("Changed", "Go on?")));
    pc.window->input().wait_until(0);
    SDL_Joystick* const box = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(index));
    REQUIRE(box != nullptr);
    SDL_JoystickSetVirtualButton(box, 1, SDL_PRESSED);
    std::vector<std::string> keys;
    while (const auto event = pc.window->input().wait_until(0)) keys.push_back(std::get<KeyPress>(*event).key);
    CHECK(std::ranges::count(keys, "2") == 1);
    SDL_JoystickDetachVirtual(index);
  }
}

TEST_CASE("kindred timing hears a photodiode through a key or a serial port") {
  const ScratchFolder settings;
  const VirtualSerialPort sensor;
  std::string heard = "a key";
  SUBCASE("a key") {}
  SUBCASE("a serial port") {
    heard = sensor.path();
    replace_file(settings / "kindred/pc.json", Json::object({{"photodiode-port", heard}}).compact());
  }
  VirtualDesktop desktop({"400x300"});
  Process timing({"XDG_CONFIG_HOME=" + settings.path().string(), kindred_command({}).front(), "timing", "--photodiode",
                  "--data", settings.path()},
                 desktop.display());
  bool flashing = false;
  bool was_lit = false;
  wait_until("the verdict", [&] {
    const bool lit = desktop.colour_at(5, 5) == 0xFFFFFF;
    flashing = flashing || lit;
    if (!flashing) desktop.press({"Return"});
    if (lit && !was_lit && heard == "a key") desktop.press({"1"});
    if (lit && !was_lit && heard != "a key") CHECK(sensor.send(1));
    was_lit = lit;
    return !timing.running();
  });
  const std::string output = timing.output();
  const std::size_t after_count = output.find(" of 40 flashes seen, through " + heard);
  REQUIRE_MESSAGE(after_count != std::string::npos, output);
  CHECK(std::stoi(output.substr(after_count - 2, 2)) >= 10);  // a busy machine misses some
  CHECK(read_file(*std::filesystem::directory_iterator(settings / "timing-checks")).c_str() ==
        doctest::Contains("ms after the onset"));
}

TEST_CASE("kindred timing finds a virtual display unfit, and a signal stops it") {
  const ScratchFolder settings;
  VirtualDesktop desktop({"400x300"});
  Process timing({"env", "XDG_CONFIG_HOME=" + settings.path().string(), kindred_command({}).front(), "timing", "--data",
                  settings.path()},
                 desktop.display());
  SUBCASE("to its end") {
    wait_until("the verdict", [&] {
      desktop.press({"space"});
      return !timing.running();
    });
    for (const char* words : {"not fit", "not locked", "timed by the system", "software's share"}) {
      CHECK(timing.output().c_str() == doctest::Contains(words));
    }
    const std::string report = read_file(*std::filesystem::directory_iterator(settings / "timing-checks"));
    for (const char* words : {"not fit", "not locked", "timed by the system"}) {
      CHECK(report.c_str() == doctest::Contains(words));
    }
  }
  for (const int signal : {SIGINT, SIGTERM}) {
    SUBCASE(strsignal(signal)) {
      wait_until("the window", [&] { return desktop.colours_in_window("Kindred") > 10; });
      timing.signal(signal);
      CHECK(timing.wait() == 1);
      CHECK(timing.errors().c_str() == doctest::Contains("was stopped"));
    }
  }
}

}  // namespace
}  // namespace kindred::testing
