#include "runtime/report/study/methods_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "models/library/catalogue.hpp"
#include "runtime/common/version.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/data/lone_category.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/report/study/design_text.hpp"

namespace kindred::report {
namespace {

struct Source {
  std::string_view citation;
  std::string_view reference;
};
enum Cited : std::size_t {
  bowman,
  minda,
  nosofsky,
  stephan,
  rigoux,
  gelman,
  kruschke,
  love,
  ashby,
  maddox
};  // in this order
constexpr std::array<Source, 10> method_sources{{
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
    {"Kruschke, 1992",
     "Kruschke, J. K. (1992). ALCOVE: An exemplar-based connectionist model of category learning. Psychological "
     "Review, 99, 22–44."},
    {"Love et al., 2004",
     "Love, B. C., Medin, D. L., & Gureckis, T. M. (2004). SUSTAIN: A network model of category learning. "
     "Psychological Review, 111, 309–332."},
    {"Ashby & Gott, 1988",
     "Ashby, F. G., & Gott, R. E. (1988). Decision rules in the perception and categorization of multidimensional "
     "stimuli. Journal of Experimental Psychology: Learning, Memory, and Cognition, 14, 33–53."},
    {"Maddox & Ashby, 1993",
     "Maddox, W. T., & Ashby, F. G. (1993). Comparing decision bound and exemplar models of categorization. Perception "
     "& Psychophysics, 53, 49–70."},
}};

// The kinds of model that the settings name.
struct KindsFitted {
  bool similarity = false;
  bool bounds = false;
  bool learning = false;

