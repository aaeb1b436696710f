#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kindred {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

std::string trimmed(std::string_view text);
std::string ascii_lower(std::string_view text);
// In bytes, of UTF-8; 0 if there is none.
std::size_t start_of_last_character(std::string_view text);
// The trimmed pieces between separators; none for blank text.
std::vector<std::string> split(std::string_view text, char separator);
// The place of a name among those seen so far, which it joins if it is new.
std::size_t place_among(std::vector<std::string>& names, const std::string& name);
// A finite number with a decimal point, whatever the locale; nothing unless the whole text is one.
std::optional<double> parse_number(std::string_view text);
std::string counted(double count, std::string_view noun);  // "1 trial", "10,000 shuffles"
// Whether one name could be the other mistyped. Short names and numbered ones never could: A and B, test1 and test2.
bool could_be_slip(std::string_view typed, std::string_view meant);
// A sentence for an error message: the closest choice if `typed` looks like a slip for it, otherwise all of them.
std::string suggestion(std::string_view typed, std::span<const std::string> choices);

}  // namespace kindred
