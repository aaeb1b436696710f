#include <windows.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cwchar>
#include <utility>

// GCC 12 gives a path's text as UTF-8, but makes a path from text with mbrtowc(), which knows no UTF-8 in this C
// library. The linker puts this in its place.
extern "C" std::size_t __wrap_mbrtowc(wchar_t* letter, const char* bytes, std::size_t size, std::mbstate_t* state) {
  // A letter of four bytes is two wide ones, and each stands for half of the bytes.
  constexpr std::size_t half = 2;
  if (letter == nullptr || bytes == nullptr || state == nullptr) return 0;
  if (*state != 0) {
    *letter = static_cast<wchar_t>(std::exchange(*state, 0));
    return half;
  }
  const int length = size == 0 ? 1 : std::max(1, std::countl_one(static_cast<unsigned char>(*bytes)));
  if (std::cmp_less(size, length)) return static_cast<std::size_t>(-2);
  std::array<wchar_t, 2> wide{};
  const int made = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, length, wide.data(), wide.size());
  if (made == 0) {
    errno = EILSEQ;
    return static_cast<std::size_t>(-1);
  }
  *letter = wide[0];
  *state = wide[1];
  if (made == 2) return half;
  return wide[0] == 0 ? 0 : length;
}
