#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "models/core/errors.hpp"
#include "runtime/app/mailbox.hpp"
#include "runtime/app/session_ending.hpp"
#include "runtime/app/use_cases/arrival.hpp"
#include "runtime/app/use_cases/drop_outs.hpp"
#include "runtime/app/use_cases/use_cases.hpp"
#include "runtime/design/config/pc_profile.hpp"
#include "runtime/display/checks/prototype_pictures.hpp"
#include "runtime/display/checks/screen_check.hpp"
#include "runtime/display/window/participant_window.hpp"
#include "runtime/planning/analysis_checks.hpp"
#include "runtime/session/item_chooser.hpp"
#include "runtime/session/session.hpp"
#include "runtime/storage/journal/materials.hpp"
#include "runtime/storage/sessions/backup.hpp"
#include "runtime/storage/sessions/lab_session.hpp"

namespace kindred {
namespace {

using Window = std::unique_ptr<ParticipantWindow>;
using Said = Remark::Kind;

Window open_window(const Materials& materials, const Schedule& schedule, const PcProfile& profile, bool windowed) {
  auto window = std::make_unique<ParticipantWindow>(materials.sets, WindowOptions{windowed, profile});
  window->set_up(schedule, materials.files);
  return window;
}

// A PC that cannot run one of the conditions must not run the others, or assignment would no longer be random. True if
// one of them wants a button box, and there is none.
bool try_every_cell(ParticipantWindow& window, const Study& study) {
  bool lacks_box = false;
  const auto needs = [](const Schedule& one) {
    return std::tie(one.phases, one.equipment, one.language, one.continue_button);
  };
  for (Schedule last; const Cell& cell : study.cells) {
    Schedule schedule = draw_schedule(study, cell, 0);
    if (needs(schedule) == needs(last) && schedule.tasks[0].stimulus_set == last.tasks[0].stimulus_set) continue;
    window.set_up(schedule, study.files);
    lacks_box = lacks_box || window.lacks_button_box();
    last = std::move(schedule);
  }
  return lacks_box;
}

// The ID is claimed last, so that a missing display or a change of mind does not use it up. Gives nothing if cancelled.
std::unique_ptr<OpenSession> begin(const RunRequest& options, SessionRequest request, const PcProfile& profile,
                                   const Arrival& arrival, Window& window, const Observer& observer) {
  const Study study = load_study(request.config);
  check_analysis(study);
  check_screens(study, observer.stage("Reading the pictures"));
  request.intake = parse_intake(study, options.intake);
  const std::string changes = check_before_start(study, request);
  const BackupFolders backups{study.backup, profile.backup_folder};
  std::vector<std::string> failures = back_up(options.data / study.name, backups);
  if (!arrival.doubts.empty() && has_visits(study)) std::ranges::copy(arrival.doubts, std::back_inserter(failures));

  window = std::make_unique<ParticipantWindow>(study.stimulus_sets, WindowOptions{options.windowed, profile});
  const bool lacks_box = try_every_cell(*window, study);
  const bool agreed =
      (!lacks_box || button_box_accepted(*window, observer)) && silence_accepted(*window, observer) &&
      first_visit_accepted(*window, study, request, failures, observer) &&
      confirmed(*window, "The experiment has changed", changes, observer) &&
      (request.pilot || options.keep_places || ask_about_places(*window, study, request, profile, observer)) &&
      complete_intake(*window, study, request) && timing_accepted(*window, observer) &&
      consent_given(*window, study, request, backups, observer);
  const auto set_up = [&](const Schedule& schedule) {
    window->set_up(schedule, study.files);
    return to_json(window->description());
  };
  return agreed ? begin_session(study, request, set_up) : nullptr;
}

// Leaves no window for a session that lacks only its report, or if the experimenter cancels.
std::unique_ptr<OpenSession> resume(const RunRequest& options, const SessionRequest& request, const PcProfile& profile,
                                    const Arrival& arrival, Window& window, const Observer& observer) {
  std::unique_ptr<OpenSession> session = resume_session(request);
  const JournalContents& contents = session->contents;
  for (const std::string& damage : contents.damage) observer.tell({Said::notice, damage});
  if (!options.condition.empty() || !options.intake.empty()) {
    observer.tell({Said::notice, "a resumed session keeps the condition and the intake that it began with."});
  }
  if (contents.finished()) {
    observer.tell({Said::aside, "This session is finished, so only its table, report and backup are made."});
  } else {
    window =
        open_window(materials_of(contents.header, request.config), contents.header.schedule, profile, options.windowed);
    if (!return_accepted(*window, contents, request, arrival, observer) ||
        (window->lacks_button_box() && !button_box_accepted(*window, observer)) ||
        !silence_accepted(*window, observer) || !timing_accepted(*window, observer)) {
      window.reset();
    }
  }
  return session;
}

// Keeps the thanks up until the experimenter quits, or has asked for the report and it is ready. True for the report.
// The participant may be looking on, so this window shows the verdict only to someone who has asked for the report.
bool wait_for_experimenter(ParticipantWindow& window, const std::future<SessionEnding>& ending,
                           Mailbox<std::string>& verdict) {
  constexpr Seconds glance = 0.05;
  const std::string preparing = "Preparing the report\u2026";
  for (bool asked = false;;) {
    if (asked && ending.wait_for(std::chrono::seconds(0)) == std::future_status::ready) return true;
    if (const std::optional<std::string> lines = asked ? verdict.take() : std::nullopt)
      window.display().show({screen::Page{fmt::format("{}\n\n{}", *lines, preparing)}});
    const std::optional<InputEvent> event = window.input().wait_until(asked ? window.clock().now() + glance : never);
    const Command* const command = event ? std::get_if<Command>(&*event) : nullptr;
    if (command == nullptr) continue;
    if (*command == Command::quit) return false;
    if (*command == Command::open_report && !std::exchange(asked, true)) {
      window.display().show({screen::Page{preparing}});
    }
  }
}

BackupFolders backups_of(const OpenSession& session, const SessionRequest& request, const PcProfile& profile) {
  return {config_backup(request.config, session.journal_path.parent_path()), profile.backup_folder};
}

SessionEnding end_and_announce(const OpenSession& session, const SessionRequest& request, const PcProfile& profile,
                               const Observer& observer, Mailbox<std::string>& verdict) {
  const BackupFolders backups = backups_of(session, request, profile);
  const auto tell = [&](const std::string& lines) {
    observer.tell({Said::verdict, lines});
    verdict.post(lines);
  };
  SessionEnding ending =
      end_session(session.journal_path, backups, observer.stage("Analysing"), draw_prototypes, {}, tell);
  release_sitting(session.journal_path.parent_path(), backups);
  if (ending.report) observer.tell({Said::result, "The report is " + ending.report_file.string()});
  if (const std::optional<DueVisit> visit = due_visit(session.contents)) {
    observer.tell({Said::result, fmt::format("Visit {} of {} is due {}.", visit->number, visit->count, visit->when())});
    observer.tell({Said::aside, request.pilot ? "To pilot it, add --resume." : "To start it, give the same command."});
  } else if (!session.contents.finished()) {
    observer.tell({Said::result, "The session was stopped early. Its trials are kept in " +
                                     session.journal_path.parent_path().string()});
    observer.tell({Said::aside, "To go on with it, add --resume."});
  } else if (!ending.report && ending.failures.empty()) {
    observer.tell({Said::result, "No trial was answered, so there is no report."});
  }
  for (const std::string& failure : ending.failures) observer.tell({Said::warning, failure});
  return ending;
}

// True with the thanks on the screen.
bool present(OpenSession& session, ParticipantWindow& window, bool resumed, const SessionRequest& request,
             const Observer& observer) {
  const SessionHeader& header = session.contents.header;
  StrategyTables tables(parse_settings(header.analysis));
  ItemChooser chooser(session.contents.header.schedule, session.contents.state, tables);
  SessionOptions options{.pilot = header.pilot, .date = utc_date, .chooser = &chooser, .id = request.participant};
  if (resumed) options.resumed = utc_date();
  if (const std::optional<DueVisit> visit = due_visit(session.contents)) {
    options.visit = visit->start(present_moment(), request.id_prefix);
    observer.tell({Said::aside, fmt::format("This is visit {} of {}.", visit->number, visit->count)});
  }
  observer.tell({Said::aside, "Saving to " + session.journal_path.string()});
  observer.tell({Said::aside,
                 "Escape pauses. Ctrl+Shift+Q quits at any time and keeps the data. Ctrl+Shift+R opens the report once "
                 "the thanks are shown."});
  const bool thanked = run_session(
      header.schedule, session.contents.state,
      {window.clock(), window.display(), window.input(), session.journal, window.triggers(), window.speaker()},
      options);
  const auto is_lost_code = [](const Record& record) {
    const auto* const code = std::get_if<CodeRecord>(&record);
    return code != nullptr && !code->sent;
  };
  if (const auto lost = std::ranges::count_if(session.contents.state.course, is_lost_code); lost > 0) {
    observer.tell(
        {Said::warning,
         fmt::format(
             "the serial port did not take {} of this session's event codes. The journal says which. Check the cable.",
             lost)});
  }
  return thanked;
}

}  // namespace

RunResult run_participant(const RunRequest& options, const Observer& observer) try {
  const bool has_session = !options.participant.empty() || options.pilot;
  if (!has_session && options.dropped_out.empty())
    throw InputError("Give the participant's ID with --participant, or use --pilot.");
  const PcProfile profile = load_pc_profile();
  const SessionRequest request{
      options.config,    options.data,      options.participant.empty() ? "pilot" : options.participant,
      options.condition, profile.id_prefix, options.pilot};
  if (!options.dropped_out.empty()) record_drop_outs(options, request, profile, observer);
  if (!has_session) return {};
  Window window;
  const Arrival arrival = options.pilot ? Arrival() : gather_earlier_visits(request, profile.backup_folder);
  const bool resumed = options.resume || arrival.between_visits;
  const std::unique_ptr<OpenSession> session = resumed ? resume(options, request, profile, arrival, window, observer)
                                                       : begin(options, request, profile, arrival, window, observer);
  if (!session) {
    observer.tell({Said::result, "Cancelled. No session was started, and the ID is still free."});
    return {};
  }
  if (window && visit_count(session->contents.header.schedule) > 1)
    claim_sitting(session->journal_path.parent_path(), backups_of(*session, request, profile), profile.id_prefix);
  const bool thanked = window && present(*session, *window, resumed, request, observer);

  Mailbox<std::string> verdict;
  std::future<SessionEnding> work =
      std::async(std::launch::async, [&] { return end_and_announce(*session, request, profile, observer, verdict); });
  const bool report_wanted = thanked && wait_for_experimenter(*window, work, verdict);
  if (!report_wanted) window.reset();
  const SessionEnding ending = work.get();
  const bool go_on = report_wanted && confirmed(*window, "Not everything was saved",
                                                fmt::to_string(fmt::join(ending.failures, "\n")), observer);
  return {ending.failures.empty(), go_on ? ending.report : std::nullopt};
} catch (const SetUpCancelled&) {
  observer.tell({Said::result, "Cancelled while the pictures were being read. No trial was shown."});
  return {};
}

}  // namespace kindred
