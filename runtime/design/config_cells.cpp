// A config's conditions and category structures.
#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/design/config_sections.hpp"
#include "runtime/design/generated_sets.hpp"

namespace kindred::config {
namespace {

constexpr std::size_t max_items = 1024;  // in one list
constexpr std::size_t max_training_sets = 12;
constexpr std::size_t max_generated_items = 50;
constexpr std::size_t max_conditions = 100;

// The study's "structure", with the keys of a condition's and a version's laid over it.
Json overlaid(Json structure, const Json* changes) {
  if (changes == nullptr) return structure;
  changes->allow_keys({"training", "prototypes", "transfer", "training-sets", "generate", "first-prototypes"});
  for (const Json& member : changes->members()) structure.set(member.key(), member);
  return structure;
}

class StructureReader {
 public:
  explicit StructureReader(const Study& study)
      : categories_(study.categories), features_(study.appearance.feature_names.size()) {}

  // `owner` is the part of the config to blame for a missing key.
  [[nodiscard]] Structure read(const Json& structure, const Json& owner) const {
    // Each way of giving the training items, and the keys that go with it.
    static const std::vector<std::vector<std::string>> ways{{"training-sets", "first-prototypes"},
                                                            {"generate", "first-prototypes"},
                                                            {"training", "prototypes", "transfer"}};
    const auto way =
        std::ranges::find_if(ways, [&](const auto& keys) { return structure.find(keys.front()) != nullptr; });
    if (way == ways.end()) {
      owner.fail(R"(There are no training items. Give a "structure" with "training", "training-sets" or "generate".)");
    }
    for (const Json& member : structure.members()) {
      if (member.is_null() || std::ranges::count(*way, member.key()) > 0) continue;
      member.fail(fmt::format(R"("{}" does not go with "{}". Remove one of them.)", member.key(), way->front()));
    }
    if (way->front() == "training") return {.listed = read_listed(structure)};

    const Json& sets = structure.at(way->front());
    if (categories_.size() != 2) sets.fail(R"(Sets need two categories. For more, list the items under "training".)");
    std::set<Code> seen;
    const Json* prototypes = structure.find("first-prototypes");
    return {
        .first_prototypes = prototypes != nullptr ? read_codes(*prototypes, seen) : std::vector{Code(features_, '1')},
        .training_sets = way->front() == "generate" ? read_generated(sets) : read_sets(sets)};
  }

 private:
  // Refuses a code that is in `seen`, and adds it.
  Code read_code(const Json& json, std::set<Code>& seen) const {
    if (!json.is_text() || json.text().size() != features_ || json.text().find_first_not_of("01") != Code::npos) {
      json.fail(fmt::format(R"({} is not an item. Write a 0 or 1 for each of the {} features, in quotes: "{}".)",
                            json.compact(), features_, Code(features_, '1')));
    }
    if (!seen.insert(json.text()).second) json.fail(fmt::format("{} is listed twice. Keep only one.", json.text()));
    return json.text();
  }

  std::vector<Code> read_codes(const Json& json, std::set<Code>& seen) const {
    std::vector<Code> codes;
    for (const Json& code : read_list(json, 1, max_items, "items")) codes.push_back(read_code(code, seen));
    return codes;
  }

  [[nodiscard]] std::vector<std::vector<Code>> read_generated(const Json& json) const {
    json.allow_keys({"size", "typicality"});
    const std::size_t size = json.at("size").whole(2, max_generated_items);
    const double typicality = json.at("typicality").number(0.5, 1);
    try {
      return generate_sets(features_, size, typicality);
    } catch (const InputError& error) {
      json.fail(error.what());
    }
  }

  [[nodiscard]] std::vector<std::vector<Code>> read_sets(const Json& sets) const {
    std::vector<std::vector<Code>> read;
    for (const Json& set : read_list(sets, 2, max_training_sets, "sets")) {
      std::set<Code> seen;
      const std::vector<Code> codes = read_codes(set, seen);
      for (const std::vector<Code>& earlier : read) {
        if (codes.size() != earlier.size()) {
          set.fail(fmt::format("This set has {} items and the first has {}. Make them the same size.", codes.size(),
                               earlier.size()));
        }
        for (const Item& item : pool_around(Code(features_, '1'), {}, earlier).training) {
          if (!seen.contains(item.code)) continue;
          set.fail(
              fmt::format("{} is the opposite of an item in an earlier set, so both categories could get it. "
                          "Replace one of them.",
                          item.code));
        }
      }
      read.push_back(codes);
    }
    return read;
  }

  [[nodiscard]] ItemPool read_listed(const Json& structure) const {
    ItemPool pool;
    std::set<Code> seen;
    if (const Json* prototypes = structure.find("prototypes")) {
      prototypes->allow_keys(categories_);
      for (const std::string& name : categories_) pool.prototypes.push_back(read_code(prototypes->at(name), seen));
      seen.clear();
    }
    const Json& training = structure.at("training");
    training.allow_keys(categories_);
    for (std::size_t category = 0; category < categories_.size(); ++category) {
      for (const Code& code : read_codes(training.at(categories_[category]), seen)) {
        pool.training.push_back({code, category, true});
      }
    }
    if (const Json* transfer = structure.find("transfer")) {
      for (const Code& code : read_codes(*transfer, seen)) {
        pool.transfer.push_back({code, nearest_prototype(code, pool.prototypes)});
      }
    }
    return pool;
  }

  const std::vector<std::string>& categories_;
  std::size_t features_;
};

}  // namespace

std::vector<Cell> read_cells(const Json& config, const Study& study) {
  const StructureReader reader(study);
  const Json* own = config.find("structure");
  const Json shared = overlaid(Json::object(), own);
  const Json* conditions = config.find("conditions");
  if (conditions == nullptr) return {{.structure = reader.read(shared, own != nullptr ? *own : config)}};

  std::vector<Cell> cells;
  std::vector<std::string> names;
  for (const Json& condition : read_list(*conditions, 1, max_conditions, "conditions")) {
    condition.allow_keys({"name", "weight", "structure", "versions"});
    const std::string name = read_name(condition.at("name"), names);
    const std::size_t weight = condition.find("weight") != nullptr ? condition.at("weight").whole(1, 100) : 1;
    const Json structure = overlaid(shared, condition.find("structure"));
    const Json* versions = condition.find("versions");
    if (versions == nullptr) {
      cells.push_back({name, "", weight, reader.read(structure, condition)});
      continue;
    }
    std::vector<std::string> version_names;
    for (const Json& version : read_list(*versions, 2, max_conditions, "versions")) {
      version.allow_keys({"name", "structure"});
      cells.push_back({name, read_name(version.at("name"), version_names), weight,
                       reader.read(overlaid(structure, &version.at("structure")), version)});
    }
  }
  return cells;
}

}  // namespace kindred::config
