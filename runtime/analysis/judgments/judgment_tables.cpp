#include "runtime/analysis/judgments/judgment_tables.hpp"

#include <functional>
#include <numeric>

#include "runtime/data/feature_columns.hpp"
#include "runtime/storage/import/trial_table.hpp"

namespace kindred {
namespace {

std::string_view account_name(models::Noise source) {
  return source == models::Noise::none ? "response" : models::noise_name(source);
}

using JudgmentRows = std::function<std::vector<CsvRow>(const Participant&, const JudgmentResult&)>;

// Each row is framed by whose test it is about, and by whether they are excluded and real.
std::string judgment_table(const StudyResult& study, CsvRow header, const JudgmentRows& rows_of) {
  const auto none = [](const ParticipantResult& result) { return result.judgments.empty(); };
  if (std::ranges::all_of(study.participants, none)) return "";
  header.insert(header.begin(), {"participant", "condition", "segment"});
  header.insert(header.end(), {"excluded", "origin"});
  std::string text = csv_line(header);
  for (const ParticipantResult& result : study.participants) {
    const Participant& person = result.participant;
    for (const JudgmentResult& test : result.judgments) {
      for (CsvRow& row : rows_of(person, test)) {
        row.insert(row.begin(), {person.id, person.condition, test.segment});
        row.insert(row.end(), {result.excluded, origin_name(person.origin)});
        text += csv_line(row);
      }
    }
  }
  return text;
}

CsvRow judgment_parameters(const StudyResult& study) {
  CsvRow names;
  for (const ParticipantResult& result : study.participants) {
    for (const JudgmentResult& test : result.judgments) {
      for (const JudgmentFit& fit : test.fits) {
        for (const auto& [name, value] : fit.parameters) {
          if (std::ranges::count(names, name) == 0) names.push_back(name);
        }
      }
    }
  }
  return names;
}

std::optional<std::size_t> account_place(const JudgmentResult& test, models::Noise source) {
  if (!test.noise) return std::nullopt;
  const auto& signatures = test.noise->signatures;
  const auto found = std::ranges::find(signatures, source, &models::NoiseSignature::source);
  return found == signatures.end() ? std::nullopt : std::optional(found - signatures.begin());
}

void add_signature_cells(CsvRow& row, const JudgmentResult& test, std::size_t item) {
  const std::size_t probe = std::ranges::find(test.repeated, item) - test.repeated.begin();
  const bool compared = test.noise && probe < test.repeated.size();
  row.push_back(compared ? number_cell(test.noise->compared[probe].sd) : "");
  for (const models::Noise source : models::noise_forms) {
    const auto place = account_place(test, source);
    row.push_back(compared && place ? number_cell(test.noise->signatures[*place].sds[probe]) : "");
  }
}

}  // namespace

std::string judgment_fits_csv(const StudyResult& study) {
  const CsvRow names = judgment_parameters(study);
  CsvRow header{"model", "trials", "items", "ssd", "rmsd", "pva", "cv_rmsd", "free_parameters"};
  header.insert(header.end(), names.begin(), names.end());
  header.insert(header.end(), {"rms_bias", "rms_sd", "noise_source"});
  return judgment_table(study, header, [&](const Participant& /*person*/, const JudgmentResult& test) {
    std::vector<CsvRow> rows;
    for (const JudgmentFit& fit : test.fits) {
      CsvRow& row = rows.emplace_back(CsvRow{fit.model, number_cell(test.trials), number_cell(test.items.size()),
                                             number_cell(fit.ssd), number_cell(fit.rmsd), number_cell(fit.pva),
                                             number_cell(fit.held_out_rmsd), number_cell(fit.free_parameters)});
      const models::NamedValues values(fit.parameters.begin(), fit.parameters.end());
      for (const std::string& name : names) row.push_back(values.contains(name) ? number_cell(values.at(name)) : "");
      row.insert(row.end(), {number_cell(test.bias()), number_cell(test.variability()), std::string(test.source())});
    }
    return rows;
  });
}

std::string judgment_items_csv(const StudyResult& study) {
  std::size_t features = 0;
  for (const ParticipantResult& result : study.participants)
    features = std::max(features, result.participant.feature_names.size());
  CsvRow header;
  add_item_names(header, features);
  header.insert(header.end(), {"category", "judgments", "mean", "sd", "ideal", "bias", "model", "predicted", "residual",
                               "sd_without_slips"});
  for (const models::Noise source : models::noise_forms) header.push_back("sd_if_" + std::string(account_name(source)));
  return judgment_table(study, header, [&](const Participant& person, const JudgmentResult& test) {
    const JudgmentFit& best = test.fits[test.best];
    std::vector<CsvRow> rows(test.items.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const JudgedItem& item = test.items[i];
      const auto [count, mean, sd] = item.judged;
      add_item(rows[i], item.item, features);
      rows[i].insert(rows[i].end(),
                     {person.categories.front(), number_cell(count), number_cell(mean),
                      count > 1 ? number_cell(sd) : "", number_cell(item.ideal), number_cell(item.bias()), best.model,
                      number_cell(best.predicted[i]), number_cell(mean - best.predicted[i])});
      add_signature_cells(rows[i], test, i);
    }
    return rows;
  });
}

std::string noise_sources_csv(const StudyResult& study) {
  CsvRow header{"source", "size", "response_sd", "misfit", "closest", "nameable", "named", "simulated"};
  for (const models::Noise source : models::noise_forms)
    header.push_back("named_as_" + std::string(models::noise_name(source)));
  return judgment_table(study, header, [](const Participant& /*person*/, const JudgmentResult& test) {
    std::vector<CsvRow> rows;
    if (!test.noise) return rows;
    for (const models::NoiseSignature& signature : test.noise->signatures) {
      const bool closest = rows.size() == test.noise->closest;
      const double simulated = std::reduce(signature.named_as.begin(), signature.named_as.end());
      CsvRow& row = rows.emplace_back(CsvRow{std::string(account_name(signature.source)), number_cell(signature.size),
                                             number_cell(signature.response_sd), number_cell(signature.misfit),
                                             number_cell(closest), number_cell(signature.nameable),
                                             number_cell(closest && test.noise->named), number_cell(simulated)});
      for (const models::Noise source : models::noise_forms) {
        const auto place = account_place(test, source);
        row.push_back(place ? number_cell(signature.named_as[*place] / simulated) : "");
      }
    }
    return rows;
  });
}

}  // namespace kindred
