#include "runtime/common/names.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <ranges>
#include <vector>

#include "models/core/errors.hpp"

namespace kindred {
namespace {

// At four bytes a character, this leaves room for the session's ID in a 255-byte folder name.
constexpr std::size_t max_name_length = 50;

struct Character {
  std::string_view bytes;
  utf8proc_category_t category;  // a byte that is not UTF-8 counts as a control character

  [[nodiscard]] bool is_control() const { return category == UTF8PROC_CATEGORY_CC; }
  [[nodiscard]] bool is_blank() const {
    return (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP) || category == UTF8PROC_CATEGORY_CF ||
           bytes == "\t" || bytes == "\r" || bytes == "\n";
  }
  [[nodiscard]] bool is_alphanumeric() const {
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
  }
};

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

std::vector<Character> characters_of(std::string_view text) {
  std::vector<Character> characters;
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto length = utf8proc_iterate(bytes_of(text), std::ssize(text), &code);
    characters.push_back(length > 0 ? Character{text.substr(0, length), utf8proc_category(code)}
                                    : Character{text.substr(0, 1), UTF8PROC_CATEGORY_CC});
    text.remove_prefix(characters.back().bytes.size());
  }
  return characters;
}

}  // namespace

std::string checked_participant_id(std::string_view typed) {
  std::vector<Character> characters = characters_of(typed);
  while (!characters.empty() && characters.back().is_blank()) characters.pop_back();
  if (characters.empty()) throw InputError("The participant's ID is empty. Give one, such as --participant P01.");
  characters.erase(characters.begin(), std::ranges::find_if_not(characters, &Character::is_blank));
  if (std::ranges::any_of(characters, &Character::is_control)) {
    throw InputError("The participant's ID holds a tab, a line break or bytes that are not text. Type it again.");
  }
  if (characters.size() > max_name_length) {
    throw InputError(fmt::format("The participant's ID has {} characters. Use one of at most {}.", characters.size(),
                                 max_name_length));
  }
  return {characters.front().bytes.begin(), characters.back().bytes.end()};
}

std::string safe_folder_name(std::string_view name) {
  std::string safe;
  const std::vector<Character> characters = characters_of(name);
  for (const Character& character : characters | std::views::take(max_name_length)) {
    safe += character.is_alphanumeric() || character.bytes == "-" ? character.bytes : "_";
  }
  return safe;
}

}  // namespace kindred
