#include "runtime/design/structure/ordering.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace kindred {
namespace {

using Counts = std::vector<std::ptrdiff_t>;

// Items without a category form group 0, whose runs have no limit.
std::size_t group_of(const Item& item) { return item.category ? *item.category + 1 : 0; }

Counts count_groups(const std::vector<Item>& items, std::size_t groups) {
  Counts counts(groups);
  for (const Item& item : items) ++counts[group_of(item)];
  return counts;
}

// The longest run of each group that may come just before the items in `left`, if they may end with a run of `at_end`.
// Every item of another group makes room for `max_run` more. Negative where even no run is too long.
Counts longest_runs_before(const Counts& left, const Counts& at_end, std::ptrdiff_t max_run) {
  const std::ptrdiff_t total = std::reduce(left.begin(), left.end());
  Counts longest(left.size(), max_run);
  for (std::size_t group = 1; group < left.size(); ++group) {
    longest[group] = std::min(max_run, max_run * (total - left[group]) + at_end[group] - left[group]);
  }
  return longest;
}

bool possible(const Counts& longest_runs) { return std::ranges::min(longest_runs) >= 0; }

struct Run {
  std::size_t group = 0;
  std::ptrdiff_t length = 0;

  [[nodiscard]] Run then(std::size_t next) const { return {next, next != 0 && next == group ? length + 1 : 1}; }
};

// Draws each next item from among those that leave the rest possible.
void order_pass(std::vector<Item>& pass, Run& run, const Counts& at_end, std::ptrdiff_t max_run,
                models::RandomStream& random) {
  ItemLists waiting(at_end.size());
  Counts left = count_groups(pass, at_end.size());
  random.shuffle(pass);
  for (const Item& item : pass) waiting[group_of(item)].push_back(item);
  for (Item& slot : pass) {
    std::vector<std::size_t> allowed;
    std::vector<double> weights;
    for (std::size_t group = 0; group < left.size(); ++group) {
      if (left[group] == 0) continue;
      --left[group];
      const Counts longest = longest_runs_before(left, at_end, max_run);
      ++left[group];
      if (!possible(longest) || run.then(group).length > longest[group]) continue;
      allowed.push_back(group);
      weights.push_back(left[group]);
    }
    run = run.then(allowed.at(random.choose(weights)));
    slot = waiting[run.group][--left[run.group]];
  }
}

}  // namespace

ItemLists share_among_blocks(std::vector<Item> items, std::size_t blocks, models::RandomStream& random) {
  std::map<std::size_t, std::vector<Item>> groups;
  random.shuffle(items);
  for (const bool old : {true, false}) {
    for (const Item& item : items) {
      if (item.old == old) groups[group_of(item)].push_back(item);
    }
  }
  ItemLists shared(blocks);
  std::size_t next_for_old = random.below(blocks);
  for (const auto& [group, members] : groups) {
    std::vector<std::size_t> room(blocks);
    for (std::size_t i = 0; i < members.size(); ++i) ++room[i % blocks];
    for (const Item& item : members) {
      std::size_t block = next_for_old;
      while (room[block] == 0) block = (block + 1) % blocks;
      --room[block];
      shared[block].push_back(item);
      if (item.old) next_for_old = (block + 1) % blocks;
    }
  }
  return shared;
}

bool order_passes(ItemLists& passes, std::size_t max_run, models::RandomStream& random) {
  const auto limit = static_cast<std::ptrdiff_t>(max_run);
  std::size_t groups = 1;
  for (const auto& pass : passes) {
    for (const Item& item : pass) groups = std::max(groups, group_of(item) + 1);
  }
  // Working back from the end tells each pass how it may finish.
  std::vector<Counts> longest_before(passes.size() + 1, Counts(groups, limit));
  for (std::size_t pass = passes.size(); pass-- > 0;) {
    longest_before[pass] = longest_runs_before(count_groups(passes[pass], groups), longest_before[pass + 1], limit);
    if (!possible(longest_before[pass])) return false;
  }
  Run run;
  for (std::size_t pass = 0; pass < passes.size(); ++pass) {
    order_pass(passes[pass], run, longest_before[pass + 1], limit, random);
  }
  return true;
}

}  // namespace kindred
