#include "runtime/common/disk_cache.hpp"

#include <doctest/doctest.h>

#include <chrono>
#include <string>

#include "runtime/common/files.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/privacy.hpp"

namespace kindred {
namespace {
namespace fs = std::filesystem;

TEST_CASE("a cache gives back what it was given, and nothing once an entry has any damage") {
  const testing::ScratchFolder folder;
  DiskCache cache(folder / "new/cache", 1000);
  CHECK_FALSE(cache.find("one"));
  cache.keep("one", "first");
  CHECK(testing::is_private(folder / "new/cache"));
  CHECK(DiskCache(folder / "new/cache", 1000).find("one") == "first");
  CHECK_FALSE(cache.find("two"));

  const fs::path file = fs::directory_iterator(folder / "new/cache")->path();
  const std::string whole = read_file(file);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string altered = whole;
    altered[at] = static_cast<char>(altered[at] ^ 1);
    for (const std::string& damaged : {altered, whole.substr(0, at)}) {
      replace_file(file, damaged);
      CHECK_FALSE(cache.find("one"));
    }
  }
  fs::remove(file);
  cache.keep("two", "second");
  fs::copy_file(fs::directory_iterator(folder / "new/cache")->path(), file);
  CHECK_FALSE(cache.find("one"));
  cache.keep("one", "again");
  CHECK(cache.find("one") == "again");
}

TEST_CASE("a cache that cannot be written is no error") {
  const testing::ScratchFolder folder;
  replace_file(folder / "file", "in the way");
  for (const char* const place : {"file", "file/cache"}) {
    DiskCache cache(folder / place, 1000);
    cache.keep("one", "first");
    CHECK_FALSE(cache.find("one"));
  }
  CHECK(read_file(folder / "file") == "in the way");
}

TEST_CASE("a cache stays within its size, and keeps what is in use") {
  const testing::ScratchFolder folder;
  constexpr std::uintmax_t most = 5000;
  DiskCache cache(folder.path(), most);
  cache.keep("in use", "often");
  for (int index = 0; index < 60; ++index) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.path()))
      fs::last_write_time(entry, entry.last_write_time() - std::chrono::hours(1));
    REQUIRE(cache.find("in use") == "often");
    cache.keep(std::to_string(index), std::string(index % 2 == 0 ? 40 : 700, 'x'));
    std::uintmax_t total = 0;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.path())) total += entry.file_size();
    CHECK(total <= most);
  }
  CHECK_FALSE(cache.has("0"));
  CHECK(cache.has("55"));
  cache.keep("too large", std::string(most, 'x'));
  CHECK_FALSE(cache.has("too large"));
  CHECK(cache.has("59"));
}

}  // namespace
}  // namespace kindred
