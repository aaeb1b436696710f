#pragma once

#include <string>

#include "runtime/common/files.hpp"
#include "runtime/design/study.hpp"
#include "tests/support/folders.hpp"

namespace kindred::testing {

inline std::filesystem::path shipped_config(std::string_view name) { return source_folder() / "configs" / name; }

inline Study study_from(std::string_view text) {
  const ScratchFolder folder;
  replace_file(folder / "study.json", text);
  return load_study(folder / "study.json");
}

inline Code code_of(const models::Stimulus& stimulus) {
  Code code;
  for (const double value : stimulus) code += value == 1 ? '1' : '0';
  return code;
}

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

}  // namespace kindred::testing
