#pragma once

#include <string>

#include "runtime/common/files.hpp"
#include "runtime/design/schedule/study.hpp"
#include "tests/support/folders.hpp"

namespace kindred::testing {

inline std::filesystem::path shipped_config(std::string_view name) { return source_folder() / "configs" / name; }

inline std::vector<std::filesystem::path> shipped_configs() {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(shipped_config(""))) {
    const std::filesystem::path& file = entry.path();
    if (file.extension() == ".json" && !file.stem().has_extension()) files.push_back(file);
  }
  return files;
}

inline constexpr std::string_view usual_table = "name,category,x\nelm,A,1\noak,B,2\n";

// `table` is saved beside it, as table.csv.
inline Study study_from(std::string_view text, std::string_view table = usual_table) {
  const ScratchFolder folder;
  replace_file(folder / "table.csv", table);
  replace_file(folder / "study.json", text);
  replace_file(folder / "hands.svg", R"(<svg viewBox="0 0 9 9"><circle cx="4" cy="4" r="3"/></svg>)");
  return load_study(folder / "study.json");
}

inline std::vector<TrialStep> trials_of(const Schedule& schedule, std::size_t phase, int block = 0) {
  std::vector<TrialStep> trials;
  for (const Step& step : schedule.steps) {
    const auto* trial = std::get_if<TrialStep>(&step);
    if (trial != nullptr && trial->phase == phase && (block == 0 || trial->block == block)) trials.push_back(*trial);
  }
  return trials;
}

inline constexpr std::string_view generated_structure = R"({"name": "made", "stimuli": {"set": "animal"},
  "categories": [{"name": "A", "key": "F"}, {"name": "B", "key": "J"}],
  "structure": {"generate": {"size": 6, "typicality": 0.67}, "first-prototypes": ["1100110011"]},
  "phases": [{"role": "training"}, {"role": "categorization", "items": {"fresh": {"distances": [1, 4], "each": 3}}}]})";

// Three listed categories, and every section that the shipped configs leave out.
inline constexpr std::string_view three_categories = R"({
  "name": "three",
  "stimuli": {"set": "animal", "features": ["tail", ["colour", "feet"], "legs", "body"], "fixed": {"head": "beak"}},
  "categories": [{"name": "A", "key": "F"}, {"name": "B", "key": 1}, {"name": "C", "label": "Sea", "key": "left"}],
  "structure": {
    "prototypes": {"A": "0000", "B": "1111", "C": "0011"},
    "training": {"A": ["0000", "1000"], "B": ["1110", "1101"], "C": ["0011"]},
    "transfer": ["0100", "0001", "1111"]
  },
  "conditions": [{"name": "rare"}, {"name": "common", "weight": 3}],
  "phases": [
    {"role": "training", "blocks": 2, "max-run": 1, "break": "{block}/{blocks}", "instructions": ["{keys}"],
     "timing": {"prompt-delay": 1, "response-window": 3}},
    {"role": "categorization", "items": {"prototypes": true, "transfer": true}}
  ],
  "continue": {"key": "Enter", "text": "Weiter mit {key}"},
  "analysis": {"models": ["exemplar", "prototype"], "permutations": 50, "max-c": 20.5}
})";

