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

// What is wrong, or nothing once the line is set up.
std::string set_up_line(int descriptor, int baud) {
  if (descriptor < 0) {
    const char* const remedy = errno == EACCES ? "Add this account to the group \"dialout\", and log in again."
                                               : "Plug the device in, or correct \"serial-port\" in this PC's profile.";
    return fmt::format("cannot be opened ({}). {}", std::generic_category().message(errno), remedy);
  }
  termios line{};
  if (tcgetattr(descriptor, &line) != 0) return "is not a serial port. Correct \"serial-port\" in this PC's profile.";
  cfmakeraw(&line);  // or the code 10 would go out as 13 and 10
  line.c_cflag = (line.c_cflag | CLOCAL) & ~(CRTSCTS | CSTOPB);
  line.c_iflag &= ~IXOFF;
  if (cfsetspeed(&line, baud) != 0 || tcsetattr(descriptor, TCSANOW, &line) != 0) {
    return fmt::format("cannot run at {} baud. Set \"serial-baud\" to a usual rate, such as 9600 or 115200.", baud);
  }
  return {};
}

}  // namespace

SendByte open_serial_port(const std::filesystem::path& device, int baud) {
  const auto port = std::make_shared<Descriptor>(open(device.c_str(), O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  if (const std::string fault = set_up_line(port->number(), baud); !fault.empty())
    throw InputError(fmt::format("{}: {}", device.string(), fault));
  return [port](std::uint8_t byte) { return write(port->number(), &byte, 1) == 1; };
}

}  // namespace kindred
