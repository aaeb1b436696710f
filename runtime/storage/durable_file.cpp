#include "runtime/storage/durable_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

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

class PosixFile final : public AppendFile {
 public:
  explicit PosixFile(const fs::path& path) : path_(path), file_(path, O_WRONLY | O_APPEND | O_CREAT | O_EXCL) {
    sync_name(path);
  }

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

std::unique_ptr<AppendFile> create_private_file(const fs::path& file) { return std::make_unique<PosixFile>(file); }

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
