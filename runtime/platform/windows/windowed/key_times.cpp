#include "runtime/platform/key_times.hpp"

#include <SDL_events.h>
#include <SDL_syswm.h>
#include <windows.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

// Windows stamps a key by a clock that ticks every 16 ms. So a thread that does nothing else hears each key as raw
// input and reads the steady clock, and the coarse stamp only says which press a window's message is about.
namespace kindred {
namespace {

using namespace std::chrono_literals;

// Any other code is a key's scan code.
constexpr unsigned button_down = 0x100;
constexpr unsigned button_up = 0x101;

// Unsigned, so that differences stay right when it wraps round.
std::uint32_t microseconds_of(std::chrono::steady_clock::time_point time) {
  return std::chrono::floor<std::chrono::microseconds>(time).time_since_epoch().count();
}

std::optional<unsigned> code_of(const RAWINPUT& input) {
  if (input.header.dwType == RIM_TYPEKEYBOARD) {
    if ((input.data.keyboard.Flags & RI_KEY_BREAK) != 0) return std::nullopt;
    return input.data.keyboard.MakeCode & 0xFF;
  }
  // Either button, since the user may have swapped them.
  const USHORT buttons = input.data.mouse.usButtonFlags;
  if ((buttons & (RI_MOUSE_LEFT_BUTTON_DOWN | RI_MOUSE_RIGHT_BUTTON_DOWN)) != 0) return button_down;
  if ((buttons & (RI_MOUSE_LEFT_BUTTON_UP | RI_MOUSE_RIGHT_BUTTON_UP)) != 0) return button_up;
  return std::nullopt;
}

std::optional<unsigned> code_of(const SDL_SysWMmsg& message) {
  const UINT kind = message.msg.win.msg;
  if (kind == WM_KEYDOWN || kind == WM_SYSKEYDOWN) return message.msg.win.lParam >> 16 & 0xFF;
  if (kind == WM_LBUTTONDOWN || kind == WM_LBUTTONDBLCLK) return button_down;
  return kind == WM_LBUTTONUP ? std::optional(button_up) : std::nullopt;
}

class Listener {
 public:
  // It hears only what is typed while Kindred is in front.
  void listen() {
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL);
    const HWND window = CreateWindowW(L"Message", nullptr, 0, 0, 0, 0, 0, HWND_MESSAGE, nullptr, nullptr, nullptr);
    const RAWINPUTDEVICE mouse_and_keyboard[]{{1, 2, 0, window}, {1, 6, 0, window}};
    if (window == nullptr || !RegisterRawInputDevices(mouse_and_keyboard, 2, sizeof(RAWINPUTDEVICE))) return;
    for (MSG message; GetMessageW(&message, nullptr, 0, 0) > 0; DispatchMessageW(&message)) {
      if (message.message == WM_INPUT) hear(message, microseconds_of(std::chrono::steady_clock::now()));
    }
  }

  std::optional<std::uint32_t> take(unsigned code, DWORD tick) {
    constexpr DWORD one_tick = 17;
    const auto is_it = [&](const Press& press) {
      return press.code == code && press.tick - tick + one_tick <= 2 * one_tick;
    };
    std::unique_lock lock(mutex_);
    // Both threads wake at the same press, and the window's may be first.
    if (!heard_.wait_for(lock, 2ms, [&] { return std::ranges::any_of(presses_, is_it); })) return std::nullopt;
    const auto found = std::ranges::find_if(presses_, is_it);
    const std::uint32_t stamp = found->stamp;
    presses_.erase(found);
    return stamp;
  }

 private:
  struct Press {
    unsigned code;
    DWORD tick;
    std::uint32_t stamp;
  };

  void hear(const MSG& message, std::uint32_t stamp) {
    RAWINPUT input{};
    UINT size = sizeof input;
    const UINT read =
        GetRawInputData(reinterpret_cast<HRAWINPUT>(message.lParam), RID_INPUT, &input, &size, sizeof input.header);
    const std::optional<unsigned> code = read <= sizeof input ? code_of(input) : std::nullopt;
    if (!code) return;
    const std::scoped_lock lock(mutex_);
    if (presses_.size() == 256) presses_.pop_front();
    presses_.push_back({*code, message.time, stamp});
    heard_.notify_one();
  }

  std::mutex mutex_;
  std::condition_variable heard_;
  std::deque<Press> presses_;
};

// SDL calls this while Windows still knows the message's time, and then queues its copy of the message. The stamp
// travels in that copy's wParam, which nothing else reads.
constexpr WPARAM has_stamp = WPARAM{1} << 32;
int add_stamp(void* listener, SDL_Event* event) {
  const std::optional<unsigned> code = event->type == SDL_SYSWMEVENT ? code_of(*event->syswm.msg) : std::nullopt;
  if (!code) return 0;
  const std::optional<std::uint32_t> stamp = static_cast<Listener*>(listener)->take(*code, GetMessageTime());
  event->syswm.msg->msg.win.wParam = stamp ? has_stamp | *stamp : 0;
  return 0;
}

}  // namespace

void ask_for_key_stamps() {
  static Listener* const listener = [] {
    auto* const lasting = new Listener;  // as long as its thread, which ends with the process
    std::thread(&Listener::listen, lasting).detach();
    return lasting;
  }();
  SDL_DelEventWatch(add_stamp, listener);
  SDL_AddEventWatch(add_stamp, listener);
  SDL_EventState(SDL_SYSWMEVENT, SDL_ENABLE);
}

std::optional<std::uint32_t> key_stamp(const SDL_SysWMEvent& event) {
  if (!code_of(*event.msg) || (event.msg->msg.win.wParam & has_stamp) == 0) return std::nullopt;
  return static_cast<std::uint32_t>(event.msg->msg.win.wParam);
}

std::optional<std::chrono::steady_clock::time_point> time_of_stamp(std::uint32_t stamp,
                                                                   std::chrono::steady_clock::time_point now) {
  const std::chrono::microseconds age(microseconds_of(now) - stamp);
  return age > 1min ? std::nullopt : std::optional(now - age);
}

}  // namespace kindred
