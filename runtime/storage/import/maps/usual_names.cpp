#include "runtime/storage/import/maps/usual_names.hpp"

#include "runtime/common/text.hpp"
#include "runtime/storage/import/maps/name_pattern.hpp"

namespace kindred {
namespace {

// As patterns, without spaces, hyphens and underscores. "#" stands for a number.
std::string_view names_for(Meaning meaning) {
  switch (meaning) {
    case Meaning::participant:
      return "participant participantid participantprivateid participantpublicid subject subjectid subjectnumber "
             "subjectnr subj "
             "subjid subjnum sub subid ppt ppid pid id prolificpid prolificid workerid uniqueid runid participant* "
             "subject*";
    case Meaning::phase:
      return "phase *phase* stage part testpart blocktype blockname task display procedure running procedure[* "
             "running[* trialtype "
             "type *type* block session mode *";
    case Meaning::feature:
      return "f# d# dim# dimension# feature# feat# cue# attribute# x# y# x y frequency freq sf spatialfrequency "
             "orientation ori "
             "angle length width height size shape colour color brightness saturation hue";
    case Meaning::code:
      return "stimulus stim stimuli image picture img pic item code features pattern *stim* *image* *pic* *img* *file* "
             "*cue*";
    case Meaning::category:
      return "category cat truecategory truecat correctcategory correctcat categorylabel corrans correctans "
             "correctanswer "
             "correctresponse correctresp correctkey corrresp *.cresp answer label class family *categ* correct*";
    case Meaning::response:
      return "response resp responsecategory choice keypress buttonpressed key *.keys *.resp *.clickedname *response "
             "*resp *choice* answer";
    case Meaning::correct:
      return "correct iscorrect accuracy acc *.corr *.acc *accuracy*";
    case Meaning::rt:
      return "rt reactiontime responsetime latency *.rt rtms rts *resprt *responsert *latency*";
    case Meaning::condition:
      return "condition cond group";
    case Meaning::block:
      return "block blocknumber blocknum blocknr blockno";
    case Meaning::trial:
      return "trial trialnumber trialnum trialnr trialno trialindex";
    case Meaning::keep:
      return "zonetype responsetype screenname task testpart trialtype sender";
    default:
      return "";
  }
}

// "Dim_12" as "dim#".
std::string plain_name(const std::string& name) {
  std::string plain;
  for (const char letter : name) {
    const bool digit = letter >= '0' && letter <= '9';
    if (letter != ' ' && letter != '_' && letter != '-' && !(digit && plain.ends_with('#')))
      plain += digit ? '#' : letter;
  }
  return plain;
}

}  // namespace

std::vector<const SurveyedColumn*> columns_named_for(Meaning meaning, const TableSurvey& survey) {
  std::vector<const SurveyedColumn*> found;
  for (const std::string& pattern : split(names_for(meaning), ' ')) {
    for (const SurveyedColumn& column : survey.columns) {
      if (column.name != file_name_column && !column.values.empty() && fits_pattern(pattern, plain_name(column.name)) &&
          std::ranges::count(found, &column) == 0)
        found.push_back(&column);
    }
  }
  return found;
}

std::string phase_called(const std::string& text) {
  const auto mentions = [plain = plain_name(ascii_lower(text))](std::string_view words) {
    return std::ranges::any_of(split(words, ' '),
                               [&](const std::string& word) { return plain.find(word) != std::string::npos; });
  };
  if (mentions("prac demo instruct warmup")) return "";
  if (mentions("recog oldnew")) return "recognition";
  if (mentions("test transfer general probe nofeedback")) return "categorization";
  if (mentions("train learn study acqui")) return "training";
  return mentions("categori classif") ? "categorization" : "";
}

bool means_no_answer(const std::string& value) {
  constexpr std::array words{"none",   "-1",          "[]",       "timeout", "timed out", "miss",
                             "missed", "no response", "too slow", "-999",    "999"};
  return std::ranges::count(words, ascii_lower(value)) > 0;
}

}  // namespace kindred
