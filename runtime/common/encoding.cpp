#include "runtime/common/encoding.hpp"

#include <wx/convauto.h>
#include <wx/string.h>

namespace kindred {

std::string decoded(std::string_view bytes) {
  // A damaged file is the reader's to report, not a fault of the library's.
  [[maybe_unused]] static const bool quiet = wxSetAssertHandler(nullptr) != nullptr;
  return wxString(bytes.data(), wxConvAuto(wxFONTENCODING_CP1252), bytes.size()).utf8_string();
}

}  // namespace kindred
