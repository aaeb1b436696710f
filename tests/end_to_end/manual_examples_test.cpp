// Tries every fenced block of the manual. docs/extending.md says what is done with each kind.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <map>

#include "runtime/common/files.hpp"
#include "runtime/common/json.hpp"
#include "runtime/common/text.hpp"
#include "runtime/design/config/pc_profile.hpp"
#include "runtime/planning/analysis_checks.hpp"
#include "runtime/storage/import/maps/table_map.hpp"
#include "tests/end_to_end/manual_pages.hpp"
#include "tests/end_to_end/virtual_desktop.hpp"

namespace kindred::testing {
namespace {

namespace fs = std::filesystem;

// These install or build, which takes minutes or root.
bool cannot_be_run(const std::string& command) {
  return std::ranges::any_of(
      std::initializer_list<const char*>{"sudo apt ", "cmake ", "tools/run.sh", "tools/test.sh", "tools/package.sh",
                                         "tools/benchmark.sh", "build/bin/display_tests"},
      [&](const char* start) { return command.starts_with(start); });
}

// Each of these that the command does not have already is added to it.
std::string with_less_work(std::string command, const std::string& name) {
  const std::map<std::string, std::vector<std::string>> smaller{
      {"analyze", {"--permutations 20", "--simulations 0"}},
      {"plan", {"--participants 2", "--permutations 10", "--simulations 1"}},
      {"typicality", {"--permutations 0", "--dimensions 2:2"}},
      {"variability", {"--runs 3"}}};
  if (!smaller.contains(name)) return command;
  for (const std::string& option : smaller.at(name)) {
    if (command.find(split(option, ' ')[0]) == std::string::npos) command += " " + option;
  }
  return command;
}

const std::string& first_study() {
  const auto page = std::ranges::find(manual_pages(), source_folder() / "docs/first-study.md", &ManualPage::file);
  return page->blocks.at(0).text;
}

void make_up_pictures(const fs::path& home) {
  for (const char* name : {"hands.png", "tools/saw.png", "tools/017.png", "set/water.png"}) {
    replace_file(home / name, read_file(source_folder() / "docs/trial.png"));
  }
  int left = 0;
  for (const char* name : {"tools/axe.svg", "set/fin-low.svg", "set/fin-tall.svg", "set/fish.svg"}) {
    replace_file(home / name, fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 80 60">)"
                                          R"(<rect x="{}" width="9" height="20" fill="#f0b030"/></svg>)",
                                          left += 10));
  }
}

void make_up_tables(const fs::path& home) {
  std::string foreign = "sub,d1,d2,d3,d4,d5,d6,d7,d8,cat,oldnew,resp,rt\n";
  std::string similarities = "item,b0,b1,b2,b3,b4,b5,b6,b7\n";
  std::string ratings = "item,r1,r2\n";
  for (int item = 0; item < 8; ++item) {
    foreign += "1";
    similarities += fmt::format("b{}", item);
    for (int other = 0; other < 8; ++other) {
      foreign += (other == item) == (item < 4) ? ",1" : ",0";
      similarities += fmt::format(",{:.1f}", 9 - std::hypot(item / 3 - other / 3, item % 3 - other % 3));
    }
    foreign += item < 4 ? ",A,old,1,0.8\n" : ",B,old,2,0.9\n";
    similarities += "\n";
    ratings += fmt::format("b{},{},{}\n", item, 1 + item * 3 % 7, 1 + item * 2 % 7);
  }
  replace_file(home / "raw/sub1_cat.csv", foreign);
  replace_file(home / "birds_similarities.csv", similarities);
  replace_file(home / "birds_ratings.csv", ratings);
}

// What the pages take a reader to have: the first study with some data, and files of their own.
void furnish_home(const fs::path& home) {
  replace_file(home / "my-study.json", first_study());
  fs::copy(source_folder() / "docs/results.R", home);
  make_up_pictures(home);
  make_up_tables(home);
  const auto simulate = [&](const fs::path& study, const fs::path& data) {
    REQUIRE(
        run_kindred({"simulate", study, "--participants=3", "--model=exemplar", "--seed=1", "--data", data}).status ==
        0);
  };
  simulate(home / "my-study.json", home / "kindred-data");
  simulate("typicality", home / "kindred-data");
  REQUIRE(run_kindred({"export", home / "kindred-data/my-study", "--out", home / "exported"}).status == 0);
  fs::copy(home / "exported/trials.csv", home);
}

// Someone who works through one page, from top to bottom.
class ManualReader {
 public:
  ManualReader(const fs::path& furnished, VirtualDesktop& desktop) : desktop_(desktop) {
    fs::copy(furnished, home_.path(), fs::copy_options::recursive);
  }

