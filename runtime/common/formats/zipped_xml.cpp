#include "runtime/common/formats/zipped_xml.hpp"

#include <expat.h>
#include <zip.h>

#include <array>
#include <exception>
#include <utility>

namespace kindred {
namespace {

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

void add_unpacked(std::uint64_t& total, std::uint64_t bytes) {
  constexpr std::uint64_t most = std::uint64_t{2} << 30U;
  if (bytes > most - total) throw UnreadableBook("it unpacks to more than the limit of 2 GiB");
  total += bytes;
}

struct XmlScan {
  const ZippedXml::OnOpen& on_open;
  const ZippedXml::OnClose& on_close;
  std::string text;
  std::exception_ptr failure;
};

// An exception must not pass through Expat, which is C.
void step_of_scan(void* state, const auto& step) {
  XmlScan& scan = *static_cast<XmlScan*>(state);
  try {
    if (!scan.failure) step(scan);
  } catch (...) {
    scan.failure = std::current_exception();
  }
}

void tag_opened(void* state, const char* name, const char** attributes) {
  step_of_scan(state, [&](XmlScan& scan) {
    scan.text.clear();
    scan.on_open({without_prefix(name), attributes});
  });
}

void tag_closed(void* state, const char* name) {
  step_of_scan(state, [&](XmlScan& scan) {
    if (scan.on_close) scan.on_close(without_prefix(name), scan.text);
    scan.text.clear();
  });
}

void text_met(void* state, const char* text, int size) {
  step_of_scan(state, [&](XmlScan& scan) {
    if (scan.text.append(text, size).size() > 1U << 24) throw UnreadableBook();
  });
}

}  // namespace

std::string_view XmlTag::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (without_prefix(pair[0]) == attribute) return pair[1];
  }
  return {};
}

ZippedXml::ZippedXml(std::string_view bytes) : archive_(nullptr, zip_discard) {
  zip_source_t* const source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
  if (!archive_) {
    zip_source_free(source);  // which the archive would have owned
    throw UnreadableBook();
  }
  std::uint64_t stated = 0;
  zip_stat_t part{};
  for (zip_uint64_t i = 0; zip_stat_index(archive_.get(), i, 0, &part) == 0; ++i) add_unpacked(stated, part.size);
}

void ZippedXml::scan(const std::string& file, const OnOpen& on_open, const OnClose& on_close) const {
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> input(zip_fopen(archive_.get(), file.c_str(), ZIP_FL_NOCASE),
                                                                zip_fclose);
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr), XML_ParserFree);
  if (!input || !parser) throw UnreadableBook();
  XmlScan state{on_open, on_close};
  XML_SetUserData(parser.get(), &state);
  XML_SetElementHandler(parser.get(), tag_opened, tag_closed);
  XML_SetCharacterDataHandler(parser.get(), text_met);
  // An archive may state a smaller size than it has, or list one sheet many times.
  zip_stat_t stated{};
  zip_stat(archive_.get(), file.c_str(), ZIP_FL_NOCASE, &stated);
  add_unpacked(unpacked_, stated.size);
  std::array<char, 1 << 16> block{};
  for (int size = 1; size > 0;) {
    size = static_cast<int>(zip_fread(input.get(), block.data(), block.size()));
    if (size < 0 || std::cmp_greater(size, stated.size) ||
        XML_Parse(parser.get(), block.data(), size, size == 0 ? 1 : 0) != XML_STATUS_OK)
      throw UnreadableBook();
    stated.size -= size;
    if (state.failure) std::rethrow_exception(state.failure);
  }
}

}  // namespace kindred
