#include "runtime/data/analysis_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <functional>

#include "models/core/errors.hpp"
#include "models/library/catalogue.hpp"
#include "runtime/common/codes.hpp"
#include "runtime/common/text.hpp"

namespace kindred {
namespace {

using Settings = AnalysisSettings;

struct Setting {
  SettingHelp help;
  std::function<void(Settings&, const std::string&)> read;
  std::function<std::string(const Settings&)> write;  // none for a setting that cannot change a result
};

template <class Whole>
Setting whole_number(SettingHelp help, Whole Settings::* field, std::uint64_t most) {
  const auto read = [=](Settings& settings, const std::string& text) {
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), settings.*field);
    if (error != std::errc() || stop != text.data() + text.size() || settings.*field > most) {
      throw InputError(fmt::format("Give a whole number from 0 to {}.", most));
    }
  };
  return {std::move(help), read, [=](const Settings& settings) { return fmt::to_string(settings.*field); }};
}

Setting number(SettingHelp help, double Settings::* field, double least, double most) {
  const auto read = [=](Settings& settings, const std::string& text) {
    const auto value = parse_number(text);
    if (!value || *value < least || *value > most)
      throw InputError(fmt::format("Give a number from {} to {}.", least, most));
    settings.*field = *value;
  };
  return {std::move(help), read, [=](const Settings& settings) { return fmt::to_string(settings.*field); }};
}

// The words in `help.value` stand for the field's values, in order.
template <class Value>
Setting choice(SettingHelp help, Value Settings::* field) {
  const std::vector<std::string> words = split(help.value, '|');
  const auto read = [=](Settings& settings, const std::string& text) {
    const auto word = std::ranges::find(words, ascii_lower(text));
    if (word == words.end()) throw InputError(suggestion(text, words));
    settings.*field = static_cast<Value>(word - words.begin());
  };
  return {std::move(help), read,
          [=](const Settings& settings) { return words[static_cast<std::size_t>(settings.*field)]; }};
}

Setting model_names() {
  const auto read = [](Settings& settings, const std::string& text) {
    settings.models.clear();
    for (const std::string& typed : split(ascii_lower(text), ',')) {
      for (const std::string& one :
           typed == models::smith_minda_name ? models::smith_minda_models() : std::vector{typed}) {
        const std::string name = models::find_model(one).name();
        if (std::ranges::count(settings.models, name) > 0) throw InputError(fmt::format("Name {} only once.", name));
        settings.models.push_back(name);
      }
    }
    if (settings.models.empty()) throw InputError("Name at least one model.");
  };
  return {{"models", "A,B,...", "The models to fit and compare; the permutation test takes the first two"},
          read,
          [](const Settings& settings) { return fmt::to_string(fmt::join(settings.models, ",")); }};
}

// "0110", or numbers with colons between them for continuous features.
models::Stimulus parse_prototype(const std::string& code) {
  if (is_binary_code(code)) return features_of(code);
  models::Stimulus features;
  for (const std::string& piece : split(code, ':')) {
    const auto value = parse_number(piece);
    if (!value) throw InputError("Give one code for each category, such as 1111,0000 or 0.5:2,1.5:3.");
    features.push_back(*value);
  }
  return features;
}

Setting prototype_codes() {
  const auto read = [](Settings& settings, const std::string& text) {
    for (const std::string& code : split(text, ',')) settings.prototypes.push_back(parse_prototype(code));
  };
  const auto write = [](const Settings& settings) {
    std::vector<std::string> codes;
    codes.reserve(settings.prototypes.size());
    for (const models::Stimulus& features : settings.prototypes) {
      codes.push_back(models::is_binary(features) ? code_of(features) : fmt::format("{:#}", fmt::join(features, ":")));
    }
    return fmt::to_string(fmt::join(codes, ","));
  };
  return {{"prototypes", "CODE,CODE", "The prototypes, in the sorted order of the category names"}, read, write};
}

Setting fixed_parameters() {
  const auto read = [](Settings& settings, const std::string& text) {
    for (const std::string& pair : split(ascii_lower(text), ',')) {
      const std::vector<std::string> sides = split(pair, '=');
      const auto value = sides.size() == 2 ? parse_number(sides[1]) : std::nullopt;
      if (!value) throw InputError("Give a name and a number, such as gamma=1 or w1=0.5,bias=0.5.");
      if (!settings.fixed.emplace(sides[0], *value).second)
        throw InputError(fmt::format("Fix {} only once.", sides[0]));
    }
  };
  const auto write = [](const Settings& settings) {
    std::string text;
    for (const auto& [name, value] : settings.fixed)
      text += fmt::format("{}{}={}", text.empty() ? "" : ",", name, value);
    return text;
  };
  return {{"fix", "NAME=VALUE", "Hold a parameter at a value; may be repeated", true}, read, write};
}

Setting training_segments_setting() {
  const Setting count = whole_number({}, &Settings::segments, 1000);
  const auto read = [count](Settings& settings, const std::string& text) {
    settings.segments_are_blocks = ascii_lower(text) == "blocks";
    try {
      if (!settings.segments_are_blocks) count.read(settings, text);
    } catch (const InputError&) {
      throw InputError("Give a whole number from 0 to 1000, or \"blocks\".");
    }
  };
  return {
      {"segments", "N", "Also fit the training responses, in N successive segments or in their \"blocks\""},
      read,
      [count](const Settings& settings) { return settings.segments_are_blocks ? "blocks" : count.write(settings); }};
}

