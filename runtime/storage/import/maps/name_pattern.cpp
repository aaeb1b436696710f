#include "runtime/storage/import/maps/name_pattern.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "runtime/common/text.hpp"

namespace kindred {
namespace {

// For each length, whether that much of the text fits the pattern. Letter case makes no difference.
std::vector<bool> fitting_lengths(const std::string& pattern, const std::string& text) {
  const std::string lower = ascii_lower(text);
  std::vector<bool> fits(text.size() + 1);
  fits[0] = true;
  for (const char wanted : ascii_lower(pattern)) {
    std::vector<bool> next(fits.size());
    for (std::size_t length = 0; length < next.size(); ++length) {
      next[length] = wanted == '*' ? fits[length] || (length > 0 && next[length - 1])
                                   : length > 0 && fits[length - 1] && lower[length - 1] == wanted;
    }
    fits = std::move(next);
  }
  return fits;
}

}  // namespace

std::optional<std::string> marked_part(std::string pattern, std::string text, WholePart whole) {
  std::ranges::replace(pattern, '\\', '/');
  std::ranges::replace(text, '\\', '/');
  const std::string before = pattern.substr(0, pattern.find("{}"));
  const std::string after = pattern.substr(before.size() + 2);
  const std::vector<bool> heads = fitting_lengths(before, text);
  const std::vector<bool> tails = fitting_lengths({after.rbegin(), after.rend()}, {text.rbegin(), text.rend()});

  const auto inside = [&](std::size_t at) {
    const auto letter = static_cast<unsigned char>(text[at]);
    return whole == WholePart::number ? std::isdigit(letter) != 0 : letter >= 0x80 || std::isalnum(letter) != 0;
  };
  const auto cuts = [&](std::size_t at) { return at > 0 && at < text.size() && inside(at - 1) && inside(at); };
  std::optional<std::string> shortest;
  std::optional<std::size_t> start;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const bool can_end = tails[text.size() - at] && !(after.starts_with('*') && cuts(at));
    if (start && can_end && (!shortest || at - *start < shortest->size())) shortest = text.substr(*start, at - *start);
    const bool opens_part = at < text.size() && !cuts(at) && inside(at);
    if (heads[at] && (opens_part || !before.ends_with('*'))) start = at;
  }
  if (!shortest && !before.ends_with('*') && !after.starts_with('*') && fits_pattern(before + after, text)) return "";
  return shortest;
}

bool fits_pattern(const std::string& pattern, const std::string& text) { return fitting_lengths(pattern, text).back(); }

}  // namespace kindred
