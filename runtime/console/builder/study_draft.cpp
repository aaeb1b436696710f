#include "runtime/console/builder/study_draft.hpp"

#include <tuple>

#include "runtime/common/files.hpp"
#include "runtime/platform/encodings.hpp"

namespace kindred::console {
namespace {

JsonText study_text(std::string text, const std::filesystem::path& file) {
  JsonText study(std::move(text), file.string());
  std::ignore = study.json().members();  // which refuses anything but an object
  return study;
}

// With any byte-order mark, if it is UTF-8.
std::string editable_text(const std::filesystem::path& file) {
  const std::string bytes = read_file(file);
  const std::string text = decoded(bytes);
  return bytes.ends_with(text) ? bytes : text;
}

}  // namespace

StudyDraft::StudyDraft(std::filesystem::path file)
    : file_(std::move(file)), saved_(editable_text(file_)), now_(study_text(saved_, file_)) {}

bool StudyDraft::is_due() const {
  constexpr std::chrono::milliseconds rest(400);
  return !is_saved() && (typed_into_.empty() || std::chrono::steady_clock::now() > typed_ + rest);
}

void StudyDraft::change(const Change& change, const JsonPath& typed_into) {
  JsonText changed = now_;
  change(changed);
  if (changed.text() == now_.text()) return;
  if (typed_into.empty() || typed_into != typed_into_) earlier_.push_back(now_);
  now_ = std::move(changed);
  later_.clear();
  typed_into_ = typed_into;
  typed_ = std::chrono::steady_clock::now();
}

void StudyDraft::step(std::vector<JsonText>& from, std::vector<JsonText>& to) {
  if (from.empty()) return;
  to.push_back(std::exchange(now_, from.back()));
  from.pop_back();
  typed_into_.clear();
}

bool StudyDraft::reload() {
  const std::string text = editable_text(file_);
  if (text == saved_) return false;
  change([&](JsonText& own) { own = study_text(text, file_); });
  saved_ = text;
  ++reloads_;
  return true;
}

bool StudyDraft::save() {
  if (reload()) return false;
  replace_file(file_, now_.text());
  saved_ = now_.text();
  return true;
}

}  // namespace kindred::console
