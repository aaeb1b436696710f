#include "runtime/report/study/design_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "runtime/analysis/behaviour.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

// "8", or "5 to 10".
std::string extent_of(const std::set<double>& values) {
  const auto text = [](double value) { return fmt::format("{:g}", std::round(value * 10) / 10); };
  const std::string low = text(*values.begin());
  const std::string high = text(*values.rbegin());
  return low == high ? low : low + " to " + high;
}

struct DesignSeen {
  std::size_t people = 0;
  bool binary = true;
  std::set<std::string> conditions;
  std::set<std::vector<std::string>> feature_names;
  std::set<double> features;
  std::set<double> categories;
  std::set<double> coherence;  // percent
  std::set<double> set_size;
  std::map<std::pair<Role, std::string>, std::set<double>> trials;
  std::set<double> validity;  // percent, where feedback was mixed
  bool uneven = false;

  void add(const Participant& participant) {
    ++people;
    conditions.insert(participant.condition);
    feature_names.insert(participant.feature_names);
    if (!participant.feature_names.empty()) features.insert(participant.feature_names.size());
    add_feedback(participant);
    categories.insert(participant.categories.size());
    const TrainingSet training = training_set_of(participant);
    if (training.coherence) coherence.insert(*training.coherence * 100);
    if (training.size) set_size.insert(*training.size);
    std::map<std::pair<Role, std::string>, double> own;
    for (const Trial& trial : participant.trials) {
      binary = binary && models::is_binary(trial.features);
      if (trial.is_answered()) own[{trial.role, trial.role == Role::training ? "" : *trial.segment}] += trial.count;
    }
    for (const auto& [phase, count] : own) {
      if (count > 0) trials[phase].insert(count);
    }
  }

  void add_feedback(const Participant& participant) {
    const ItemFacts facts(participant);
    uneven = uneven || facts.has_uneven_frequencies();
    if (!facts.has_mixed_feedback()) return;
    Share usual;
    for (const Trial& trial : participant.trials) {
      if (trial.role != Role::training) continue;
      usual.whole += trial.count;
      usual.part += trial.category == facts.usual_category(trial) ? trial.count : 0;
    }
    validity.insert(100 * usual.value().value_or(0));
  }

  [[nodiscard]] std::string stimulus_sentences() const {
    std::string text = "Stimuli";
    if (!features.empty()) {
      text += feature_names.contains({}) ? " that had features" : "";
      text += fmt::format(" varied on {} {}features", extent_of(features), binary ? "binary " : "");
      if (feature_names.size() == 1) text += fmt::format(" ({})", fmt::join(*feature_names.begin(), ", "));
      text += " and";
    }
    text += fmt::format(" formed {} categories.", extent_of(categories));
    if (set_size.empty()) return text;
    text += fmt::format(" Training sets held {} item{} per category", extent_of(set_size),
                        extent_of(set_size) == "1" ? "" : "s");
    if (!coherence.empty())
      text += fmt::format(", which shared on average {}% of their features with their prototype", extent_of(coherence));
    text += '.';
    const std::string_view where = conditions.size() > 1 ? " in at least one condition" : "";
    if (uneven) text += fmt::format(" Some training items were shown more often than others{}.", where);
    if (!validity.empty()) {
      text += fmt::format(" Feedback was probabilistic{}, naming an item's usual category on {}% of training trials.",
                          where, extent_of(validity));
    }
    return text;
  }
};

}  // namespace

std::string design_sentences(const StudyResult& study, bool tested) {
  DesignSeen seen;
  for (const ParticipantResult& result : study.participants) {
    if (result.excluded.empty()) seen.add(result.participant);
  }
  std::string text =
      fmt::format("We analysed data from {}", people(seen.people, study.participants.front().participant.origin));
  if (seen.conditions.size() > 1) text += fmt::format(" in {} conditions", seen.conditions.size());
  if (seen.people < study.participants.size()) {
    text += fmt::format(", after excluding {}", study.participants.size() - seen.people);
  }
  if (const std::string& task = study.participants.front().participant.task; !task.empty())
    text += fmt::format(", for the task “{}” on its own", task);
  text += ". " + seen.stimulus_sentences();
  std::vector<std::string> phases;
  phases.reserve(seen.trials.size());
  for (const auto& [phase, counts] : seen.trials) {
    phases.push_back(fmt::format("{} in {}", extent_of(counts), test_title(phase.first, phase.second)));
  }
  text += fmt::format(" Answered trials per participant numbered {}.", fmt::join(phases, ", "));
  const AnalysisSettings& settings = study.settings;
  std::vector<std::string> rules;
  if (tested && settings.max_missed < 1)
    rules.push_back(fmt::format("missing more than {:g}% of a test's trials", settings.max_missed * 100));
  if (tested && settings.exclude_one_response) rules.emplace_back("giving only one response throughout a test");
  if (settings.exclude_unfinished) rules.emplace_back("not finishing the session");
  if (!rules.empty()) text += fmt::format(" Grounds for exclusion were: {}.", fmt::join(rules, "; "));
  return text;
}

std::vector<Paragraph> procedure_paragraphs(const StudyResult& study) {
  std::map<std::string, std::set<Condition>> had_by;
  for (const ParticipantResult& result : study.participants) {
    const Participant& person = result.participant;
    if (!result.excluded.empty() || person.procedure.empty()) continue;
    const std::string version = detail_named(person.details, "condition_version");
    had_by[person.procedure].insert({person.condition_place, version.empty()
                                                                 ? person.condition
                                                                 : fmt::format("{} ({})", person.condition, version)});
  }
  std::multimap<Condition, Paragraph> in_order;
  for (const auto& [procedure, conditions] : had_by) {
    std::vector<std::string> names(conditions.size());
    std::ranges::transform(conditions, names.begin(), &Condition::name);
    const std::string who =
        names.front().empty() ? "For some participants: " : fmt::format("In {}: ", fmt::join(names, ", "));
    in_order.emplace(*conditions.begin(), Paragraph{(had_by.size() > 1 ? who : "") + procedure});
  }
  std::vector<Paragraph> paragraphs;
  paragraphs.reserve(in_order.size());
  for (const auto& [condition, paragraph] : in_order) paragraphs.push_back(paragraph);
  return paragraphs;
}

}  // namespace kindred::report
