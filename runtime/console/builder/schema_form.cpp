#include "runtime/console/builder/schema_form.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/common/text.hpp"
#include "runtime/console/builder/form_widgets.hpp"
#include "runtime/console/builder/typed_values.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::console {
namespace {

constexpr std::size_t most_keys_shown_unasked = 8;

// A value's place in the form.
struct Slot {
  JsonPath path;
  Schema schema;
  const Json* value = nullptr;  // null if it is not there
  const Json* parent = nullptr;
  std::string label;
  bool required = false;
  bool always_shown = false;  // so emptying it removes it
  bool named_by_user = false;
};

std::string label_for_key(std::string key) {
  std::ranges::replace(key, '-', ' ');
  return report::capitalised(key);
}

// Empty if it has none.
std::string own_name(const Json& item) {
  for (const char* key : {"name", "role"}) {
    const Json* const name = item.is_object() ? item.find(key) : nullptr;
    if (name != nullptr && name->is_text()) return name->text();
  }
  return "";
}

std::string contents_in_brief(const Json& value) {
  std::vector<std::string> names;
  for (const Json& child : value.is_list() ? value.items() : value.members())
    names.push_back(value.is_list() ? own_name(child) : child.key());
  return std::ranges::count(names, "") > 0 ? std::to_string(names.size()) : fmt::to_string(fmt::join(names, ", "));
}

// Of a value that has just been added.
JsonPath first_field(const JsonPath& path, const Json& value) {
  if (value.is_list() && !value.items().empty() && value.items().front().is_object())
    return first_field(path / "0", value.items().front());
  return value.is_object() && value.find("name") != nullptr ? path / "name" : path;
}

// Among a condition's or a task's changes, null takes something away.
bool is_change(const Slot& slot) {
  const std::string& section = slot.path.front();
  return (section == "conditions" || section == "factors" || section == "tasks") && slot.path.size() > 3 &&
         slot.parent->is_object();
}

bool leads_to(const Slot& slot, const JsonPath& path) {
  return std::ranges::mismatch(slot.path, path).in1 == slot.path.end();
}

class Form {
 public:
  Form(const Json& json, const Schema& schema, const Mistake& mistake, FormMemory& memory)
      : json_(json), schema_(schema), mistake_(mistake), memory_(memory) {}

  std::optional<FormEdit> draw() && {
    draw_members({{}, schema_, &json_});
    memory_.shown = mistake_.brief;
    return std::move(edit_);
  }

 private:
  void set(const Slot& slot, const Json& value) {
    edit_ = {[path = slot.path, value](JsonText& text) { text.set(path, value); }};
  }
  void add(const JsonPath& path, const Json& value) {
    set({path, schema_}, value);
    memory_.to_open = first_field(path, value);
  }
  void apply(void (JsonText::*action)(const JsonPath&), const JsonPath& path) {
    edit_ = {[=](JsonText& text) { (text.*action)(path); }};
  }

  void draw_remarks(const Slot& slot) const {
    std::string mistake = slot.value != nullptr ? slot.schema.objection(*slot.value) : "";
    if (mistake.empty() && slot.path == mistake_.path) mistake = mistake_.words;
    if (!mistake.empty()) ui::mistake(mistake);
    const std::vector<std::string> examples = slot.schema.examples();
    const std::string help =
        slot.schema.description() + (examples.empty() ? "" : fmt::format(" Such as: {}.", fmt::join(examples, ", ")));
    if (!help.empty()) ui::small_hint(trimmed(help));
  }

  void draw_item_actions(const Slot& slot) {
    const std::size_t place = std::stoul(slot.path.back());
    JsonPath before = slot.path;
    before.back() = std::to_string(place - 1);
    if (place > 0 && ui::row("Move up", "")) apply(&JsonText::swap_with_next, before);
    if (place + 1 < slot.parent->items().size() && ui::row("Move down", ""))
      apply(&JsonText::swap_with_next, slot.path);
    if (ui::row("Make a copy", "")) apply(&JsonText::copy_to_next, slot.path);
  }

