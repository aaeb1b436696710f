#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "runtime/design/schedule/schedule.hpp"
#include "runtime/platform/durable_file.hpp"
#include "runtime/session/devices.hpp"
#include "runtime/storage/journal/journal_lines.hpp"

namespace kindred {

// Writes and syncs on a thread of its own, so that the disk never holds up the screen.
class JournalWriter final : public Journal {
 public:
  // `file` already holds the header.
  JournalWriter(std::unique_ptr<AppendFile> file, const Schedule& schedule, JournalEnd end = {});

  std::size_t append(const Record& record) override;
  SaveStatus wait_until_synced(std::size_t count, Seconds patience) override;
  void retry() override;

 private:
  void write_until(const std::stop_token& stop);
  void save(const std::vector<Record>& records);

  std::unique_ptr<AppendFile> file_;
  const Schedule& schedule_;
  JournalEnd end_;  // after the last synced record; the thread's own
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<Record> unsynced_;
  std::size_t synced_ = 0;
  std::string failure_;
  std::jthread thread_;  // last, so that it ends before the rest goes
};

// Gathers the lines in memory, for a simulated session: that can be made again, so it is saved whole at its end.
class JournalText final : public Journal {
 public:
  explicit JournalText(const Schedule& schedule) : schedule_(schedule) {}

  std::size_t append(const Record& record) override;
  SaveStatus wait_until_synced(std::size_t /*count*/, Seconds /*patience*/) override { return {.synced = true}; }
  void retry() override {}
  [[nodiscard]] const std::string& lines() const { return lines_; }

 private:
  const Schedule& schedule_;
  std::string lines_;
  std::size_t appended_ = 0;
};

}  // namespace kindred
