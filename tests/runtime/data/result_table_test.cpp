#include "runtime/data/result_table.hpp"

#include <doctest/doctest.h>

namespace kindred {
namespace {

Fields score_row(std::string_view name, std::optional<double> score) { return {{"name", name}, {"score", score}}; }

TEST_CASE("a result table takes its header from its rows, and refuses a row with other columns") {
  ResultTable table;
  CHECK(table.text().empty());
  table.add(score_row("a, b", 0.5));
  table.add(score_row("=c", std::nullopt));
  CHECK_THROWS_AS(table.add({{"score", 1}, {"name", "d"}}), std::logic_error);
  CHECK_THROWS_AS(table.add({{"name", "d"}}), std::logic_error);
  CHECK(table.text() == "name,score\n\"a, b\",0.5\n'=c,\n");
}

TEST_CASE("a result table made from a blank row has its header without rows") {
  ResultTable table(score_row({}, {}) + numbered_fields("w", {}, 2), {{"origin", "real"}});
  CHECK(table.text() == "name,score,w1,w2,origin\n");
  table.add(score_row("a", 100000) + numbered_fields("w", std::array{0.25}, 2));
  CHECK(table.text() == "name,score,w1,w2,origin\na,100000,0.25,,real\n");
}

}  // namespace
}  // namespace kindred
