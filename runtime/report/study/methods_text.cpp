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
constexpr std::array<Source, 6> method_sources{{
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
    {"Stephan et al., 2009",
     "Stephan, K. E., Penny, W. D., Daunizeau, J., Moran, R. J., & Friston, K. J. (2009). Bayesian model selection for "
     "group studies. NeuroImage, 46, 1004–1017."},
    {"Rigoux et al., 2014",
     "Rigoux, L., Stephan, K. E., Friston, K. J., & Daunizeau, J. (2014). Bayesian model selection for group studies, "
     "revisited. NeuroImage, 84, 971–985."},
    {"Gelman et al., 1996",
     "Gelman, A., Meng, X.-L., & Stern, H. (1996). Posterior predictive assessment of model fitness via realized "
     "discrepancies. Statistica Sinica, 6, 733–760."},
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

std::string verdict_sentences(const StudyResult& study, std::span<const StudyTest> tests) {
  double error = 0;
  const Verdict* example = nullptr;
  bool scaled = false;
  bool binary = true;
  for (const StudyTest& test : tests) {
    for (const auto& [participant, result] : test.takers) {
      if (!result->verdict) continue;
      if (example == nullptr) example = &*result->verdict;
      error = std::max(error, result->verdict->best().error);
      binary = binary && std::ranges::all_of(participant->trials, models::is_binary, &Trial::features);
      for (const ModelResult& model : result->models) {
        scaled = scaled || (model.posterior_of("gamma") != nullptr && model.model.find("gamma") == std::string::npos);
      }
    }
  }
  if (example == nullptr) return "";
  const bool rule = example->find(rule_label) != nullptr;
  std::string text = fmt::format(
      " Each participant's strategy was taken to be the one with the highest posterior probability among the {} and {} "
      "models{} and guessing, all equally likely a priori. Marginal likelihoods were estimated by adaptive importance "
      "sampling (Monte Carlo SE of the probability at most {:.3f}). Priors were: attention weights from a flat "
      "Dirichlet "
      "distribution, raised to a power log-uniform from 0.5 to 2 and renormalised; log c logistic {}; a lapse rate "
      "Beta(1, 15){}{}; and for guessing, a symmetric Dirichlet response bias (4 in categorization, 2 in recognition).",
      example->candidates[0].name, example->candidates[1].name, rule ? ", a one-feature rule (in categorization)" : "",
      std::max(error, 0.001),
      binary ? "around log 11 with scale 0.4"
             : "with scale 0.55 around the log of 5.5 over the mean distance between training items",
      scaled ? "; for exemplar categorization, response scaling of 1 or, with equal probability, uniform from 1 to 3"
             : "",
      rule ? "; for the rule, any feature, in the direction supported by training with probability .9, and an error "
             "rate uniform from 0 to .25"
           : "");
  return text +
         fmt::format(
             " The best strategy was checked against its posterior predictions ({}; α = .01). Parameters are posterior "
             "medians. The shares of the strategies{} were estimated by random-effects model selection with a flat "
             "Dirichlet "
             "prior ({}; {}).",
             method_sources[5].citation,
             study.shares.empty() || study.shares.front().differences.empty()
                 ? ""
                 : " in each condition, and the probability that two conditions differ,",
             method_sources[3].citation, method_sources[4].citation);
}

std::string labelling_sentences(const StudyResult& study) {
  const auto any_label = [&](Labelling by) {
    return std::ranges::any_of(study.participants, [&](const ParticipantResult& result) {
      return std::ranges::any_of(result.phases, [&](const PhaseResult& test) { return !label_by(by, test).empty(); });
    });
  };
  const AnalysisSettings& settings = study.settings;
  const bool verdicts = any_label(Labelling::verdict);
  if (!any_label(Labelling::permutation))
    return !verdicts && any_label(Labelling::aic) ? " Strategies were labelled by AIC." : "";
  std::string text = fmt::format(
      " Strategies were {}labelled by a permutation test ({}), refitting the models to {} of each participant's "
      "responses (seed {}). Participants were labelled chance unless a model fitted better than it fitted the shuffles "
      "(α = {:g}, one-tailed).",
      verdicts ? "also " : "", method_sources[0].citation, counted(settings.permutations, "shuffle"), settings.seed,
      settings.chance_alpha);
  if (settings.models.size() > 1) {
    text += fmt::format(
        " They were assigned to the {} or the {} model where the {} difference in fit lay in that model's tail of the "
        "shuffled differences (α = {:g}, two-tailed), and were otherwise labelled comparable.",
        settings.models[0], settings.models[1], settings.raw_difference ? "raw" : "relative",
        settings.difference_alpha);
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
  const std::string analysis = fitting_sentences(fitting, tests) + verdict_sentences(study, tests) +
                               labelling_sentences(study) + (judgments ? judgment_sentences(study.settings) : "");
  document.add_section("Methods", Paragraph{design_sentences(study)}, Paragraph{analysis});
  Table references{{"References"}};
  for (const auto& [citation, reference] : method_sources) {
    if (analysis.find(citation) != std::string::npos) references.rows.push_back({TableCell{std::string(reference)}});
  }
  document.add(std::move(references));
}

}  // namespace kindred::report
