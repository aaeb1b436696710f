#include "runtime/storage/export/output_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <map>

#include "models/core/errors.hpp"
#include "runtime/common/csv.hpp"
#include "runtime/common/file_errors.hpp"
#include "runtime/common/names.hpp"
#include "runtime/common/text.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

bool fits(std::string_view name, std::string_view pattern) {
  if (pattern.starts_with('*'))
    return fits(name, pattern.substr(1)) || (!name.empty() && fits(name.substr(1), pattern));
  if (pattern.empty() || name.empty()) return pattern.empty() && name.empty();
  if (pattern.front() != '?') return name.front() == pattern.front() && fits(name.substr(1), pattern.substr(1));
  const std::size_t digits = std::min(name.find_first_not_of("0123456789"), name.size());
  return digits > 0 && fits(name.substr(digits), pattern.substr(1));
}

enum class Match { none, on_the_way, whole };

// Where case does not count, a file may have gone into a folder that was there already under another spelling.
std::string fingerprint(const fs::path& name, std::string_view sum) {
  return checksum(
      fmt::format("{} {}/{}", sum, comparable_name(name.parent_path().generic_string()), name.filename().string()));
}

std::string identity_of(const fs::path& file) { return comparable_name(fs::weakly_canonical(file).string()); }

bool is_taken(const fs::path& path) {
  std::error_code failure;
  const fs::file_status status = fs::symlink_status(path, failure);
  require_sound_disk(path, failure);
  return fs::exists(status);
}

// Gives false if it was there already.
bool make_folder(const fs::path& folder) {
  std::error_code failure;
  const bool made = fs::create_directories(folder, failure);
  if (failure) fail_to_write(folder, failure);
  return made;
}

void move_file(const fs::path& from, const fs::path& to) {
  make_folder(to.parent_path());
  std::error_code failure;
  fs::rename(from, to, failure);
  if (failure) fail_to_write(to, failure);
}

OutputKind kind_of_one(const fs::path& file) { return {file.filename().string(), {file.filename().string()}}; }

}  // namespace

// A study can have thousands of names, so those without a wildcard are looked up.
class OutputFolder::Matcher {
 public:
  explicit Matcher(const NamePatterns& patterns) {
    for (const std::string& text : patterns) {
      const fs::path pattern = comparable_name(text);
      if (text.find_first_of("*?") != std::string::npos) {
        open_.push_back(pattern);
        continue;
      }
      for (fs::path start; const fs::path& part : pattern) exact_.try_emplace(start /= part, Match::on_the_way);
      exact_[pattern] = Match::whole;
    }
  }

  Match operator()(const fs::path& name) const {
    const fs::path folded = comparable_name(name.generic_string());
    Match best = exact_.contains(folded) ? exact_.at(folded) : Match::none;
    for (const fs::path& pattern : open_) {
      const auto [in_name, in_pattern] = std::ranges::mismatch(
          folded, pattern,
          [](const fs::path& part, const fs::path& form) { return fits(part.string(), form.string()); });
      if (in_name == folded.end())
        best = std::max(best, in_pattern == pattern.end() ? Match::whole : Match::on_the_way);
    }
    return best;
  }

 private:
  std::map<fs::path, Match> exact_;
  std::vector<fs::path> open_;
};

OutputFolder::OutputFolder(fs::path folder, OutputKind kind, std::span<const InputFile> inputs)
    : folder_(folder.empty() ? "." : std::move(folder)),
      kind_(std::move(kind)),
      record_(folder_ / (".kindred-" + kind_.name)),
      unfinished_(folder_ / ("kindred-unfinished-" + kind_.name)) {
  make_folder(folder_);
  lock_.emplace(folder_);
  // Only now, because a path through a folder that had to be made led nowhere before.
  for (const InputFile& input : inputs) {
    if (fs::is_regular_file(visible_status(input.path))) inputs_.insert(identity_of(input.path));
  }
  read_record();
  interrupted_ = !make_folder(unfinished_);
}

OutputFolder::~OutputFolder() {
  std::error_code left_for_the_next_run;
  if (!interrupted_) fs::remove_all(unfinished_, left_for_the_next_run);
}

void OutputFolder::read_record() {
  if (!is_taken(record_)) return;
  for (std::string line : split(read_file(record_), '\n')) {
    // Version 0.1.0 gave the checksum and the name themselves.
    if (const std::size_t gap = line.find("  "); gap != std::string::npos)
      line = fingerprint(line.substr(gap + 2), line.substr(0, gap));
    if (line.empty()) continue;
    fingerprints_.insert(line);
    recorded_lines_ += line + '\n';
  }
}

void OutputFolder::save_record(const std::string& lines) const {
  kind_.save(unfinished_ / "record", lines);
  move_file(unfinished_ / "record", record_);
}

bool OutputFolder::is_input(const fs::path& name) const {
  return fs::is_regular_file(visible_status(folder_ / name)) && inputs_.contains(identity_of(folder_ / name));
}

bool OutputFolder::is_ours(const fs::path& name) const {
  return !fingerprints_.empty() && fs::is_regular_file(fs::symlink_status(folder_ / name)) && !is_input(name) &&
         fingerprints_.contains(fingerprint(name, checksum_of_file(folder_ / name)));
}

