#include <fmt/format.h>

#include <cmath>

#include "models/library/catalogue.hpp"
#include "tools/commands/commands.hpp"

namespace kindred::commands {
namespace {

void print_parameter(const models::Parameter& parameter) {
  constexpr double next_to_nothing = 1e-100;
  std::string range = fmt::format("{:g} to {:g}", parameter.low, parameter.high);
  if (std::isinf(parameter.high))
    range = std::isinf(parameter.low)
                ? "any"
                : fmt::format("over {:g}", std::abs(parameter.low) < next_to_nothing ? 0 : parameter.low);
  fmt::print("    {:<13}{:<13}{}\n", parameter.name, range, parameter.meaning);
}

// Weights are not among a model's own parameters: they appear once it is applied to a design, and any will do.
bool has_weights(const models::Component& base) {
  const models::Design design{
      .prototypes = {{0}, {1}}, .memories = {{{{0}, {1, 0}}, {{1}, {0, 1}}}}, .probes = {{{0}}}};
  return models::Model({&base}).formula(design).find(models::weight_name(0)).has_value();
}

void print_component(const models::Component& component, std::string_view prefix) {
  fmt::print("{}{}\n  {}\n  Source: {}\n  Fits: categorization{}\n", prefix, component.name, component.meaning,
             component.source, component.recognition ? " and recognition" : " only");
  for (const auto& [modifier, reason] : component.clashes) fmt::print("  Not with +{}: {}\n", modifier, reason);
  fmt::print("  Parameters:\n");
  for (const models::Parameter& parameter : component.parameters) print_parameter(parameter);
}

// What a shorthand changes besides the models.
std::string settings_of(std::string_view shorthand) {
  const SettingTexts defaults = setting_texts({});
  std::string changed;
  for (const auto& [name, value] : setting_texts(parse_settings({{"models", std::string(shorthand)}}))) {
    if (name != "models" && value != defaults.at(name)) changed += fmt::format(" --{} {}", name, value);
  }
  return changed;
}

}  // namespace

void list_models() {
  fmt::print("A model is a base and any modifiers, as in --models prototype,exemplar+gamma+guess\n\nBASE MODELS\n\n");
  for (const models::Component& base : models::base_models()) {
    print_component(base, "");
    if (has_weights(base)) print_parameter({.name = "w1...wn", .meaning = "attention to each feature; they sum to 1"});
    fmt::print("\n");
  }
  fmt::print("MODIFIERS\n\n");
  for (const models::Component& modifier : models::modifiers()) {
    print_component(modifier, "+");
    fmt::print("\n");
  }
  fmt::print("RECOGNITION\n\n  Every fit to recognition adds:\n");
  print_parameter(models::threshold_parameter());
  fmt::print("\nSHORTHAND\n\n{}\n  Unless you give others, it sets{}\n  It stands for:\n    {}\n",
             models::smith_minda_name, settings_of(models::smith_minda_name),
             fmt::join(models::smith_minda_models(), "\n    "));
}

}  // namespace kindred::commands
