#pragma once

#include <string>
#include <string_view>

#include "runtime/common/spelling.hpp"

// Participants' IDs and studies' names: kept as typed in the data, and made safe only in the names of folders.
namespace kindred {

// The ID without the spaces around it. Throws InputError if it is empty, too long, or not one line of text.
std::string checked_participant_id(std::string_view typed);

// Letters and digits of any script and hyphens are kept; anything else becomes an underscore.
std::string safe_folder_name(std::string_view name);

}  // namespace kindred
