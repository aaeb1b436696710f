#pragma once

#include <windows.h>

#include "runtime/platform/system.hpp"

namespace kindred {

// As run_self(), for any program. `stream` is STD_OUTPUT_HANDLE or STD_ERROR_HANDLE, and says which is kept.
ChildExit run_program(const std::filesystem::path& program, const std::vector<std::string>& arguments, DWORD stream,
                      const std::function<void(std::string_view)>& waiting);

}  // namespace kindred
