#include "runtime/platform/serial_port.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <string>
#include <system_error>

#include "models/core/errors.hpp"
#include "runtime/platform/linux/descriptor.hpp"

namespace kindred {
namespace {

// What is wrong, or nothing once the line is set up. The profile's keys for this port begin with `key`.
std::string set_up_line(int descriptor, int baud, std::string_view key) {
  if (descriptor < 0) {
    const int error = errno;
    const std::string remedy =
        error == EACCES ? "Add this account to the group \"dialout\", and log in again."
                        : fmt::format("Plug the device in, or correct \"{}-port\" in this PC's profile.", key);
    return fmt::format("cannot be opened ({}). {}", std::generic_category().message(error), remedy);
  }
  termios line{};
  if (tcgetattr(descriptor, &line) != 0)
    return fmt::format("is not a serial port. Correct \"{}-port\" in this PC's profile.", key);
  cfmakeraw(&line);  // or the code 10 would go out as 13 and 10
  line.c_cflag = (line.c_cflag | CLOCAL | CREAD) & ~(CRTSCTS | CSTOPB);
  line.c_iflag &= ~IXOFF;
  if (cfsetspeed(&line, baud) != 0 || tcsetattr(descriptor, TCSANOW, &line) != 0) {
    return fmt::format("cannot run at {} baud. Set \"{}-baud\" to a usual rate, such as 9600 or 115200.", baud, key);
  }
  return {};
}

std::shared_ptr<Descriptor> open_line(const std::filesystem::path& device, int access, int baud, std::string_view key) {
  auto port = std::make_shared<Descriptor>(open(device.c_str(), access | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  if (const std::string fault = set_up_line(port->number(), baud, key); !fault.empty())
    throw InputError(fmt::format("{}: {}", device.string(), fault));
  return port;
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
