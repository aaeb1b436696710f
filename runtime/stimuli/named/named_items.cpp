#include "runtime/stimuli/named/named_items.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/common/text.hpp"
#include "runtime/drawing/palette.hpp"
#include "runtime/drawing/picture_store.hpp"
#include "runtime/drawing/resizing.hpp"
#include "runtime/drawing/text_painter.hpp"

namespace kindred {
namespace {
namespace fs = std::filesystem;

constexpr std::size_t max_named_items = 200;  // in one category
constexpr std::size_t max_word_bytes = 200;
constexpr double word_size = 0.11;  // as a share of the square

// A text that ends like a picture's file is one, so that no file's name is ever shown as a word.
bool names_a_picture(const std::string& text) {
  const std::vector<std::string> endings{".png", ".svg", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp"};
  return std::ranges::count(endings, ascii_lower(fs::path(trimmed(text)).extension().string())) > 0;
}

// `so_far` has the file, or else nothing, of every name so far: an item may be in several categories.
std::string read_named_item(const Json& json, std::vector<std::string>& taken,
                            std::map<std::string, std::string>& so_far, NamedItems& set) {
  if (json.is_object()) json.allow_keys({"name", "picture"});
  const Json& written = json.is_object() ? json.at("name") : json;
  const bool bare_file = !json.is_object() && names_a_picture(json.text());
  const Json* file = json.is_object() ? json.find("picture") : bare_file ? &json : nullptr;
  std::string name = trimmed(bare_file ? fs::path(json.text()).stem().string() : written.text());
  if (name.empty() || name.size() > max_word_bytes) {
    written.fail(fmt::format("Give a word or a short phrase, of up to {} bytes.", max_word_bytes));
  }
  if (std::ranges::count(taken, ascii_lower(name)) > 0) {
    written.fail(fmt::format(R"("{}" is listed twice in this category. Keep only one.)", name));
  }
  taken.push_back(ascii_lower(name));
  const std::string picture = file != nullptr ? add_picture_file(*file, set.folder, set.files) : "";
  if (so_far.emplace(name, picture).first->second != picture) {
    json.fail(fmt::format(
        R"(An earlier item called "{}" looks different. Rename one; a picture can be {{"name": ..., "picture": ...}}.)",
        name));
  }
  if (!picture.empty()) set.pictures[name] = picture;
  return name;
}

}  // namespace

NamedItems::NamedItems(const Json& config, const fs::path& config_folder) : NamedItems() {
  folder = config_folder;
  title = "named items";
  std::map<std::string, std::string> so_far;
  for (const Json& category : config.at("categories").items()) {
    std::vector<std::string>& names = item_names.emplace_back();
    if (category.find("items") == nullptr) continue;  // the categories' reader says whether it is misspelt or missing
    std::vector<std::string> taken;
    for (const Json& item : config::read_list(category.at("items"), 2, max_named_items, "items"))
      names.push_back(read_named_item(item, taken, so_far, *this));
  }
  if (so_far.empty()) {
    config.fail(R"(There is nothing to show. Add "stimuli" or, to rate words or pictures, each category's "items".)");
  }
}

StimulusPainter NamedItems::painter(int size, const Typeface& typeface) const {
  std::shared_ptr<TextPainter> text;  // made for the first word, as pictures need no fonts
  return [set = NamedItems(*this), size, typeface, text](const DisplayedItem& item) mutable {
    if (!set.is_word(item.name)) return in_middle(*fitted_picture(set.pictures_in(item).front(), {size, size}), size);
    if (!text) text = std::make_shared<TextPainter>(typeface);
    TextStyle style{.size = std::max(1, static_cast<int>(size * word_size)),
                    .colour = legible(screen_ink, typeface.background),
                    .max_width = size};
    style.size = text->size_to_fit(item.name, style, size);
    return in_middle(*text->paint(item.name, style), size);
  };
}

std::vector<StimulusFile> NamedItems::pictures_in(const DisplayedItem& item) const {
  if (is_word(item.name)) return {};
  return {file_named(files, pictures.at(item.name))};
}

std::vector<std::string> NamedItems::check() const {
  for (const auto& [name, file] : pictures) fitted_picture(file_named(files, file), {check_size, check_size});
  return {};
}

}  // namespace kindred
