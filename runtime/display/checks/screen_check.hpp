#pragma once

#include <vector>

#include "models/core/progress.hpp"
#include "runtime/design/schedule/schedule.hpp"
#include "runtime/design/schedule/study.hpp"
#include "runtime/drawing/typeface.hpp"

// What only drawing can reveal, found before anything is shown. Needs no display.
namespace kindred {

Typeface typeface_of(const Language& language, const std::vector<StimulusFile>& files);

// Any that one of its tasks needs holds for the whole session, so that the eyes need not adapt again.
std::optional<std::uint8_t> surround_of(const Schedule& schedule, const StimulusSets& sets);

// Throws InputError if the schedule has a picture that is missing or damaged, or a character that no font can draw.
void check_screens(const Schedule& schedule, const StimulusSets& sets, const std::vector<StimulusFile>& files);
// Throws InputError if a stimulus this many pixels wide cannot show one of the schedule's items.
void check_resolution(const Schedule& schedule, const StimulusSets& sets, int stimulus_pixels);
// Checks the stimuli, and then a few schedules of each cell. Returns the cautions about the study and its stimuli.
// `progress` is told only if there are large pictures that this PC has not read before.
std::vector<std::string> check_screens(const Study& study, const Progress& progress = {});

}  // namespace kindred
