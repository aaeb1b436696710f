#pragma once

#include "runtime/common/json.hpp"
#include "runtime/design/schedule/schedule.hpp"
#include "runtime/session/records.hpp"

// A session's records as the journal spells them. docs/journal.md lists the keys.
namespace kindred {

Json record_json(const Record& record, const Schedule& schedule);
// Throws InputError for a line that fits neither the schedule nor the `state` that the lines before it have made.
Record read_record(const Json& line, const Schedule& schedule, const SessionState& state);

std::string name_of(Device device);
std::string name_of(PauseRecord::Reason reason);

}  // namespace kindred
