#include "runtime/common/json_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace kindred {
namespace {

constexpr std::size_t nowhere = std::string::npos;

const std::vector<Json>& children_of(const Json& json) {
  static const std::vector<Json> none;
  if (json.is_list()) return json.items();
  return json.is_object() ? json.members() : none;
}

// The number of its children if there is no such one.
std::size_t child_place(const Json& json, const std::string& step) {
  const std::vector<Json>& children = children_of(json);
  if (json.is_list()) return std::min<std::size_t>(std::stoul(step), children.size());
  return std::ranges::find(children, step, &Json::key) - children.begin();
}

JsonPath parent_of(const JsonPath& path) { return {path.begin(), path.end() - 1}; }

// As people write it: {"a": [1, 2]}.
std::string on_one_line(const Json& json) {
  if (!json.is_list() && !json.is_object()) return json.compact();
  std::vector<std::string> parts;
  for (const Json& child : children_of(json))
    parts.push_back((json.is_object() ? Json(child.key()).compact() + ": " : "") + on_one_line(child));
  return fmt::format("{}{}{}", json.is_list() ? '[' : '{', fmt::join(parts, ", "), json.is_list() ? ']' : '}');
}

// Where the line starts, if only spaces stand between that and `place`.
std::size_t bare_line_start(const std::string& text, std::size_t place) {
  const std::size_t before = text.find_last_not_of(" \t", place - 1);
  return text[before] == '\n' ? before + 1 : nowhere;
}

}  // namespace

struct JsonText::Span {
  std::size_t start = 0;  // of its key, if it has one
  std::size_t key_end = 0;
  std::size_t value = 0;
  std::size_t end = 0;
  std::size_t comma = nowhere;  // the one after it
  std::vector<Span> children;
};

// Finds where the values are, which the parser does not say. The text is known to be sound.
class JsonText::Scanner {
 public:
  explicit Scanner(std::string_view text, std::size_t start = 0) : text_(text), at_(start) {}

  Span value() {
    Span span{.start = next_token(), .value = at_};
    if (text_[at_] == '"') {
      for (++at_; text_[at_] != '"'; ++at_) at_ += text_[at_] == '\\' ? 1 : 0;
      ++at_;
    } else if (text_[at_] == '[' || text_[at_] == '{') {
      const bool has_keys = text_[at_++] == '{';
      while (text_[next_token()] != (has_keys ? '}' : ']')) span.children.push_back(child(has_keys));
      ++at_;
    } else {
      at_ = std::min(text_.find_first_of(",]}/ \t\r\n", at_), text_.size());
    }
    span.end = at_;
    return span;
  }

  // The end of this line, if only spaces and a comment are left on it.
  std::size_t bare_line_end() {
    at_ = text_.find_first_not_of(" \t", at_);
    const std::size_t end = text_.find_first_of("\r\n", at_);
    return at_ == end || text_.substr(at_).starts_with("//") ? end : nowhere;
  }

 private:
  Span child(bool has_key) {
    const Span first = value();
    at_ = has_key ? next_token() + 1 : at_;
    Span span = has_key ? value() : first;
    span.start = first.start;
    span.key_end = first.end;
    if (text_[next_token()] == ',') span.comma = at_++;
    return span;
  }

  std::size_t next_token() {
    for (;;) {
      at_ = text_.find_first_not_of(" \t\r\n\xEF\xBB\xBF", at_);
      if (text_[at_] != '/') return at_;
      at_ = text_[at_ + 1] == '/' ? text_.find_first_of("\r\n", at_) : text_.find("*/", at_ + 2) + 2;
    }
  }

  std::string_view text_;
  std::size_t at_;
};

JsonPath operator/(JsonPath path, std::string step) {
  path.push_back(std::move(step));
  return path;
}

std::string as_typed(const Json& value) { return value.is_text() ? value.text() : value.compact(); }

const Json* value_at(const Json& json, const JsonPath& path) {
  const Json* value = &json;
  for (const std::string& step : path) {
    const std::size_t place = child_place(*value, step);
    if (place == children_of(*value).size()) return nullptr;
    value = &children_of(*value)[place];
  }
  return value;
}

JsonText::JsonText(std::string text, std::string source) : source_(std::move(source)) { take(std::move(text)); }

void JsonText::take(std::string text) {
  json_ = Json::parse(text, source_);
  text_ = std::move(text);
}

JsonText::Span JsonText::span_of(const JsonPath& path) const {
  Span span = Scanner(text_).value();
  const Json* value = &json_;
  for (const std::string& step : path) {
    const std::size_t place = child_place(*value, step);
    span = Span(span.children.at(place));
    value = &children_of(*value)[place];
  }
  return span;
}

