#include "runtime/report/study/methods_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "runtime/common/version.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

struct Source {
  std::string_view citation;
  std::string_view reference;
};
constexpr std::array<Source, 4> method_sources{{
    {"Bowman & Zeithamova, 2020",
     "Bowman, C. R., & Zeithamova, D. (2020). Training set coherence and set size effects on concept generalization "
     "and recognition. Journal of Experimental Psychology: Learning, Memory, and Cognition, 46, 1442–1464."},
    {"Minda & Smith, 2001",
     "Minda, J. P., & Smith, J. D. (2001). Prototypes in category learning: The effects of category size, category "
     "structure, and stimulus complexity. Journal of Experimental Psychology: Learning, Memory, and Cognition, 27, "
     "775–799."},
    {"Nosofsky, 1987",
     "Nosofsky, R. M. (1987). Attention and learning processes in the identification and categorization of integral "
     "stimuli. Journal of Experimental Psychology: Learning, Memory, and Cognition, 13, 87–108."},
    {"Wagenmakers et al., 2004",
     "Wagenmakers, E.-J., Ratcliff, R., Gomez, P., & Iverson, G. J. (2004). Assessing model mimicry using the "
     "parametric bootstrap. Journal of Mathematical Psychology, 48, 28–50."},
}};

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

  void add(const Participant& participant) {
    ++people;
    conditions.insert(participant.condition);
    feature_names.insert(participant.feature_names);
    features.insert(participant.feature_names.size());
    categories.insert(participant.categories.size());
    const TrainingSet training = training_set_of(participant);
    if (training.coherence) coherence.insert(*training.coherence * 100);
    if (training.size) set_size.insert(*training.size);
    std::map<std::pair<Role, std::string>, double> own;
    for (const Trial& trial : participant.trials) {
      binary = binary && models::is_binary(trial.features);
      if (trial.is_answered()) own[{trial.role, trial.role == Role::training ? "" : trial.segment}] += trial.count;
    }
    for (const auto& [phase, count] : own) {
      if (count > 0) trials[phase].insert(count);
    }
  }
};

std::string design_sentences(const StudyResult& study) {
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
  text += fmt::format(". Stimuli varied on {} {}features", extent_of(seen.features), seen.binary ? "binary " : "");
  if (seen.feature_names.size() == 1) text += fmt::format(" ({})", fmt::join(*seen.feature_names.begin(), ", "));
  text += fmt::format(" and formed {} categories.", extent_of(seen.categories));
  if (!seen.set_size.empty()) {
    text += fmt::format(" Training sets held {} items per category", extent_of(seen.set_size));
    if (!seen.coherence.empty()) {
      text += fmt::format(", which shared on average {}% of their features with their prototype",
                          extent_of(seen.coherence));
    }
    text += '.';
  }
  std::vector<std::string> phases;
  phases.reserve(seen.trials.size());
  for (const auto& [phase, counts] : seen.trials) {
    phases.push_back(fmt::format("{} in {}", extent_of(counts), test_title(phase.first, phase.second)));
  }
  text += fmt::format(" Answered trials per participant numbered {}.", fmt::join(phases, ", "));
  const AnalysisSettings& settings = study.settings;
  std::vector<std::string> rules;
  if (settings.max_missed < 1)
    rules.push_back(fmt::format("missing more than {:g}% of a test's trials", settings.max_missed * 100));
  if (settings.exclude_one_response) rules.emplace_back("giving only one response throughout a test");
  if (settings.exclude_unfinished) rules.emplace_back("not finishing the session");
  if (!rules.empty()) text += fmt::format(" Grounds for exclusion were: {}.", fmt::join(rules, "; "));
  return text;
}

