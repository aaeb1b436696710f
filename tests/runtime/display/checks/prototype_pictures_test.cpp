#include "runtime/display/checks/prototype_pictures.hpp"

#include <doctest/doctest.h>

#include <cstring>

#include "runtime/common/files.hpp"
#include "runtime/drawing/differences.hpp"
#include "runtime/report/document/html.hpp"
#include "runtime/report/participant/participant_report.hpp"
#include "runtime/stimuli/stimulus_set.hpp"

namespace kindred {
namespace {

TEST_CASE("prototypes are drawn as the person saw their features, and only from the files they saw") {
  const StimulusSet set = load_stimulus_set(resource_folder() / "assets/stimuli/animal");
  Participant person{.id = "P", .feature_names = {"a", "b"}, .categories = {"A", "B"}, .prototypes = {{1, 1}, {0, 0}}};
  StimuliSeen seen{Json::object({{"set", "animal"}}), set->folder.string()};
  for (const StimulusFile& file : set->files) seen.checksums[file.name] = file.checksum;
  person.stimuli = std::make_shared<StimuliSeen>(seen);
  // Feature a shows as parts 2 and 3 together, b as part 5 reversed, and part 7 is fixed at its second value.
  for (const auto& [a, b] : {std::pair(1, 0), {0, 1}, {0, 0}}) {
    person.trials.push_back({.features = {1.0 * a, 1.0 * b},
                             .category = "A",
                             .answer = Chosen{a == 1 ? "A" : ""},
                             .rt = 0.1,
                             .details = {{"displayed_2", std::to_string(a)},
                                         {"displayed_3", std::to_string(a)},
                                         {"displayed_5", std::to_string(1 - b)},
                                         {"displayed_7", "1"}}});
    person.trials.back().late_frames = b;
    for (const int part : {1, 4, 6, 8, 9, 10})
      person.trials.back().details.emplace_back("displayed_" + std::to_string(part), "0");
  }
  StudyResult study{.participants = {{person}, {person}, {person}}};
  study.participants[2].participant.stimuli =
      std::make_shared<StimuliSeen>(StimuliSeen{seen.config, "/another/pc/animal", seen.checksums});
  seen.checksums.begin()->second = "changed";
  study.participants[1].participant.stimuli = std::make_shared<StimuliSeen>(seen);
  draw_prototypes(study);

  const Bitmap& drawn = *study.participants[0].prototype_pictures.at(0);
  const Surface expected = set->painter(drawn.side, {})({{0, 1, 1, 0, 0, 0, 1, 0, 0, 0}});
  CHECK(std::memcmp(drawn.pixels.data(), expected->pixels, drawn.pixels.size() * 4) == 0);
  CHECK(study.participants[1].prototype_pictures.empty());
  CHECK(study.participants[2].prototype_pictures.at(0)->png == drawn.png);

  const std::string page = report::to_html(report::participant_report(study.participants[0], {}));
  CHECK(page.find("data:image/png;base64,iVBORw0KGgo") != std::string::npos);
  for (const char* quality : {"A (100%)", "2 (67%)", "3 (100%)", "1 (33%)"})
    CHECK(page.find(quality) != std::string::npos);
}

TEST_CASE("a grating's prototype is drawn through the mapping that its trials show") {
  Participant person{
      .id = "P",
      .categories = {"A"},
      .prototypes = {{3, 5}},
      .stimuli = std::make_shared<StimuliSeen>(StimuliSeen{Json::object({{"gratings", Json::object()}})})};
  // The second feature gives the cycles, and the first, reversed, the degrees.
  for (const auto& [a, b] : {std::pair(1, 2), {2, 7}, {6, 4}}) {
    person.trials.push_back(
        {.features = {1.0 * a, 1.0 * b},
         .details = {{"displayed_1", std::to_string(2 * b + 1)}, {"displayed_2", std::to_string(90 - 10 * a)}}});
  }
  StudyResult study{.participants = {{person}}};
  draw_prototypes(study);
  const Bitmap& drawn = *study.participants[0].prototype_pictures.at(0);
  const Surface expected = Gratings(Json::object(), {}).painter(drawn.side, {})({{11, 60}});
  CHECK(std::memcmp(drawn.pixels.data(), expected->pixels, drawn.pixels.size() * 4) == 0);
}

}  // namespace
}  // namespace kindred
