// The exchange of one test's items for ones on which two models disagree.
#include "runtime/planning/item_search.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "models/core/errors.hpp"
#include "models/fit/apply.hpp"
#include "runtime/analysis/choices/model_choice.hpp"

namespace kindred {
namespace {

constexpr std::size_t people_per_model = 60;
constexpr std::size_t exchange_rounds = 16;
// In log-likelihood. Each further so much evidence for a person's own model is worth 1/e of the last.
constexpr double evidence_scale = 3;
// A rival that is all but certain of the wrong answer would be refitted to be less so.
constexpr double most_evidence_per_trial = 1.5;

// For each slot of the test, an index into the pool of items.
using Selection = std::vector<std::size_t>;

// How a selection does once each person's rival model has been fitted to it.
struct Appraisal {
  Selection selection;
  double utility = 0;
  std::vector<std::vector<double>> evidence;  // for each item of the pool and person: one trial's divergence
};

double dot_product(const std::vector<double>& one, const std::vector<double>& other) {
  double sum = 0;
  for (const double *a = one.data(), *b = other.data(), *end = a + one.size(); a != end;) sum += *a++ * *b++;
  return sum;
}

// Each person's evidence, as items come and go while the rivals stay as they were fitted.
class EvidenceTally {
 public:
  explicit EvidenceTally(const Appraisal& appraisal)
      : evidence_(appraisal.evidence), need_(evidence_.front().size(), 1.0) {}

  void add(std::size_t item, double trials) {
    for (std::size_t person = 0; person < need_.size(); ++person) {
      need_[person] *= std::exp(-trials * evidence_[item][person] / evidence_scale);
    }
  }
  // Evidence counts for more in those who have little.
  [[nodiscard]] double worth(std::size_t item) const { return dot_product(need_, evidence_[item]); }

 private:
  const std::vector<std::vector<double>>& evidence_;
  std::vector<double> need_;
};

class ItemExchange {
 public:
  ItemExchange(const TestTaken& test, const std::vector<models::Stimulus>& candidates, const AnalysisSettings& settings,
               const ImprovementRules& rules)
      : settings_(settings),
        rules_(rules),
        models_(models_for(test.design.task, settings)),
        pool_(test.design),
        responses_(test.responses.size()) {
    const std::size_t memory = std::ranges::max(pool_.probes, {}, &models::Probe::memory).memory;
    for (std::size_t slot = 0; slot < pool_.probes.size(); ++slot) trials_.push_back(test.counts[slot * responses_]);
    for (const models::Stimulus& item : candidates) pool_.probes.push_back({item, memory});
    old_ = pool_.old_probes();
    for (const models::Probe& probe : pool_.probes) {
      const models::Exemplar* const studied = pool_.studied(probe);
      categories_.push_back(studied != nullptr ? std::ranges::max_element(studied->shares) - studied->shares.begin()
                                               : nearest_category(probe.features, pool_));
    }
    for (std::size_t model = 0; model < 2; ++model) draw_people(model, test.design);
  }

  // With all of the old items, or with none. Nothing if the rules leave too few items for that.
  [[nodiscard]] std::optional<Appraisal> best(bool with_old) const {
    Selection original(trials_.size());
    std::iota(original.begin(), original.end(), 0);
    Appraisal current = appraised(original);
    std::vector<std::size_t> barred;
    std::ranges::copy_if(original, std::back_inserter(barred), [&](std::size_t item) {
      return old_[item] ? !with_old : !rules_.boundary_items && !categories_[item];
    });
    double spread = spread_of(category_trials(original, {}));
    if (!barred.empty()) {
      auto allowed = refilled(current, barred, spread);
      // The trials that these slots free may not divide evenly among the categories.
      if (!allowed) allowed = refilled(current, barred, spread = std::max(spread, std::ranges::max(trials_)));
      if (!allowed) return std::nullopt;
      current = appraised(std::move(*allowed));
    }

    std::size_t size = std::max<std::size_t>(2, trials_.size() / 4);
    for (std::size_t round = 0; round < exchange_rounds && size > 0; ++round) {
      const std::optional<Selection> proposal = refilled(current, least_useful(current, size), spread);
      std::optional<Appraisal> tried;
      if (proposal && !std::ranges::is_permutation(*proposal, current.selection)) tried = appraised(*proposal);
      if (tried && tried->utility > current.utility) {
        current = std::move(*tried);
      } else {
        size = size * 2 / 3;
      }
    }
    return current;
  }

