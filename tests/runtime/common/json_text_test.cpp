#include "runtime/common/json_text.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "runtime/common/files.hpp"
#include "tests/support/folders.hpp"

namespace kindred::json_text {
namespace {

void gather_paths(const Json& json, const JsonPath& path, std::vector<JsonPath>& paths) {
  if (!path.empty()) paths.push_back(path);
  if (json.is_object()) {
    for (const Json& member : json.members()) gather_paths(member, path / member.key(), paths);
  } else if (json.is_list()) {
    for (std::size_t i = 0; i < json.items().size(); ++i)
      gather_paths(json.items()[i], path / std::to_string(i), paths);
  }
}

// The shipped studies, and one that is laid out as awkwardly as can be.
std::vector<std::string> samples() {
  std::vector<std::string> texts{
      "\xEF\xBB\xBF/* \"a\": [ */{\"a\"/*:*/:\t1.50e0/*,*/,\r\n  \"b\\\"\" : [ \"//\" , // x, ]\r\n   {} ,[ ] ]// "
      "\"c\"\r\n"
      ",\"é\":{\"n\":null,\"t\":true// end\r\n}}"};
  for (const auto& entry : std::filesystem::directory_iterator(testing::source_folder() / "configs")) {
    if (entry.path().extension() == ".json" && entry.file_size() < 4000) texts.push_back(read_file(entry));
  }
  return texts;
}

bool holds_in_order(const std::string& whole, const std::string& letters) {
  auto next = letters.begin();
  for (const char letter : whole) next += next != letters.end() && letter == *next ? 1 : 0;
  return next == letters.end();
}

TEST_CASE("editing any key leaves the rest of the file byte for byte") {
  const std::string mark = R"("a new value")";
  for (const std::string& text : samples()) {
    const JsonText original(text, "");
    std::vector<JsonPath> paths;
    gather_paths(original.json(), {}, paths);
    for (const JsonPath& path : paths) {
      JsonText edited = original;
      edited.set(path, "a new value");
      const std::size_t start = edited.text().find(mark);
      const std::string after = edited.text().substr(start + mark.size());
      REQUIRE(text.starts_with(edited.text().substr(0, start)));
      REQUIRE(text.ends_with(after));
      const std::string replaced = text.substr(start, text.size() - after.size() - start);
      REQUIRE(Json::parse(replaced, "").compact() == value_at(original.json(), path)->compact());
      REQUIRE(replaced.find_first_of(" /\t\r\n") != 0);
      REQUIRE(value_at(edited.json(), path)->text() == "a new value");
    }
  }
}

TEST_CASE("adding to any group or list loses no byte, and removing it again restores the study") {
  for (const std::string& text : samples()) {
    const JsonText original(text, "");
    std::vector<JsonPath> paths{{}};
    gather_paths(original.json(), {}, paths);
    for (const JsonPath& path : paths) {
      const Json& container = *value_at(original.json(), path);
      if (!container.is_list() && !container.is_object()) continue;
      const JsonPath added = path / (container.is_list() ? std::to_string(container.items().size()) : "added");
      JsonText edited = original;
      edited.set(added, 7);
      REQUIRE(value_at(edited.json(), added)->number() == 7);
      REQUIRE(holds_in_order(edited.text(), text));
      edited.erase(added);
      REQUIRE(edited.text() == text);
    }
  }
}

TEST_CASE("removing any value leaves JSON with just that gone") {
  const JsonText original(samples().front(), "");
  std::vector<JsonPath> paths;
  gather_paths(original.json(), {}, paths);
  for (const JsonPath& path : paths) {
    JsonText edited = original;
    edited.erase(path);
    std::vector<JsonPath> left;
    std::vector<JsonPath> within;
    gather_paths(edited.json(), {}, left);
    gather_paths(*value_at(original.json(), path), path, within);
    CHECK(left.size() + within.size() == paths.size());
    CHECK(holds_in_order(original.text(), edited.text()));
  }
}

TEST_CASE("a list keeps the comments among the items that stay") {
  JsonText text("{\"a\": [\n  \"x\",  // one\n  \"y\"  // two\n]}", "");
  text.set({"a"}, std::vector<std::string>{"x", "new", "y", "z"});
  CHECK(text.text() == "{\"a\": [\n  \"x\",  // one\n  \"new\",\n  \"y\",  // two\n  \"z\"\n]}");
  text.set({"a"}, std::vector<std::string>{"x", "y", "z"});
  text.swap_with_next({"a", "1"});
  text.copy_to_next({"a", "0"});
  text.rename({"a"}, "b");
  text.set({"c", "d"}, 1);
  CHECK(text.text() == "{\"b\": [\n  \"x\",  // one\n  \"x\",\n  \"z\",  // two\n  \"y\"\n], \"c\": {\"d\": 1}}");
}

}  // namespace
}  // namespace kindred::json_text
