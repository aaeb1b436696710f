#include "runtime/display/window/participant_window.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>

#include "models/core/errors.hpp"
#include "runtime/display/checks/screen_check.hpp"
#include "runtime/display/input/input_devices.hpp"
#include "runtime/display/input/keyboard.hpp"
#include "runtime/display/paint/screen_painter.hpp"
#include "runtime/display/sound/sdl_speaker.hpp"
#include "runtime/display/window/experimenter_screens.hpp"
#include "runtime/display/window/sdl_window.hpp"
#include "runtime/drawing/picture_store.hpp"
#include "runtime/session/code_line.hpp"
#include "runtime/session/step_screens.hpp"

namespace kindred {
namespace {

constexpr std::size_t flips_before_a_session = 50;

bool uses_buttons(const Schedule& schedule) {
  const auto has_button = [](const Choice& choice) { return !choice.button.empty(); };
  return !schedule.continue_button.empty() || std::ranges::any_of(schedule.phases, [&](const Phase& phase) {
    return std::ranges::any_of(phase.task.controls().choices, has_button);
  });
}

bool uses_scales(const Schedule& schedule) {
  const auto has_scale = [](const Step& step) {
    const auto* const question = std::get_if<QuestionStep>(&step);
    return question != nullptr && question->scale;
  };
  return std::ranges::any_of(schedule.steps, has_scale) || std::ranges::any_of(schedule.phases, [](const Phase& phase) {
           return phase.task.controls().scale != nullptr;
         });
}

}  // namespace

class ParticipantWindow::Window final : public Display {
 public:
  Window(StimulusSets sets, const WindowOptions& options)
      : sdl(options),
        clock(sdl.clock()),
        input(clock, [this] { flip(); }),
        sets_(std::move(sets)),
        profile_(options.profile),
        measured_(sdl.description(sdl.measure_sync(flips_before_a_session))) {}

  void set_up(const Schedule& schedule, const std::vector<StimulusFile>& files) {
    check_screens(schedule, sets_, files);
    take_up_style(schedule, files);
    sdl.set_background(background_of(surround_of(schedule, sets_), schedule.equipment.background));
    for (const Sound& sound : sounds_in(schedule)) (speaker ? *speaker : speaker.emplace()).load(sound, files);
    if (schedule.equipment.event_codes && !triggers) open_code_line();
    wants_buttons = uses_buttons(schedule);
    if (wants_buttons) InputDevices::use_gamepads();
    always_pointing_ = schedule.equipment.mouse;
    sdl.show_pointer(always_pointing_);
    if (schedule.equipment.mouse) input.use_mouse([this](SDL_Point place) { return clicked_key(place); });
    if (uses_scales(schedule)) {
      // The pointer waits for a move, since it still lies on the last answer.
      input.use_scales({[this](SDL_Point place, bool dragged) { return touched_point(place, dragged); },
                        [this] { sdl.show_pointer(always_pointing_ || slider() != nullptr); }});
    }
    measured_.stimulus_pixels = painter().stimulus_pixels();
    check_resolution(schedule, sets_, measured_.stimulus_pixels);
    ready_pictures(schedule);
  }

  void prepare(std::span<const screen::Part> parts) override {
    std::erase_if(textures_, [&](const auto& entry) {
      return std::ranges::count(parts, entry.first) + std::ranges::count(shown_, entry.first) == 0;
    });
    for (const screen::Part& part : parts) textures_of(part);
  }

  Seconds show(const screen::Screen& screen) override {
    shown_ = screen;
    const auto* const question = shown<screen::Question>();
    InputDevices::take_text(question != nullptr && question->box != screen::Question::Box::none);
    if (slider() == nullptr) sdl.show_pointer(always_pointing_);
    return flip();
  }

  [[nodiscard]] Refresh refresh() const override {
    return {.period = measured_.refresh_rate > 0 ? 1 / measured_.refresh_rate : 0,
            .synchronised = measured_.synchronised};
  }

  [[nodiscard]] const DisplayDescription& description() const { return measured_; }

