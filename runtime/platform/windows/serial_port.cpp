#include "runtime/platform/serial_port.hpp"

#include <array>
#include <string>

#include "runtime/platform/serial_faults.hpp"
#include "runtime/platform/windows/handle.hpp"

namespace kindred {
namespace {

Handle open_line(const std::filesystem::path& device, DWORD flags, int baud, std::string_view key) {
  const SerialFaults faults{device, key};
  // Without this prefix, only COM1 to COM9 are found.
  const std::wstring name = (device.has_parent_path() ? L"" : LR"(\\.\)") + device.native();
  Handle port =
      owned(CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING, flags, nullptr));
  if (!port) {
    if (GetLastError() == ERROR_ACCESS_DENIED)
      throw faults.other("is in use. Close the other program that has it open.");
    const std::error_code cause = last_error();
    throw faults.absent(cause.message());
  }
  DCB line{.DCBlength = sizeof line};
  if (!GetCommState(port.get(), &line)) throw faults.not_serial();
  line.BaudRate = baud;
  line.ByteSize = 8;
  line.Parity = NOPARITY;
  line.StopBits = ONESTOPBIT;
  line.fParity = line.fOutxCtsFlow = line.fOutxDsrFlow = line.fDsrSensitivity = FALSE;
  line.fOutX = line.fInX = line.fNull = line.fErrorChar = line.fAbortOnError = FALSE;
  line.fDtrControl = DTR_CONTROL_ENABLE;
  line.fRtsControl = RTS_CONTROL_ENABLE;
  // A read returns at once, and a byte that has not gone after a tenth of a second is given up.
  COMMTIMEOUTS waits{.ReadIntervalTimeout = MAXDWORD, .WriteTotalTimeoutConstant = 100};
  if (!SetCommState(port.get(), &line) || !SetCommTimeouts(port.get(), &waits)) throw faults.wrong_rate(baud);
  return port;
}

// An ordinary write waits until the byte has gone. These go on in the background, each with a place of its own.
class Sender {
 public:
  explicit Sender(Handle port) : port_(std::move(port)) {}
  Sender(const Sender&) = delete;
  ~Sender() {
    for (const Write& write : writes_) {
      while (write.is_pending()) SleepEx(1, TRUE);
    }
  }

  bool send(std::uint8_t byte) {
    Write& write = writes_[sent_ % writes_.size()];
    if (write.is_pending()) return false;
    write = {.byte = byte};
    if (WriteFile(port_.get(), &write.byte, 1, nullptr, &write.state) || GetLastError() == ERROR_IO_PENDING) {
      ++sent_;
      return true;
    }
    write = {};
    return false;
  }

 private:
  struct Write {
    OVERLAPPED state{};
    std::uint8_t byte = 0;

    [[nodiscard]] bool is_pending() const { return !HasOverlappedIoCompleted(&state); }
  };

  Handle port_;
  std::array<Write, 16> writes_;
  std::size_t sent_ = 0;
};

}  // namespace

SendByte open_serial_port(const std::filesystem::path& device, int baud) {
  const auto sender = std::make_shared<Sender>(open_line(device, FILE_FLAG_OVERLAPPED, baud, "serial"));
  return [sender](std::uint8_t byte) { return sender->send(byte); };
}

ReceiveByte open_serial_input(const std::filesystem::path& device, int baud) {
  return [port = open_line(device, 0, baud, "photodiode")] {
    std::uint8_t byte = 0;
    DWORD count = 0;
    return ReadFile(port.get(), &byte, 1, &count, nullptr) && count == 1 ? std::optional(byte) : std::nullopt;
  };
}

}  // namespace kindred
