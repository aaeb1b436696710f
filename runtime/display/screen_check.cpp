#include "runtime/display/screen_check.hpp"

#include <set>

#include "runtime/display/stimulus_painter.hpp"
#include "runtime/display/stimulus_sheet.hpp"
#include "runtime/display/text_painter.hpp"

namespace kindred {
namespace {

constexpr std::size_t schedules_checked = 8;

// All that some schedules can put on the screen.
struct Shown {
  std::set<std::string> texts;
  std::set<std::string> files;
  std::set<models::Stimulus> items;

  void add(const TextStep& page) {
    texts.insert({page.text, page.waiting_text});
    for (const PagePicture& picture : page.pictures) {
      texts.insert(picture.caption);
      if (const auto* item = std::get_if<ShownStimulus>(&picture.content)) items.insert(item->displayed);
      if (const auto* file = std::get_if<std::string>(&picture.content)) files.insert(*file);
    }
  }

  void add(const TrialStep& trial) {
    for (const ShownStimulus& item : trial.stimuli) items.insert(item.displayed);
  }

  void add(const Schedule& schedule) {
    const Language& language = schedule.language;
    texts.insert({schedule.thanks, language.paused, language.resume, language.stop, language.pilot});
    texts.insert(schedule.category_labels.begin(), schedule.category_labels.end());
    for (const auto& [key, name] : language.key_names) texts.insert(name);
    for (const Phase& phase : schedule.phases) {
      texts.insert({phase.prompt, phase.observation.value_or("")});
      if (phase.feedback) texts.insert({phase.feedback->correct, phase.feedback->wrong, phase.feedback->missed});
      for (const Choice& choice : phase.choices) texts.insert(choice.label);
    }
    for (const Step& step : schedule.steps) std::visit([this](const auto& kind) { this->add(kind); }, step);
  }

  void check(const Language& language, const StimulusSet& set, const std::vector<StimulusFile>& study_files) const {
    TextPainter painter(typeface_of(language, study_files));
    for (const std::string& text : texts) painter.require_glyphs(text);
    for (const std::string& name : files) fitted_picture(file_named(study_files, name), {64, 64});
    if (!set.layers.empty()) return;  // layers make up every item
    for (const models::Stimulus& item : items) pictures_of(set, item);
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
