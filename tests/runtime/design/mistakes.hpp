#pragma once

#include <doctest/doctest.h>

#include "models/core/errors.hpp"
#include "tests/runtime/design/configs.hpp"

namespace kindred::testing {

inline std::string edited(std::string_view config, const std::string& from, const std::string& to) {
  REQUIRE(config.find(from) != std::string::npos);
  return std::string(config).replace(config.find(from), from.size(), to);
}

// Empty if the config is accepted. `table` is as for study_from.
inline std::string refusal_of(std::string_view config, std::string_view table = usual_table) {
  try {
    study_from(config, table);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

struct Mistake {
  std::string from;
  std::string to;
  std::string place;
  std::string remedy;
};

inline void check_mistakes(std::string_view config, const std::vector<Mistake>& mistakes) {
  for (const Mistake& mistake : mistakes) {
    const std::string message = refusal_of(edited(config, mistake.from, mistake.to));
    INFO(mistake.to, " gave: ", message);
    for (const std::string& part : {std::string("study.json, line "), mistake.place, mistake.remedy}) {
      CHECK(message.find(part) != std::string::npos);
    }
  }
}

}  // namespace kindred::testing
