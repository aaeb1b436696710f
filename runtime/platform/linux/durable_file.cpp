#include "runtime/platform/durable_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "runtime/platform/linux/descriptor.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

template <class Result>
Result checked(Result result, const fs::path& path) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), path.string());
  return result;
}

Descriptor open_path(const fs::path& path, int flags) {
  return Descriptor(checked(open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR), path));
}

// A new name is lost in a power cut unless the folder that lists it is synced too.
void sync_name(const fs::path& path) {
  const fs::path parent = fs::absolute(path).parent_path();
  checked(fsync(open_path(parent, O_RDONLY | O_DIRECTORY).number()), parent);
}

// On an SMB share nobody else can read what is locked, so the writer locks one byte that no file reaches. The system
// releases it when the file is closed or its process ends, however that happens.
struct flock writers_byte() { return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = 0x7FFFFFFE, .l_len = 1}; }

class PosixFile final : public AppendFile {
 public:
  PosixFile(const fs::path& path, int flags) : path_(path), file_(open_path(path, O_WRONLY | O_APPEND | flags)) {}

  [[nodiscard]] bool claim() const {
    struct flock lock = writers_byte();
    const int result = fcntl(file_.number(), F_OFD_SETLK, &lock);
    if (result < 0 && (errno == EAGAIN || errno == EACCES)) return false;
    checked(result, path_);
    return true;
  }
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

FolderLock::FolderLock(const fs::path& folder) {
  const auto opened = std::make_shared<Descriptor>(open_path(folder, O_RDONLY | O_DIRECTORY));
  checked(TEMP_FAILURE_RETRY(flock(opened->number(), LOCK_EX)), folder);
  held_ = opened;
}

std::unique_ptr<AppendFile> open_for_append(const fs::path& file) {
  auto opened = std::make_unique<PosixFile>(file, 0);
  return opened->claim() ? std::move(opened) : nullptr;
}

bool is_being_written(const fs::path& file) {
  struct flock lock = writers_byte();
  checked(fcntl(open_path(file, O_RDONLY).number(), F_OFD_GETLK, &lock), file);
  return lock.l_type != F_UNLCK;
}

void write_to_disk(const fs::path& file, std::string_view bytes) {
  PosixFile output(file, O_CREAT | O_TRUNC);
  output.append(bytes);
  output.sync();
  output.forget_cache();
}

void rename_on_disk(const fs::path& from, const fs::path& to) {
  fs::rename(from, to);
  sync_name(to);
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
