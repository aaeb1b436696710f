#include "runtime/storage/journal/durable_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "runtime/common/files.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

template <class Result>
Result checked(Result result, const fs::path& path) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), path.string());
  return result;
}

// A new name is lost in a power cut unless the folder that lists it is synced too.
void sync_name(const fs::path& path) {
  const fs::path parent = fs::absolute(path).parent_path();
  checked(fsync(Descriptor(parent, O_RDONLY | O_DIRECTORY).number()), parent);
}

// The system releases the lock when its process ends, however that happens.
bool try_lock(const Descriptor& file, int kind, const fs::path& path) {
  const int result = flock(file.number(), kind | LOCK_NB);
  if (result < 0 && errno == EWOULDBLOCK) return false;
  checked(result, path);
  return true;
}

class PosixFile final : public AppendFile {
 public:
  PosixFile(const fs::path& path, int flags) : path_(path), file_(path, O_WRONLY | O_APPEND | flags) {}

  [[nodiscard]] bool claim() const { return try_lock(file_, LOCK_EX, path_); }
  // So that the next read comes from the disk, and not from memory.
  void forget_cache() const { posix_fadvise(file_.number(), 0, 0, POSIX_FADV_DONTNEED); }

  void append(std::string_view bytes) override {
    while (!bytes.empty()) {
      bytes.remove_prefix(checked(TEMP_FAILURE_RETRY(write(file_.number(), bytes.data(), bytes.size())), path_));
    }
  }
  void sync() override { checked(fdatasync(file_.number()), path_); }

 private:
  fs::path path_;
  Descriptor file_;
};

}  // namespace

Descriptor::Descriptor(const fs::path& path, int flags)
    : number_(checked(open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR), path)) {}

Descriptor::~Descriptor() { close(number_); }

FolderLock::FolderLock(const fs::path& folder) : folder_(folder, O_RDONLY | O_DIRECTORY) {
  checked(TEMP_FAILURE_RETRY(flock(folder_.number(), LOCK_EX)), folder);
}

std::unique_ptr<AppendFile> open_for_append(const fs::path& file) {
  auto opened = std::make_unique<PosixFile>(file, 0);
  return opened->claim() ? std::move(opened) : nullptr;
}

bool is_being_written(const fs::path& file) { return !try_lock(Descriptor(file, O_RDONLY), LOCK_SH, file); }

void save_verified(const fs::path& file, std::string_view bytes) {
  const fs::path partial = fs::path(file) += ".partial";
  try {
    PosixFile output(partial, O_CREAT | O_TRUNC);
    output.append(bytes);
    output.sync();
    output.forget_cache();
    if (checksum(read_file(partial)) != checksum(bytes)) {
      throw std::system_error(EIO, std::generic_category(), file.string() + " did not read back as it was written");
    }
    fs::rename(partial, file);
  } catch (const std::exception&) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw;
  }
  sync_name(file);
}

void create_private_folders(const fs::path& folder) {
  fs::path path;
  for (const fs::path& name : fs::absolute(folder)) {
    path /= name;
    const int result = mkdir(path.c_str(), S_IRWXU);
    if (result < 0 && errno == EEXIST) continue;
    checked(result, path);
    sync_name(path);
  }
}

}  // namespace kindred
