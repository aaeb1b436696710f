#include "runtime/report/study/judgment_summary.hpp"

#include <fmt/format.h>

#include <map>

#include "runtime/report/charts/group_charts.hpp"
#include "runtime/report/charts/spread_charts.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/report/participant/judgment_report.hpp"
#include "runtime/report/study/study_report.hpp"

namespace kindred::report {
namespace {

struct Judge {
  const Participant* participant;
  const JudgmentResult* test;
};

// By segment. A test that only excluded people took has nobody.
std::map<std::string, std::vector<Judge>> judges_of(const StudyResult& study) {
  std::map<std::string, std::vector<Judge>> judges;
  for (const ParticipantResult& result : study.participants) {
    for (const JudgmentResult& test : result.judgments) {
      std::vector<Judge>& takers = judges[test.segment];
      if (result.excluded.empty()) takers.push_back({&result.participant, &test});
    }
  }
  return judges;
}

Stack source_stack(std::string label, std::span<const Judge> judges) {
  Stack stack{std::move(label)};
  for (const models::Noise source : models::noise_forms) {
    const bool none = source == models::Noise::none;
    const std::string name(none ? "" : models::noise_name(source));
    stack.parts.push_back({none ? "none named" : name,
                           std::ranges::count(judges, name, [](const Judge& judge) { return judge.test->source(); }),
                           none ? colours::grey : noise_colour(source)});
  }
  return stack;
}

Figures judge_figures(std::span<const Judge> judges) {
  ByCondition<std::vector<Judge>> by_condition;
  for (const Judge& judge : judges) by_condition[condition_of(*judge.participant)].push_back(judge);
  std::vector<Stack> stacks{source_stack("Everyone included", judges)};
  std::vector<Cloud> clouds;
  for (const auto& [condition, some] : by_condition) {
    const std::string name = condition_title(condition.name);
    if (by_condition.size() > 1) stacks.push_back(source_stack(name, some));
    Cloud cloud{name, series_colour(clouds.size())};
    for (const auto& [person, test] : some) {
      if (test->bias() && test->variability())
        cloud.points.emplace_back(person->id, Point{*test->bias(), *test->variability()});
    }
    if (!cloud.points.empty()) clouds.push_back(std::move(cloud));
  }
  std::vector<GroupMean> misfits;
  for (const JudgmentFit& fit : judges.front().test->fits) {
    std::vector<double> values;
    values.reserve(judges.size());
    for (const Judge& judge : judges) values.push_back(judge.test->fits.at(misfits.size()).rmsd);
    misfits.push_back({fit.model, sample_mean(values).value(), series_colour(misfits.size())});
  }
  Figures figures{{"Sources of variability",
                   "A source is named only where the person's design can tell it from the others.",
                   stacked_counts(stacks), true}};
  if (!clouds.empty()) {
    figures.push_back({"Bias and variability", "One point for each person: root mean squares over their items.",
                       scatter(clouds, "Bias", "Variability (SD)")});
  }
  figures.push_back({"Misfit to the mean judgments", std::string(error_note), mean_rows(misfits, "RMSD")});
  return figures;
}

// Over the people who have the same accounts as the first.
std::vector<models::NoiseSignature> pooled_confusion(std::span<const Judge> judges) {
  std::vector<models::NoiseSignature> pooled;
  for (const auto& [person, test] : judges) {
    if (!test->noise) continue;
    const auto& own = test->noise->signatures;
    if (pooled.empty()) {
      pooled = own;
    } else if (std::ranges::equal(pooled, own, {}, &models::NoiseSignature::source, &models::NoiseSignature::source)) {
      for (std::size_t row = 0; row < own.size(); ++row)
        std::ranges::transform(pooled[row].named_as, own[row].named_as, pooled[row].named_as.begin(), std::plus());
    }
  }
  return pooled;
}

Table judges_table(std::span<const Judge> judges) {
  Table table{{"Participant", "Source named", "Closest model", "RMSD", "Bias", "Variability"}, 3};
  for (const auto& [person, test] : judges) {
    const JudgmentFit& best = test->fits[test->best];
    const std::string_view unnamed = test->noise ? "none" : "not looked for";
    table.rows.push_back({{person->id, participant_page(person->id)},
                          {std::string(test->source().empty() ? unnamed : test->source())},
                          {best.model},
                          {decimal(best.rmsd, 3)},
                          {decimal(test->bias(), 3)},
                          {decimal(test->variability(), 3)}});
  }
  return table;
}

}  // namespace

std::vector<Callout> judgment_summaries(const StudyResult& study) {
  std::vector<Callout> callouts;
  for (const auto& [segment, judges] : judges_of(study)) {
    std::vector<std::string> sources;
    for (const Datum& part : source_stack("", judges).parts) {
      if (*part.value > 0) sources.push_back(fmt::format("{} {}", *part.value, part.label));
    }
    std::map<std::string, std::size_t> closest;
    for (const auto& [person, test] : judges) ++closest[test->fits[test->best].model];
    std::vector<std::string> fits;
    fits.reserve(closest.size());
    for (const auto& [model, count] : closest) fits.push_back(fmt::format("{} for {}", model, count));
    const auto unexamined = std::ranges::count_if(judges, [](const Judge& judge) { return !judge.test->noise; });
    const std::string name = judgment_name(segment);
    callouts.push_back(
        judges.empty()
            ? Callout{Tone::warning, name + ": nobody is included", {"Everyone who gave them is excluded."}}
            : Callout{Tone::finding,
                      fmt::format("{}, sources of variability: {}", name, fmt::join(sources, ", ")),
                      {fmt::format("The closest fit is {}. That is not a test: judgments get no strategy label.{}",
                                   fmt::join(fits, ", "),
                                   unexamined > 0
                                       ? fmt::format(" For {}, no source was looked for; each person's page says why.",
                                                     unexamined)
                                       : "")}});
  }
  return callouts;
}

void add_study_judgments(Document& document, const StudyResult& study) {
  for (const auto& [segment, judges] : judges_of(study)) {
    if (judges.empty()) continue;
    document.add_section(judgment_name(segment), judge_figures(judges), judges_table(judges));
    const std::vector<models::NoiseSignature> pooled = pooled_confusion(judges);
    if (pooled.empty()) continue;
    document.add(Paragraph{
        "Some sources are easier to find than others, so the counts above are not the sources' shares. This is what "
        "was named for simulated people, pooled over the participants' own designs and fits."});
    document.add(noise_confusion_table(pooled));
  }
}

}  // namespace kindred::report
