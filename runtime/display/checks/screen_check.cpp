#include "runtime/display/checks/screen_check.hpp"

#include <algorithm>
#include <set>

#include "models/core/errors.hpp"
#include "runtime/display/checks/cautions.hpp"
#include "runtime/drawing/picture_file.hpp"
#include "runtime/drawing/text_painter.hpp"

namespace kindred {
namespace {

constexpr std::size_t schedules_checked = 8;

// All that some schedules can put on the screen.
struct Shown {
  std::set<std::string> texts;
  std::set<std::string> files;
  std::set<models::Stimulus, std::greater<>> items;  // so that an objection is to the most extreme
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
      if (set->is_word(name)) painter.require_glyphs(name);
    }
    check_items(set, ample_size);
  }

  void check_items(const StimulusSet& set, int size) const {
    for (const models::Stimulus& item : items) {
      if (const std::string objection = set->objection_to_item(item, size); !objection.empty())
        throw InputError(objection);
    }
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
  Shown shown;
  shown.add(schedule);
  shown.check_items(set, stimulus_pixels);
}

std::vector<std::string> check_screens(const Study& study) {
  std::vector<std::string> cautions = cautions_about(study);
  std::ranges::move(study.appearance.set->check(), std::back_inserter(cautions));
  Shown shown;
  Schedule schedule;
  for (const Cell& cell : study.cells) {
    for (std::size_t number = 0; number < schedules_checked; ++number) {
      schedule = draw_schedule(study, cell, number, number);
      shown.add(schedule);
    }
  }
  shown.check(schedule.language, study.appearance.set, study.files);
  return cautions;
}

}  // namespace kindred
