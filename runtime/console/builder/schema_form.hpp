#pragma once

#include "runtime/console/builder/mistake.hpp"
#include "runtime/console/builder/schema.hpp"
#include "runtime/console/builder/study_draft.hpp"

namespace kindred::console {

// What the user has just done in a form.
struct FormEdit {
  StudyDraft::Change change;
  JsonPath typed_into;
};

// What a form keeps from one frame to the next.
struct FormMemory {
  int reloads = 0;    // of the draft
  std::string name;   // that is being typed for a member
  JsonPath to_open;   // which has just been added
  std::string shown;  // the mistake whose field has been opened
};

// A field for every value, as the schema describes it, and a way to add any other. The mistake is shown at its field.
std::optional<FormEdit> schema_form(const Json& json, const Schema& schema, const Mistake& mistake, FormMemory& memory);

}  // namespace kindred::console
