#include "runtime/console/preview.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "runtime/common/blanks.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"
#include "runtime/design/outline/procedure.hpp"
#include "runtime/display/checks/screen_check.hpp"
#include "runtime/display/checks/study_sheet.hpp"
#include "runtime/display/paint/screen_painter.hpp"
#include "runtime/session/open_question.hpp"
#include "runtime/session/step_screens.hpp"

namespace kindred::console {
namespace {

constexpr int preview_item_size = 216;
constexpr SDL_Point preview_screen_size{704, 528};

Surface paint_screen(ScreenPainter& painter, const screen::Screen& parts) {
  Surface canvas = clear_surface(painter.size().x, painter.size().y);
  const SDL_Color background = painter.background();
  SDL_FillRect(canvas.get(), nullptr, SDL_MapRGB(canvas->format, background.r, background.g, background.b));
  for (const screen::Part& part : parts) {
    for (Sprite& sprite : painter.paint(part)) {
      SDL_BlitScaled(sprite.pixels.get(), nullptr, canvas.get(), &sprite.place);
    }
  }
  return canvas;
}

// `pictures` are the pages that have led up to the step. Questions that follow one another share a gallery.
void add_interlude(const Step& step, ScreenPainter& painter, std::vector<PreviewPicture> pictures,
                   std::vector<Gallery>& galleries) {
  const auto* const question = std::get_if<QuestionStep>(&step);
  const std::string title = question != nullptr ? "questions" : "end of a visit";
  if (galleries.empty() || galleries.back().title != title) galleries.push_back({title});
  if (question != nullptr) {
    pictures.push_back({paint_screen(painter, screen_of(*question)), question->name});
  } else {
    const auto& visit = std::get<VisitStep>(step);
    pictures.push_back(
        {paint_screen(painter, {screen::Page{visit.text}}), "Next: " + visit.interval_text() + " later"});
  }
  std::ranges::move(pictures, std::back_inserter(galleries.back().pictures));
}

std::vector<std::string> about_phase(const Phase& phase, const PhaseOutline& outline) {
  std::vector<std::string> lines = split(describe_trial(phase), ',');
  lines.insert(lines.begin(), {fmt::format("{}{}, about {:.0f} min", outline.to_criterion ? "Up to " : "",
                                           counted(outline.trials, "trial"), std::max(1.0, outline.seconds / 60)),
                               counted(outline.blocks, "block") + ". Each trial:"});
  return lines;
}

std::string opening_sentence(const std::string& config) {
  std::string comment;
  for (const std::string& line : split(config, '\n')) {
    if (!line.starts_with("//")) break;
    comment += trimmed(line.substr(2)) + ' ';
  }
  return comment.substr(0, comment.find(". ") + 1);
}

std::vector<Gallery> phase_galleries(const Study& study, const Schedule& schedule, const Progress& progress) {
  const auto label = [&](const std::string& key) { return key_label(key, schedule.language.key_names); };
  ScreenPainter painter(study.stimulus_sets, preview_screen_size,
                        {label, study.files, typeface_of(schedule.language, study.files), std::nullopt,
                         surround_of(schedule, study.stimulus_sets), schedule.equipment.background});
  std::vector<Gallery> galleries;
  std::vector<PreviewPicture> pictures;  // of the phase whose first trial is still to come
  std::set<std::size_t> phases_seen;
  const std::vector<PhaseOutline> outlines = outline_of(schedule);
  for (const Step& step : schedule.steps) {
    progress(static_cast<double>(phases_seen.size()) / static_cast<double>(schedule.phases.size()));
    if (const auto* page = std::get_if<TextStep>(&step)) {
      if (page->kind != TextStep::Kind::instructions) continue;
      pictures.push_back({paint_screen(painter, {page_of(*page, page->text)}), "Instructions"});
      continue;
    }
    if (!std::holds_alternative<TrialStep>(step)) {
      add_interlude(step, painter, std::exchange(pictures, {}), galleries);
      continue;
    }
    const auto& trial = std::get<TrialStep>(step);
    if (!phases_seen.insert(trial.phase).second) continue;
    const Phase& phase = schedule.phases[trial.phase];
    const auto add = [&](screen::Part below, std::string caption) {
      screen::Screen shown =
          std::holds_alternative<screen::Feedback>(below) ? pictures_of(trial) : asked_pictures(schedule, trial);
      shown.push_back(std::move(below));
      pictures.push_back({paint_screen(painter, shown), std::move(caption)});
    };
    const std::size_t typical = pictures.size();
    add(prompt_of(schedule, trial), "A trial");
    if (phase.task.controls().second_scale() != nullptr) add(scale_of(schedule, trial), "Confidence, after the choice");
    if (phase.timing.mask > 0)
      pictures.push_back({paint_screen(painter, masks_of(schedule, &step - schedule.steps.data())), "The mask"});
    if (phase.feedback)
      add(feedback_of(schedule, trial, correct_response(schedule, trial)), "Feedback on a right answer");
    galleries.push_back({task_of(schedule, trial).prefix() + phase.name, std::exchange(pictures, {}), std::nullopt,
                         typical, about_phase(phase, outlines[trial.phase])});
  }
  return galleries;
}

}  // namespace

StudyCard paint_card(const std::filesystem::path& file) {
  constexpr int item_size = 144;
  constexpr std::size_t shown = 3;
  const Study study = load_study(file);
  const kindred::Cell& cell = study.cells.front();
  StudyCard card{file, opening_sentence(read_file(file))};
  const std::vector<SheetGroup> groups = sheet_groups(cell);
  for (std::size_t i = 0; i < shown && !groups.empty(); ++i) {
    const SheetGroup& group = groups[i * groups.size() / shown];
    const SheetItem& item = group.items.at(i * group.items.size() / shown);
    const StimulusPainter paint =
        study.stimulus_sets[group.set]->painter(item_size, typeface_of(cell.language, study.files));
    card.items.push_back(paint({item.displayed, item.name}));
  }
  return card;
}

Preview paint_preview(const Study& study, const kindred::Cell& cell, const Progress& progress) {
  Preview preview;
  std::map<std::size_t, StimulusPainter> painters;
  for (const SheetGroup& group : sheet_groups(cell)) {
    StimulusPainter& paint = painters[group.set];
    if (!paint)
      paint = study.stimulus_sets[group.set]->painter(preview_item_size, typeface_of(cell.language, study.files));
    progress(0);
    Gallery& gallery = preview.stimuli.emplace_back(Gallery{.title = group.title, .row_length = group.row_length});
    gallery.pictures.reserve(group.items.size());
    for (const SheetItem& item : group.items)
      gallery.pictures.push_back({paint({item.displayed, item.name}), item.label});
  }
  if (study.consent) {
    preview.phases = phase_galleries(study, consent_schedule(study), progress);
    preview.phases.front().title = "consent";
  }
  std::ranges::move(phase_galleries(study, draw_schedule(study, cell, 0), progress),
                    std::back_inserter(preview.phases));
  return preview;
}

}  // namespace kindred::console
