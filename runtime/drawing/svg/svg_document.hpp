#pragma once

#include <filesystem>
#include <map>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace kindred::svg {

using Element = pugi::xml_node;
// An element's attributes and properties, by name.
using Settings = std::map<std::string, std::string>;

// Without its prefix. Empty for text, for notes such as <title>, and for what an editor keeps in its own namespace.
std::string name_of(Element element);
std::vector<Element> elements_in(Element parent);

// An SVG file as XML with style sheets. It holds them to svg_forms.hpp.
// Everything here throws InputError, with the file, the line and a remedy.
class Document {
 public:
  Document(std::string_view bytes, std::filesystem::path file);

  [[nodiscard]] Element root() const { return xml_.document_element(); }
  // What `user` refers to, which must be of one of these kinds.
  [[nodiscard]] Element find(const std::string& id, std::string_view kinds, Element user) const;
  // The same for the "href" among its settings.
  [[nodiscard]] Element linked(Element user, const Settings& settings, std::string_view kinds) const;

  // Every property is there, and every value has a form that svg_values.hpp reads. An element with "display: none"
  // is not judged.
  [[nodiscard]] Settings settings_of(Element element, const Settings& parent) const;
  // With what it inherits in its own place in the file.
  [[nodiscard]] Settings settings_of(Element element) const;

  [[noreturn]] void fail(Element place, std::string_view problem_and_remedy) const;
  [[noreturn]] void cannot_draw(Element place, std::string_view what, std::string_view remedy) const;
  [[noreturn]] void refuse_element(Element element) const;

 private:
  struct Rule {
    std::vector<std::string> selector;  // such as {".plot", "rect.bar"}
    std::string declarations;
    Element sheet;
  };
  struct Given {
    std::string value;
    Element place;
    int rank = 0;  // the highest wins, and of those the last
  };

  [[noreturn]] void fail_at(std::ptrdiff_t offset, std::string_view problem_and_remedy) const;
  void read_prologue(Element node);
  void read_element(Element element, int depth);
  void read_sheet(Element sheet);
  void declare(std::map<std::string, Given>& given, const std::string& declarations, Element place, int rank) const;
  [[nodiscard]] std::map<std::string, Given> given_to(Element element) const;

  std::string text_;
  std::filesystem::path file_;
  pugi::xml_document xml_;
  std::map<std::string, std::string> entities_;  // "&name;" and what it stands for
  std::map<std::string, Element> by_id_;
  std::vector<Rule> rules_;
};

}  // namespace kindred::svg
