#include "runtime/platform/encodings.hpp"

#include <windows.h>
// After windows.h, which they need.
#include <bcrypt.h>
#include <wincrypt.h>

#include <array>
#include <memory>
#include <stdexcept>

namespace kindred {
namespace {

// Empty if the bytes are not in that code page.
std::wstring widened(std::string_view bytes, UINT page, DWORD flags) {
  std::wstring text(bytes.size(), L'\0');
  text.resize(MultiByteToWideChar(page, flags, bytes.data(), bytes.size(), text.data(), text.size()));
  return text;
}

std::wstring from_utf16(std::string_view bytes, bool big_end_first) {
  std::wstring text(bytes.size() % 2 == 0 ? bytes.size() / 2 : 0, L'\0');
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  for (std::size_t i = 0; i < text.size(); ++i)
    text[i] = static_cast<wchar_t>(byte(2 * i + (big_end_first ? 0 : 1)) << 8 | byte(2 * i + (big_end_first ? 1 : 0)));
  return text;
}

std::wstring as_wide(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    return from_utf16(bytes.substr(2), bytes.front() == '\xFE');
  if (bytes.starts_with("\xEF\xBB\xBF")) return widened(bytes.substr(3), CP_UTF8, MB_ERR_INVALID_CHARS);
  std::wstring text = widened(bytes, CP_UTF8, MB_ERR_INVALID_CHARS);
  return text.empty() ? widened(bytes, 1252, 0) : text;
}

}  // namespace

std::string decoded(std::string_view bytes) {
  const std::wstring wide = as_wide(bytes);
  const auto convert = [&](char* to, int room) {
    return WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide.data(), wide.size(), to, room, nullptr, nullptr);
  };
  std::string text(convert(nullptr, 0), '\0');
  convert(text.data(), text.size());
  return text;
}

std::string to_base64(std::string_view bytes) {
  if (bytes.empty()) return {};
  std::string text(bytes.size() / 3 * 4 + 5, '\0');
  DWORD size = text.size();
  if (!CryptBinaryToStringA(reinterpret_cast<const BYTE*>(bytes.data()), bytes.size(),
                            CRYPT_STRING_BASE64 | CRYPT_STRING_NOCRLF, text.data(), &size))
    throw std::runtime_error("Windows could not encode a picture.");
  text.resize(size);
  return text;
}

std::array<unsigned char, 32> sha256(const std::function<std::string_view()>& next) {
  static const BCRYPT_ALG_HANDLE algorithm = [] {
    BCRYPT_ALG_HANDLE opened = nullptr;
    BCryptOpenAlgorithmProvider(&opened, BCRYPT_SHA256_ALGORITHM, nullptr, 0);
    return opened;
  }();
  const auto check = [](NTSTATUS status) {
    if (status != 0) throw std::runtime_error("Windows could not compute a checksum.");
  };
  BCRYPT_HASH_HANDLE made = nullptr;
  check(BCryptCreateHash(algorithm, &made, nullptr, 0, nullptr, 0, 0));
  const std::unique_ptr<void, decltype(&BCryptDestroyHash)> sum(made, BCryptDestroyHash);
  for (std::string_view piece = next(); !piece.empty(); piece = next())
    check(BCryptHashData(sum.get(), reinterpret_cast<UCHAR*>(const_cast<char*>(piece.data())), piece.size(), 0));
  std::array<UCHAR, 32> digest{};
  check(BCryptFinishHash(sum.get(), digest.data(), digest.size(), 0));
  return digest;
}

}  // namespace kindred
