#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kindred {

// A JSON value, for reading and for writing. One that was read knows where it came from, and whatever is wrong with it
// is thrown as an InputError that says so: "demo.json, line 12, at phases[1].blocks: ...". Objects keep their order.
class Json {
 public:
  // Both allow comments and a byte-order mark, and refuse a repeated key. `source` names the text in messages.
  static Json read(const std::filesystem::path& file);
  static Json parse(std::string_view text, std::string source, std::size_t first_line = 1);

  Json() = default;  // null
  Json(bool value) : kind_(Kind::boolean), text_(value ? "true" : "false") {}
  Json(double value);  // reads back exactly; null unless finite
  template <std::integral Whole>
  Json(Whole value) : kind_(Kind::number), text_(std::to_string(value)) {}
  Json(std::string value) : kind_(Kind::text), text_(std::move(value)) {}
  Json(std::string_view value) : Json(std::string(value)) {}
  Json(const char* value) : Json(std::string(value)) {}
  template <class Value>
  Json(const std::optional<Value>& value) : Json(value ? Json(*value) : Json()) {}
  template <class Value>
  Json(const std::vector<Value>& values) : kind_(Kind::list) {
    for (const Value& value : values) add(Json(value));
  }
  static Json list();
  static Json object(std::initializer_list<std::pair<std::string_view, Json>> members = {});

  Json& add(Json item);                         // to a list
  Json& set(std::string_view key, Json value);  // in an object, replacing any earlier value

  Json& erase(std::string_view key);
  // This list, with its place, holding other items.
  [[nodiscard]] Json with_items(std::vector<Json> items) const;
  // For a value that was read from something else, such as a table's row, so that its failures say where.
  [[nodiscard]] Json placed_at(std::string place) const;

  // Bytes that are not UTF-8 are written as U+FFFD.
  [[nodiscard]] std::string compact() const;   // one line, with no line end
  [[nodiscard]] std::string indented() const;  // a whole file

  [[nodiscard]] bool is_null() const { return kind_ == Kind::null; }
  [[nodiscard]] bool is_boolean() const { return kind_ == Kind::boolean; }
  [[nodiscard]] bool is_number() const { return kind_ == Kind::number; }
  [[nodiscard]] bool is_text() const { return kind_ == Kind::text; }
  [[nodiscard]] bool is_list() const { return kind_ == Kind::list; }
  [[nodiscard]] bool is_object() const { return kind_ == Kind::object; }

  // Each of these throws if the value is of another kind or out of range.
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number(double low = std::numeric_limits<double>::lowest(),
                              double high = std::numeric_limits<double>::max()) const;
  [[nodiscard]] std::uint64_t whole(std::uint64_t low = 0,
                                    std::uint64_t high = std::numeric_limits<std::uint64_t>::max()) const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] std::vector<double> numbers() const;                                // a list of numbers
  [[nodiscard]] std::vector<std::string> texts() const;                             // a list of texts
  [[nodiscard]] std::size_t one_of(const std::vector<std::string>& choices) const;  // the text's index
  [[nodiscard]] const std::vector<Json>& items() const;                             // a list's
  [[nodiscard]] const std::vector<Json>& members() const;                           // an object's; each has a key()
  [[nodiscard]] const Json& at(std::string_view key) const;
  [[nodiscard]] const Json* find(std::string_view key) const;  // nullptr if absent or null

  // Refuses any other key, with a suggestion. Call it before at(), so that a misspelt key is not called missing.
  void allow_keys(const std::vector<std::string>& keys) const;
  // For what people write, since find() would take a null for the default. Refuses one at any depth, except under the
  // `allowed` keys, where it can only mean "none". Each is given with its parent's key: "timing.stimulus",
  // "structure.*".
  void refuse_nulls(const std::vector<std::string>& allowed = {}) const;

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] const std::string& path() const { return path_; }  // "phases[1].blocks"
  [[nodiscard]] std::string place() const;
  [[noreturn]] void fail(std::string_view problem_and_remedy) const;

 private:
  enum class Kind { null, boolean, number, text, list, object };
  class Reader;

  void expect(Kind kind, std::string_view wanted) const;
  [[noreturn]] void fail_expecting(std::string_view wanted) const;
  void write(std::string& out, std::optional<std::size_t> depth) const;

  Kind kind_ = Kind::null;
  std::string text_ = "null";  // numbers stay as written, so that none loses a digit
  std::vector<Json> children_;
  std::string key_;
  std::shared_ptr<const std::string> source_;
  std::size_t line_ = 0;
  std::string path_;
};

}  // namespace kindred
