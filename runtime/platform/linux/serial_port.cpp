#include "runtime/platform/serial_port.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <string>
#include <system_error>
#include <utility>

#include "runtime/platform/linux/descriptor.hpp"
#include "runtime/platform/serial_faults.hpp"

namespace kindred {
namespace {

std::shared_ptr<Descriptor> open_line(const std::filesystem::path& device, int access, int baud, std::string_view key) {
  const SerialFaults faults{device, key};
  Descriptor port(open(device.c_str(), access | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  if (port.number() < 0) {
    const int error = errno;
    const std::string cause = std::generic_category().message(error);
    if (error != EACCES) throw faults.absent(cause);
    throw faults.other(
        fmt::format(R"(cannot be opened ({}). Add this account to the group "dialout", and log in again.)", cause));
  }
  termios line{};
  if (tcgetattr(port.number(), &line) != 0) throw faults.not_serial();
  cfmakeraw(&line);  // or the code 10 would go out as 13 and 10
  line.c_cflag = (line.c_cflag | CLOCAL | CREAD) & ~(CRTSCTS | CSTOPB);
  line.c_iflag &= ~IXOFF;
  if (cfsetspeed(&line, baud) != 0 || tcsetattr(port.number(), TCSANOW, &line) != 0) throw faults.wrong_rate(baud);
  return std::make_shared<Descriptor>(std::move(port));
}

}  // namespace

SendByte open_serial_port(const std::filesystem::path& device, int baud) {
  return [port = open_line(device, O_WRONLY, baud, "serial")](std::uint8_t byte) {
    return write(port->number(), &byte, 1) == 1;
  };
}

ReceiveByte open_serial_input(const std::filesystem::path& device, int baud) {
  return [port = open_line(device, O_RDONLY, baud, "photodiode")] {
    std::uint8_t byte = 0;
    return read(port->number(), &byte, 1) == 1 ? std::optional(byte) : std::nullopt;
  };
}

}  // namespace kindred
