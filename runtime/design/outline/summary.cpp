#include "runtime/design/outline/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "runtime/common/blanks.hpp"
#include "runtime/common/text.hpp"
#include "runtime/design/outline/procedure.hpp"
#include "runtime/design/structure/pairs.hpp"
#include "runtime/design/structure/structure_measures.hpp"

namespace kindred {
namespace {

std::string describe_scale(const Phase& phase) {
  const Scale& scale = *phase.task.controls().scale;
  const auto* const judged = phase.task.as<tasks::Judge>();
  std::vector<std::string> keys(scale.keys.size());
  std::ranges::transform(scale.keys, keys.begin(), [](const std::string& key) { return key_label(key); });
  return fmt::format("    Scale: {} to {} in {} points, {}{}\n      {}\n      {}\n", scale.low, scale.high,
                     scale.points, keys.empty() ? "on a slider" : fmt::format("by the keys {}", fmt::join(keys, " ")),
                     judged != nullptr ? ", for the probability of " + judged->category : "", scale.question,
                     fmt::join(scale.anchors, " | "));
}

std::string describe_consequences(const FeedbackTexts& feedback) {
  std::string text;
  for (std::size_t outcome = 0; const auto& [picture, sound, points] : feedback.consequences) {
    std::vector<std::string> parts{picture, sound.file,
                                   sound.hertz > 0 ? fmt::format("{} Hz for {} s", sound.hertz, sound.seconds) : "",
                                   points != 0 ? fmt::format("{:+} to the points", points) : ""};
    std::erase(parts, "");
    if (!parts.empty()) text += fmt::format("    If {}: {}\n", outcome_names.at(outcome), fmt::join(parts, ", "));
    ++outcome;
  }
  return text;
}

std::vector<std::string> describe_selection(const PhasePlan& plan) {
  const Selection& items = plan.items;
  const std::array<std::string, 6> orders{
      "",
      "in the order listed",
      "one category at a time",
      "the categories taking turns",
      fmt::format("{:.0f}% of trials keeping to the last category", 100 * plan.same_category),
      "one for each category"};  // by Order
  std::vector<std::string> parts{items.trials.empty() ? "" : "from a list of " + counted(items.trials.size(), "trial"),
                                 orders.at(static_cast<std::size_t>(plan.order)),
                                 items.new_draws ? "drawn anew for each block" : "",
                                 items.frequencies.empty() ? "" : "some items more often",
                                 items.validities.empty() ? "" : "feedback that is not always true"};
  if (const auto& adaptive = plan.adaptive) {
    const std::optional<double> stop_at = adaptive->rules.stop_at;
    parts.push_back(stop_at ? fmt::format("{} to {} trials chosen from the answers, until a strategy is {:g}% probable",
                                          adaptive->rules.min_trials, adaptive->trials, 100 * *stop_at)
                            : counted(adaptive->trials, "trial") + " chosen from the answers");
  }
  std::erase(parts, "");
  return parts;
}

// `phase` is the plan's, as one participant gets it.
std::string describe_phase(const PhasePlan& plan, const Phase& phase) {
  std::vector<std::string> order{counted(plan.blocks, "block")};
  if (plan.repeats > 1) order.back() += fmt::format(" of {} passes", plan.repeats);
  std::ranges::move(describe_selection(plan), std::back_inserter(order));
  if (phase.role == Role::similarity) {
    order.push_back(plan.pairs_per_item ? "each item in up to " + counted(*plan.pairs_per_item, "pair")
                                        : "every pair within a category");
  }
  if (plan.phase.practice) order.emplace_back("practice");
  if (plan.criterion) order.emplace_back("fewer for whoever meets the criterion");
  if (plan.scanner) order.emplace_back("on the scanner's clock");
  if (!plan.jitters.empty()) order.emplace_back("jittered around the times below");
  if (plan.rest_every > 0) {
    order.push_back(fmt::format("a break every {} trials", plan.rest_every));
  } else if (plan.blocks > 1) {
    order.emplace_back(plan.rest.empty() ? "no breaks" : "breaks between");
  }
  if (plan.max_run) order.push_back(fmt::format("at most {} of a category in a row", *plan.max_run));
  std::vector<std::string> keys;
  for (const Choice& choice : plan.phase.task.controls().choices)
    keys.push_back(key_label(choice.key) + " = " + choice.response);
  std::string text =
      fmt::format("  {}: {}\n    Trial: {}\n", phase.name, fmt::join(order, ", "), describe_trial(phase));
  if (!keys.empty()) text += fmt::format("    Keys: {}\n", fmt::join(keys, ", "));
  if (phase.feedback) text += describe_consequences(*phase.feedback);
  return phase.task.controls().scale != nullptr ? text + describe_scale(phase) : text;
}

std::string describe_counterbalancing(const Counterbalance& asked) {
  std::vector<std::string_view> names;
  for (const auto& [name, varies] : {std::pair("keys", asked.keys),
                                     {"labels", asked.labels},
                                     {"features", asked.features},
                                     {"values", asked.values},
                                     {"the order of the tasks", asked.tasks}}) {
    if (varies) names.emplace_back(name);
  }
  return names.empty() ? ""
                       : fmt::format("  Counterbalanced, so not the same for everyone: {}\n", fmt::join(names, ", "));
}

// The first column is set left and the others right.
std::string aligned(const SummarySection::Table& rows) {
  std::vector<std::size_t> widths(rows[0].size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    text += fmt::format("  {:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  return text;
}

// One task of one cell.
struct Group {
  const Cell& cell;
  const TaskPlan& task;

  [[nodiscard]] std::string name() const { return cell.name_with(task).empty() ? "everyone" : cell.name_with(task); }
};

// Each different text once, under the names of the groups that have it, unless all do.
void add_sections(std::vector<SummarySection>& summary, std::span<const Group> groups, const auto& section_of) {
  std::vector<std::pair<SummarySection, std::vector<std::string>>> different;
  for (const Group& group : groups) {
    const SummarySection section = section_of(group);
    auto same = std::ranges::find_if(different, [&](const auto& one) {
      return one.first.heading == section.heading && one.first.lines == section.lines;
    });
    if (same == different.end()) same = different.insert(same, {section, {}});
    same->second.push_back(group.name());
  }
  for (auto& [section, names] : different) {
    if (different.size() > 1)
      section.heading.insert(section.heading.find(':'), fmt::format(" for {}", fmt::join(names, "; ")));
    summary.push_back(std::move(section));
  }
}

SummarySection describe_phases(const Study& study, const Group& group) {
  Cell alone = group.cell;
  alone.tasks = {group.task};
  const std::vector<Phase> phases = draw_schedule(study, alone, 0).phases;
  std::string course;
  for (std::size_t i = 0; i < phases.size(); ++i) course += describe_phase(group.task.phases[i], phases[i]);
  return {"Phases:", course + describe_counterbalancing(group.task.counterbalance)};
}

SummarySection::Table describe_cells(const Study& study) {
  std::size_t round = 0;
  for (const Cell& cell : study.cells) round += cell.weight;
  std::vector<std::string> phases;
  std::vector<std::map<std::string, std::size_t>> trials;
  std::vector<double> minutes;
  for (const Cell& cell : study.cells) {
    const Schedule schedule = draw_schedule(study, cell, 0);
    const auto title = [&](const Phase& phase) { return schedule.tasks[phase.learning_task].prefix() + phase.name; };
    for (const Phase& phase : schedule.phases) place_among(phases, title(phase));
    auto& counts = trials.emplace_back();
    for (const Step& step : schedule.steps) {
      if (const auto* trial = std::get_if<TrialStep>(&step)) ++counts[title(schedule.phases[trial->phase])];
    }
    minutes.push_back(expected_seconds(schedule) / 60);
  }
  SummarySection::Table rows{{"condition", "share"}};
  rows[0].insert(rows[0].end(), phases.begin(), phases.end());
  rows[0].emplace_back("minutes");
  for (std::size_t i = 0; const Cell& cell : study.cells) {
    rows.push_back({cell.condition.empty() ? "everyone" : cell.name(), fmt::format("{}/{}", cell.weight, round)});
    for (const std::string& phase : phases) rows.back().push_back(std::to_string(trials[i][phase]));
    rows.back().push_back(fmt::format("{:.1f}", minutes[i++]));
  }
  return rows;
}

// Where items are drawn for each participant, a measure that depends on the draw is given as a range.
std::vector<std::string> structure_row(const Group& group) {
  const std::size_t categories = group.task.categories.size();
  const std::size_t draws = group.task.structure.training_sets.empty() ? 1 : 100;
  models::RandomStream random{models::StreamKey(0)};
  std::vector<StructureMeasures> drawn(draws);
  for (StructureMeasures& measures : drawn)
    measures = measure_structure(draw_pool(group.task.structure, random), categories);
  const auto range = [&](auto measure) {
    const auto [low, high] = std::ranges::minmax_element(drawn, {}, measure);
    const std::string least = fmt::format("{:.2f}", std::invoke(measure, *low));
    const std::string most = fmt::format("{:.2f}", std::invoke(measure, *high));
    return least == most ? least : fmt::format("{}-{}", least, most);
  };
  std::vector<std::string> validities(drawn.front().validities.size());
  for (std::size_t k = 0; k < validities.size(); ++k)
    validities[k] = range([k](const StructureMeasures& one) { return one.validities[k]; });
  const bool equal =
      std::ranges::equal(std::span(validities).subspan(1), std::span(validities).first(validities.size() - 1));
  const std::size_t separable = std::ranges::count(drawn, true, &StructureMeasures::linearly_separable);
  std::string sometimes = separable == 0 ? "no" : fmt::format("{}% of draws", 100 * separable / draws);
  if (std::ranges::any_of(drawn, [](const StructureMeasures& one) { return !one.linearly_separable; }))
    sometimes = "not known";
  return {group.name(), range(&StructureMeasures::coherence), range(&StructureMeasures::structural_ratio),
          separable == draws ? "yes" : sometimes,
          equal ? "all " + validities.front() : fmt::to_string(fmt::join(validities, " "))};
}

SummarySection describe_continuous_structure(const Group& group) {
  const auto& [cell, task] = group;
  const ItemPool& pool = task.structure.listed;
  std::size_t training = pool.training.size();
  for (const NormalCategory& normal : pool.normals) training += normal.size;
  SummarySection::Table rows{{"condition", "training", "transfer", "best accuracy"},
                             {group.name(), fmt::format("{} {}", training, pool.normals.empty() ? "listed" : "drawn"),
                              std::to_string(pool.transfer.size()),
                              fmt::format("{:.2f}", pool.normals.empty() ? 1 : best_accuracy(pool.normals))}};
  for (const StimulusFeature& feature : task.appearance.set->features)
    rows[0].push_back(feature.unit.empty() ? feature.name : feature.unit);
  for (const auto [low, high] : task.appearance.shown_extent(extent_of(pool)))
    rows[1].push_back(fmt::format("{:.1f} to {:.1f}", low, high));
  return {"Items, and the range that they can cover:", "", rows};
}

SummarySection describe_distortions(const Group& group) {
  const Structure& structure = group.task.structure;
  SummarySection::Table rows{{"condition", "prototypes", "level", "items"}};
  for (const auto& [level, count] : structure.training_levels) {
    const bool each = level != unrelated_level && !structure.listed.lone;
    rows.push_back({group.name(), structure.drawn_prototypes > 0 ? "drawn" : "listed", level,
                    fmt::format("{}{}", count, each ? " a category" : "")});
  }
  return {"Training items, drawn for each participant:", "", rows};
}

SummarySection describe_named_items(const TaskPlan& task) {
  SummarySection::Table rows{{"category", "words", "pictures", "pairs"}};
  std::vector<std::size_t> subsets;
  for (const PhasePlan& plan : task.phases) {
    if (!plan.pairs_per_item || plan.phase.practice) continue;
    subsets.push_back(*plan.pairs_per_item);
    rows[0].push_back("people to cover " + plan.phase.name);
  }
  for (std::size_t category = 0; category < task.categories.size(); ++category) {
    std::size_t items = 0;
    std::size_t pictures = 0;
    for (const Item& item : task.structure.listed.transfer) {
      if (item.category != category) continue;
      ++items;
      pictures += task.appearance.set->is_word(item.name) ? 0 : 1;
    }
    rows.push_back({task.categories[category], std::to_string(items - pictures), std::to_string(pictures),
                    std::to_string(items * (items - 1) / 2)});
    for (const std::size_t each : subsets) rows.back().push_back(std::to_string(participants_to_cover(items, each)));
  }
  return {"Items:", "", rows};
}

// Nothing where every item comes from a list of trials.
std::optional<SummarySection> describe_structure(const Group& group) {
  const FeatureType type = group.task.appearance.set->feature_type;
  const ItemPool& pool = group.task.structure.listed;
  if (type == FeatureType::absent) return describe_named_items(group.task);
  if (pool.training.empty() && !group.task.structure.is_drawn()) return std::nullopt;
  if (!group.task.structure.training_levels.empty()) return describe_distortions(group);
  if (type == FeatureType::continuous) return describe_continuous_structure(group);
  if (type == FeatureType::listed || pool.lone) {
    return SummarySection{"Items:",
                          "",
                          {{"condition", "categories", "training", "transfer"},
                           {group.name(), std::to_string(group.task.categories.size()),
                            std::to_string(pool.training.size()), std::to_string(pool.transfer.size())}}};
  }
  return SummarySection{"Training items:",
                        "",
                        {{"condition", "coherence", "structural ratio", "linearly separable", "feature validities"},
                         structure_row(group)}};
}

// Tables with the same columns are joined.
void add_structures(std::vector<SummarySection>& summary, std::span<const Group> groups) {
  for (const Group& group : groups) {
    std::optional<SummarySection> section = describe_structure(group);
    if (!section) continue;
    const auto same = std::ranges::find_if(
        summary, [&](const SummarySection& one) { return !one.table.empty() && one.table[0] == section->table[0]; });
    if (same == summary.end()) {
      summary.push_back(std::move(*section));
      continue;
    }
    for (const auto& row : section->table) {
      if (std::ranges::count(same->table, row) == 0) same->table.push_back(row);
    }
  }
}

}  // namespace

std::vector<SummarySection> summary_of(const Study& study) {
  std::vector<Group> groups;
  bool rates = false;
  bool learns = false;
  for (const Cell& cell : study.cells) {
    for (const TaskPlan& task : cell.tasks) {
      groups.push_back({cell, task});
      for (const PhasePlan& plan : task.phases) {
        rates = rates || plan.phase.task.controls().scale != nullptr;
        learns = learns || !rates_items(plan.phase.role);
      }
    }
  }
  std::vector<SummarySection> summary{{"Study: " + study.name}};
  add_sections(summary, groups, [](const Group& group) {
    const Appearance& appearance = group.task.appearance;
    return SummarySection{"Stimuli: " + appearance.set->title, appearance.set->describe(appearance)};
  });
  add_sections(summary, groups, [&](const Group& group) { return describe_phases(study, group); });
  summary.push_back({fmt::format("Trials, and length at {} s an answer{} and {} s a screen of text:", seconds_to_answer,
                                 rates ? fmt::format(", {} s a rating", seconds_to_rate) : "", seconds_to_read),
                     "", describe_cells(study)});
  std::ranges::move(describe_interludes(study), std::back_inserter(summary));
  add_structures(summary, groups);
  if (!learns) return summary;
  summary.push_back({"Analysis:"});
  for (const auto& [name, value] : setting_texts(parse_settings(study.analysis))) {
    if (!value.empty()) summary.back().lines += fmt::format("  {}: {}\n", name, value);
  }
  return summary;
}

std::string plain_text(std::span<const SummarySection> summary) {
  std::string text;
  for (const auto& [heading, lines, table] : summary)
    text += fmt::format("{}{}\n{}{}", text.empty() ? "" : "\n", heading, lines, table.empty() ? "" : aligned(table));
  return text;
}

}  // namespace kindred