  void follow(const FencedBlock& block) {
    if (!block.file_name.empty()) replace_file(home_ / block.file_name, block.text);
    if (block.language == "sh") {
      for (const std::string& line : split(trimmed(block.text), '\n')) type(line);
    } else if (block.language == "output") {
      CHECK(output_.c_str() == doctest::Contains(block.text.c_str()));
    } else if (block.language == "json") {
      CHECK_NOTHROW(load(block));
    } else if (block.language == "csv") {
      replace_file(home_ / "example.csv", block.text);
      type("kindred analyze example.csv --out example");
    } else {
      CHECK_MESSAGE((block.language == "text" || block.language == "cpp" || block.language == "cmake"),
                    "A block must name a language that this test knows.");
    }
  }

 private:
  void type(const std::string& line) {
    const std::string command = trimmed(line.substr(0, line.find('#')));
    if (command.empty()) return;
    INFO(command);
    if (cannot_be_run(command)) return check_source_command(command);
    const std::vector<std::string> words = split(command, ' ');
    REQUIRE_MESSAGE((words[0] == "kindred" || words[0] == "Rscript"), "Only these are run.");
    const std::string name = words.size() > 1 ? words[1] : "";
    if (name == "new") fs::remove(home_ / (words.at(2) + ".json"));  // its reader has no such study yet
    const fs::path programs = fs::path(kindred_command({}).front()).parent_path();
    Process process({"env", "-u", "XDG_CONFIG_HOME", "HOME=" + home_.path().string(), "bash", "-c",
                     R"(cd && PATH="$0:$PATH" && exec )" + with_less_work(command, name), programs},
                    desktop_.display());
    if (name.empty() || name == "run" || name == "timing") use_window(process, name);
    const int status = process.wait();
    INFO(process.errors());
    CHECK(status == (line.find("# stops") == std::string::npos ? 0 : 2));
    output_ = process.output();
  }

  // Sees the timing check through, and leaves a session or the console at its first screen.
  void use_window(Process& process, const std::string& name) {
    const auto is_ready = [&] {
      if (name.empty()) return desktop_.colours_in_window("Kindred: Studies") > 10;
      desktop_.press({"space"});
      return process.errors().find("Saving to") != std::string::npos;
    };
    wait_until("the window", [&] { return !process.running() || is_ready(); });
    if (process.running()) process.signal(SIGTERM);
  }

  void load(const FencedBlock& block) {
    const std::string text = trimmed(block.text);
    Json study = Json::parse(first_study(), "the first study");
    if (text.starts_with(R"({"role")")) {
      Json phases = Json::parse("[" + text + "]", block.place);
      if (!text.starts_with(R"({"role": "training")")) {
        phases = Json::parse(R"([{"role": "training"}, )" + text + "]", block.place);
      }
      return load_fragment(study.set("phases", phases));
    }
    const bool loose_keys = text.starts_with('"');
    const Json json = Json::parse(loose_keys ? "{" + text + "}" : text, block.place);
    if (loose_keys) {
      for (const Json& member : json.members()) study.set(member.key(), member);
      load_fragment(study);
    } else if (json.find("phases") != nullptr) {
      check_study(json);
    } else if (json.find("layers") != nullptr) {
      replace_file(home_ / "set/manifest.json", text);
      const std::size_t features = json.at("features").items().size();
      const auto item = [&](char value) { return std::vector{std::string(features, value)}; };
      study.set("stimuli", Json::object({{"set", "set"}}));
      study.set("structure", Json::object({{"training", Json::object({{"Hill", item('0')}, {"Lake", item('1')}})}}));
      check_study(study.set("phases", Json::list().add(Json::object({{"role", "training"}}))));
    } else if (json.find("participant") != nullptr) {
      read_table_map(json, home_.path());
    } else {
      replace_file(home_ / "pc.json", text);
      load_pc_profile(home_ / "pc.json");
    }
  }

  void check_study(const Json& config) {
    replace_file(home_ / "example.json", config.indented());
    type("kindred check example.json");
  }

  // Drawing the same animals again for each fragment would double this test's time.
  void load_fragment(const Json& config) {
    replace_file(home_ / "example.json", config.indented());
    check_analysis(load_study(home_ / "example.json"));
  }

  ScratchFolder home_;
  VirtualDesktop& desktop_;
  std::string output_;
};

TEST_CASE("the manual's commands run, and its configs, maps and tables load") {
  const ScratchFolder furnished;
  furnish_home(furnished.path());
  VirtualDesktop desktop({"640x480"});
  for (const ManualPage& page : manual_pages()) {
    if (page.blocks.empty()) continue;
    ManualReader reader(furnished.path(), desktop);
    for (const FencedBlock& block : page.blocks) {
      INFO(block.place);
      reader.follow(block);
    }
  }
}

}  // namespace
}  // namespace kindred::testing
