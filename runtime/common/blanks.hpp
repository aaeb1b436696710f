#pragma once

#include <map>
#include <string>
#include <string_view>

namespace kindred {

// `text` with `value` in place of every "{blank}".
inline std::string filled_in(std::string text, std::string_view blank, std::string_view value) {
  const std::string mark = '{' + std::string(blank) + '}';
  for (auto at = text.find(mark); at != std::string::npos; at = text.find(mark, at + value.size())) {
    text.replace(at, mark.size(), value);
  }
  return text;
}

// A Choice::key as a keyboard shows it: "F", "Space".
inline std::string key_label(std::string key) {
  if (!key.empty() && key[0] >= 'a' && key[0] <= 'z') key[0] += 'A' - 'a';
  return key;
}

// The same, unless the study has its own name for that key.
inline std::string key_label(const std::string& key, const std::map<std::string, std::string>& names) {
  return names.contains(key) ? names.at(key) : key_label(key);
}

}  // namespace kindred