  [[nodiscard]] Replacements replacements(const Selection& selection) const {
    Replacements changes;
    for (std::size_t slot = 0; slot < selection.size(); ++slot) {
      if (selection[slot] != slot) changes[pool_.probes[slot].features] = pool_.probes[selection[slot]].features;
    }
    return changes;
  }

 private:
  struct Person {
    std::vector<double> probabilities;  // of each response to each item of the pool
    std::vector<double> logs;
  };

  void draw_people(std::size_t model, const models::Design& design) {
    models::RandomStream random(models::StreamKey(settings_.seed).with("improvement").with(model));
    for (std::size_t drawn = 0; drawn < people_per_model; ++drawn) {
      const models::NamedValues values = draw_person(models_[model], design, rules_.c, random, settings_.fixed);
      Person& person = people_[model].emplace_back();
      person.logs = models::predict(models_[model], pool_, values).log_probabilities;
      person.probabilities.reserve(person.logs.size());
      for (const double log_p : person.logs) person.probabilities.push_back(std::exp(log_p));
    }
  }

  // What the other model predicts for the whole pool, fitted to each of this model's people's expected responses.
  [[nodiscard]] std::vector<double> rival_logs(std::size_t model, const Selection& selection) const {
    models::Design design = pool_;
    design.probes.clear();
    models::Counts even;
    for (std::size_t slot = 0; slot < selection.size(); ++slot) {
      design.probes.push_back(pool_.probes[selection[slot]]);
      even.insert(even.end(), responses_, trials_[slot] / responses_);
    }
    models::Counts expected;
    for (const Person& person : people_[model]) {
      for (std::size_t cell = 0; cell < even.size(); ++cell) {
        const std::size_t slot = cell / responses_;
        expected.push_back(trials_[slot] * person.probabilities[selection[slot] * responses_ + cell % responses_]);
      }
    }
    const auto fitter = models::fitter_for(models_[1 - model], {{design}, even, settings_.fixed, settings_.max_c});
    std::vector<double> points;
    for (const models::Fit& fit : fitter->fit(expected, models::Effort::quick)) {
      points.insert(points.end(), fit.point.begin(), fit.point.end());
    }
    return models::fitter_for(models_[1 - model], {{pool_}, {}, settings_.fixed, settings_.max_c})
        ->predict(points, people_per_model)
        .log_probabilities;
  }

  [[nodiscard]] Appraisal appraised(Selection selection) const {
    const std::size_t items = pool_.probes.size();
    Appraisal appraisal{.selection = std::move(selection)};
    appraisal.evidence.assign(items, std::vector<double>(2 * people_per_model));
    std::vector<double> divergence(items);
    for (std::size_t model = 0; model < 2; ++model) {
      const std::vector<double> rivals = rival_logs(model, appraisal.selection);
      const double* rival = rivals.data();
      for (std::size_t person = 0; person < people_per_model; ++person) {
        const double* p = people_[model][person].probabilities.data();
        const double* log_p = people_[model][person].logs.data();
        for (std::size_t item = 0; item < items; ++item) {
          double sum = 0;
          for (const double* end = p + responses_; p != end; ++p, ++log_p, ++rival) {
            if (*p > 0) sum += *p * (*log_p - *rival);
          }
          divergence[item] = sum;
          appraisal.evidence[item][model * people_per_model + person] = std::min(sum, most_evidence_per_trial);
        }
        double total = 0;
        for (std::size_t slot = 0; slot < trials_.size(); ++slot) {
          total += trials_[slot] * divergence[appraisal.selection[slot]];
        }
        appraisal.utility -= std::exp(-total / evidence_scale);
      }
    }
    return appraisal;
  }

  [[nodiscard]] EvidenceTally tally_of(const Appraisal& appraisal) const {
    EvidenceTally tally(appraisal);
    for (std::size_t slot = 0; slot < trials_.size(); ++slot) tally.add(appraisal.selection[slot], trials_[slot]);
    return tally;
  }

  [[nodiscard]] std::vector<std::size_t> least_useful(const Appraisal& appraisal, std::size_t count) const {
    const EvidenceTally tally = tally_of(appraisal);
    std::vector<std::size_t> slots;
    std::vector<double> worth(trials_.size());
    for (std::size_t slot = 0; slot < trials_.size(); ++slot) {
      worth[slot] = tally.worth(appraisal.selection[slot]);
      if (!old_[appraisal.selection[slot]]) slots.push_back(slot);
    }
    std::ranges::stable_sort(slots, {}, [&](std::size_t slot) { return worth[slot]; });
    slots.resize(std::min(count, slots.size()));
    return slots;
  }