// Everything that a lab can ask for, at once.
inline constexpr std::string_view lab_study = R"({
  "name": "lab",
  "stimuli": {"set": "animal", "features": ["colour", "tail", "legs"]},
  "categories": [{"name": "A", "label": "Hill", "key": "F", "button": 1},
                 {"name": "B", "label": "Lake", "key": "J", "button": "DpRight"}],
  "structure": {"prototypes": {"A": "000", "B": "111"}, "transfer": ["001", "110"],
                "training": {"A": ["100", "010"], "B": ["011", "101"]}},
  "conditions": [{"name": "rare"}, {"name": "common", "weight": 2}],
  "counterbalance": {"keys": true, "labels": true, "features": true, "values": true},
  "continue": {"button": "start", "text": "Weiter: {key}"},
  "language": {"paused": "Pause", "key-names": {"Space": "Leertaste"}, "right-to-left": true},
  "equipment": {"mouse": true, "photodiode": true, "stimulus-degrees": 8, "event-codes": {"onset": 200}},
  "intake": [{"name": "Age", "type": "whole", "min": 18, "max": 99},
             {"name": "hand", "choices": ["Left", "Right"], "required": false},
             {"name": "height", "type": "number", "identifying": true}],
  "backup": "copies",
  "assignment-seed": 4,
  "phases": [
    {"role": "training", "practice": true, "item-limit": 2,
     "instructions": [{"text": "{key:A} is {label:A}",
                       "pictures": [{"file": "hands.svg"}, {"item": "100"}, {"prototype": "B", "caption": "{label:B}"}]}]},
    {"role": "training", "name": "watch", "observation": "A {category}.", "timing": {"stimulus": 2},
     "repeats": 2, "break": "{trial}/{trials}", "break-every": 3, "break-minimum": 20},
    {"role": "training", "blocks": 4, "repeats": 5, "criterion": {"accuracy": 0.55, "blocks": 1},
     "timing": {"fixation": {"from": 0.5, "to": 1.5}}},
    {"role": "categorization", "name": "interim", "after-blocks": [1, 3], "items": {"transfer": true}},
    {"role": "recognition", "items": {"training": true, "transfer": true},
     "answers": {"old": {"key": "D"}, "new": {"key": "K"}}},
    {"role": "categorization", "name": "final", "blocks": 2, "items": {"training": true, "transfer": true, "prototypes": true},
     "scanner": {"lead-in": 6}, "timing": {"stimulus": 2, "response-window": 3, "fixation": {"one-of": [2, 6]}}}
  ]
})";

inline constexpr std::string_view adaptive_study = R"({
  "name": "choosing",
  "stimuli": {"set": "animal", "features": ["colour", "tail", "legs", "head", "crown"]},
  "categories": [{"name": "A", "key": "F"}, {"name": "B", "key": "J"}],
  "structure": {"prototypes": {"A": "11111", "B": "00000"},
                "training": {"A": ["11110", "11001", "00111"], "B": ["00010", "10100", "01001"]},
                "transfer": ["10001", "01110", "11100", "00011", "10110", "01100", "11011", "00100"]},
  "analysis": {"simulations": 10},
  "phases": [
    {"role": "training"},
    {"role": "categorization", "instructions": ["Now without answers."], "items": {"prototypes": true}, "blocks": 2,
     "adaptive": {"trials": 30, "max-repeats": 3, "pool": {"training": true, "transfer": true},
                  "stop-at": 0.9, "min-trials": 12}}
  ]
})";

inline constexpr std::string_view a_not_a_study = R"({
  "name": "one",
  "stimuli": {"set": "animal", "features": ["colour", "tail", "legs", "head", "crown", "feet"]},
  "categories": [{"name": "not-Z", "key": ";"}, {"name": "Z", "key": "Keypad +"}],
  "equipment": {"background": "#102030"},
  "structure": {"prototypes": {"Z": "111111"}, "training": {"Z": ["011111", "101111", "110111"], "not-Z": ["000110"]}},
  "phases": [
    {"role": "training", "blocks": 4, "break": "{accuracy}", "mask": "hands.svg", "timing": {"mask": 0.2},
     "feedback": {"correct": {"text": "{points}", "tone": 880, "points": 1, "picture": "hands.svg"}}},
    {"role": "categorization", "repeats": 8, "items": {"prototypes": true, "fresh": {"distances": [2, 3, 5], "each": 4}}}
  ]
})";

