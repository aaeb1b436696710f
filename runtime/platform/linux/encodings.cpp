#include "runtime/platform/encodings.hpp"

#include <openssl/evp.h>
#include <wx/convauto.h>
#include <wx/string.h>

#include <array>
#include <memory>
#include <stdexcept>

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

std::array<unsigned char, 32> sha256(const std::function<std::string_view()>& next) {
  static const EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);  // slower than a short text's sum
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> sum(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  const auto require = [](int result) {
    if (result != 1) throw std::runtime_error("OpenSSL could not compute a checksum.");
  };
  require(EVP_DigestInit_ex(sum.get(), algorithm, nullptr));
  for (std::string_view piece = next(); !piece.empty(); piece = next())
    require(EVP_DigestUpdate(sum.get(), piece.data(), piece.size()));
  std::array<unsigned char, 32> digest{};
  require(EVP_DigestFinal_ex(sum.get(), digest.data(), nullptr));
  return digest;
}

}  // namespace kindred
