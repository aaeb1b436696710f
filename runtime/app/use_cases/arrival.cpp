#include "runtime/app/use_cases/arrival.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/display/window/description.hpp"
#include "runtime/session/session.hpp"
#include "runtime/storage/sessions/declines.hpp"

namespace kindred {
namespace {

std::string time_since_text(double hours) {
  if (hours < 2) return fmt::format("{:.0f} min", hours * 60);
  return hours < 72 ? fmt::format("{:.1f} hours", hours) : fmt::format("{:.1f} days", hours / 24);
}

bool interval_accepted(ParticipantWindow& window, const DueVisit& visit, const std::string& id,
                       const Observer& observer) {
  const Moment now = present_moment();
  const DueVisit::Timeliness timeliness = visit.timeliness(now);
  return timeliness == DueVisit::Timeliness::due ||
         confirmed(window,
                   fmt::format("{} is too {} for visit {}", id,
                               timeliness == DueVisit::Timeliness::early ? "early" : "late", visit.number),
                   fmt::format("Their last visit ended {} ago, and the study allows {}: {}.\n\nIf you go on, the data "
                               "will say that this visit was outside the interval.",
                               time_since_text(visit.hours_until(now)), visit.plan.interval_text(), visit.when()),
                   observer);
}

}  // namespace

bool confirmed(ParticipantWindow& window, const std::string& title, const std::string& text, const Observer& observer) {
  if (text.empty()) return true;
  observer.tell({Remark::Kind::aside,
                 fmt::format("{}\n{}\nPress Enter in Kindred's window to go on, or Escape to cancel.", title, text)});
  return window.confirm(title, text);
}

bool button_box_accepted(ParticipantWindow& window, const Observer& observer) {
  return confirmed(window, "No button box is plugged in",
                   "This study takes answers from a button box or a gamepad. Plug it in now: it works as soon as it is "
                   "connected. Without one, the keys still answer.",
                   observer);
}

bool silence_accepted(ParticipantWindow& window, const Observer& observer) {
  return !window.lacks_sound() ||
         confirmed(
             window, "This PC cannot play sound",
             "This study gives feedback by sound. Cancel, connect speakers or headphones, and start again. If you "
             "go on, the session is silent, and its sound_onset is empty.",
             observer);
}

bool timing_accepted(ParticipantWindow& window, const Observer& observer) {
  const std::vector<std::string> faults = display_faults(window.description());
  if (faults.empty()) return true;
  observer.tell({Remark::Kind::notice, fmt::format("timing is not exact on this PC. {}", fmt::join(faults, " "))});
  return window.inform("Timing will not be exact",
                       fmt::format("{}\n\nChoices are still recorded correctly.", fmt::join(faults, "\n\n")));
}

bool complete_intake(ParticipantWindow& window, const Study& study, SessionRequest& request) {
  const auto wanted = [&](const IntakeField& field) {
    return request.intake.empty() || (field.required && !request.intake.contains(field.name));
  };
  if (request.pilot || std::ranges::none_of(study.intake, wanted)) return true;
  std::vector<FormField> form;
  form.reserve(study.intake.size());
  for (const IntakeField& field : study.intake) {
    form.push_back(
        {field.choices.empty() ? field.label : fmt::format("{} ({})", field.label, fmt::join(field.choices, ", ")),
         request.intake[field.name]});
  }
  const auto values = window.ask(request.participant, form, [&](std::size_t index, const std::string& typed) {
    intake_value(study.intake[index], typed);
    return std::string();
  });
  if (!values) return false;
  for (std::size_t i = 0; i < form.size(); ++i) request.intake[study.intake[i].name] = (*values)[i];
  return true;
}

bool first_visit_accepted(ParticipantWindow& window, const Study& study, const SessionRequest& request,
                          std::vector<std::string> failures, const Observer& observer) {
  if (!failures.empty() && !request.pilot && has_visits(study)) {
    failures.push_back(fmt::format(
        "\nThis starts {} afresh, at their first visit. If they have had one on another PC, cancel, and put the backup "
        "right first.",
        request.participant));
  }
  return confirmed(window, "The backup is not working", fmt::to_string(fmt::join(failures, "\n")), observer);
}

bool return_accepted(ParticipantWindow& window, const JournalContents& journal, const SessionRequest& request,
                     const Arrival& arrival, const Observer& observer) {
  const std::string& id = request.participant;
  const std::string elsewhere = fmt::format(
      "A session under this ID began on another PC on {:.10}, and was taken from the backup. If this is "
      "someone else, cancel, and give them another ID.",
      journal.header.started.value_or(""));
  std::vector<std::string> reasons = arrival.doubts;
  if (!arrival.compared && !request.pilot && visit_count(journal.header.schedule) > 1)
    reasons.emplace_back("The config cannot be read, or names another study, so the backups were not looked at.");
  const std::string doubts = fmt::format(
      "{}\n\nGo on only if {} has done nothing since on another PC. Otherwise their journal would be split in two.",
      fmt::join(reasons, "\n"), id);
  const std::optional<DueVisit> visit = due_visit(journal);
  return (!arrival.fetched || confirmed(window, fmt::format("Is this the same {}?", id), elsewhere, observer)) &&
         (reasons.empty() || confirmed(window, "This PC may not have their whole session", doubts, observer)) &&
         (!visit || interval_accepted(window, *visit, id, observer));
}

bool consent_given(ParticipantWindow& window, const Study& study, SessionRequest& request, const BackupFolders& backups,
                   const Observer& observer) {
  if (!study.consent) return true;
  const Schedule schedule = consent_schedule(study);
  window.set_up(schedule, study.files);
  const std::optional<bool> agreed =
      ask_for_consent(schedule, window.clock(), window.display(), window.input(), request.pilot);
  request.consented = agreed.value_or(false);
  if (!agreed || *agreed) return request.consented;

  window.display().show({screen::Page{study.consent->declined}});
  if (!request.pilot) {
    note_decline(request.data / study.name);
    for (const std::string& failure : back_up(request.data / study.name, backups))
      observer.tell({Remark::Kind::warning, failure});
  }
  observer.tell({Remark::Kind::result, request.pilot ? "Consent was declined. A pilot is not counted."
                                                     : "Consent was declined. Nothing is kept but the count."});
  observer.tell({Remark::Kind::aside, "Ctrl+Shift+Q closes the window."});
  while (window.input().wait_until(never) != InputEvent(Command::quit)) {
  }
  return false;
}

}  // namespace kindred
