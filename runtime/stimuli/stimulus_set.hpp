#pragma once

#include <variant>

#include "runtime/stimuli/gratings/gratings.hpp"
#include "runtime/stimuli/layers/layers.hpp"
#include "runtime/stimuli/named/named_items.hpp"
#include "runtime/stimuli/pictures/finished_pictures.hpp"

namespace kindred {

template <IsStimulusKind... Kinds>
struct OneKindOf {
  std::variant<Kinds...> kind;

  const StimulusKind* operator->() const {
    return std::visit([](const StimulusKind& each) { return &each; }, kind);
  }
};

// A study's stimuli. This is the only list of the kinds.
using StimulusSet = OneKindOf<NamedItems, Layers, FinishedPictures, Gratings>;

// Those of a whole config that stands in `config_folder`. For a session that has begun, a "set" is taken from
// `set_folder`, where it was then found. Throws InputError for any mistake but those left to StimulusKind::check.
StimulusSet stimuli_of(const Json& config, const std::filesystem::path& config_folder,
                       const std::optional<std::filesystem::path>& set_folder = {});
// A "set", by its folder.
StimulusSet load_stimulus_set(const std::filesystem::path& folder);

}  // namespace kindred
