#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

struct zip;

namespace kindred {

struct UnreadableBook : std::runtime_error {
  explicit UnreadableBook(const std::string& cause = "this is not an .xlsx workbook that can be read")
      : std::runtime_error(cause) {}
};

// The names of elements and attributes come without their prefixes.
struct XmlTag {
  std::string_view name;
  const char** attributes;

  [[nodiscard]] std::string_view operator[](std::string_view attribute) const;  // empty if absent
};

// A workbook's archive of XML files. They are read as streams: a sheet's tree would be tens of times its data's size.
class ZippedXml {
 public:
  using OnOpen = std::function<void(const XmlTag&)>;
  using OnClose = std::function<void(std::string_view name, const std::string& text)>;  // the text since the last tag

  explicit ZippedXml(std::string_view bytes);  // which must outlive it
  void scan(const std::string& file, const OnOpen& on_open, const OnClose& on_close = {}) const;

 private:
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  mutable std::uint64_t unpacked_ = 0;
};

}  // namespace kindred