std::string fitting_sentences(const AnalysisSettings& settings, std::span<const StudyTest> tests) {
  std::vector<std::string> names = settings.models;
  for (std::string& name : names) {
    if (name.starts_with("prototype")) name += fmt::format(" ({})", method_sources[1].citation);
    if (name.starts_with("exemplar")) name += fmt::format(" ({})", method_sources[2].citation);
  }
  std::string text = fmt::format(
      "Using Kindred {}, we fitted these models to each participant's responses by {}: {}. Similarity was {} function "
      "of attention-weighted {} distance, with sensitivity c at most {:g} where each feature spans 1. {}",
      program_version(), settings.least_squares ? "least squares" : "maximum likelihood", fmt::join(names, ", "),
      settings.gaussian ? "a Gaussian" : "an exponential", settings.euclidean ? "Euclidean" : "city-block",
      settings.max_c,
      settings.strength == models::Strength::equal
          ? "Each distinct training item counted once."
          : "Each training item counted in proportion to how often it had been shown.");
  for (const auto& [name, value] : settings.fixed)
    text += fmt::format(" The parameter {} was fixed at {:g}.", name, value);
  if (settings.segments > 0)
    text += fmt::format(" Training responses were fitted in {}.", counted(settings.segments, "segment"));
  if (tests.empty() || tests.front().role == tests.back().role) return text;
  if (settings.recognition_fit == RecognitionFit::separate) return text + " Each test was fitted separately.";
  if (settings.recognition_fit == RecognitionFit::joint)
    return text + " Recognition and categorization were fitted jointly.";
  return text + " Recognition was fitted with the attention weights from categorization.";
}

std::string labelling_sentences(const StudyResult& study) {
  const auto any_label = [&](Labelling by) {
    return std::ranges::any_of(study.participants, [&](const ParticipantResult& result) {
      return std::ranges::any_of(result.phases, [&](const PhaseResult& test) { return !label_by(by, test).empty(); });
    });
  };
  const AnalysisSettings& settings = study.settings;
  if (!any_label(Labelling::permutation)) return any_label(Labelling::aic) ? " Strategies were labelled by AIC." : "";
  std::string text = fmt::format(
      " Strategies were labelled by a permutation test ({}), refitting the models to {} of each participant's "
      "responses (seed {}). Participants were labelled chance unless a model fitted better than it fitted the shuffles "
      "(α = {:g}, one-tailed).",
      method_sources[0].citation, counted(settings.permutations, "shuffle"), settings.seed, settings.chance_alpha);
  if (settings.models.size() > 1) {
    text += fmt::format(
        " They were assigned to the {} or the {} model where the {} difference in fit lay in that model's tail of the "
        "shuffled differences (α = {:g}, two-tailed), and were otherwise labelled comparable.",
        settings.models[0], settings.models[1], settings.raw_difference ? "raw" : "relative",
        settings.difference_alpha);
  }
  if (any_label(Labelling::crossfit)) {
    text += fmt::format(" Labels were checked by parametric bootstrap cross-fitting ({}), with {} from each model.",
                        method_sources[3].citation, counted(settings.simulations, "simulated data set"));
  }
  return text;
}

std::string judgment_sentences(const AnalysisSettings& settings) {
  std::string text = " Probability judgments were averaged for each item, and fitted by least squares.";
  if (settings.simulations == 0) return text;
  return text +
         " Where items were repeated, the SDs of the judgments were compared with those from simulated noise in "
         "perception, attention, sensitivity and similarity (after Seitz et al.), and from response noise alone.";
}

}  // namespace

void add_methods(Document& document, const StudyResult& study, std::span<const StudyTest> tests) {
  bool choices = false;
  bool judgments = false;
  for (const ParticipantResult& result : study.participants) {
    choices = choices || (result.excluded.empty() && !result.phases.empty());
    judgments = judgments || (result.excluded.empty() && !result.judgments.empty());
  }
  if (!choices && !judgments) return;
  AnalysisSettings fitting = study.settings;
  fitting.least_squares = fitting.least_squares || !choices;
  const std::string analysis = fitting_sentences(fitting, tests) + labelling_sentences(study) +
                               (judgments ? judgment_sentences(study.settings) : "");
  document.add_section("Methods", Paragraph{design_sentences(study)}, Paragraph{analysis});
  Table references{{"References"}};
  for (const auto& [citation, reference] : method_sources) {
    if (analysis.find(citation) != std::string::npos) references.rows.push_back({TableCell{std::string(reference)}});
  }
  document.add(std::move(references));
}

}  // namespace kindred::report
