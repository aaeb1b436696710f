#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/runtime/design/mistakes.hpp"

namespace kindred::testing {
namespace {

std::string with_two_names(std::string_view config, const std::string& first, const std::string& second) {
  return edited(edited(config, "@1", first), "@2", second);
}

TEST_CASE("names that a table would merge are refused, whatever they name") {
  const std::string lab(lab_study);
  const std::string words(rating_study);
  const std::vector<std::string> configs{
      edited(edited(words, R"("tools")", R"("@1")"), R"("body")", R"("@2")"),
      edited(words, R"("saw", "axe")", R"("@1", "@2")"),
      edited(edited(lab, "rare", "@1"), "common", "@2"),
      edited(lab, R"("rare")",
             R"("rare", "versions": [{"name": "@1", "structure": {}}, {"name": "@2", "structure": {}}])"),
      edited(edited(lab, "watch", "@1"), "final", "@2"),
      edited(lab, R"("Left", "Right")", R"("@1", "@2")")};
  for (const std::string& config : configs) {
    INFO(config);
    CHECK(refusal_of(with_two_names(config, "1", "1.5")) == "");
    CHECK(refusal_of(with_two_names(config, "e", "é")) == "");
    for (const auto& [first, second] :
         {std::pair{"1", "1.0"}, {"1", "1,0"}, {"7", "007"}, {"é", "É"}, {"\u00E9", "e\u0301"}, {"a", "a\u00A0"}}) {
      CHECK(refusal_of(with_two_names(config, first, second)).c_str() == doctest::Contains("would merge"));
    }
    CHECK(refusal_of(with_two_names(config, "a", "\u00A0")).c_str() == doctest::Contains("empty"));
  }
}

TEST_CASE("names that Kindred puts together cannot meet those that were typed") {
  check_mistakes(lab_study, {{"watch", "Interim after block 1", "at phases[3].after-blocks[0]:", "would merge"},
                             {R"("rare")",
                              R"x("a (x)"}, {"name": "a", "versions": [{"name": "x", "structure": {}},
                                                                      {"name": "y", "structure": {}}])x",
                              "at conditions[1].versions[0].name:", "already taken"}});
}

TEST_CASE("a stimulus set with twin names or a null is refused for a new session, but not for one that has begun") {
  const ScratchFolder folder;
  std::filesystem::copy(source_folder() / "tests/runtime/storage/journals-0.1.0/squares", folder / "set");
  const Json manifest = Json::read(folder / "set/manifest.json");
  std::vector<Json> features = manifest.at("features").items();
  const Json config = Json::parse(edited(generated_structure, "animal", "set"), "");
  replace_file(folder / "study.json", R"({"name": "s", "stimuli": {"set": "set"},
    "categories": [{"name": "A", "key": "F"}, {"name": "B", "key": "J"}],
    "structure": {"training": {"A": ["000"], "B": ["111"]}}, "phases": [{"role": "training"}]})");
  REQUIRE_NOTHROW(load_study(folder / "study.json"));
  std::vector<Json> layers = manifest.at("layers").items();
  std::string problem;
  SUBCASE("twins") {
    features[0].set("name", "é");
    features[1].set("name", "É");
    problem = "would merge";
  }
  SUBCASE("null") {
    layers[0].set("mirror", Json());
    problem = "Found null";
  }
  replace_file(folder / "set/manifest.json", Json::object({{"features", features}, {"layers", layers}}).compact());
  CHECK_THROWS_WITH_AS(load_study(folder / "study.json"), doctest::Contains(problem.c_str()), InputError);
  CHECK(stimuli_of(config, folder.path(), folder / "set")->features.size() == 3);
}

// One copy for each value within `json`, with that value made null, by where it is.
std::map<std::string, Json> with_each_value_null(const Json& json) {
  std::map<std::string, Json> copies;
  if (!json.is_list() && !json.is_object()) return copies;
  const std::vector<Json>& children = json.is_list() ? json.items() : json.members();
  for (std::size_t i = 0; i < children.size(); ++i) {
    std::map<std::string, Json> within = with_each_value_null(children[i]);
    within.emplace("", Json());
    for (const auto& [path, child] : within) {
      if (json.is_object()) {
        copies[fmt::format(".{}{}", children[i].key(), path)] = Json(json).set(children[i].key(), child);
      } else {
        std::vector<Json> items = children;
        items[i] = child;
        copies[fmt::format("[{}]{}", i, path)] = items;
      }
    }
  }
  return copies;
}

TEST_CASE("null is refused wherever it would stand for a default") {
  for (const std::string_view config : {three_categories, lab_study, grating_study, rating_study}) {
    const auto copies = with_each_value_null(Json::parse(config, ""));
    REQUIRE(copies.size() > 30);
    for (const auto& [path, copy] : copies) {
      const bool means_none = path.substr(0, path.rfind('.')) == ".structure" || path.ends_with(".timing.stimulus") ||
                              path.ends_with(".timing.response-window");
      if (means_none && !path.ends_with(']')) continue;
      CHECK(refusal_of(copy.compact()).c_str() == doctest::Contains((path.substr(1) + ": Found null").c_str()));
    }
  }
  const Study unlimited = study_from(edited(three_categories, "window\": 3", "window\": null"));
  CHECK_FALSE(unlimited.cells[0].tasks[0].phases[0].phase.timing.response_window);
}

}  // namespace
}  // namespace kindred::testing
