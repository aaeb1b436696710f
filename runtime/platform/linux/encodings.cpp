#include "runtime/platform/encodings.hpp"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <wx/convauto.h>
#include <wx/string.h>

#include <array>

namespace kindred {

std::string decoded(std::string_view bytes) {
  // A damaged file is the reader's to report, not a fault of the library's.
  [[maybe_unused]] static const bool quiet = wxSetAssertHandler(nullptr) != nullptr;
  return wxString(bytes.data(), wxConvAuto(wxFONTENCODING_CP1252), bytes.size()).utf8_string();
}

std::string to_base64(std::string_view bytes) {
  std::string text(bytes.size() / 3 * 4 + 5, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size())));
  return text;
}

std::array<unsigned char, 32> sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return digest;
}

}  // namespace kindred
