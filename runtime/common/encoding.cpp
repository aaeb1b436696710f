#include "runtime/common/encoding.hpp"

#include <wx/convauto.h>
#include <wx/string.h>

namespace kindred {

std::string decoded(std::string_view bytes) {
  return wxString(bytes.data(), wxConvAuto(wxFONTENCODING_CP1252), bytes.size()).utf8_string();
}

}  // namespace kindred