  SdlWindow sdl;
  SteadyClock clock;
  InputDevices input;
  std::optional<TimedCodeLine> triggers;
  std::optional<SdlSpeaker> speaker;
  bool wants_buttons = false;

 private:
  // The painter is kept if it will do, since it has loaded its fonts.
  void take_up_style(const Schedule& schedule, const std::vector<StimulusFile>& files) {
    const std::pair wanted(schedule.language, schedule.equipment.stimulus_degrees);
    if (styled_for_ == wanted && style_.background == schedule.equipment.background) return;
    style_ = {
        .files = files, .typeface = typeface_of(schedule.language, files), .background = schedule.equipment.background};
    style_.key_label = [names = schedule.language.key_names](const std::string& key) {
      return names.contains(key) ? names.at(key) : printed_on_key(key);
    };
    painter_.reset();
    if (wanted.second) size_stimulus(*wanted.second);
    styled_for_ = wanted;
  }

  void size_stimulus(double degrees) {
    const std::string file = pc_profile_file().string();
    if (!profile_.monitor) {
      throw InputError(fmt::format(
          "The study gives its stimulus's size in degrees, but this PC's monitor has not been measured. Put its width "
          "and the viewing distance in {}, like this: {{\"monitor-width-cm\": 53.1, \"viewing-distance-cm\": 60}}",
          file));
    }
    const double wanted = profile_.monitor->share_of_width(degrees) * sdl.display_width();
    if (const int room = painter().largest_stimulus(); wanted > room) {
      throw InputError(
          fmt::format("A stimulus of {} degrees does not fit above the prompt. Make it smaller, use the whole screen, "
                      "or seat the participant at {:.0f} cm or closer and say so in {}.",
                      degrees, std::floor(profile_.monitor->viewing_distance_cm * room / wanted), file));
    }
    style_.stimulus_pixels = std::max(1, static_cast<int>(std::lround(wanted)));
    painter_.reset();
  }

  // So that no trial waits for a file to be decoded, nor for its set's painter to be made.
  void ready_pictures(const Schedule& schedule) {
    std::set<screen::Picture> pictures;
    for (const TrialStep* const trial : possible_trials(schedule)) {
      for (const ShownStimulus& item : trial->stimuli) pictures.insert(picture_of(item));
      for (const ShownStimulus& item : trial->offered) pictures.insert(picture_of(item));
    }
    std::vector<StimulusFile> files;
    for (const screen::Picture& picture : pictures)
      std::ranges::move(sets_.at(picture.set)->pictures_in({picture.displayed, picture.name}),
                        std::back_inserter(files));
    const int side = measured_.stimulus_pixels;
    picture_store().read_ahead(files, side, progress_screen(sdl, "Reading the pictures"));
    for (std::set<std::string> seen; const StimulusFile& file : files) {
      if (!seen.insert(file.checksum).second) continue;
      fitted_picture(file, {side, side});
      SDL_PumpEvents();  // or the desktop would take the window for hung
    }
    for (std::set<std::size_t> seen; const screen::Picture& picture : pictures) {
      if (seen.insert(picture.set).second) painter().paint(picture);
    }
  }

  void open_code_line() {
    if (profile_.serial_port.empty()) {
      throw InputError(
          fmt::format("The study sends event codes, but this PC has no port for them. Name it in {}, like this: "
                      "{{\"serial-port\": \"/dev/ttyUSB0\"}}",
                      pc_profile_file().string()));
    }
    triggers.emplace(open_serial_port(profile_.serial_port, profile_.serial_baud), profile_.trigger_box, clock);
  }

  template <class Kind>
  [[nodiscard]] const Kind* shown() const {
    const auto part = std::ranges::find_if(shown_, [](const auto& one) { return std::holds_alternative<Kind>(one); });
    return part == shown_.end() ? nullptr : &std::get<Kind>(*part);
  }

  [[nodiscard]] const screen::RatingScale* slider() const {
    const auto* const scale = shown<screen::RatingScale>();
    return scale != nullptr && scale->keys.empty() ? scale : nullptr;
  }

