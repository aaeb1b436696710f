#pragma once

#include <doctest/doctest.h>

#include "models/core/errors.hpp"
#include "tests/runtime/design/configs.hpp"

namespace kindred::testing {

inline std::string edited(std::string_view config, const std::string& from, const std::string& to) {
  REQUIRE(config.find(from) != std::string::npos);
  return std::string(config).replace(config.find(from), from.size(), to);
}

struct Mistake {
  std::string from;
  std::string to;
  std::string place;
  std::string remedy;
};

inline void check_mistakes(std::string_view config, const std::vector<Mistake>& mistakes) {
  for (const Mistake& mistake : mistakes) {
    std::string message;
    try {
      study_from(edited(config, mistake.from, mistake.to));
    } catch (const InputError& error) {
      message = error.what();
    }
    INFO(mistake.to, " gave: ", message);
    for (const std::string& part : {std::string("study.json, line "), mistake.place, mistake.remedy}) {
      CHECK(message.find(part) != std::string::npos);
    }
  }
}

}  // namespace kindred::testing
