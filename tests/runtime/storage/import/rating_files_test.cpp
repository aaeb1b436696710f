#include "runtime/storage/import/rating_files.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "tests/support/folders.hpp"

namespace kindred {
namespace {

constexpr const char* whole_matrix = ",ant,bee,fly,gnat\nant,9,1,2,3\nbee,1,9,4,5\nfly,2,4,9,6\ngnat,3,5,6,9\n";
constexpr const char* three_raters = "item,Al,Bo,Cy\nant,1,2,6\nbee,4,,5\nfly,7,9,2\ngnat,3,5,5\n";

CategoryRatings insects(std::string_view matrix, std::string_view ratings, std::string_view frequencies = {},
                        bool dissimilarities = false) {
  const testing::ScratchFolder folder;
  RatingFiles files{{folder / "insect_similarities.csv"}, {folder / "r.csv"}, {}, dissimilarities};
  replace_file(files.similarities[0], matrix);
  replace_file(files.ratings[0], ratings);
  if (!frequencies.empty()) replace_file(files.frequencies.emplace_back(folder / "f.csv"), frequencies);
  return read_rating_files(files).categories.at(0);
}

std::string numbers_in(const CategoryRatings& category) {
  std::string text;
  for (const auto& [first, second, similarity] : category.pairs)
    text += fmt::format("{}{}={} ", first, second, similarity);
  for (const Rater& rater : category.raters) {
    text += rater.name + ":";
    for (const std::optional<double>& rating : rater.ratings) text += rating ? fmt::format("{} ", *rating) : "_ ";
  }
  return text;
}
constexpr const char* insect_numbers = "01=1 02=2 12=4 03=3 13=5 23=6 Al:1 4 7 3 Bo:2 _ 9 5 Cy:6 5 2 5 ";

TEST_CASE("a similarity matrix reads the same however it is laid out") {
  for (const char* matrix : {
           whole_matrix,
           "gnat,fly,bee,ant,item\n3,2,1,9,ant\n5,4,9,1,bee\n6,9,4,2,fly\n9,6,5,3,gnat\n",
           ",ant,bee,fly,gnat\nant\nbee,1\nfly,2,4\ngnat,3,5,6\n",
           ",ant,bee,fly\nbee,1\nfly,2,4\ngnat,3,5,6",
           "x,bee,fly,gnat\nant,1,2,3\nbee,-,4,5\nfly,NA,,6\n",
           ",ant,bee,fly,gnat\nant,,0,0,0\nbee,1,,0,0\nfly,2,4,,0\ngnat,3,5,6,\n",
           "Insects;;;;\n\n;GNAT; Ant ;fly;bee\nfly;6;2,0;9;4\nant;3;9;2;0,5\nbee;5;1,5;4;9\ngnat;9;3;6;5\nSee notes\n",
           ",ant,bee,fly,gnat,Mean\nant,9,1,2,3,2\nbee,1,9,4,5,3\nfly,2,4,9,6,4\ngnat,3,5,6,9,5\nMean,2,3,4,5,\n",
           ",name,ant,bee,fly,gnat\n0,ant,9,1,2,3\n1,bee,1,9,4,5\n2,fly,2,4,9,6\n3,gnat,3,5,6,9\n",
       }) {
    CAPTURE(std::string(matrix));
    CHECK(numbers_in(insects(matrix, three_raters)) == insect_numbers);
  }
  CHECK(insects(whole_matrix, three_raters).name == "insect");
  CHECK(insects(whole_matrix, three_raters).notices.empty());
  CHECK(insects(",ant,bee\nant,,1\nbee,2,\n", three_raters).notices.at(0).c_str() ==
        doctest::Contains("not symmetric"));
  CHECK(insects(",ant,bee\nant,0,3\nbee,3,0\n", three_raters, {}, true).pairs.at(0).similarity == -3);
}

TEST_CASE("ratings read the same however they are laid out, and summaries are never raters") {
  for (const char* ratings : {
           "item,Cy,Al,Bo\nGnat ,5,3,5\nFLY,2,7,9\nbee,5,4,NA\nant,6,1,2\nAverage,4.5,3.75,5.3\n",
           "item,Al,Bo,Cy,Mean rating,Std. "
           "Dev.,N\nant,1,2,6,0,0,3\nbee,4,,5,0,#DIV/0!,2\nfly,7,9,2,0,0,3\ngnat,3,5,5,0,0,3\n",
           "item,Al,Bo,Cy,gemiddelde,hoogste\nant,1,2,6,3,6\nbee,4,,5,4.5,5\nfly,7,9,2,6,9\ngnat,3,5,5,4.3,5\n",
           ",item,Dutch,M,Al,Bo,Cy\n1,ant,mier,3,1,2,6\n2,bee,bij,4.5,4,,5\n3,fly,vlieg,6,7,9,2\n4,gnat,mug,4.33,3,5,"
           "5\n",
           "ID,item,Al,Bo,Cy,Frequency\n1,ant,1,2,6,40\n2,bee,4,,5,3\n3,fly,7,9,2,11\n4,gnat,3,5,5,0\n",
           "rater,ant,bee,fly,gnat\nAl,1,4,7,3\nBo,2,,9,5\nCy,6,5,2,5\nmean,3,4.5,6,4.3\n",
           "subject,word,rt,rating\nAl,ant,1,1\nAl,bee,1,4\nAl,fly,1,7\nAl,gnat,1,3\nBo,ant,1,2\nBo,fly,1,9\nBo,gnat,1,"
           "5\n"
           "Cy,ant,1,6\nCy,bee,1,5\nCy,fly,1,2\nCy,gnat,1,5\n",
       }) {
    CAPTURE(std::string(ratings));
    const CategoryRatings category = insects(whole_matrix, ratings);
    CHECK(numbers_in(category) == insect_numbers);
    CHECK(category.mean.at(1) == 4.5);
  }
  // Someone who always gives the top rating, and someone called Max, are raters.
  CHECK(insects(whole_matrix, "i,a,b,c,d,Max\nant,1,2,6,9,3\nbee,4,1,5,9,2\nfly,7,9,2,9,8\ngnat,3,5,5,9,1\n")
            .raters.size() == 5);
  const CategoryRatings means = insects(whole_matrix, "item,mean,sd\nant,3,1\nbee,4,1\nfly,5,2\ngnat,6,1\n");
  CHECK((means.raters.empty() && means.mean == models::Ratings{3, 4, 5, 6}));
  CHECK(insects(whole_matrix, three_raters, "item,rank,Frequency\nfly,1,30\nant,2,10\nbee,3,\n").frequencies ==
        std::vector<double>{10, 0, 30, 0});
}

TEST_CASE("doubtful rating files are refused with the cause") {
  const auto refused = [](const char* cause, auto... files) {
    CHECK_THROWS_WITH_AS(insects(files...), doctest::Contains(cause), InputError);
  };
  refused("--dissimilarities", ",ant,bee\nant,0,3\nbee,3,0\n", three_raters);
  refused("Leave out --dissimilarities", whole_matrix, three_raters, "", true);
  refused("one pair to a row", "a,b,similarity\nant,bee,1\nant,fly,2\nbee,fly,4\n", three_raters);
  refused("Did you mean \"be\"", ",ant,be,fly\nant,9,1,2\nbee,1,9,4\nfly,2,4,9\n", three_raters);
  refused("row 3: \"4x\"", ",ant,bee,fly\nant,9,1,2\nbee,1,9,4x\nfly,2,4,9\n", three_raters);
  refused("Did you mean \"gnat\"", whole_matrix, "item,Al\nant,1\nbee,4\nfly,7\nnat,3\n");
  refused("listed twice", whole_matrix, "item,Al\nant,1\nbee,4\nfly,7\nFly,3\n");
  refused("header", whole_matrix, "ant,1,2\nbee,4,3\nfly,7,1\ngnat,3,1\n");
  refused("two raters", whole_matrix, "item,Al,Al\nant,1,2\nbee,4,3\nfly,7,1\ngnat,3,1\n");
  refused("one named rating", whole_matrix, "who,item,x\nA,ant,1\nA,bee,2\nB,ant,3\nB,bee,4\n");
  refused("same order of categories", whole_matrix, "item,Al\ncod,1\neel,4\n");
  refused("matrix again", whole_matrix, whole_matrix);
  refused("negative", whole_matrix, three_raters, "item,frequency\nant,-1\nbee,2\nfly,2\ngnat,2\n");
}

TEST_CASE("a study's ratings are averaged within each person first, and leave out excluded people") {
  const auto rated = [](const std::vector<std::string>& items, std::optional<double> rating) {
    return Trial{.role = items.size() == 1 ? Role::typicality : Role::similarity,
                 .category = "insects",
                 .answer = Rated{items, rating}};
  };
  Dataset data{{{.id = "a",
                 .trials = {rated({"bee", "ant"}, 1), rated({"ant", "bee"}, 3), rated({"ant"}, 7), rated({"fly"}, {})}},
                {.id = "b", .trials = {rated({"ant", "bee"}, 8), rated({"fly", "bee"}, 4)}},
                {.id = "c", .trials = {rated({"ant", "bee"}, 9), rated({"ant"}, 1)}, .excluded = "asleep"}}};
  REQUIRE(has_item_ratings(data));
  const RatingData found = item_ratings(data, {});
  CHECK(numbers_in(found.categories.at(0)) == "01=5 12=4 a:7 _ _ ");
  CHECK(found.notices.at(0).c_str() == doctest::Contains("asleep"));
  CHECK_FALSE(has_item_ratings({{{.id = "a", .trials = {Trial{}}}}}));
}

}  // namespace
}  // namespace kindred
