#include "runtime/report/document/notices.hpp"

#include <fmt/format.h>

#include <map>

#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

// For each line, who has it.
using Sharers = std::map<std::string, std::vector<std::string>>;

std::string notice_line(const Notice& notice) {
  if (!notice.training_segment.empty()) return "In training segments: " + notice.text;
  return notice.test.empty() ? notice.text : fmt::format("{}: {}", capitalised(notice.test), notice.text);
}

Sharers sharers_of(std::span<const Notice> notices, Sharers sharers = {}) {
  for (const Notice& notice : notices) {
    const std::string task = notice.task.empty() ? "" : notice.task + " · ";
    place_among(sharers[task + notice_line(notice)], notice.whom);
  }
  return sharers;
}

std::string plain_notices(std::span<const std::string> notices) {
  std::string text;
  for (const std::string& notice : notices) text += fmt::format("Notice: {}\n", notice);
  return text;
}

}  // namespace

std::optional<Callout> notices_box(std::vector<std::string> lines) {
  if (lines.empty()) return std::nullopt;
  return Callout{Tone::warning, "Notices", std::move(lines)};
}

std::optional<Callout> notices_box(const ParticipantResult& result) {
  std::vector<std::string> lines;
  Sharers segments;
  for (const Notice& notice : notices_of(result)) {
    if (notice.training_segment.empty()) {
      lines.push_back(notice_line(notice));
    } else {
      segments[notice.text].push_back(notice.training_segment);
    }
  }
  for (const auto& [text, numbers] : segments)
    lines.push_back(fmt::format("Training ({}): {}", fmt::join(numbers, ", "), text));
  return notices_box(std::move(lines));
}

std::string study_notices(const StudyResult& study) {
  std::string text = plain_notices(study.notices);
  Sharers sharers;
  for (const ParticipantResult& result : study.participants)
    sharers = sharers_of(notices_of(result), std::move(sharers));
  for (const auto& [line, ids] : sharers) {
    text += fmt::format("Notice for participant {}{}: {}\n", ids.front(),
                        ids.size() > 1 ? " and " + counted(ids.size() - 1, "other") : "", line);
  }
  for (const ParticipantResult& mean : study.group_means) {
    for (const auto& [line, ids] : sharers_of(notices_of(mean))) {
      if (!sharers.contains(line)) text += fmt::format("Notice ({}): {}\n", group_title(mean), line);
    }
  }
  return text;
}

std::string typicality_notices(const TypicalityResult& result) {
  std::vector<Notice> notices = notices_of(result.categories);
  // The report and left_out.csv have their own places for these.
  for (const CategoryFits& category : result.categories) {
    std::vector<std::string> raters(category.left_out.size());
    std::ranges::transform(category.left_out, raters.begin(), &LeftOutRater::rater);
    if (raters.empty() || category.spaces.empty()) continue;
    notices.push_back(
        {fmt::format("Left out of the individual fits, for too few ratings or too low an SD (see --min-sd): {}.",
                     fmt::join(raters, ", ")),
         category.ratings.name});
  }
  std::string text = plain_notices(result.notices);
  for (const auto& [line, names] : sharers_of(notices))
    text += fmt::format("Notice for {}: {}\n", fmt::join(names, ", "), line);
  return text;
}

}  // namespace kindred::report
