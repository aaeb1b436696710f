#include "runtime/storage/journal/journal_writer.hpp"

#include <chrono>
#include <utility>

#include "runtime/storage/journal/journal_format.hpp"

namespace kindred {

JournalWriter::JournalWriter(std::unique_ptr<AppendFile> file, const Schedule& schedule, JournalEnd end)
    : file_(std::move(file)),
      schedule_(schedule),
      end_(end),
      thread_([this](const std::stop_token& stop) { write_until(stop); }) {}

std::size_t JournalWriter::append(const Record& record) {
  const std::lock_guard lock(mutex_);
  unsynced_.push_back(record);
  changed_.notify_all();
  return synced_ + unsynced_.size();
}

SaveStatus JournalWriter::wait_until_synced(std::size_t count, Seconds patience) {
  std::unique_lock lock(mutex_);
  const auto settled = [&] { return synced_ >= count || !failure_.empty(); };
  changed_.wait_for(lock, std::chrono::duration<double>(patience), settled);
  return {synced_ >= count, failure_};
}

void JournalWriter::retry() {
  const std::lock_guard lock(mutex_);
  failure_.clear();
  changed_.notify_all();
}

// After a failed sync the system may have dropped the bytes and will not say so again, so a retry writes them anew,
// on a fresh line. Their serial numbers tell readers that they are the same records.
void JournalWriter::save(const std::vector<Record>& records) {
  std::string lines = std::exchange(end_.mid_line, true) ? "\n" : "";
  std::size_t serial = end_.next_serial;
  for (const Record& record : records) lines += sealed(journal_line(record, schedule_), serial++);
  file_->append(lines);
  file_->sync();
  end_ = {.next_serial = serial};
}

// Whatever is waiting is still written after a stop.
void JournalWriter::write_until(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return failure_.empty() && !unsynced_.empty(); })) {
    const std::vector<Record> records = unsynced_;
    lock.unlock();
    try {
      save(records);
      lock.lock();
      unsynced_.erase(unsynced_.begin(), unsynced_.begin() + std::ssize(records));
      synced_ += records.size();
    } catch (const std::exception& error) {
      lock.lock();
      failure_ = error.what();
    }
    changed_.notify_all();
  }
}

std::size_t JournalText::append(const Record& record) {
  lines_ += sealed(journal_line(record, schedule_), ++appended_);
  return appended_;
}

}  // namespace kindred
