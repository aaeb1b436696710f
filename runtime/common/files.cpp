#include "runtime/common/files.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <memory>
#include <utility>

#include "models/core/errors.hpp"
#include "runtime/common/file_errors.hpp"
#include "runtime/platform/durable_file.hpp"
#include "runtime/platform/encodings.hpp"
#include "runtime/platform/system.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

// Not a stream, which takes a failed read for the end of the file.
class FileBlocks {
 public:
  explicit FileBlocks(const fs::path& file) : file_(file), input_(std::fopen(file.string().c_str(), "rb")) {
    if (!input_) fail_to_read(file_, {errno, std::generic_category()});
  }

  // Empty at the end.
  std::string_view next() {
    if (std::feof(input_.get()) != 0) return {};
    const std::size_t count = std::fread(block_.data(), 1, block_.size(), input_.get());
    if (std::ferror(input_.get()) != 0) fail_to_read(file_, {errno, std::generic_category()});
    return {block_.data(), count};
  }

 private:
  struct Close {
    void operator()(std::FILE* opened) const { std::fclose(opened); }
  };
  const fs::path& file_;
  std::unique_ptr<std::FILE, Close> input_;
  std::array<char, 1 << 16> block_{};
};

// Each line of a journal has a checksum, and fmt would take longer over the digits than the sum takes.
std::string in_hexadecimal(const std::array<unsigned char, 32>& digest) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text(2 * digest.size(), '0');
  for (std::size_t place = 0; const unsigned char byte : digest) {
    text[place++] = digits[byte / 16];
    text[place++] = digits[byte % 16];
  }
  return text;
}

}  // namespace

fs::path resource_folder() { return program_file().parent_path().parent_path() / "share" / "kindred"; }

std::string read_file(const fs::path& file) {
  const fs::file_status status = visible_status(file);
  if (fs::is_directory(status)) throw InputError(fmt::format("{}: is a folder. Name a file instead.", file.string()));
  FileBlocks blocks(file);
  const std::uintmax_t size = fs::is_regular_file(status) ? fs::file_size(file) : 0;
  if (size > (1U << 30))
    throw InputError(fmt::format("{}: is over the limit of 1 GiB for one file. Split it.", file.string()));
  std::string bytes;
  bytes.reserve(size);
  for (std::string_view block = blocks.next(); !block.empty(); block = blocks.next()) bytes += block;
  return bytes;
}

void replace_file(const fs::path& file, std::string_view contents) {
  const fs::path partial = fs::path(file) += ".kindred-partial";
  std::error_code failure;
  fs::create_directories(fs::absolute(file).parent_path(), failure);
  if (!failure) {
    std::ofstream output(partial, std::ios::binary);
    output << contents;
    output.close();
    if (!output) failure.assign(errno, std::generic_category());
  }
  if (!failure) fs::rename(partial, file, failure);
  if (failure) {
    std::error_code never_made;
    fs::remove(partial, never_made);
    fail_to_write(file, failure);
  }
}

void save_verified(const fs::path& file, std::string_view bytes) {
  const fs::path partial = fs::path(file) += ".partial";
  try {
    write_to_disk(partial, bytes);
    if (read_file(partial) != bytes)
      throw std::system_error(EIO, std::generic_category(), file.string() + " did not read back as it was written");
    rename_on_disk(partial, file);
  } catch (const std::exception&) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw;
  }
}

std::string checksum(std::string_view bytes) {
  return in_hexadecimal(sha256([&] { return std::exchange(bytes, {}); }));
}

std::string checksum_of_file(const fs::path& file) {
  FileBlocks blocks(file);
  return in_hexadecimal(sha256([&] { return blocks.next(); }));
}

}  // namespace kindred