// It gets a line of its own if its neighbour has one.
void JsonText::insert(const JsonPath& container, std::size_t place, const std::string& written) {
  const Span span = span_of(container);
  std::string text = text_;
  if (span.children.empty()) return take(text.insert(span.value + 1, written));
  const Span& neighbour = span.children[place == 0 ? 0 : place - 1];
  const std::size_t line = bare_line_start(text, neighbour.start);
  const std::string line_end = text.find("\r\n") != nowhere ? "\r\n" : "\n";
  const std::string gap = line == nowhere ? " " : line_end + text.substr(line, neighbour.start - line);
  if (place == 0) return take(text.insert(neighbour.start, written + "," + gap));
  const bool is_last = neighbour.comma == nowhere;
  const std::size_t after = Scanner(text, is_last ? neighbour.end : neighbour.comma + 1).bare_line_end();
  if (line == nowhere || after == nowhere) return take(text.insert(neighbour.end, ", " + written));
  text.insert(after, gap + written + (is_last ? "" : ","));
  take(is_last ? text.insert(neighbour.end, ",") : text);
}

void JsonText::set_items(const JsonPath& path, std::vector<Json> before, const std::vector<Json>& after) {
  const auto holds = [](std::span<const Json> items, const Json& item) {
    return std::ranges::count(items, item.compact(), &Json::compact) > 0;
  };
  std::span<const Json> old = before;
  std::size_t place = 0;
  while (!old.empty() || place < after.size()) {
    const std::span<const Json> wanted = std::span(after).subspan(place);
    if (wanted.size() > old.size() && (old.empty() || holds(wanted.subspan(1), old.front())) &&
        !holds(old.first(std::min<std::size_t>(old.size(), 1)), wanted.front())) {
      insert(path, place++, on_one_line(wanted.front()));
      continue;
    }
    if (wanted.empty() ||
        (old.size() > wanted.size() && !holds(wanted.first(1), old.front()) && holds(old, wanted.front()))) {
      erase(path / std::to_string(place));
    } else {
      set(path / std::to_string(place++), wanted.front());
    }
    old = old.subspan(1);
  }
}

void JsonText::set(const JsonPath& path, const Json& value) {
  if (const Json* const old = value_at(json_, path)) {
    if (old->compact() == value.compact()) return;
    if (old->is_list() && value.is_list()) return set_items(path, old->items(), value.items());
    const Span span = span_of(path);
    return take(std::string(text_).replace(span.value, span.end - span.value, on_one_line(value)));
  }
  const Json* const parent = value_at(json_, parent_of(path));
  if (parent == nullptr || (!parent->is_list() && !parent->is_object()))
    return set(parent_of(path), Json::object({{path.back(), value}}));
  insert(parent_of(path), children_of(*parent).size(),
         (parent->is_object() ? Json(path.back()).compact() + ": " : "") + on_one_line(value));
}

void JsonText::erase(const JsonPath& path) {
  if (value_at(json_, path) == nullptr) return;
  const std::vector<Span> siblings = span_of(parent_of(path)).children;
  const std::size_t place = child_place(*value_at(json_, parent_of(path)), path.back());
  const Span& span = siblings[place];
  std::string text = text_;
  if (span.comma != nowhere) text.erase(span.comma, 1);
  const std::size_t line = bare_line_start(text, span.start);
  const std::size_t next = text.find_first_not_of(" \t\r", span.end);
  if (line != nowhere && text[next] == '\n') {
    text.erase(line, next + 1 - line);
  } else if (line != nowhere || place == 0) {
    text.erase(span.start, (span.comma != nowhere ? text.find_first_not_of(' ', span.end) : span.end) - span.start);
  } else {
    const std::size_t from = text.find_last_not_of(' ', span.start - 1) + 1;
    text.erase(from, span.end - from);
  }
  if (span.comma == nowhere && place > 0) text.erase(siblings[place - 1].comma, 1);
  take(text);
}

void JsonText::rename(const JsonPath& path, const std::string& key) {
  const Span span = span_of(path);
  take(std::string(text_).replace(span.start, span.key_end - span.start, Json(key).compact()));
}

void JsonText::copy_to_next(const JsonPath& path) {
  const Span span = span_of(path);
  insert(parent_of(path), std::stoul(path.back()) + 1, text_.substr(span.start, span.end - span.start));
}

void JsonText::swap_with_next(const JsonPath& path) {
  const Span one = span_of(path);
  const Span other = span_of(parent_of(path) / std::to_string(std::stoul(path.back()) + 1));
  const auto part = [this](std::size_t from, std::size_t to) { return text_.substr(from, to - from); };
  take(part(0, one.start) + part(other.start, other.end) + part(one.end, other.start) + part(one.start, one.end) +
       text_.substr(other.end));
}

}  // namespace kindred
