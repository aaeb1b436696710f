#include "runtime/display/checks/screen_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "models/core/errors.hpp"
#include "runtime/display/checks/stimulus_check.hpp"
#include "runtime/display/paint/grating.hpp"
#include "runtime/display/paint/picture_file.hpp"
#include "runtime/display/paint/stimulus_painter.hpp"
#include "runtime/display/paint/text_painter.hpp"

namespace kindred {
namespace {

constexpr std::size_t schedules_checked = 8;

// All that some schedules can put on the screen.
struct Shown {
  std::set<std::string> texts;
  std::set<std::string> files;
  std::set<models::Stimulus> items;
  std::set<std::string> names;

  void add(const ShownStimulus& item) {
    items.insert(item.displayed);
    names.insert(item.name);
  }

  void add(const TextStep& page) {
    texts.insert({page.text, page.waiting_text});
    for (const PagePicture& picture : page.pictures) {
      texts.insert(picture.caption);
      if (const auto* item = std::get_if<ShownStimulus>(&picture.content)) add(*item);
      if (const auto* file = std::get_if<std::string>(&picture.content)) files.insert(*file);
    }
  }

  void add(const TrialStep& trial) {
    for (const ShownStimulus& item : trial.stimuli) add(item);
  }

  void add(const Schedule& schedule) {
    const Language& language = schedule.language;
    texts.insert({schedule.thanks, language.paused, language.resume, language.stop, language.pilot});
    texts.insert(schedule.category_labels.begin(), schedule.category_labels.end());
    for (const auto& [key, name] : language.key_names) texts.insert(name);
    for (Phase phase : schedule.phases) {
      for (const std::string* const text : phase.task.texts()) texts.insert(*text);
      if (phase.feedback) texts.insert({phase.feedback->correct, phase.feedback->wrong, phase.feedback->missed});
    }
    for (const Step& step : schedule.steps) std::visit([this](const auto& kind) { this->add(kind); }, step);
  }

  void check(const Language& language, const StimulusSet& set, const std::vector<StimulusFile>& study_files) const {
    TextPainter painter(typeface_of(language, study_files));
    for (const std::string& text : texts) painter.require_glyphs(text);
    for (const std::string& name : files) fitted_picture(file_named(study_files, name), {64, 64});
    for (const std::string& name : names) {
      if (!set.pictures.contains(name)) painter.require_glyphs(name);
    }
    // Only a set of finished pictures can lack an item.
    if (set.kind != StimulusSet::Kind::layers || !set.layers.empty()) return;
    for (const models::Stimulus& item : items) item_picture(set, item);
  }
};

}  // namespace

Typeface typeface_of(const Language& language, const std::vector<StimulusFile>& files) {
  return {language.font.empty() ? "" : file_named(files, language.font).contents, language.right_to_left};
}

void check_screens(const Schedule& schedule, const StimulusSet& set, const std::vector<StimulusFile>& files) {
  Shown shown;
  shown.add(schedule);
  shown.check(schedule.language, set, files);
}

void check_resolution(const Schedule& schedule, const StimulusSet& set, int stimulus_pixels) {
  if (set.kind != StimulusSet::Kind::gratings) return;
  Shown shown;
  shown.add(schedule);
  double finest = 0;
  for (const models::Stimulus& item : shown.items) finest = std::max(finest, item.at(0));
  if (finest * least_pixels_per_cycle <= stimulus_pixels) return;
  throw InputError(
      fmt::format("A grating of {:.3g} cycles needs a stimulus {:.0f} pixels wide, and here it has {}. Use the whole "
                  "screen or a larger stimulus, or lower the frequencies.",
                  finest, std::ceil(finest * least_pixels_per_cycle), stimulus_pixels));
}

void check_screens(const Study& study) {
  check_stimulus_set(study.appearance.set);
  Shown shown;
  Schedule schedule;
  for (const Cell& cell : study.cells) {
    for (std::size_t number = 0; number < schedules_checked; ++number) {
      schedule = draw_schedule(study, cell, number, number);
      shown.add(schedule);
    }
  }
  shown.check(schedule.language, study.appearance.set, study.files);
}

}  // namespace kindred
