#include <fmt/format.h>

#include "models/library/catalogue.hpp"
#include "tools/commands/commands.hpp"

namespace kindred::commands {
namespace {

void print_parameter(const models::Parameter& parameter) {
  fmt::print("    {:<11}{:<13}{}\n", parameter.name, fmt::format("{:g} to {:g}", parameter.low, parameter.high),
             parameter.meaning);
}

void print_components(std::span<const models::Component> components, std::string_view prefix) {
  for (const models::Component& component : components) {
    fmt::print("{}{}\n  {}\n  Source: {}\n  Fits: categorization{}\n", prefix, component.name, component.meaning,
               component.source, component.recognition ? " and recognition" : " only");
    for (const auto& [modifier, reason] : component.clashes) fmt::print("  Not with +{}: {}\n", modifier, reason);
    if (!component.parameters.empty()) fmt::print("  Parameters:\n");
    for (const models::Parameter& parameter : component.parameters) print_parameter(parameter);
    fmt::print("\n");
  }
}

}  // namespace

void list_models() {
  fmt::print("A model is a base and any modifiers, as in --models prototype,exemplar+gamma+guess\n\nBASE MODELS\n\n");
  print_components(models::base_models(), "");
  fmt::print("MODIFIERS\n\n");
  print_components(models::modifiers(), "+");
  fmt::print("SHARED PARAMETERS\n\n  Every base model but rule has attention weights:\n");
  print_parameter({.name = "w1...wn", .meaning = "one for each feature; they sum to 1"});
  fmt::print("  Every fit to recognition has a threshold:\n");
  print_parameter(models::threshold_parameter());
  fmt::print(
      "\nSHORTHAND\n\n{}\n  The eight models of Smith & Minda (2000). It also sets --loss ssd and --max-c 20, unless "
      "you give others.\n    {}\n",
      models::smith_minda_name, fmt::join(models::smith_minda_models(), "\n    "));
}

}  // namespace kindred::commands