  void draw_menu(const Slot& slot) {
    if (slot.value == nullptr || (slot.required && slot.schema.shapes().size() == 1) || !ui::begin_line_menu()) return;
    if (!slot.required && ui::row("Remove", "")) apply(&JsonText::erase, slot.path);
    if (slot.parent->is_list()) draw_item_actions(slot);
    constexpr std::array forms{"a text", "a number", "several settings", "a list", "yes or no"};  // by Shape
    for (const Shape shape : slot.schema.shapes()) {
      if ((slot.value->is_null() || shape != shape_of(*slot.value)) &&
          ui::row(fmt::format("Replace with {}", forms.at(static_cast<std::size_t>(shape))), ""))
        add(slot.path, slot.schema.starter(shape));
    }
    if (slot.value->is_list() && slot.schema.item().allows(Shape::list) && ui::row("Add an entry that is a list", ""))
      add(slot.path / std::to_string(slot.value->items().size()), slot.schema.item().starter(Shape::list));
    if (is_change(slot) && !slot.value->is_null() && ui::row("None: do without it here", "")) set(slot, Json());
    if (slot.named_by_user && ui::field("Rename, then Enter", memory_.name, 220) && is_free_name(*slot.parent)) {
      edit_ = {[path = slot.path, name = take_name()](JsonText& text) { text.rename(path, name); }};
      ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
  }

  [[nodiscard]] bool is_free_name(const Json& group) const {
    return !trimmed(memory_.name).empty() && value_at(group, {trimmed(memory_.name)}) == nullptr;
  }
  std::string take_name() { return trimmed(std::exchange(memory_.name, {})); }

  void draw_typed(const Slot& slot, Control control) {
    std::string typed = slot.value != nullptr ? typed_text(*slot.value, control) : "";
    if (slot.path == memory_.to_open) ImGui::SetKeyboardFocusHere();
    // A field that kept the caret would put its old text back over another editor's.
    ImGui::PushID(memory_.reloads);
    const bool is_none = slot.value != nullptr && slot.value->is_null();
    const bool changed = ui::form_text(typed, is_none ? "none" : slot.schema.default_text(), control == Control::lines);
    ImGui::PopID();
    if (!changed) return;
    if (trimmed(typed).empty() && slot.always_shown && !slot.required) {
      apply(&JsonText::erase, slot.path);
    } else if (const std::optional<Json> value = typed_value(typed, control, slot.schema, slot.value)) {
      set(slot, *value);
    }
    if (edit_) edit_->typed_into = slot.path;
  }

  void draw_field(const Slot& slot, Control control) {
    ui::form_label(slot.label);
    if (control == Control::tick) {
      bool ticked = slot.value != nullptr ? slot.value->boolean() : slot.schema.default_text() == "true";
      if (ui::tick("", ticked)) set(slot, ticked);
    } else if (control == Control::choice) {
      std::vector<std::string> options = slot.schema.choices();
      std::size_t chosen =
          place_among(options, slot.value != nullptr ? typed_text(*slot.value, control) : slot.schema.default_text());
      if (ui::form_choice(chosen, options)) set(slot, options[chosen]);
    } else {
      draw_typed(slot, control);
    }
    draw_menu(slot);
    draw_remarks(slot);
  }

  void draw_fold(const Slot& slot) {
    const bool has_mistake = leads_to(slot, mistake_.path);
    const bool holds_new = leads_to(slot, memory_.to_open);
    if (holds_new || (has_mistake && memory_.shown != mistake_.brief)) ImGui::SetNextItemOpen(true);
    const bool open = ui::begin_form_fold(slot.label, contents_in_brief(*slot.value), has_mistake);
    draw_menu(slot);
    if (!open) return;
    ImGui::Indent();
    draw_remarks(slot);
    slot.value->is_list() ? draw_items(slot) : draw_members(slot);
    ImGui::Unindent();
  }

  void draw_slot(const Slot& slot) {
    const bool is_new = slot.path == memory_.to_open;
    ImGui::PushID(slot.path.back().c_str());
    const Control control = control_for(slot.schema, slot.value);
    control == Control::fold ? draw_fold(slot) : draw_field(slot, control);
    ImGui::PopID();
    if (is_new && slot.path == memory_.to_open) memory_.to_open.clear();
  }

  void draw_items(const Slot& list) {
    const std::vector<Json>& items = list.value->items();
    for (std::size_t place = 0; place < items.size(); ++place) {
      draw_slot({list.path / std::to_string(place), list.schema.item(), &items[place], list.value,
                 fmt::format("{}. {}", place + 1, own_name(items[place]))});
    }
    if (!ui::button("Add another")) return;
    const Schema each = list.schema.item();
    const bool like_last = !items.empty() && items.back().is_list() && each.allows(Shape::list);
    add(list.path / std::to_string(items.size()), like_last ? each.starter(Shape::list) : each.starter());
  }

  // A condition's changes have the keys of what they change, where the schema gives them none of their own.
  [[nodiscard]] Schema member_schema(const Slot& group, const std::string& key) const {
    const Schema own = group.schema.member(key);
    const bool is_bare = own.shapes() == std::vector{Shape::group} && own.keys().empty();
    return is_bare && !schema_.member(key).keys().empty() ? schema_.member(key) : own;
  }

  // Those of the study's own list of that key, such as its phases, or else of its categories.
  [[nodiscard]] std::vector<std::string> likely_names(const Slot& group) const {
    const Json* list = group.path.size() > 1 ? json_.find(group.path.back()) : nullptr;
    if (list == nullptr && group.path.size() > 1) list = json_.find("categories");
    std::vector<std::string> names;
    if (list != nullptr && list->is_list()) std::ranges::transform(list->items(), std::back_inserter(names), own_name);
    std::erase_if(names, [&](const std::string& name) { return value_at(*group.value, {name}) != nullptr; });
    return names;
  }

  void draw_named_members(const Slot& group) {
    const Schema each = group.schema.member("");
    for (const Json& member : group.value->members()) {
      draw_slot({.path = group.path / member.key(),
                 .schema = each,
                 .value = &member,
                 .parent = group.value,
                 .label = member.key(),
                 .named_by_user = true});
    }
    if (!ui::begin_button_menu("Add by name\u2026")) return;
    const Json starter = each.shapes().front() == Shape::group ? Json::object() : each.starter();
    for (const std::string& name : likely_names(group)) {
      if (ui::row(name, "")) add(group.path / name, starter);
    }
    if (ui::field("Another name, then Enter", memory_.name, 260) && is_free_name(*group.value)) {
      add(group.path / take_name(), starter);
      ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
  }

  void draw_members(const Slot& group) {
    std::vector<std::string> keys = group.schema.keys();
    if (keys.empty()) return draw_named_members(group);
    const bool is_small = keys.size() <= most_keys_shown_unasked;
    for (const Json& member : group.value->members()) place_among(keys, member.key());
    std::erase(keys, "$schema");
    std::vector<Slot> absent;
    for (const std::string& key : keys) {
      Slot slot{group.path / key, member_schema(group, key), value_at(*group.value, {key}),
                group.value,      label_for_key(key),        group.schema.requires_key(key)};
      slot.always_shown = is_small && control_for(slot.schema, nullptr) != Control::fold;
      slot.value != nullptr || slot.always_shown ? draw_slot(slot) : absent.push_back(slot);
    }
    if (absent.empty() || !ui::begin_button_menu("Add a setting\u2026")) return;
    for (const Slot& slot : absent) {
      if (ui::row(slot.label, slot.schema.description())) add(slot.path, slot.schema.starter());
    }
    ImGui::EndPopup();
  }

  const Json& json_;
  const Schema& schema_;
  const Mistake& mistake_;
  FormMemory& memory_;
  std::optional<FormEdit> edit_;
};

}  // namespace

std::optional<FormEdit> schema_form(const Json& json, const Schema& schema, const Mistake& mistake,
                                    FormMemory& memory) {
  return Form(json, schema, mistake, memory).draw();
}

}  // namespace kindred::console
