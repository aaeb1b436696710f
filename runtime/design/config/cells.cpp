// A config's conditions and category structures.
#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/design/config/sections.hpp"
#include "runtime/design/structure/generated_sets.hpp"

namespace kindred::config {
namespace {

constexpr std::size_t max_items = 1024;  // in one list
constexpr std::size_t max_training_sets = 12;
constexpr std::size_t max_generated_items = 50;
constexpr std::size_t max_conditions = 100;

// The study's "structure", with the keys of a condition's and a version's laid over it.
Json overlaid(Json structure, const Json* changes) {
  if (changes == nullptr) return structure;
  changes->allow_keys({"training", "prototypes", "transfer", "training-sets", "generate", "first-prototypes", "means",
                       "covariance", "size", "grid"});
  for (const Json& member : changes->members()) structure.set(member.key(), member);
  return structure;
}

// Fails at `place` unless every item that the pool has or could draw can be shown, and told from the others.
void check_ranges(const ItemPool& pool, const Appearance& appearance, const Json& place) {
  const std::string reach =
      pool.normals.empty() ? "" : fmt::format(" Items are drawn up to {} SD from their mean.", normal_reach_in_sds);
  const std::string objection = appearance.set->objection_to_ranges(appearance.shown_extent(extent_of(pool)), reach);
  if (!objection.empty()) place.fail(objection);
}

ItemPool pool_of_names(const Json& categories, const StimulusSet& set) {
  ItemPool pool;
  for (std::size_t category = 0; category < categories.items().size(); ++category) {
    std::vector<std::string> taken;
    for (const Json& written : categories.items()[category].at("items").items()) {
      claim_name(set->item_names[category][taken.size()], written, taken);
      pool.transfer.push_back({.category = category, .name = taken.back()});
    }
  }
  return pool;
}

class StructureReader {
 public:
  explicit StructureReader(const Study& study)
      : study_(study),
        features_(study.appearance.feature_names.size()),
        continuous_(study.appearance.set->feature_type == FeatureType::continuous) {}

  // `owner` is the part of the config to blame for a missing key.
  [[nodiscard]] Structure read(const Json& structure, const Json& owner) const {
    const std::string way = way_of(structure, owner);
    if (way == "training" || way == "means") return {.listed = read_listed(structure, owner)};

    const Json& sets = structure.at(way);
    if (study_.categories.size() != 2)
      sets.fail(R"(Sets need two categories. For more, list the items under "training".)");
    std::set<models::Stimulus> seen;
    const Json* prototypes = structure.find("first-prototypes");
    return {
        .first_prototypes = prototypes != nullptr ? read_codes(*prototypes, seen) : std::vector{Code(features_, '1')},
        .training_sets = way == "generate" ? read_generated(sets) : read_sets(sets)};
  }

 private:
  // The key that gives the training items.
  [[nodiscard]] std::string way_of(const Json& structure, const Json& owner) const {
    const std::vector<std::string> binary{"training-sets", "generate", "first-prototypes"};
    const std::vector<std::string> continuous{"means", "covariance", "size", "grid"};
    for (const std::string& key : continuous_ ? binary : continuous) {
      if (structure.find(key) == nullptr) continue;
      structure.at(key).fail(
          continuous_ ? R"(This needs features with two values. For continuous ones, give "means" or list "training".)"
                      : R"(This needs continuous features. Remove it, or choose "stimuli" that have them.)");
    }
    // Each way, and the keys that go with it.
    static const std::vector<std::vector<std::string>> ways{{"training-sets", "first-prototypes"},
                                                            {"generate", "first-prototypes"},
                                                            {"means", "covariance", "size", "transfer", "grid"},
                                                            {"training", "prototypes", "transfer", "grid"}};
    const auto way =
        std::ranges::find_if(ways, [&](const auto& keys) { return structure.find(keys.front()) != nullptr; });
    if (way == ways.end()) {
      owner.fail(
          fmt::format(R"(There are no training items. Give a "structure" with {}.)",
                      continuous_ ? R"("means" or "training")" : R"("training", "training-sets" or "generate")"));
    }
    for (const Json& member : structure.members()) {
      if (member.is_null() || std::ranges::count(*way, member.key()) > 0) continue;
      member.fail(fmt::format(R"("{}" does not go with "{}". Remove one of them.)", member.key(), way->front()));
    }
    return way->front();
  }

  // Refuses an item that is in `seen`, and adds it.
  models::Stimulus read_new(const Json& json, std::set<models::Stimulus>& seen) const {
    models::Stimulus item = read_item(json, study_.appearance);
    if (!seen.insert(item).second) {
      json.fail(fmt::format("{} is listed twice. Keep only one.", study_.appearance.name_of({item})));
    }
    return item;
  }

