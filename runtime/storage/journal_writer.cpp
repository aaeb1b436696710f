#include "runtime/storage/journal_writer.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "runtime/storage/journal_format.hpp"

namespace kindred {

JournalWriter::JournalWriter(std::unique_ptr<AppendFile> file, const Schedule& schedule)
    : file_(std::move(file)),
      schedule_(schedule),
      thread_([this](const std::stop_token& stop) { write_until(stop); }) {}

std::size_t JournalWriter::append(const Record& record) {
  const std::lock_guard lock(mutex_);
  waiting_.push_back(record);
  changed_.notify_all();
  return ++appended_;
}

SaveStatus JournalWriter::wait_until_synced(std::size_t count, Seconds patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::duration<double>(patience),
                    [&] { return synced_ >= count || !failure_.empty(); });
  return {synced_ >= count, failure_};
}

// Whatever is waiting is still written after a stop. Nothing is written after a failure, which may have torn a line.
void JournalWriter::write_until(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (failure_.empty() && changed_.wait(lock, stop, [this] { return !waiting_.empty(); })) {
    const std::vector<Record> records = std::exchange(waiting_, {});
    lock.unlock();
    try {
      for (const Record& record : records) file_->append(journal_line(record, schedule_));
      file_->sync();
      lock.lock();
      synced_ += records.size();
    } catch (const std::exception& error) {
      lock.lock();
      failure_ = error.what();
    }
    changed_.notify_all();
  }
}

std::size_t JournalText::append(const Record& record) {
  lines_ += journal_line(record, schedule_);
  return ++appended_;
}

}  // namespace kindred
