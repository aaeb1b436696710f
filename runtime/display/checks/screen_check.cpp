#include "runtime/display/checks/screen_check.hpp"

#include <algorithm>
#include <set>

#include "models/core/errors.hpp"
#include "runtime/display/checks/cautions.hpp"
#include "runtime/display/sound/sdl_speaker.hpp"
#include "runtime/drawing/picture_store.hpp"
#include "runtime/drawing/text_painter.hpp"

namespace kindred {
namespace {

constexpr std::size_t schedules_checked = 8;

// All that some schedules can put on the screen.
struct Shown {
  std::set<std::string> texts;
  std::set<std::string> files;
  std::set<Sound> sounds;
  std::set<std::pair<std::size_t, models::Stimulus>, std::greater<>>
      items;                                            // so that an objection is to the most extreme
  std::set<std::pair<std::size_t, std::string>> names;  // both with their sets

  void add(const ShownStimulus& item) {
    items.emplace(item.set, item.displayed);
    names.emplace(item.set, item.name);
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
    for (const ShownStimulus& item : trial.offered) add(item);
  }

  void add(const QuestionStep& question) {
    texts.insert({question.text, question.hint});
    for (const screen::Option& choice : question.choices) texts.insert(choice.label);
    if (!question.scale) return;
    texts.insert(question.scale->question);
    texts.insert(question.scale->anchors.begin(), question.scale->anchors.end());
  }

  void add(const VisitStep& visit) { texts.insert(visit.text); }

  void add(const Schedule& schedule) {
    const Language& language = schedule.language;
    texts.insert({schedule.thanks, language.paused, language.resume, language.stop, language.pilot});
    for (const LearningTask& task : schedule.tasks)
      texts.insert(task.category_labels.begin(), task.category_labels.end());
    for (const auto& [key, name] : language.key_names) texts.insert(name);
    for (Phase phase : schedule.phases) {
      for (const std::string* const text : phase.task.texts()) texts.insert(*text);
      files.insert(phase.mask_file);
      if (!phase.feedback) continue;
      texts.insert({phase.feedback->correct, phase.feedback->wrong, phase.feedback->missed});
      for (const Consequence& consequence : phase.feedback->consequences) files.insert(consequence.picture);
    }
    files.erase("");
    sounds.merge(sounds_in(schedule));
    for (const TrialStep* const trial : possible_trials(schedule)) add(*trial);
    for (const Step& step : schedule.steps) std::visit([this](const auto& kind) { this->add(kind); }, step);
  }

  void check(const Language& language, const StimulusSets& sets, const std::vector<StimulusFile>& study_files) const {
    TextPainter painter(typeface_of(language, study_files));
    for (const std::string& text : texts) painter.require_glyphs(text);
    for (const std::string& name : files) fitted_picture(file_named(study_files, name), {check_size, check_size});
    for (const Sound& sound : sounds) samples_of(sound, study_files);
    for (const auto& [set, name] : names) {
      if (sets.at(set)->is_word(name)) painter.require_glyphs(name);
    }
    check_items(sets, ample_size);
  }

  void check_items(const StimulusSets& sets, int size) const {
    for (const auto& [set, item] : items) {
      if (const std::string objection = sets.at(set)->objection_to_item(item, size); !objection.empty())
        throw InputError(objection);
    }
  }
};

}  // namespace

Typeface typeface_of(const Language& language, const std::vector<StimulusFile>& files) {
  return {language.font.empty() ? "" : file_named(files, language.font).contents(), language.right_to_left};
}

std::optional<std::uint8_t> surround_of(const Schedule& schedule, const StimulusSets& sets) {
  for (const LearningTask& task : schedule.tasks) {
    if (sets.at(task.stimulus_set)->surround) return sets[task.stimulus_set]->surround;
  }
  return std::nullopt;
}

void check_screens(const Schedule& schedule, const StimulusSets& sets, const std::vector<StimulusFile>& files) {
  Shown shown;
  shown.add(schedule);
  shown.check(schedule.language, sets, files);
}

void check_resolution(const Schedule& schedule, const StimulusSets& sets, int stimulus_pixels) {
  Shown shown;
  shown.add(schedule);
  shown.check_items(sets, stimulus_pixels);
}

std::vector<std::string> check_screens(const Study& study, const Progress& progress) {
  std::vector<StimulusFile> files = study.files;
  for (const StimulusSet& set : study.stimulus_sets) std::ranges::copy(set->files, std::back_inserter(files));
  picture_store().read_ahead(files, check_size, progress);
  std::vector<std::string> cautions = cautions_about(study);
  for (const StimulusSet& set : study.stimulus_sets) std::ranges::move(set->check(), std::back_inserter(cautions));
  Shown shown;
  if (study.consent) {
    shown.add(consent_schedule(study));
    shown.texts.insert(study.consent->declined);
  }
  for (const Cell& cell : study.cells) {
    for (std::size_t number = 0; number < schedules_checked; ++number)
      shown.add(draw_schedule(study, cell, number, number));
    // Checking loads the fonts, so neighbours with the same ones are checked together.
    if (&cell == &study.cells.back() || (&cell + 1)->language.font != cell.language.font)
      std::exchange(shown, {}).check(cell.language, study.stimulus_sets, study.files);
  }
  return cautions;
}

}  // namespace kindred
