#include "runtime/planning/variability_tables.hpp"

#include "runtime/data/feature_columns.hpp"

namespace kindred {
namespace {

CsvRow summary_cells(const StructureVariability& structure, const VariabilitySummary& summary, std::size_t noise) {
  return {structure.study->name, summary.condition.value_or("(all)"),
          std::string(models::noise_name(structure.forms[noise])), std::to_string(summary.runs)};
}

std::string noisy_item_lines(const StructureVariability& structure, const VariabilitySummary& summary,
                             std::size_t features) {
  std::string lines;
  for (std::size_t noise = 0; noise < structure.forms.size(); ++noise) {
    for (std::size_t item = 0; item < summary.items.size(); ++item) {
      CsvRow row = summary_cells(structure, summary, noise);
      row.push_back(std::to_string(item + 1));
      add_numbers(row, summary.condition ? summary.items[item] : models::Stimulus(), features);
      const auto [share, variance, prediction, sd] = summary.profiles[noise][item];
      row.insert(row.end(), {structure.category, number_cell(share), number_cell(variance), number_cell(prediction),
                             number_cell(sd)});
      lines += csv_line(row);
    }
  }
  return lines;
}

}  // namespace

std::string noise_recovery_csv(const Variability& variability) {
  std::string text = csv_line({"structure", "condition", "noise", "runs", "parameter", "correlation", "mae", "msd"});
  for (const StructureVariability& structure : variability.structures) {
    for (const VariabilitySummary& summary : structure.summaries) {
      for (std::size_t noise = 0; noise < structure.forms.size(); ++noise) {
        for (std::size_t p = 0; p < structure.parameters.size(); ++p) {
          CsvRow row = summary_cells(structure, summary, noise);
          const auto [correlation, absolute, with_sign] = summary.recovery[noise][p];
          row.insert(row.end(), {structure.parameters[p].name, number_cell(correlation), number_cell(absolute),
                                 number_cell(with_sign)});
          text += csv_line(row);
        }
      }
    }
  }
  return text;
}

std::string noise_estimates_csv(const Variability& variability) {
  std::string text = csv_line({"structure", "condition", "noise", "run", "parameter", "true", "estimate"});
  for (const StructureVariability& structure : variability.structures) {
    for (const VariabilityRun& run : structure.runs) {
      for (std::size_t noise = 0; noise < structure.forms.size(); ++noise) {
        for (std::size_t p = 0; p < structure.parameters.size(); ++p) {
          text +=
              csv_line({structure.study->name, run.condition, std::string(models::noise_name(structure.forms[noise])),
                        std::to_string(run.number), structure.parameters[p].name, number_cell(run.truth[p]),
                        number_cell(run.by_noise[noise].estimates[p])});
        }
      }
    }
  }
  return text;
}

std::string noise_items_csv(const Variability& variability) {
  std::size_t features = 0;
  for (const StructureVariability& structure : variability.structures)
    features = std::max(features, structure.runs.front().items.front().size());
  CsvRow header{"structure", "condition", "noise", "runs", "item"};
  add_numbered_names(header, "f", features);
  header.insert(header.end(), {"category", "mean_share", "share_variance", "mean_prediction", "median_sd"});
  std::string text = csv_line(header);
  for (const StructureVariability& structure : variability.structures) {
    for (const VariabilitySummary& summary : structure.summaries)
      text += noisy_item_lines(structure, summary, features);
  }
  return text;
}

}  // namespace kindred
