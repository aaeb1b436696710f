#pragma once

#include <map>
#include <string>

#include "runtime/console/console.hpp"
#include "runtime/console/preview.hpp"

// The console's pages. They draw the state and call the actions, and keep only what is being typed.
namespace kindred::console {

// A preview's pictures on the graphics card.
class PreviewTextures {
 public:
  PreviewTextures() = default;
  ~PreviewTextures() { hold(nullptr); }
  PreviewTextures(const PreviewTextures&) = delete;
  PreviewTextures& operator=(const PreviewTextures&) = delete;

  void hold(const std::shared_ptr<const Preview>& preview);
  void* of(const SDL_Surface& picture);

 private:
  std::shared_ptr<const Preview> preview_;
  std::map<const SDL_Surface*, unsigned> names_;
};

// What is chosen in place of a study's own analysis settings, or of the defaults.
struct SettingsForm {
  SettingTexts changes;
  bool shows_all = false;
};
// `own` are those that hold unless they are changed.
void settings_form(SettingsForm& form, const SettingTexts& own);

struct ImportForms {
  std::string path;
  std::string item_table;
  std::string out;
  std::filesystem::path out_for;  // the folder that `out` was made up for
  std::string range;
  SettingsForm settings;
};
void import_page(Console& console, ImportForms& forms);

// Made anew for each study.
struct Forms {
  std::string path;
  std::string data;
  std::string new_name;
  std::size_t new_from = 0;
  bool preview_phases = false;
  std::string offered_id;
  std::string participant;
  std::size_t condition = 0;
  std::string search;
  std::filesystem::path selected;
  std::filesystem::path followed_run;
  std::size_t change = 0;
  std::string change_text;
  std::string analysis_out;
  std::string version;
  std::string export_out;
  std::size_t format = 0;
  bool identifying = false;
  std::string plan_out;
  std::size_t plan_phase = 0;
  std::size_t plan_size = 0;
  bool photodiode = false;
};

void studies_page(Console& console, Forms& forms);
void overview_page(Console& console, Forms& forms);
void preview_page(Console& console, Forms& forms, PreviewTextures& textures);
void run_page(Console& console, Forms& forms);
void sessions_page(Console& console, Forms& forms);
void analyse_page(Console& console, Forms& forms);
void export_page(Console& console, Forms& forms);
void planner_page(Console& console, Forms& forms);
void timing_page(Console& console, Forms& forms);

}  // namespace kindred::console
