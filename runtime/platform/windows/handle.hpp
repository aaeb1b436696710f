#pragma once

#include <windows.h>

#include <filesystem>
#include <memory>
#include <system_error>

namespace kindred {

using Handle = std::shared_ptr<void>;

// Owns what CreateFile() or its like returned. It is empty after a failure, and leaves GetLastError() as it was.
inline Handle owned(HANDLE handle) {
  return handle == nullptr || handle == INVALID_HANDLE_VALUE ? nullptr : Handle(handle, CloseHandle);
}

inline std::error_code last_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }

inline void require(bool succeeded, const std::filesystem::path& subject) {
  if (succeeded) return;
  const std::error_code cause = last_error();
  throw std::system_error(cause, subject.string());
}

}  // namespace kindred
