#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

namespace kindred {

// Sends one byte, and never waits. False if the port is gone or its buffer is full.
using SendByte = std::function<bool(std::uint8_t)>;

// With 8 data bits, no parity, one stop bit and no flow control. The port is open for as long as the result lives.
// Throws InputError, with the remedy, if it cannot be opened as such.
SendByte open_serial_port(const std::filesystem::path& device, int baud);

// The next byte that has arrived, if any. It never waits.
using ReceiveByte = std::function<std::optional<std::uint8_t>()>;
// Likewise, for the port that a PC's profile names as "photodiode-port".
ReceiveByte open_serial_input(const std::filesystem::path& device, int baud);

}  // namespace kindred
