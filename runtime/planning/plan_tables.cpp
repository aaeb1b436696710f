#include "runtime/planning/plan_tables.hpp"

#include "runtime/data/result_table.hpp"

namespace kindred {
namespace {

Fields confusion_fields(std::size_t method, const std::string& kind, const std::string& label, Rate rate,
                        std::size_t people) {
  return {{"method", label_methods[method]},
          {"generator", generator_name(kind)},
          {"strategy", label},
          {"share", rate.share},
          {"standard_error", rate.error},
          {"people", people}};
}

Fields parameter_fields(std::string_view generator, std::string_view parameter, const ParameterRecovery& found) {
  return {{"generator", generator},
          {"parameter", parameter},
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

std::string recovery_csv(std::span<const DesignScore> scores) {
  ResultTable table(about_design({}, {}, confusion_fields(0, "", "", {}, 0)));
  for (const DesignScore& score : scores) {
    for (const Recovery& recovery : score.conditions) {
      for (const std::size_t method : recovery.methods()) {
        for (std::size_t generator = 0; generator < recovery.kinds.size(); ++generator) {
          for (const std::string& label : recovery.labels_of(method)) {
            const Rate rate = recovery.rate(method, generator, label);
            table.add(about_design(score, recovery,
                                   confusion_fields(method, recovery.kinds[generator], label, rate, recovery.people)));
          }
        }
      }
    }
  }
  return table.text();
}

std::string learning_curves_csv(std::span<const PlannedCurve> curves) {
  ResultTable table;
  for (const auto& [model, condition, by_block, accuracy, chance] : curves) {
    for (std::size_t part = 0; part < accuracy.size(); ++part) {
      table.add({{"model", model},
                 {"condition", condition},
                 {"block", part + 1},
                 {"accuracy", accuracy[part].mean},
                 {"sd", accuracy[part].sd},
                 {"people", accuracy[part].count}});
    }
  }
  return table.text();
}

std::string sample_size_csv(const SampleSize& size) {
  const auto fields = [](const SampleSize::Point& point) {
    return Fields{
        {"people_per_condition", point.people}, {"power", point.power.share}, {"standard_error", point.power.error}};
  };
  ResultTable table(fields({}));
  for (const SampleSize::Point& point : size.points) table.add(fields(point));
  return table.text();
}

std::string parameter_recovery_csv(std::span<const DesignScore> scores) {
  ResultTable table(about_design({}, {}, parameter_fields({}, {}, {})));
  for (const DesignScore& score : scores) {
    for (const Recovery& recovery : score.conditions) {
      for (std::size_t model = 0; model < recovery.parameters.size(); ++model) {
        for (const auto& [parameter, found] : recovery.parameters[model])
          table.add(about_design(score, recovery, parameter_fields(recovery.kinds[model], parameter, found)));
      }
    }
  }
  return table.text();
}

}  // namespace kindred
