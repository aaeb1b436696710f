#include "runtime/planning/variability_tables.hpp"

#include "runtime/data/result_table.hpp"

namespace kindred {
namespace {

Fields about_summary(std::string_view structure, const VariabilitySummary& summary, models::Noise noise) {
  return {{"structure", structure},
          {"condition", summary.condition.value_or("(all)")},
          {"noise", models::noise_name(noise)},
          {"runs", summary.runs}};
}

}  // namespace

std::string noise_recovery_csv(const Variability& variability) {
  const auto fields = [](std::string_view parameter, const NoiseRecovery& recovery) -> Fields {
    return {{"parameter", parameter},
            {"correlation", recovery.correlation},
            {"mae", recovery.absolute_error},
            {"msd", recovery.signed_error}};
  };
  ResultTable table(about_summary({}, {}, {}) + fields({}, {}));
  for (const StructureVariability& structure : variability.structures) {
    for (const VariabilitySummary& summary : structure.summaries) {
      for (std::size_t noise = 0; noise < structure.forms.size(); ++noise) {
        const Fields about = about_summary(structure.study->name, summary, structure.forms[noise]);
        for (std::size_t p = 0; p < structure.parameters.size(); ++p)
          table.add(about + fields(structure.parameters[p].name, summary.recovery[noise][p]));
      }
    }
  }
  return table.text();
}

std::string noise_estimates_csv(const Variability& variability) {
  const auto row = [](std::string_view structure, const VariabilityRun& run, models::Noise noise,
                      std::string_view parameter, double truth, double estimate) -> Fields {
    return {{"structure", structure}, {"condition", run.condition}, {"noise", models::noise_name(noise)},
            {"run", run.number},      {"parameter", parameter},     {"true", truth},
            {"estimate", estimate}};
  };
  ResultTable table(row({}, {}, {}, {}, 0, 0));
  for (const StructureVariability& structure : variability.structures) {
    for (const VariabilityRun& run : structure.runs) {
      for (std::size_t noise = 0; noise < structure.forms.size(); ++noise) {
        for (std::size_t p = 0; p < structure.parameters.size(); ++p) {
          table.add(row(structure.study->name, run, structure.forms[noise], structure.parameters[p].name, run.truth[p],
                        run.by_noise[noise].estimates[p]));
        }
      }
    }
  }
  return table.text();
}

std::string noise_items_csv(const Variability& variability) {
  std::size_t features = 0;
  for (const StructureVariability& structure : variability.structures)
    features = std::max(features, structure.runs.front().items.front().size());
  const auto fields = [&](const VariabilitySummary& summary, std::size_t item, std::string_view category,
                          const NoisyItem& found) {
    return Fields{{"item", item + 1}} +
           numbered_fields("f", summary.condition ? summary.items[item] : models::Stimulus(), features) +
           Fields{{"category", category},
                  {"mean_share", found.mean_share},
                  {"share_variance", found.share_variance},
                  {"mean_prediction", found.mean_prediction},
                  {"median_sd", found.median_sd}};
  };
  ResultTable table(about_summary({}, {}, {}) + fields({}, 0, {}, {}));
  for (const StructureVariability& structure : variability.structures) {
    for (const VariabilitySummary& summary : structure.summaries) {
      for (std::size_t noise = 0; noise < structure.forms.size(); ++noise) {
        const Fields about = about_summary(structure.study->name, summary, structure.forms[noise]);
        for (std::size_t item = 0; item < summary.items.size(); ++item)
          table.add(about + fields(summary, item, structure.category, summary.profiles[noise][item]));
      }
    }
  }
  return table.text();
}

}  // namespace kindred
