#include <fmt/format.h>

#include "models/library/catalogue.hpp"
#include "runtime/common/text.hpp"
#include "runtime/console/pages/pages.hpp"
#include "runtime/console/widgets.hpp"

namespace kindred::console {
namespace {

// A box for each model. They are fitted in the order in which they are ticked.
void model_boxes(std::string& list) {
  std::vector<std::string> chosen = split(list, ',');
  std::vector<std::string> offered{"prototype", "exemplar", "exemplar+gamma"};
  for (const models::Component& base : models::base_models()) {
    if (base.own_way) offered.push_back(base.name);
  }
  for (const std::string& name : chosen) place_among(offered, name);
  ui::hint("Models");
  for (const std::string& name : offered) {
    if (&name != offered.data()) ui::same_line_if_room(ImGui::CalcTextSize(name.c_str()).x + 50);
    bool ticked = std::ranges::count(chosen, name) > 0;
    if (!ui::tick(name, ticked)) continue;
    std::erase(chosen, name);
    if (ticked) chosen.push_back(name);
    list = fmt::to_string(fmt::join(chosen, ","));
  }
}

void setting_field(const SettingHelp& help, std::string& value) {
  const std::string label = fmt::format("{} ({})", help.meaning, help.name);
  const std::vector<std::string> words = split(help.value, '|');
  if (words.size() < 2) {
    ui::field(label.c_str(), value, 320);
    return;
  }
  std::size_t chosen = std::ranges::find(words, value) - words.begin();
  if (ui::choice(label.c_str(), chosen, words)) value = words[chosen];
}

}  // namespace

void settings_form(SettingsForm& form, const SettingTexts& own) {
  SettingTexts usual = own;
  usual.merge(setting_texts({}));
  SettingTexts shown = form.changes;
  shown.insert(usual.begin(), usual.end());
  model_boxes(shown["models"]);
  for (const SettingHelp& help : setting_help()) {
    if (help.name == "segments") setting_field(help, shown[help.name]);
  }
  ui::tick("Show every setting", form.shows_all);
  for (const SettingHelp& help : setting_help()) {
    if (form.shows_all && help.name != "segments" && usual.contains(help.name)) setting_field(help, shown[help.name]);
  }
  std::erase_if(shown, [&](const auto& setting) { return usual[setting.first] == setting.second; });
  form.changes = std::move(shown);
}

}  // namespace kindred::console
