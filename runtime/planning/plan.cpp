#include "runtime/planning/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/common/text.hpp"
#include "runtime/planning/adaptive_designs.hpp"

namespace kindred {

DesignRequest planning_request(Role phase, const SettingTexts& overrides, std::optional<std::size_t> people) {
  DesignRequest request{.phase = phase, .overrides = overrides};
  request.overrides.insert({{"permutations", "300"}, {"simulations", "50"}});
  request.per_condition = std::min(request.per_condition, people.value_or(request.per_condition));
  return request;
}

SensitivityRange parse_sensitivity_range(const std::string& text) {
  const std::vector<std::string> ends = split(text, ':');
  const double low = ends.size() == 2 ? parse_number(ends[0]).value_or(-1) : -1;
  const double high = ends.size() == 2 ? parse_number(ends[1]).value_or(-1) : -1;
  if (low < 0 || low > high) {
    throw InputError(
        fmt::format("--c cannot be \"{}\". Give two numbers of 0 or more, the lower first, such as 5:20.", text));
  }
  return {low, high};
}

Plan make_plan(const DesignSet& set, std::optional<std::size_t> people, SensitivityRange c, const Progress& progress) {
  Plan plan{.settings = set.settings,
            .c = c,
            .test = set.designs.front().test.role == Role::learning ? "whole sequence of trials"
                                                                    : set.designs.front().test.title() + " test",
            .designs = set.designs.size(),
            .adaptive = set.designs.front().adaptive.has_value(),
            .inputs = set.inputs,
            .notices = set.notices};

  const std::size_t conditions = set.conditions().size();
  plan.curves = planned_curves(set, progress);
  const std::size_t least = plan.curves.empty() ? 100 : 10;
  const std::size_t many = people.value_or(std::max(least, (6 * least + conditions - 1) / conditions));
  const std::size_t few = (many + 4) / 5;
  const std::vector<double> lengths = plan.curves.empty() ? std::vector{0.5, 1.0, 2.0, 4.0} : std::vector{1.0};
  const double total = many + few * (lengths.size() - 1);
  double done = 0;
  for (const double length : lengths) {
    const std::size_t now = length == 1 ? many : few;
    plan.growth.push_back(score_designs(set, {now, plan.c, length, "given design"}, [&](double share) {
      if (progress) progress((done + share * now) / total);
    }));
    if (length == 1) plan.given = plan.growth.back();
    done += now;
  }
  return plan;
}

void score_improvement(Plan& plan, const DesignSet& improved, const Progress& progress) {
  const std::size_t many = plan.given.conditions.front().people;
  const std::size_t few = (many + 4) / 5;
  constexpr std::array lengths{0.5, 1.0, 2.0};
  const bool compares =
      improved.settings.simulations > 0 && improved.designs.front().test.design.task == models::Task::categorization;
  const double total = many + (compares ? 2 * few * lengths.size() : 0);
  double done = 0;
  const auto score = [&](const DesignSet& set, std::size_t people, double length, const char* purpose) {
    DesignScore found = score_designs(set, {people, plan.c, length, purpose}, [&](double share) {
      if (progress) progress((done + share * people) / total);
    });
    done += people;
    return found;
  };
  plan.improved = score(improved, many, 1, "improved design");
  if (!compares) return;
  DesignSet unshuffled = improved;
  unshuffled.settings.permutations = 0;
  const DesignSet fixed = made_fixed(unshuffled);
  const DesignSet adaptive = made_adaptive(unshuffled);
  for (const double length : lengths) {
    plan.as_fixed.push_back(score(fixed, few, length, "compared tests"));
    plan.as_adaptive.push_back(score(adaptive, few, length, "compared tests"));
  }
}

}  // namespace kindred
