#include "runtime/data/details.hpp"

#include <algorithm>

namespace kindred {
namespace {

// A length is a sum of bytes, of which all but the last are this.
constexpr unsigned char more_length = 255;

std::string packed(const Details& details, std::string Details::value_type::* part) {
  std::string bytes;
  for (const auto& detail : details) {
    const std::string& text = detail.*part;
    bytes.append(text.size() / more_length, static_cast<char>(more_length));
    bytes += static_cast<char>(text.size() % more_length);
    bytes += text;
  }
  bytes.shrink_to_fit();
  return bytes;
}

std::string_view take_packed(std::string_view& bytes) {
  std::size_t length = 0;
  for (unsigned char part = more_length; part == more_length; bytes.remove_prefix(1)) {
    part = bytes.front();
    length += part;
  }
  const std::string_view text = bytes.substr(0, length);
  bytes.remove_prefix(length);
  return text;
}

}  // namespace

PackedDetails::PackedDetails(const Details& details)
    : names_(packed(details, &Details::value_type::first)), values_(packed(details, &Details::value_type::second)) {}

Details PackedDetails::unpacked() const {
  Details details;
  for (std::string_view names = *names_, values = values_; !names.empty();)
    details.emplace_back(take_packed(names), take_packed(values));
  return details;
}

std::string_view PackedDetails::value_of(std::string_view name) const {
  for (std::string_view names = *names_, values = values_; !names.empty();) {
    const std::string_view value = take_packed(values);
    if (take_packed(names) == name) return value;
  }
  return {};
}

void PackedDetails::emplace_back(std::string_view name, std::string_view value) {
  Details details = unpacked();
  details.emplace_back(name, value);
  *this = details;
}

std::string detail_named(const Details& details, std::string_view name) {
  const auto found = std::ranges::find(details, name, &Details::value_type::first);
  return found == details.end() ? "" : found->second;
}

}  // namespace kindred