  std::string clicked_key(SDL_Point place) {
    const SDL_Point pixel = sdl.pixel_at(place);
    if (const auto* prompt = shown<screen::Prompt>()) {
      if (const screen::Option* option = painter().option_at(*prompt, pixel)) return option->key;
    }
    if (const auto* question = shown<screen::Question>()) {
      if (const screen::Option* option = painter().option_at(*question, pixel)) return option->key;
    }
    const auto* const scale = shown<screen::RatingScale>();
    if (scale == nullptr || scale->keys.empty() || !painter().is_on_scale(pixel)) return "click";
    return scale->keys[painter().point_at(*scale, pixel)];
  }

  std::optional<std::size_t> touched_point(SDL_Point place, bool dragged) {
    const SDL_Point pixel = sdl.pixel_at(place);
    if (slider() == nullptr || !(dragged || painter().is_on_scale(pixel))) return std::nullopt;
    return painter().point_at(*slider(), pixel);
  }

  ScreenPainter& painter() {
    if (const SDL_Point now = sdl.size(); !painter_ || painter_->size().x != now.x || painter_->size().y != now.y) {
      textures_.clear();
      painter_.emplace(sets_, now, style_);
    }
    return *painter_;
  }

  const Textures& textures_of(const screen::Part& part) {
    ScreenPainter& current = painter();
    const auto [entry, is_new] = textures_.try_emplace(part);
    if (is_new) entry->second = sdl.upload(current.paint(part));
    return entry->second;
  }

  Seconds flip() {
    std::vector<const Textures*> layers;
    layers.reserve(shown_.size());
    for (const screen::Part& part : shown_) layers.push_back(&textures_of(part));
    return sdl.flip(layers);
  }

  StimulusSets sets_;
  PcProfile profile_;
  DisplayDescription measured_;
  ScreenStyle style_{.key_label = printed_on_key};
  std::optional<ScreenPainter> painter_;
  std::map<screen::Part, Textures> textures_;
  screen::Screen shown_;
  bool always_pointing_ = false;
  std::optional<std::pair<Language, std::optional<double>>> styled_for_;  // with the stimulus's degrees
};

ParticipantWindow::ParticipantWindow(const StimulusSets& sets, const WindowOptions& options)
    : window_(std::make_unique<Window>(sets, options)) {}
ParticipantWindow::~ParticipantWindow() = default;

void ParticipantWindow::set_up(const Schedule& schedule, const std::vector<StimulusFile>& files) {
  window_->set_up(schedule, files);
}

Clock& ParticipantWindow::clock() { return window_->clock; }
Display& ParticipantWindow::display() { return *window_; }
Input& ParticipantWindow::input() { return window_->input; }
Triggers* ParticipantWindow::triggers() { return window_->triggers ? &*window_->triggers : nullptr; }
bool ParticipantWindow::lacks_button_box() const { return window_->wants_buttons && !InputDevices::has_gamepad(); }
Speaker* ParticipantWindow::speaker() { return window_->speaker ? &*window_->speaker : nullptr; }
bool ParticipantWindow::lacks_sound() const { return window_->speaker && !window_->speaker->is_open(); }
DisplayDescription ParticipantWindow::description() const { return window_->description(); }

bool ParticipantWindow::confirm(const std::string& title, const std::string& text) {
  return run_notice(window_->sdl, title, text);
}

bool ParticipantWindow::inform(const std::string& title, const std::string& text) {
  return run_passing_notice(window_->sdl, title, text);
}

std::optional<std::size_t> ParticipantWindow::choose(const std::string& title, const std::string& text,
                                                     const std::vector<std::string>& options) {
  return run_choice(window_->sdl, title, text, options);
}

std::optional<std::vector<std::string>> ParticipantWindow::ask(const std::string& title,
                                                               const std::vector<FormField>& fields,
                                                               const FieldCheck& check) {
  return run_form(window_->sdl, title, fields, check);
}

}  // namespace kindred
