#pragma once

#include <cstdint>
#include <filesystem>

namespace kindred {

// A serial line for sending single bytes: 8 data bits, no parity, one stop bit, no flow control.
class SerialPort {
 public:
  // Throws InputError, with the remedy, if it cannot be opened as such.
  SerialPort(const std::filesystem::path& device, int baud);
  ~SerialPort();
  SerialPort(const SerialPort&) = delete;
  SerialPort& operator=(const SerialPort&) = delete;

  // Never waits. False if the port is gone or its buffer is full.
  [[nodiscard]] bool send(std::uint8_t byte) const;

 private:
  int descriptor_;
};

}  // namespace kindred