  [[nodiscard]] std::vector<double> category_trials(const Selection& selection,
                                                    const std::vector<std::size_t>& empty_slots) const {
    std::vector<double> trials(pool_.categories());
    for (std::size_t slot = 0; slot < selection.size(); ++slot) {
      const std::optional<std::size_t> category = categories_[selection[slot]];
      if (category && std::ranges::count(empty_slots, slot) == 0) trials[*category] += trials_[slot];
    }
    return trials;
  }

  static double spread_of(const std::vector<double>& trials) {
    return std::ranges::max(trials) - std::ranges::min(trials);
  }

  // Whether, after `added` more trials of this category, the `left` others could bring the categories within `spread`.
  [[nodiscard]] bool may_add(std::optional<std::size_t> category, std::vector<double> trials, double added, double left,
                             double spread) const {
    if (!category && !rules_.boundary_items) return false;
    if (!rules_.balance_categories) return true;
    if (category) trials[*category] += added;
    const double least = std::ranges::max(trials) - spread;
    for (const double count : trials) left -= std::max(0.0, least - count);
    return left >= 0;
  }

  // Empties the slots, and gives each in turn the item that is then worth most. Nothing if the rules leave none.
  [[nodiscard]] std::optional<Selection> refilled(const Appraisal& appraisal, std::vector<std::size_t> slots,
                                                  double spread) const {
    Selection selection = appraisal.selection;
    EvidenceTally tally = tally_of(appraisal);
    std::vector<double> trials = category_trials(selection, slots);
    std::vector<bool> taken = old_;
    for (const std::size_t item : selection) taken[item] = true;
    double left = 0;
    for (const std::size_t slot : slots) {
      tally.add(selection[slot], -trials_[slot]);
      taken[selection[slot]] = old_[selection[slot]];
      left += trials_[slot];
    }
    // Single trials come last, since they can even out any difference.
    std::ranges::stable_sort(slots, std::greater{}, [&](std::size_t slot) { return trials_[slot]; });
    for (const std::size_t slot : slots) {
      left -= trials_[slot];
      std::optional<std::size_t> chosen;
      double most = -HUGE_VAL;
      for (std::size_t item = 0; item < taken.size(); ++item) {
        if (taken[item]) continue;
        const double worth = tally.worth(item);
        if (worth <= most || !may_add(categories_[item], trials, trials_[slot], left, spread)) continue;
        most = worth;
        chosen = item;
      }
      if (!chosen) return std::nullopt;
      selection[slot] = *chosen;
      taken[*chosen] = true;
      tally.add(*chosen, trials_[slot]);
      if (categories_[*chosen]) trials[*categories_[*chosen]] += trials_[slot];
    }
    return selection;
  }

  const AnalysisSettings& settings_;
  const ImprovementRules& rules_;
  std::vector<models::Model> models_;
  models::Design pool_;  // its probes are the test's own items, slot by slot, and then the candidates
  std::size_t responses_;
  std::vector<double> trials_;  // for each slot
  std::vector<bool> old_;       // these two for each item of the pool
  std::vector<std::optional<std::size_t>> categories_;
  std::array<std::vector<Person>, 2> people_;  // by the model that they follow
};

}  // namespace

std::optional<std::size_t> nearest_category(const models::Stimulus& item, const models::Design& design) {
  std::vector<double> distances(design.categories());
  for (std::size_t category = 0; category < distances.size(); ++category) {
    for (std::size_t k = 0; k < item.size(); ++k) {
      distances[category] += std::abs(item[k] - design.prototypes[category][k]);
    }
  }
  const auto nearest = std::ranges::min_element(distances);
  if (std::ranges::count(distances, *nearest) > 1) return std::nullopt;
  return nearest - distances.begin();
}

Replacements search_items(const TestTaken& test, const std::vector<models::Stimulus>& candidates,
                          const AnalysisSettings& settings, const ImprovementRules& rules) {
  const ItemExchange exchange(test, candidates, settings, rules);
  std::optional<Appraisal> best = exchange.best(true);
  if (!best) {
    throw InputError(
        "The test has boundary items, and there are too few other items to take their place. Allow boundary items.");
  }
  // A config shows all of the training items or none, and recognition means nothing without them.
  if (!rules.keep_old_items && test.design.task == models::Task::categorization) {
    std::optional<Appraisal> without_old = exchange.best(false);
    if (without_old && without_old->utility > best->utility) best = std::move(without_old);
  }
  return exchange.replacements(best->selection);
}

}  // namespace kindred
