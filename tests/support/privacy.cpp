#include "tests/support/privacy.hpp"

#ifdef _WIN32
#include <windows.h>
// After windows.h, which they need.
#include <aclapi.h>
#include <sddl.h>
#endif

namespace kindred::testing {

#ifdef _WIN32
// Nothing is granted to everyone, to signed-in users, or to the group of users.
bool is_private(const std::filesystem::path& path) {
  PSECURITY_DESCRIPTOR security = nullptr;
  char* text = nullptr;
  GetNamedSecurityInfoW(path.c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, nullptr, nullptr, nullptr, nullptr,
                        &security);
  ConvertSecurityDescriptorToStringSecurityDescriptorA(security, SDDL_REVISION_1, DACL_SECURITY_INFORMATION, &text,
                                                       nullptr);
  const std::string rights = text != nullptr ? text : "";
  LocalFree(text);
  LocalFree(security);
  const auto has = [&](const char* part) { return rights.find(part) != std::string::npos; };
  return has("(A;") && !has(";WD)") && !has(";AU)") && !has(";BU)");
}
#else
bool is_private(const std::filesystem::path& path) {
  using std::filesystem::perms;
  return (status(path).permissions() & (perms::group_all | perms::others_all)) == perms::none;
}
#endif

}  // namespace kindred::testing
