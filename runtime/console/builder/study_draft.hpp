#pragma once

#include <chrono>
#include <functional>

#include "runtime/common/json_text.hpp"

namespace kindred::console {

// A study's file while it is edited in forms. The file stays the study: edits are saved as soon as typing rests.
class StudyDraft {
 public:
  using Change = std::function<void(JsonText&)>;

  // Throws InputError if the file is not a JSON object.
  explicit StudyDraft(std::filesystem::path file);

  [[nodiscard]] const Json& json() const { return now_.json(); }
  [[nodiscard]] bool is_saved() const { return now_.text() == saved_; }
  [[nodiscard]] bool is_due() const;  // to be saved
  [[nodiscard]] int reloads() const { return reloads_; }
  [[nodiscard]] bool can_undo() const { return !earlier_.empty(); }
  [[nodiscard]] bool can_redo() const { return !later_.empty(); }

  // Changes in a row that are typed into one field are undone together.
  void change(const Change& change, const JsonPath& typed_into = {});
  void undo() { step(earlier_, later_); }
  void redo() { step(later_, earlier_); }

  // Takes up what another editor has saved, as a step that can be undone. True if it has. Throws as the constructor
  // does.
  bool reload();
  // False, with the other's text taken up instead, if another editor has saved first.
  bool save();

 private:
  void step(std::vector<JsonText>& from, std::vector<JsonText>& to);

  std::filesystem::path file_;
  std::string saved_;
  JsonText now_;
  std::vector<JsonText> earlier_;
  std::vector<JsonText> later_;
  int reloads_ = 0;
  JsonPath typed_into_;
  std::chrono::steady_clock::time_point typed_;
};

}  // namespace kindred::console