const std::vector<Setting>& all_settings() {
  static const std::vector<Setting> settings{
      model_names(),
      whole_number({"permutations", "N", "How many shuffles; 0 skips the permutation test"}, &Settings::permutations,
                   10'000'000),
      whole_number({"simulations", "N", "The effort that goes into each verdict; 0 skips the verdict"},
                   &Settings::simulations, 100'000),
      whole_number({"seed", "N", "The seed of the shuffles"}, &Settings::seed, UINT64_MAX),
      {{"threads", "N", "How many cores to use; 0 for all"}, whole_number({}, &Settings::threads, 1024).read, {}},
      number({"max-c", "X", "The bound on every sensitivity, with each feature's range as 1"}, &Settings::max_c, 0.001,
             700),
      choice({"loss", "nll|ssd", "Fit by likelihood, or by squared deviations of response proportions"},
             &Settings::least_squares),
      fixed_parameters(),
      choice({"metric", "city-block|euclidean", "How feature differences add up to a distance"}, &Settings::euclidean),
      choice({"decay", "exponential|gaussian", "How similarity falls with distance"}, &Settings::gaussian),
      choice(
          {"exemplar-strength", "frequency|equal", "Whether a training item counts as often as it was shown, or once"},
          &Settings::strength),
      training_segments_setting(),
      number({"z-limit", "X", "Clip the z-scores of decision bounds here; 0 for no limit"}, &Settings::z_limit, 0, 25),
      choice({"group-means", "off|conditions|all", "Also fit the mean profile of each condition, or of everyone"},
             &Settings::group_means),
      prototype_codes(),
      choice({"recognition-fit", "separate|categorization-weights|joint",
              "Where recognition's attention weights come from"},
             &Settings::recognition_fit),
      choice({"difference", "relative|raw", "How two fits are compared"}, &Settings::raw_difference),
      number({"chance-alpha", "P", "A model beats chance below this p-value"}, &Settings::chance_alpha, 0, 1),
      number({"difference-alpha", "P", "The share of shuffled differences, both tails together, in which a model wins"},
             &Settings::difference_alpha, 0, 1),
      number({"max-missed", "SHARE", "Exclude whoever missed more than this share of a test"}, &Settings::max_missed, 0,
             1),
      choice({"exclude-one-response", "false|true", "Exclude whoever gave only one response in a test"},
             &Settings::exclude_one_response),
      choice({"exclude-unfinished", "false|true", "Exclude whoever did not finish"}, &Settings::exclude_unfinished),
  };
  return settings;
}

}  // namespace

std::span<const SettingHelp> setting_help() {
  static const std::vector<SettingHelp> help = [] {
    std::vector<SettingHelp> lines;
    for (const Setting& setting : all_settings()) lines.push_back(setting.help);
    return lines;
  }();
  return help;
}

AnalysisSettings parse_settings(const SettingTexts& texts) {
  std::vector<std::string> names;
  for (const Setting& setting : all_settings()) names.push_back(setting.help.name);
  Settings settings;
  if (texts.contains("models") && ascii_lower(texts.at("models")).find(models::smith_minda_name) != std::string::npos) {
    settings.least_squares = true;
    settings.max_c = 20;
  }
  for (const auto& [name, text] : texts) {
    const auto known = std::ranges::find(names, name);
    if (known == names.end()) {
      throw InputError(fmt::format("There is no analysis setting \"{}\". {}", name, suggestion(name, names)));
    }
    try {
      all_settings()[known - names.begin()].read(settings, trimmed(text));
    } catch (const InputError& error) {
      throw InputError(fmt::format("The setting {} cannot be \"{}\". {}", name, text, error.what()));
    }
  }
  if (settings.least_squares && !sequence_models(settings).empty())
    throw InputError("Learning models predict single trials, and are fitted by likelihood alone. Set loss to nll.");
  return settings;
}

std::vector<models::Model> models_for(models::Task task, const AnalysisSettings& settings) {
  std::vector<models::Model> chosen;
  for (const std::string& name : settings.models) {
    if (models::Model model = models::find_model(name); model.has_form_for(task) && !model.learns())
      chosen.push_back(std::move(model));
  }
  return chosen;
}

std::vector<models::Model> sequence_models(const AnalysisSettings& settings) {
  std::vector<models::Model> all;
  std::ranges::transform(settings.models, std::back_inserter(all), models::find_model);
  if (std::ranges::none_of(all, &models::Model::learns)) all.clear();
  return all;
}

void apply_to(models::Design& design, const AnalysisSettings& settings) {
  design.euclidean = settings.euclidean;
  design.gaussian = settings.gaussian;
  design.z_limit = settings.z_limit;
}

SettingTexts setting_texts(const AnalysisSettings& settings) {
  SettingTexts texts;
  for (const Setting& setting : all_settings()) {
    if (setting.write) texts[setting.help.name] = setting.write(settings);
  }
  return texts;
}

}  // namespace kindred