  std::vector<Code> read_codes(const Json& json, std::set<models::Stimulus>& seen) const {
    std::vector<Code> codes;
    for (const Json& code : read_list(json, 1, max_items, "items")) codes.push_back(code_of(read_new(code, seen)));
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
      std::set<models::Stimulus> seen;
      const std::vector<Code> codes = read_codes(set, seen);
      for (const std::vector<Code>& earlier : read) {
        if (codes.size() != earlier.size()) {
          set.fail(fmt::format("This set has {} items and the first has {}. Make them the same size.", codes.size(),
                               earlier.size()));
        }
        for (const Item& item : pool_around(Code(features_, '1'), {}, earlier).training) {
          if (!seen.contains(item.features)) continue;
          set.fail(
              fmt::format("{} is the opposite of an item in an earlier set, so both categories could get it. "
                          "Replace one of them.",
                          code_of(item.features)));
        }
      }
      read.push_back(codes);
    }
    return read;
  }

  [[nodiscard]] ItemPool read_listed(const Json& structure, const Json& owner) const {
    const std::vector<std::string>& categories = study_.categories;
    ItemPool pool;
    std::set<models::Stimulus> seen;
    if (structure.find("means") != nullptr) pool.normals = read_normals(structure, owner, study_);
    for (const NormalCategory& normal : pool.normals) pool.prototypes.push_back(normal.mean);
    if (const Json* prototypes = structure.find("prototypes")) {
      prototypes->allow_keys(categories);
      for (const std::string& name : categories) pool.prototypes.push_back(read_new(prototypes->at(name), seen));
      seen.clear();
    }
    if (const Json* training = structure.find("training")) {
      training->allow_keys(categories);
      for (std::size_t category = 0; category < categories.size(); ++category) {
        for (const Json& item : read_list(training->at(categories[category]), 1, max_items, "items")) {
          pool.training.push_back({read_new(item, seen), category, true});
        }
      }
    }
    if (const Json* transfer = structure.find("transfer")) {
      for (const Json& item : read_list(*transfer, 1, max_items, "items"))
        pool.transfer.push_back({read_new(item, seen)});
    }
    if (const Json* grid = structure.find("grid")) {
      for (const models::Stimulus& item : read_grid(*grid, pool, features_)) {
        if (seen.insert(item).second) pool.transfer.push_back({item});
      }
    }
    for (Item& item : pool.transfer) item.category = category_of(item.features, pool);
    if (continuous_) check_ranges(pool, study_.appearance, owner);
    return pool;
  }

  const Study& study_;
  std::size_t features_;
  bool continuous_;
};

}  // namespace

models::Stimulus read_item(const Json& json, const Appearance& appearance) {
  const std::size_t features = appearance.feature_names.size();
  if (appearance.set->feature_type == FeatureType::continuous) {
    models::Stimulus item = read_numbers(json, features);
    check_ranges({.prototypes = {item}}, appearance, json);
    return item;
  }
  if (!json.is_text() || json.text().size() != features || !is_binary_code(json.text())) {
    json.fail(fmt::format(R"({} is not an item. Write a 0 or 1 for each of the {} features, in quotes: "{}".)",
                          json.compact(), features, Code(features, '1')));
  }
  return features_of(json.text());
}

std::vector<Cell> read_cells(const Json& config, Study& study) {
  if (study.appearance.set->feature_type == FeatureType::absent) {
    for (const std::string_view key : {"structure", "conditions"}) {
      if (config.find(key) == nullptr) continue;
      config.at(key).fail(
          R"(Everyone rates the categories' own "items". Remove this, or add the "stimuli" it is for.)");
    }
    return {{.structure = {.listed = pool_of_names(config.at("categories"), study.appearance.set)}}};
  }
  const StructureReader reader(study);
  const Json* own = config.find("structure");
  const Json shared = overlaid(Json::object(), own);
  const Json* conditions = config.find("conditions");
  if (conditions == nullptr) return {{.structure = reader.read(shared, own != nullptr ? *own : config)}};

  std::vector<Cell> cells;
  std::vector<std::string> names;
  std::vector<std::string> cell_names;  // a condition called "a (b)" would share the places of version b of a
  for (const Json& condition : read_list(*conditions, 1, max_conditions, "conditions")) {
    condition.allow_keys({"name", "weight", "structure", "versions"});
    const std::string name = read_name(condition.at("name"), names);
    const std::size_t weight = condition.find("weight") != nullptr ? condition.at("weight").whole(1, 100) : 1;
    const Json structure = overlaid(shared, condition.find("structure"));
    const Json* versions = condition.find("versions");
    if (versions == nullptr) {
      cells.push_back({name, "", weight, reader.read(structure, condition)});
      claim_name(name, condition.at("name"), cell_names);
      continue;
    }
    std::vector<std::string> version_names;
    for (const Json& version : read_list(*versions, 2, max_conditions, "versions")) {
      version.allow_keys({"name", "structure"});
      cells.push_back({name, read_name(version.at("name"), version_names), weight,
                       reader.read(overlaid(structure, &version.at("structure")), version)});
      claim_name(cells.back().name(), version.at("name"), cell_names);
    }
  }
  return cells;
}

}  // namespace kindred::config