  explicit KindsFitted(const AnalysisSettings& settings) {
    for (const std::string& name : settings.models) {
      const models::Model model = models::find_model(name);
      similarity = similarity || !model.own_way();
      bounds = bounds || model.is_bound();
      learning = learning || model.learns();
    }
  }
};

std::string model_sentences(const AnalysisSettings& settings) {
  const KindsFitted kinds(settings);
  std::string text;
  if (kinds.similarity) {
    text += fmt::format(
        " Similarity was {} function of attention-weighted {} distance, with sensitivity c at most {:g} where each "
        "feature "
        "spans 1. {}",
        settings.gaussian ? "a Gaussian" : "an exponential", settings.euclidean ? "Euclidean" : "city-block",
        settings.max_c,
        settings.strength == models::Strength::equal
            ? "Each distinct training item counted once."
            : "Each training item counted in proportion to how often it had been shown.");
  }
  if (kinds.bounds) {
    text += fmt::format(" Decision bounds ({}; {}) had normal noise{}.", method_sources[ashby].citation,
                        method_sources[maddox].citation,
                        settings.z_limit > 0 ? fmt::format(", with z-scores clipped at {:g}", settings.z_limit) : "");
  }
  if (kinds.learning) {
    text +=
        " Learning models were fitted to each participant's whole sequence of training and categorization trials, "
        "predicting each response from the feedback before it, with features scaled to span 1.";
    if (kinds.similarity) text += " The other models were fitted to the same trials, from the items seen so far.";
  }
  return text;
}

std::string fitting_sentences(const AnalysisSettings& settings, std::span<const StudyTest> tests) {
  std::vector<std::string> names = settings.models;
  for (std::string& name : names) {
    for (const auto& [model, source] :
         {std::pair("prototype", minda), {"exemplar", nosofsky}, {"alcove", kruschke}, {"sustain", love}}) {
      if (name.starts_with(model)) name += fmt::format(" ({})", method_sources.at(source).citation);
    }
  }
  std::string text =
      fmt::format("Using Kindred {}, we fitted these models to each participant's responses by {}: {}.{}",
                  program_version(), settings.least_squares ? "least squares" : "maximum likelihood",
                  fmt::join(names, ", "), model_sentences(settings));
  for (const auto& [name, value] : settings.fixed)
    text += fmt::format(" The parameter {} was fixed at {:g}.", name, value);
  if (settings.segments > 0)
    text += fmt::format(" Training responses were fitted in {}.", counted(settings.segments, "segment"));
  if (settings.segments_are_blocks) text += " Each block of training was fitted separately.";
  const auto staged = [](const StudyTest& test) {
    return std::ranges::any_of(test.takers, [](const TestTaker& taker) { return !taker.test->stage_starts.empty(); });
  };
  if (std::ranges::any_of(tests, staged))
    text += " Where training came between the parts of a test, each response was fitted with the training before it.";
  const auto a_not_a = [](const StudyTest& test) {
    return std::ranges::any_of(test.takers, [](const TestTaker& taker) {
      return lone_category(taker.participant->categories, taker.participant->prototypes).has_value();
    });
  };
  if (std::ranges::any_of(tests, a_not_a)) {
    text +=
        " In A/not-A decisions, the probability of A was S / (S + k), where S is similarity to A alone and k a fitted "
        "criterion, as in recognition.";
  }
  const auto has = [&](Role role) { return std::ranges::count(tests, role, &StudyTest::role) > 0; };
  if (!has(Role::recognition) || !has(Role::categorization)) return text;
  if (settings.recognition_fit == RecognitionFit::separate) return text + " Each test was fitted separately.";
  if (settings.recognition_fit == RecognitionFit::joint)
    return text + " Recognition and categorization were fitted jointly.";
  return text + " Recognition was fitted with the attention weights from categorization.";
}

std::string sensitivity_prior(bool binary, bool continuous) {
  const std::string for_binary = "around log 11 with scale 0.4";
  const std::string for_continuous =
      "with scale 0.55 around the log of 5.5 over the mean distance between training items";
  if (binary && continuous) return fmt::format("{} for binary features, and otherwise {}", for_binary, for_continuous);
  return binary ? for_binary : for_continuous;
}

// Those of the tests or, in a study that has none, of the segments of training.
std::vector<TestTaker> verdicts_to_describe(const StudyResult& study, std::span<const StudyTest> tests) {
  std::vector<TestTaker> takers;
  for (const StudyTest& test : tests) takers.insert(takers.end(), test.takers.begin(), test.takers.end());
  for (const ParticipantResult& result : study.participants) {
    if (!tests.empty() || !result.excluded.empty()) continue;
    for (const PhaseResult& segment : result.phases) takers.push_back({&result.participant, &segment});
  }
  return takers;
}

std::string verdict_sentences(const StudyResult& study, std::span<const StudyTest> tests) {
  double error = 0;
  const Verdict* example = nullptr;
  bool scaled = false;
  bool mixed = false;
  std::set<bool> binary;
  for (const auto& [participant, result] : verdicts_to_describe(study, tests)) {
    if (!result->verdict) continue;
    if (example == nullptr) example = &*result->verdict;
    error = std::max(error, result->verdict->best().error);
    mixed = mixed || ItemFacts(*participant).has_mixed_feedback();
    binary.insert(std::ranges::all_of(participant->trials, models::is_binary, &Trial::features));
    for (const ModelResult& model : result->models) {
      scaled = scaled || (model.posterior_of("gamma") != nullptr && model.model.find("gamma") == std::string::npos);
    }
  }
  if (example == nullptr) return "";
  const KindsFitted kinds(study.settings);
  const bool rule = example->find(rule_label) != nullptr;
  std::vector<std::string> priors;
  if (kinds.similarity) {
    priors.emplace_back(
        "attention weights from a flat Dirichlet distribution, raised to a power log-uniform from 0.5 to 2 and "
        "renormalised");
    priors.push_back("log c logistic " + sensitivity_prior(binary.contains(true), binary.contains(false)) +
                     (mixed ? " (where feedback was probabilistic, 0.6 times that median, with scale 0.65)" : ""));
  }
  if (kinds.bounds) {
    priors.emplace_back(
        "for bounds, in units of each feature's range, criteria logistic around its middle with scale 0.1, "
        "log noise logistic around log 0.1 with scale 0.55, and any feature and direction");
  }
  if (kinds.learning) {
    priors.emplace_back(
        "for learning models, the log-logistic distributions listed in Kindred's manual, without the parameters whose "
        "likeliest response averaged under a tenth of the way from guessing to certainty");
  }
  priors.emplace_back("a lapse rate Beta(1, 15)");
  if (scaled)
    priors.emplace_back(
        "for exemplar categorization, response scaling of 1 or, with equal probability, uniform from 1 to 3");
  if (rule) {
    priors.emplace_back(
        "for the rule, any feature, in the direction supported by training with probability .9, and an error rate "
        "uniform from 0 to .25");
  }
  std::vector<std::string> names;
  for (const Candidate& candidate : example->candidates) {
    if (candidate.name != rule_label && candidate.name != chance_label) names.push_back(candidate.name);
  }
  std::string text = fmt::format(
      " Each participant's strategy was taken to be the one with the highest posterior probability among the {} "
      "model{}{} and guessing, all equally likely a priori. Marginal likelihoods were estimated by adaptive importance "
      "sampling (Monte Carlo SE of the probability at most {:.3f}). Priors were: {}; and for guessing, a symmetric "
      "Dirichlet response bias (4 in categorization, 2 in recognition).",
      fmt::join(names, " and "), names.size() > 1 ? "s" : "", rule ? ", a one-feature rule (in categorization)" : "",
      std::max(error, 0.001), fmt::join(priors, "; "));
  text += fmt::format(" The best strategy was checked against its posterior predictions ({}; α = .01).",
                      method_sources[gelman].citation);
  if (study.shares.empty()) return text;
  return text +
         fmt::format(
             " Parameters are posterior medians. The shares of the strategies{} were estimated by random-effects "
             "model selection with a flat Dirichlet prior ({}; {}).",
             study.shares.front().differences.empty()
                 ? ""
                 : " in each condition, and the probability that two conditions differ,",
             method_sources[stephan].citation, method_sources[rigoux].citation);
}

std::string adaptive_sentences(const StudyResult& study) {
  const auto was_adaptive = [](const ParticipantResult& result) {
    return std::ranges::any_of(result.participant.trials, is_adaptive, &Trial::details);
  };
  if (std::ranges::none_of(study.participants, was_adaptive)) return "";
  return " Test items were chosen adaptively: each was the one whose response had the greatest mutual information with "
         "the strategy, given the responses so far, within a limit on repeats. Such tests were not permuted or "
         "cross-validated, and the chosen trials do not count towards accuracy.";
}

std::string factor_sentences(const StudyResult& study) {
  const Roster roster = roster_of(study);
  if (roster.factors().empty()) return "";
  return fmt::format(
      " Effects of {} were tested by between-participant analyses of variance with Type III sums of squares.",
      fmt::join(roster.factors(), " and "));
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
      verdicts ? "also " : "", method_sources[bowman].citation, counted(settings.permutations, "shuffle"),
      settings.seed, settings.chance_alpha);
  if (const auto compared = models_for(models::Task::categorization, settings); compared.size() > 1) {
    text += fmt::format(
        " They were assigned to the {} or the {} model where the {} difference in fit lay in that model's tail of the "
        "shuffled differences (α = {:g}, two-tailed), and were otherwise labelled comparable.",
        compared[0].name(), compared[1].name(), settings.raw_difference ? "raw" : "relative",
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
  bool featureless = false;
  bool tested = false;
  bool trained = false;
  for (const ParticipantResult& result : study.participants) {
    tested = tested || !result.tests().empty() || !result.judgments.empty();
    if (!result.excluded.empty()) continue;
    const bool unfitted = learnt_without_features(result.participant);
    featureless = featureless || unfitted;
    trained = trained || std::ranges::count(result.participant.trials, Role::training, &Trial::role) > 0;
    choices = choices || (!unfitted && !result.phases.empty());
    judgments = judgments || !result.judgments.empty();
  }
  if (!choices && !judgments) {
    if (trained)
      document.add_section("Methods", Paragraph{design_sentences(study, tested) + factor_sentences(study)},
                           procedure_paragraphs(study));
    return;
  }
  AnalysisSettings fitting = study.settings;
  fitting.least_squares = fitting.least_squares || !choices;
  const std::string analysis = fitting_sentences(fitting, tests) + verdict_sentences(study, tests) +
                               labelling_sentences(study) + (judgments ? judgment_sentences(study.settings) : "") +
                               (featureless ? " No model was fitted to items without features." : "") +
                               factor_sentences(study);
  document.add_section("Methods", Paragraph{design_sentences(study, tested) + adaptive_sentences(study)},
                       procedure_paragraphs(study), Paragraph{analysis});
  Table references{{"References"}};
  for (const auto& [citation, reference] : method_sources) {
    if (analysis.find(citation) != std::string::npos) references.rows.push_back({TableCell{std::string(reference)}});
  }
  document.add(std::move(references));
}

}  // namespace kindred::report