void OutputFolder::survey(const fs::path& within, const Matcher& names, Survey& found) const {
  const std::size_t ours_before = found.ours.size();
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / within)) {
    const fs::path name = within / entry.path().filename();
    const Match how = names(name);
    if (how == Match::none) continue;
    if (how == Match::on_the_way && fs::is_directory(entry.symlink_status())) {
      survey(name, names, found);
    } else {
      (is_ours(name) ? found.ours : found.others).push_back(name);
    }
  }
  // An interrupted run can leave an empty folder with someone's ID for its name.
  if (!within.empty() && (interrupted_ || found.ours.size() > ours_before)) found.our_folders.push_back(within);
}

std::vector<fs::path> OutputFolder::others_files(const NamePatterns& names) const {
  Survey found;
  survey({}, Matcher(names), found);
  return std::move(found.others);
}

void OutputFolder::require_free(const NamePatterns& names) const { refuse(others_files(names)); }

void OutputFolder::refuse(std::vector<fs::path> others) const {
  if (others.empty()) return;
  std::ranges::sort(others);
  for (const fs::path& name : others) {
    if (!is_input(name)) continue;
    throw InputError(fmt::format("{}: this input would be overwritten. Choose another folder for the output.",
                                 (folder_ / name).string()));
  }
  constexpr std::size_t most_named = 6;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(others.size(), most_named); ++i) names.push_back(others[i].generic_string());
  if (others.size() > most_named) names.push_back("and " + counted(others.size() - most_named, "other"));
  throw InputError(fmt::format(
      "{0}: nothing was written, because of {1}. Kindred has no record of writing {2} as {3} now, and may need the "
      "{4}. Move {2} away, or choose another folder for the output.",
      folder_.string(), fmt::join(names, ", "), others.size() == 1 ? "it" : "them",
      others.size() == 1 ? "it is" : "they are", others.size() == 1 ? "name" : "names"));
}

fs::path OutputFolder::place_for(const fs::path& name) const {
  if (Matcher(kind_.files)(name) != Match::whole)
    throw std::logic_error(fmt::format("{} is not among the files of {}.", name.string(), kind_.name));
  return unfinished_ / std::to_string(added_.size());
}

void OutputFolder::note_added(const fs::path& name, std::string_view sum) {
  added_.push_back(name);
  const std::string line = fingerprint(name, sum);
  fingerprints_.insert(line);
  added_lines_ += line + '\n';
}

void OutputFolder::add(const fs::path& name, std::string_view bytes) {
  kind_.save(place_for(name), bytes);
  note_added(name, checksum(bytes));
}

void OutputFolder::add_table(const fs::path& name, const std::function<void(const TakeLines&)>& write) {
  const fs::path file = place_for(name);
  std::string mark;  // only the last piece may show that it is needed
  const auto write_file = [&] {
    std::ofstream output(file, std::ios::binary);
    const auto require_written = [&] {
      if (!output) fail_to_write(file, {errno, std::generic_category()});
    };
    output << mark;
    write([&](const std::string& lines) {
      output << lines;
      require_written();
      if (!mark.empty()) return;
      mark = marked_as_utf8(lines);
      mark.resize(mark.size() - lines.size());
    });
    output.close();
    require_written();
  };
  write_file();
  if (!mark.empty()) write_file();
  note_added(name, checksum_of_file(file));
}

void OutputFolder::commit() {
  Survey found;
  survey({}, Matcher(kind_.files), found);
  NamePatterns needed;
  for (const fs::path& name : added_) needed.push_back(name.generic_string());
  std::erase_if(found.others, [match = Matcher(needed)](const fs::path& name) { return match(name) == Match::none; });
  refuse(std::move(found.others));

  // Both runs are on record meanwhile, so that the next one knows its own files wherever this one stops.
  save_record(recorded_lines_ + added_lines_);
  interrupted_ = true;
  if (!added_.empty()) fs::remove(folder_ / added_.back());
  for (const fs::path& name : found.ours) fs::remove(folder_ / name);
  for (const fs::path& name : found.our_folders) {
    if (fs::is_empty(folder_ / name)) fs::remove(folder_ / name);
  }
  for (std::size_t i = 0; i < added_.size(); ++i) move_file(unfinished_ / std::to_string(i), folder_ / added_[i]);
  save_record(added_lines_);
  fs::remove_all(unfinished_);
}

void write_output(const fs::path& file, std::string_view bytes) {
  OutputFolder folder(file.parent_path(), kind_of_one(file));
  folder.add(file.filename(), bytes);
  folder.commit();
}

void write_output_keeping_others(const fs::path& file, std::string_view bytes, SaveFile save) {
  OutputKind kind = kind_of_one(file);
  kind.save = save;
  OutputFolder folder(file.parent_path(), kind);
  folder.add(file.filename(), bytes);
  for (const fs::path& name : folder.others_files(kind.files)) {
    fs::path kept = file.parent_path() / name;
    for (int number = 1; is_taken(kept); ++number)
      kept.replace_filename(fmt::format("{}-kept-{}{}", name.stem().string(), number, name.extension().string()));
    fs::rename(file.parent_path() / name, kept);
  }
  folder.commit();
}

bool write_if_absent(const fs::path& file, std::string_view bytes) {
  if (is_taken(file)) return false;
  replace_file(file, bytes);
  return true;
}

}  // namespace kindred
