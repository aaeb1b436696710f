#include "runtime/planning/plan_tables.hpp"

#include "runtime/data/result_table.hpp"

namespace kindred {
namespace {

Fields confusion_fields(const Plan& plan, std::size_t method, std::size_t generator, std::size_t label, Rate rate,
                        std::size_t people) {
  return {{"method", label_methods[method]},    {"generator", plan.generators[generator]},
          {"strategy", plan.strategies[label]}, {"share", rate.share},
          {"standard_error", rate.error},       {"people", people}};
}

Fields parameter_fields(std::string_view generator, std::size_t parameter, const ParameterRecovery& found) {
  return {{"generator", generator},
          {"parameter", recovered_parameters[parameter]},
          {"correlation", found.correlation},
          {"rank_correlation", found.rank_correlation},
          {"median_error", found.median_error},
          {"rms_error", found.rms_error},
          {"values", found.values}};
}

// Each row is framed by its condition and the length of its test.
Fields about_design(const DesignScore& score, const Recovery& recovery, const Fields& fields) {
  return Fields{{"condition", recovery.condition}} + fields +
         Fields{{"length", score.length}, {"trials", recovery.trials}};
}

}  // namespace

std::string recovery_csv(const Plan& plan, std::span<const DesignScore> scores) {
  ResultTable table(about_design({}, {}, confusion_fields(plan, 0, 0, 0, {}, 0)));
  for (const DesignScore& score : scores) {
    for (const Recovery& recovery : score.conditions) {
      for (const std::size_t method : recovery.methods()) {
        for (std::size_t generator = 0; generator < plan.generators.size(); ++generator) {
          for (std::size_t label = 0; label < plan.strategies.size(); ++label) {
            const Rate rate = recovery.rate(method, generator, label);
            table.add(
                about_design(score, recovery, confusion_fields(plan, method, generator, label, rate, recovery.people)));
          }
        }
      }
    }
  }
  return table.text();
}

std::string parameter_recovery_csv(const Plan& plan, std::span<const DesignScore> scores) {
  ResultTable table(about_design({}, {}, parameter_fields({}, 0, {})));
  for (const DesignScore& score : scores) {
    for (const Recovery& recovery : score.conditions) {
      for (std::size_t model = 0; model < recovery.parameters.size(); ++model) {
        for (std::size_t parameter = 0; parameter < recovered_parameters.size(); ++parameter) {
          if (const auto& found = recovery.parameters[model][parameter])
            table.add(about_design(score, recovery, parameter_fields(plan.generators[model], parameter, *found)));
        }
      }
    }
  }
  return table.text();
}

}  // namespace kindred
