#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/common/files.hpp"
#include "runtime/data/result_table.hpp"
#include "runtime/data/trials.hpp"
#include "runtime/platform/durable_file.hpp"

// Kindred replaces or deletes a file only if it wrote that file, under that name, and nobody has changed it since.
namespace kindred {

// Paths within a folder. * stands for any part of a name and ? for a number. Letter case does not count, as on many
// drives, so that a folder can be copied to any of them.
using NamePatterns = std::vector<std::string>;
using SaveFile = void (*)(const std::filesystem::path&, std::string_view);

// A run replaces the last run of its kind in a folder. Different kinds can share one.
struct OutputKind {
  std::string name;
  NamePatterns files;  // all that any run of this kind writes
  SaveFile save = replace_file;
};

// One run's files. They are gathered in kindred-unfinished-KIND, which is gone only once all of them are in place.
// The hidden .kindred-KIND has a fingerprint of each, and none of their names, since those hold people's IDs.
class OutputFolder {
 public:
  // Makes the folder, and waits for any other run that is writing to it. No file among `inputs` counts as Kindred's.
  OutputFolder(std::filesystem::path folder, OutputKind kind, std::span<const InputFile> inputs = {});
  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  // What has one of these names, or is in the way of one, and is not Kindred's to replace. A link never is. A file that
  // is the same as one just added is.
  [[nodiscard]] std::vector<std::filesystem::path> others_files(const NamePatterns& names) const;
  // Throws InputError if there are any. Call it before long work.
  void require_free(const NamePatterns& names) const;

  // Add last the file by which a reader would take the run for whole: it is the last to come and the first to go.
  void add(const std::filesystem::path& name, std::string_view bytes);
  // The same for a CSV table that `write` gives in pieces, perhaps twice. It is marked as UTF-8 if need be.
  void add_table(const std::filesystem::path& name, const std::function<void(const TakeLines&)>& write);
  // Puts the added files in place of the last run's. Throws InputError, and changes nothing, if a name is not free.
  void commit();

 private:
  class Matcher;
  struct Survey {
    std::vector<std::filesystem::path> ours;
    std::vector<std::filesystem::path> our_folders;  // the innermost first
    std::vector<std::filesystem::path> others;
  };

  [[nodiscard]] std::filesystem::path place_for(const std::filesystem::path& name) const;
  void note_added(const std::filesystem::path& name, std::string_view sum);
  void read_record();
  void save_record(const std::string& lines) const;
  void survey(const std::filesystem::path& within, const Matcher& names, Survey& found) const;
  [[nodiscard]] bool is_ours(const std::filesystem::path& name) const;
  [[nodiscard]] bool is_input(const std::filesystem::path& name) const;
  void refuse(std::vector<std::filesystem::path> others) const;

  std::filesystem::path folder_;
  OutputKind kind_;
  std::filesystem::path record_;
  std::filesystem::path unfinished_;
  std::optional<FolderLock> lock_;
  bool interrupted_ = false;  // the folder may hold part of a run
  std::set<std::string> inputs_;
  std::set<std::string> fingerprints_;  // recorded or added
  std::string recorded_lines_;
  std::string added_lines_;
  std::vector<std::filesystem::path> added_;
};

// A run of one file.
void write_output(const std::filesystem::path& file, std::string_view bytes);
// The same where refusing is no choice: someone else's file of that name becomes NAME-kept-1, or the next free number.
void write_output_keeping_others(const std::filesystem::path& file, std::string_view bytes, SaveFile save);

// For a file that is the user's from the start. Gives false, and writes nothing, if the name is taken.
bool write_if_absent(const std::filesystem::path& file, std::string_view bytes);

}  // namespace kindred
