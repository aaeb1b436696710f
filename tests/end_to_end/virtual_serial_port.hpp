#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

namespace kindred::testing {

// The far end of a pseudo-terminal, as the box on a serial cable.
class VirtualSerialPort {
 public:
  VirtualSerialPort() : end_(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)) {
    if (unlockpt(end_) != 0) throw std::runtime_error("There is no pseudo-terminal.");
  }
  ~VirtualSerialPort() { unplug(); }
  VirtualSerialPort(const VirtualSerialPort&) = delete;
  VirtualSerialPort& operator=(const VirtualSerialPort&) = delete;

  [[nodiscard]] std::string path() const { return ptsname(end_); }
  [[nodiscard]] bool send(std::uint8_t byte) const { return write(end_, &byte, 1) == 1; }
  // All that has come so far.
  const std::vector<int>& received() {
    for (std::uint8_t byte = 0; read(end_, &byte, 1) == 1;) received_.push_back(byte);
    return received_;
  }
  void unplug() {
    if (end_ >= 0) close(end_);
    end_ = -1;
  }

 private:
  int end_;
  std::vector<int> received_;
};

}  // namespace kindred::testing
