#include "runtime/common/files.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <sstream>

#include "models/core/errors.hpp"

namespace kindred {
namespace fs = std::filesystem;

fs::path resource_folder() { return fs::canonical("/proc/self/exe").parent_path().parent_path() / "share" / "kindred"; }

std::string read_file(const fs::path& file) {
  std::ifstream input(file, std::ios::binary);
  if (!input) {
    throw InputError(fmt::format("{}: cannot be read ({}). Check the name and its permissions.", file.string(),
                                 std::generic_category().message(errno)));
  }
  if (fs::is_directory(file)) throw InputError(fmt::format("{}: is a folder. Name a file instead.", file.string()));
  if (std::error_code no_size; fs::is_regular_file(file) && fs::file_size(file, no_size) > (1U << 30)) {
    throw InputError(fmt::format("{}: is over the limit of 1 GiB for one file. Split it.", file.string()));
  }
  std::ostringstream bytes;
  bytes << input.rdbuf();
  return std::move(bytes).str();
}

void replace_file(const fs::path& file, std::string_view contents) {
  const fs::path partial = fs::path(file) += ".partial";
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
    const std::string cause = failure.message();
    fs::remove(partial, failure);
    throw InputError(fmt::format("{}: cannot be written ({}). Choose a folder that you can write to and that has room.",
                                 file.string(), cause));
  }
}

std::string base64(std::string_view bytes) {
  std::string text(bytes.size() / 3 * 4 + 5, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size())));
  return text;
}

std::string checksum(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace kindred
