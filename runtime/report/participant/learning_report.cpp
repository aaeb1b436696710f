#include "runtime/report/participant/learning_report.hpp"

#include <fmt/format.h>

#include "runtime/analysis/predicted_course.hpp"
#include "runtime/common/text.hpp"
#include "runtime/report/charts/charts.hpp"
#include "runtime/report/charts/samples.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/report/participant/curves.hpp"

namespace kindred::report {
namespace {

// Named lines, each the mean of some people's.
class MeanLines {
 public:
  void add(const std::string& name, std::span<const Share> own) {
    if (own.empty()) return;
    std::vector<Sample>& samples = samples_[place_among(names_, name)];
    samples.resize(std::max(samples.size(), own.size()));
    length_ = std::max(length_, own.size());
    for (std::size_t part = 0; part < own.size(); ++part) note_value(samples[part], own[part].value());
  }

  [[nodiscard]] std::vector<Series> series() const {
    std::vector<Series> lines;
    for (const auto& [place, samples] : samples_) {
      Series& line = lines.emplace_back(Series{names_[place], series_colour(place)});
      std::ranges::transform(samples, std::back_inserter(line.points),
                             [](const auto& sample) { return mean_point(sample); });
    }
    return lines;
  }
  [[nodiscard]] std::vector<std::string> labels() const { return numbers_up_to(length_); }

 private:
  std::vector<std::string> names_;
  std::map<std::size_t, std::vector<Sample>> samples_;
  std::size_t length_ = 0;
};

struct GroupCourse {
  MeanLines observed;
  MeanLines predicted;
  std::map<std::string, MeanLines> attention;  // by model
  MeanLines clusters;
  bool by_block = true;
  std::optional<double> chance;

  void add(const Participant& person, const PhaseResult& sequence) {
    chance = 1.0 / person.categories.size();
    observed.add("observed", learning_curve(person).accuracy);
    by_block = by_block && training_parts(person).by_block;
    for (const ModelResult& model : sequence.models) {
      const PredictedCourse course = predicted_course(person, sequence, model);
      predicted.add(model.model, course.accuracy);
      clusters.add(model.model, course.clusters);
      for (std::size_t k = 0; k < course.attention.size(); ++k)
        attention[model.model].add(person.feature_names[k], course.attention[k]);
    }
  }

  void add_figures(Figures& figures, const std::string& suffix) const {
    const std::string axis = part_axis(by_block);
    std::vector<Series> curves = predicted.series();
    if (curves.empty()) return;
    for (Series& line : observed.series()) curves.emplace_back(std::move(line)).colour = colours::ink;
    figures.push_back({"Observed and predicted" + suffix, "The share of right answers. The dashed line is guessing.",
                       series_lines(curves, predicted.labels(), axis, chance), true});
    for (const auto& [model, lines] : attention) {
      figures.push_back({fmt::format("Attention in {}{}", model, suffix), "Each feature's share.",
                         share_lines(lines.series(), lines.labels(), axis)});
    }
    if (!clusters.labels().empty())
      figures.push_back(
          {"Clusters" + suffix, "How many there are.", series_lines(clusters.series(), clusters.labels(), axis)});
  }
};

}  // namespace

void add_predicted_learning(Document& document, std::span<const TestTaker> takers) {
  ByCondition<GroupCourse> groups;
  for (const auto& [person, sequence] : takers) groups[condition_of(*person)].add(*person, *sequence);
  Figures figures;
  for (const auto& [condition, group] : groups)
    group.add_figures(figures, groups.size() > 1 ? ": " + condition_title(condition.name) : "");
  if (figures.empty()) return;
  document.add(heading_on("Learning", "observed and predicted"),
               Paragraph{fmt::format(
                   "Each model predicts every answer from the feedback before it, with the parameters that best "
                   "fit the whole sequence.{}",
                   takers.size() > 1 ? fmt::format(" Lines are means over people. {}", error_note) : "")},
               std::move(figures));
}

}  // namespace kindred::report
