#include "runtime/common/json.hpp"

#include <doctest/doctest.h>

#include <bit>
#include <cmath>

#include "models/core/errors.hpp"
#include "models/core/random.hpp"

namespace kindred {
namespace {

using doctest::Contains;

Json parsed(std::string_view text) { return Json::parse(text, "f.json"); }

TEST_CASE("JSON with comments, a byte-order mark and Windows line ends reads like clean JSON") {
  CHECK(parsed("\xEF\xBB\xBF// note\r\n{\"b\": [1, /* two */ 2.5],\r\n \"a\": \"// é\"} // end").compact() ==
        R"({"b":[1,2.5],"a":"// é"})");
}

TEST_CASE("every JSON value knows its line and path") {
  const Json json = Json::parse("{\n\"a\": 1\n,\"b\": [\n/*\n*/ {\"c\":\ntrue}, 2\n]}", "f.json", 11);
  CHECK(json.place() == "f.json, line 11");
  CHECK(json.at("a").place() == "f.json, line 12, at a");
  CHECK(json.at("b").items()[0].at("c").place() == "f.json, line 16, at b[0].c");
  CHECK(json.at("b").items()[1].place() == "f.json, line 16, at b[1]");
}

TEST_CASE("broken JSON is refused with its line and a remedy") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{\"a\": 1,\n\"a\": 2}", "line 2: \"a\" is given twice"},
      {"{\"a\": 1,\n}", "line 2: A comma comes just before"},
      {"[1,\n]", "line 2: A comma comes just before"},
      {"{\"a\": 1\n\"b\": 2}", "line 2: Something is missing"},
      {"{\"a\" \"b\"}", "line 1: A colon is missing"},
      {"{\"a\": \"open\n}", "line 1: A text is not closed"},
      {"{\n“a”: 1}", "line 2: This is not a JSON value"},
      {"{'a': 1}", "straight double quotes"},
      {"[True]", "straight double quotes"},
      {"[0110]", "put codes in quotes"},
      {"{\"a\": 2,5}", "write decimals like 2.5"},
      {R"(["C:\sets"])", "stray backslash"},
      {"[\"caf\xE9\"]", "Save the file with the UTF-8 encoding"},
      {std::string("\xFF\xFE{\0}\0", 6), "Save the file with the UTF-8 encoding"},
      {std::string("{}\0{}", 5), "not UTF-8"},
      {"[1e999]", "too large"},
      {"{\"a\": [1", "ends too soon"},
      {"", "ends too soon"},
      {"{}}", "more after the last closing bracket"},
      {std::string(100000, '['), "nested over 64 deep"}};
  for (const auto& broken : cases) {
    CHECK_THROWS_WITH_AS(parsed(broken.first), Contains(broken.second.c_str()), InputError);
  }
}

TEST_CASE("a JSON value of the wrong kind or size says what to write") {
  const Json json = parsed(R"({"count": 2.5, "flag": "true", "less": -1, "none": null})");
  CHECK_THROWS_WITH((void)json.at("count").whole(1, 9),
                    "f.json, line 1, at count: Found 2.5. Write a whole number from 1 to 9.");
  CHECK_THROWS_AS((void)json.at("less").whole(), InputError);
  CHECK_THROWS_WITH((void)json.at("less").number(0, 1), Contains("from 0 to 1"));
  CHECK_THROWS_WITH((void)json.at("flag").boolean(), Contains("without quotes"));
  CHECK_THROWS_WITH((void)json.at("flag").one_of({"truth"}), Contains("Did you mean \"truth\"?"));
  CHECK_THROWS_WITH((void)json.at("other"), Contains("\"other\" is missing"));
  CHECK_THROWS_WITH(json.allow_keys({"counts"}), Contains("Did you mean \"counts\"?"));
  CHECK(json.find("none") == nullptr);
}

TEST_CASE("numbers survive being written as JSON") {
  models::RandomStream random(models::StreamKey(1));
  for (std::uint64_t i = 0; i < 2000; ++i) {
    const std::uint64_t bits = models::StreamKey(i).value();
    CHECK(parsed(Json(bits).compact()).whole() == bits);
    for (const double value : {std::bit_cast<double>(bits), random.uniform()}) {
      if (std::isfinite(value)) CHECK(parsed(Json(value).compact()).number() == value);
    }
  }
  CHECK(Json(std::nan("")).compact() == "null");
}

TEST_CASE("JSON is written in the order it was built, on one line or indented") {
  Json json = Json::object({{"z", 1}, {"text", "a\"\n\xFF"}, {"list", std::vector{1, 2}}, {"empty", Json::object()}});
  json.set("z", Json::list().add(Json::object({{"none", std::optional<int>()}})));
  CHECK(json.compact() == "{\"z\":[{\"none\":null}],\"text\":\"a\\\"\\n\uFFFD\",\"list\":[1,2],\"empty\":{}}");
  CHECK(json.indented().starts_with("{\n  \"z\": [\n    {\n      \"none\": null\n    }\n  ],\n"));
  CHECK(parsed(json.indented()).compact() == json.compact());
}

}  // namespace
}  // namespace kindred
