#pragma once

#include <string>

#include "runtime/console/builder/schema_form.hpp"
#include "runtime/console/console.hpp"
#include "runtime/console/pages/pictures.hpp"
#include "runtime/console/preview.hpp"

// The console's pages. They draw the state and call the actions, and keep only what is being typed.
namespace kindred::console {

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
  std::filesystem::path new_from;
  FormMemory form;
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
  std::size_t version = 0;
  SettingsForm settings;
  std::string export_out;
  std::size_t format = 0;
  bool identifying = false;
  bool regressors = false;
  std::string plan_out;
  std::size_t plan_phase = 0;
  std::size_t plan_size = 0;
  bool improve = false;
  bool improve_training = false;
  bool photodiode = false;
};

// The condition to insist on, or an empty text for the next in the sequence.
std::string condition_choice(const Study& study, Forms& forms);

void studies_page(Console& console, Forms& forms, Textures& textures);
void overview_page(Console& console, Forms& forms, Textures& textures);
void build_page(Console& console, Forms& forms, Textures& textures);
void preview_page(Console& console, Forms& forms, Textures& textures);
// The chosen study's stimuli or phases, with the means to choose between them.
void preview_pane(Console& console, Forms& forms, Textures& textures);
void live_page(const Console& console);
void run_page(Console& console, Forms& forms);
void sessions_page(Console& console, Forms& forms);
void analyse_page(Console& console, Forms& forms);
void export_page(Console& console, Forms& forms);
void planner_page(Console& console, Forms& forms);
void timing_page(Console& console, Forms& forms);

}  // namespace kindred::console
