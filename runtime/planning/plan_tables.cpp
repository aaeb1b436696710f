#include "runtime/planning/plan_tables.hpp"

#include "runtime/common/csv.hpp"

namespace kindred {
namespace {

std::string confusion_rows(const Plan& plan, const Recovery& recovery, double length) {
  std::string text;
  for (const std::size_t method : recovery.methods()) {
    for (std::size_t generator = 0; generator < plan.generators.size(); ++generator) {
      for (std::size_t label = 0; label < plan.strategies.size(); ++label) {
        const Rate rate = recovery.rate(method, generator, label);
        text += csv_line({recovery.condition, std::string(label_methods[method]), plan.generators[generator],
                          plan.strategies[label], number_cell(rate.share), number_cell(rate.error),
                          std::to_string(recovery.people), number_cell(length), number_cell(recovery.trials)});
      }
    }
  }
  return text;
}

std::string parameter_rows(const Plan& plan, const Recovery& recovery, double length) {
  std::string text;
  for (std::size_t model = 0; model < recovery.parameters.size(); ++model) {
    for (std::size_t parameter = 0; parameter < recovered_parameters.size(); ++parameter) {
      const auto& found = recovery.parameters[model][parameter];
      if (!found) continue;
      text += csv_line({recovery.condition, plan.generators[model], std::string(recovered_parameters[parameter]),
                        number_cell(found->correlation), number_cell(found->rank_correlation),
                        number_cell(found->median_error), number_cell(found->rms_error), std::to_string(found->values),
                        number_cell(length), number_cell(recovery.trials)});
    }
  }
  return text;
}

}  // namespace

std::string recovery_csv(const Plan& plan, std::span<const DesignScore> scores) {
  std::string text = csv_line(
      {"condition", "method", "generator", "strategy", "share", "standard_error", "people", "length", "trials"});
  for (const DesignScore& score : scores) {
    for (const Recovery& recovery : score.conditions) text += confusion_rows(plan, recovery, score.length);
  }
  return text;
}

std::string parameter_recovery_csv(const Plan& plan, std::span<const DesignScore> scores) {
  std::string text = csv_line({"condition", "generator", "parameter", "correlation", "rank_correlation", "median_error",
                               "rms_error", "values", "length", "trials"});
  for (const DesignScore& score : scores) {
    for (const Recovery& recovery : score.conditions) text += parameter_rows(plan, recovery, score.length);
  }
  return text;
}

}  // namespace kindred
