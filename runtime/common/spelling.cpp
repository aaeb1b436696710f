#include "runtime/common/spelling.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "runtime/common/text.hpp"

namespace kindred {

std::string comparable_name(std::string_view name) {
  constexpr int options = UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD;
  utf8proc_uint8_t* folded = nullptr;
  const auto length = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name), &folded,
                                   static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(folded, std::free);
  return length < 0 ? std::string(name) : std::string(folded, folded + length);
}

std::string spelling_key(const std::string& name) {
  const bool needless_decimal = name.ends_with(".0") || name.ends_with(",0");
  return comparable_name(needless_decimal ? name.substr(0, name.size() - 2) : name);
}

std::string without_padding(std::string_view cell) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  std::string text = trimmed(cell);
  while (text.starts_with(no_break_space)) text = trimmed(text.substr(no_break_space.size()));
  while (text.ends_with(no_break_space)) text = trimmed(text.substr(0, text.size() - no_break_space.size()));
  return text;
}

std::string key_in_a_table(std::string_view name) {
  const std::string key = spelling_key(without_padding(name));
  const std::optional<double> number = parse_number(key);
  return number ? fmt::format("{}", *number) : key;
}

}  // namespace kindred
