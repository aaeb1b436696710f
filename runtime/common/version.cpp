#include "runtime/common/version.hpp"

namespace kindred {

std::string_view program_version() { return KINDRED_VERSION; }

}  // namespace kindred