inline constexpr std::string_view grating_study = R"({
  "name": "bars",
  "stimuli": {"gratings": {"frequency": {"values": [0, 100], "cycles": [4, 24]},
                           "orientation": {"values": [0, 10], "degrees": [90, 40]}}},
  "categories": [{"name": "A", "label": "Hill", "key": "F"}, {"name": "B", "label": "Lake", "key": "J"}],
  "structure": {"means": {"A": [40, 4], "B": [60, 6]}, "size": {"A": 6, "B": 4},
                "covariance": {"A": [[25, -3], [-3, 1]], "B": [[100, 0], [0, 4]]},
                "grid": {"points": [3, 2], "ranges": [[30, 70], [2, 8]]}, "transfer": [[50, 2], [45, 5]]},
  "counterbalance": {"keys": true, "labels": true},
  "phases": [
    {"role": "training", "confidence": {}, "instructions": [{"pictures": [{"item": [50, 5]}, {"prototype": "A"}]}]},
    {"role": "categorization", "items": {"transfer": true, "fresh": {"each": 2}}, "probability": {"category": "A"}},
    {"role": "similarity", "scale": {"keys": false}}
  ]
})";

inline constexpr std::string_view rating_study = R"({
  "name": "words",
  "categories": [{"name": "tools", "label": "Werkzeug", "items": ["saw", "axe", "file", "drill", "hands.svg"]},
                 {"name": "body", "items": ["ear", "eye", "toe", "hip", "rib", {"name": "hand", "picture": "hands.svg"}]}],
  "phases": [
    {"role": "typicality", "instructions": [{"pictures": [{"item": "hand"}]}],
     "scale": {"question": "Typisch für {category}?", "anchors": ["nein", "ja"], "hint": "Ziffer drücken"}},
    {"role": "similarity", "repeats": 2},
    {"role": "similarity", "name": "some", "pairs-per-item": 2, "order": "mixed"}
  ]
})";

inline constexpr std::string_view everything_changes = R"({
  "name": "changing",
  "stimuli": {"set": "animal", "features": ["colour", "tail", "legs"]},
  "categories": [{"name": "A", "key": "F"}, {"name": "B", "key": "J"}],
  "counterbalance": {"tasks": true, "keys": true},
  "phases": [{"role": "training", "blocks": 2, "order": {"same-category": 0.5}, "timing": {"feedback": 2}},
             {"role": "categorization", "items": {"training": true}}],
  "tasks": [{"name": "animals", "structure": {"training": {"A": ["000", "001"], "B": ["111", "110"]}}},
            {"name": "trees", "stimuli": {"table": {"file": "table.csv", "features": ["x"]}}}],
  "conditions": [{"name": "plain"},
                 {"name": "other", "thanks": "Bye", "versions": [
                    {"name": "a", "categories": {"A": {"label": "Ay"}}},
                    {"name": "b", "tasks": {"trees": {"phases": {"categorization": null}}}}]}],
  "factors": {"Delay": [{"name": "now"},
                        {"name": "late", "weight": 2, "phases": {"training": {"timing": {"feedback-delay": 3}}}}]}
})";

inline constexpr std::string_view forms_and_visits = R"({
  "name": "asking",
  "consent": {"pages": ["Read this."], "agree": "Yes", "decline": "No"},
  "stimuli": {"set": "animal", "features": ["colour", "tail", "legs"]},
  "categories": [{"name": "A", "key": "F"}, {"name": "B", "key": "J"}],
  "structure": {"training": {"A": ["000"], "B": ["111"]}},
  "counterbalance": {"tasks": true},
  "equipment": {"mouse": true},
  "before-tasks": [{"role": "form", "questions": [{"name": "Age", "text": "Age?", "type": "whole", "min": 18, "max": 99}]}],
  "phases": [{"role": "training"},
             {"role": "form", "instructions": ["Some questions."], "questions": [
               {"name": "way", "text": "How?", "choices": ["Rule", "Feel", "Luck"]},
               {"name": "effort", "text": "Hard?", "scale": {"to": 5}, "required": false}]}],
  "tasks": [{"name": "one"}, {"name": "two"}],
  "between-tasks": [{"role": "next-visit", "interval": {"days": [1, 2]}, "text": "Until then."}],
  "after-tasks": [{"role": "form", "name": "last", "questions": [{"name": "remarks", "text": "Anything else?"}]}],
  "conditions": [{"name": "day"},
                 {"name": "hour", "between-tasks": {"next-visit": {"interval": {"hours": [1, 1.5]}}}},
                 {"name": "none", "between-tasks": [], "after-tasks": {"last": null}}]
})";

}  // namespace kindred::testing
