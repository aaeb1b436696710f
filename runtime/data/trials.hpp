#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "models/core/stimulus.hpp"
#include "runtime/common/interned.hpp"
#include "runtime/common/json.hpp"
#include "runtime/data/analysis_settings.hpp"
#include "runtime/data/answer.hpp"
#include "runtime/data/details.hpp"
#include "runtime/data/origin.hpp"
#include "runtime/data/role.hpp"

namespace kindred {

// Our own sessions and other labs' tables both take this form before analysis.
struct Trial {
  Role role = Role::training;
  Interned<std::string> segment;  // tests with different segments are fitted separately
  Interned<models::Stimulus> features;
  std::string category;  // empty where the item has none
  Answer answer = Chosen{};
  double count = 1;  // how many responses the row stands for
  std::optional<int> block;
  std::optional<int> number;
  std::optional<double> rt;  // seconds
  // Only a journal, and its export, record these two.
  std::optional<int> late_frames;
  std::optional<bool> interrupted;
  PackedDetails details;
  Interned<std::string> item;  // its name, if it has one

  // Null for an answer of another kind.
  template <class Kind>
  [[nodiscard]] const Kind* answer_as() const {
    return std::get_if<Kind>(&answer);
  }
  // Both are empty unless a choice was asked for, and given.
  [[nodiscard]] std::string response() const { return answer_as<Chosen>() != nullptr ? said() : ""; }
  [[nodiscard]] std::optional<double> confidence() const {
    return answer_as<Chosen>() != nullptr ? answer_as<Chosen>()->confidence : std::nullopt;
  }
  [[nodiscard]] std::string said() const {
    return std::visit([](const auto& kind) { return kind.said(); }, answer);
  }
  [[nodiscard]] bool is_answered() const { return !said().empty(); }
  [[nodiscard]] bool is_judged() const { return answer_as<Judged>() != nullptr; }
  [[nodiscard]] bool is_watched() const { return answer_as<Watched>() != nullptr; }
};

// What it takes to draw a session's items again.
struct StimuliSeen {
  Json config;  // its section "stimuli"
  std::string folder;
  std::map<std::string, std::string> checksums;  // by file
};

// One person in one task.
struct Participant {
  std::string id;
  std::string study;
  std::string condition;
  Origin origin = Origin::real;
  bool finished = true;
  std::vector<std::string> feature_names;    // one for each feature
  std::vector<std::string> categories;       // sorted
  std::vector<models::Stimulus> prototypes;  // one for each category; empty where the design gives none
  std::vector<Trial> trials;                 // in order of presentation
  Details details;
  std::string excluded;                          // the experimenter's reason, if any
  bool unsynchronised = false;                   // known to have run on a display that did not wait for its frames
  std::shared_ptr<const StimuliSeen> stimuli;    // only a journal has it
  std::string task;                              // empty unless the study names its tasks
  std::map<std::string, std::string> questions;  // their wording, by the detail with the answer; only a journal has it
  std::string procedure;                         // in sentences for a paper; only a journal has it
  std::size_t condition_place = 0;               // in the config; an analysis sets it
};

// Which of its details a session's trial is given. No analysis looks at keys, devices, or the times of events.
enum class TrialColumns { all, analysed };

struct InputFile {
  std::string path;
  std::string checksum;
};

struct Dataset {
  std::vector<Participant> participants;
  SettingTexts settings;        // from the study's config; the command line overrides them
  std::string settings_source;  // for the experimenter, such as "the latest session, P07"; empty for the defaults
  std::vector<InputFile> inputs;
  std::vector<std::string> notices;
};

}  // namespace kindred
