#include <doctest/doctest.h>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/console/builder/mistake.hpp"
#include "runtime/console/builder/study_draft.hpp"
#include "runtime/console/builder/typed_values.hpp"
#include "runtime/drawing/text_painter.hpp"
#include "tests/support/folders.hpp"

namespace kindred::console::builder {
namespace {

const Json& shipped_schema() {
  static const Json schema = Json::read(testing::source_folder() / "configs/kindred.schema.json");
  return schema;
}

void check_fields(const Json& value, const Schema& schema) {
  INFO(value.place());
  CHECK(schema.objection(value) == "");
  const Control control = control_for(schema, &value);
  if (value.is_object()) {
    for (const Json& member : value.members()) check_fields(member, schema.member(member.key()));
  } else if (control == Control::fold) {
    for (const Json& item : value.items()) check_fields(item, schema.item());
  } else if (control != Control::tick && !value.is_null()) {
    CHECK(typed_value(typed_text(value, control), control, schema, &value).value_or(Json()).compact() ==
          value.compact());
  }
}

TEST_CASE("Every value of every shipped study reads back from its field as it was") {
  for (const auto& entry : std::filesystem::directory_iterator(testing::source_folder() / "configs")) {
    if (entry.path().extension() == ".json" && entry.path().stem().extension().empty())
      check_fields(Json::read(entry), Schema(shipped_schema()));
  }
}

void check_starters(const Schema& schema, int depth) {
  for (const std::string& key : schema.keys()) {
    INFO(key);
    const Schema own = schema.member(key);
    REQUIRE_FALSE(own.shapes().empty());
    CHECK(own.objection(own.starter()) == "");
    if (depth == 0) continue;
    check_starters(own, depth - 1);
    check_starters(own.item(), depth - 1);
  }
}

TEST_CASE("Every key of the schema can be added, and a typed code stays a text") {
  const Schema study(shipped_schema());
  check_starters(study, 4);
  const Schema prototype = study.member("structure").member("prototypes").member("A");
  CHECK(typed_value("0110", Control::line, prototype, nullptr).value_or(Json()).compact() == R"("0110")");
  const Schema blocks = study.member("phases").item().member("blocks");
  CHECK(typed_value("4", Control::line, blocks, nullptr).value_or(Json()).compact() == "4");
  for (const Json& wrong : {Json(0), Json(2.5), Json("four")}) CHECK(blocks.objection(wrong) != "");
}

TEST_CASE("A value keeps its kind through every key that is typed on the way") {
  const Schema study(shipped_schema());
  const auto after = [](const Schema& schema, Json value, std::initializer_list<const char*> stages) {
    const Control control = control_for(schema, &value);
    for (const char* typed : stages) {
      value = typed_value(typed, control, schema, &value).value_or(value);
      CHECK(control_for(schema, &value) == control);
    }
    return value.compact();
  };
  const Schema structure = study.member("structure");
  CHECK(after(study.member("thanks"), "", {"a", "a\n", "a\nb"}) == R"(["a","b"])");
  CHECK(after(structure.member("prototypes").member("A"), 100, {"", "-", "-5"}) == "-5");
  CHECK(after(structure.member("size").member("A"), 100, {"", "50"}) == "50");
  CHECK(after(structure.member("transfer"), std::vector<std::string>{"01"}, {"", "10\n11"}) == R"(["10","11"])");
}

TEST_CASE("A draft undoes a field's typing at once, and never overwrites another editor") {
  const testing::ScratchFolder folder;
  const std::filesystem::path file = folder / "s.json";
  replace_file(file, R"({"a": 1} // mine)");
  StudyDraft draft(file);
  for (const int typed : {2, 25}) draft.change([=](JsonText& text) { text.set({"a"}, typed); }, {"a"});
  CHECK(draft.save());
  CHECK(read_file(file) == R"({"a": 25} // mine)");
  draft.undo();
  CHECK_FALSE(draft.can_undo());
  replace_file(file, R"({"a": 9})");
  CHECK_FALSE(draft.save());
  CHECK(read_file(file) == R"({"a": 9})");
  CHECK(draft.json().at("a").number() == 9);
  draft.undo();
  CHECK(draft.json().at("a").number() == 1);
  replace_file(file, "[1]");
  CHECK_THROWS_AS(draft.reload(), InputError);
}

TEST_CASE("A mistake is shown at its own field, and one in another file at none") {
  const Json study = Json::parse(R"({"name": "a", "phases": [{"blocks": 0}]})", "a.json");
  const auto found_for = [&](const Json& value, const std::string& rest) {
    return mistake_in(study, value.place() + rest);
  };
  for (const JsonPath& path : {JsonPath{}, {"name"}, {"phases", "0"}, {"phases", "0", "blocks"}}) {
    CHECK(found_for(*value_at(study, path), ": Wrong.").path == path);
    CHECK(found_for(*value_at(study, path), ": Wrong.").words == "Wrong.");
  }
  CHECK(found_for(study.at("phases").items()[0], ", in condition b: Few.").brief ==
        "At phases[0]: In condition b: Few.");
  const Mistake elsewhere = found_for(Json::parse(R"({"name": 1})", "set.json").at("name"), ": Wrong.");
  CHECK(elsewhere.path.empty());
  CHECK(elsewhere.brief.starts_with("set.json"));
}

TEST_CASE("Right-to-left names are turned for drawing, and other text is not") {
  CHECK(in_visual_order("ID \u05D0\u05D1\nsecond é") == "ID \u05D1\u05D0\nsecond é");
}

}  // namespace
}  // namespace kindred::console::builder
