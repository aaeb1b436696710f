#include <doctest/doctest.h>
#include <unistd.h>

#include "runtime/common/files.hpp"
#include "tests/end_to_end/process.hpp"

namespace kindred::testing {
namespace {

// Opens each page at a laptop's width and a phone's, and writes what is wrong with it into its own text.
constexpr std::string_view measuring_page = R"html(<!DOCTYPE html><meta charset="utf-8"><pre></pre><body><script>
const say = line => document.querySelector("pre").append(line + "\n");
function faultsOf(page, width) {
  const faults = [];
  if (width > 1000 && page.documentElement.scrollHeight > 5000) faults.push("opens too long");
  for (const fold of page.querySelectorAll(".fold>input")) fold.checked = true;
  const wide = box => box.scrollWidth > box.clientWidth;
  if (wide(page.documentElement)) faults.push("page overflows");
  // On a phone, a table may scroll within its own box.
  if (width > 1000 && [...page.querySelectorAll(".table")].some(wide)) faults.push("table overflows");
  if (!page.querySelector("svg") || page.querySelector("parsererror")) faults.push("no chart");
  if (page.querySelector("script, link, [src]:not([src^='data:'])")) faults.push("not self-contained");
  if (/\b(nan|inf)\b/.test(page.documentElement.outerHTML.replace(/data:[^"]*/g, ""))) faults.push("not a number");
  for (const text of page.querySelectorAll("svg text")) {
    const inner = text.getBoundingClientRect(), outer = text.ownerSVGElement.getBoundingClientRect();
    if (inner.left < outer.left - 2 || inner.right > outer.right + 2) faults.push("clipped " + text.textContent);
  }
  return faults;
}
for (const path of ["report.html", "participants/p-sim0001.html", "figures/01-who-used-which-strategy-recognition.svg"]) {
  for (const width of [1366, 360]) {
    const frame = Object.assign(document.createElement("iframe"), {src: path, width, height: 800});
    frame.onload = () => say(`${path} at ${width}: ${faultsOf(frame.contentDocument, width).join(", ") || "fine"}`);
    document.body.append(frame);
  }
}
</script>)html";

}  // namespace

TEST_CASE("In a browser, reports have no errors and fit a laptop and a phone") {
  const ScratchFolder folder;
  REQUIRE(run_kindred({"simulate", source_folder() / "configs/bowman2020.json", "--participants", "8", "--model",
                       "prototype", "--seed", "1", "--data", folder / "data"})
              .status == 0);
  REQUIRE(run_kindred({"analyze", folder / "data/bowman2020", "--out", folder / "out", "--permutations", "40",
                       "--simulations", "10"})
              .status == 0);
  CHECK(read_file(folder / "out/statistics.csv").find("mcnemar,") != std::string::npos);
  replace_file(folder / "out/measure.html", measuring_page);

  std::vector<std::string> command{"chromium",
                                   "--headless",
                                   "--disable-gpu",
                                   "--disable-quic",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--disable-sync",
                                   "--allow-file-access-from-files",
                                   "--enable-logging=stderr",
                                   "--dump-dom",
                                   "--user-data-dir=" + (folder / "profile").string()};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  command.push_back(folder / "out/measure.html");
  Process browser(command);
  REQUIRE(browser.wait() == 0);
  const std::string page = browser.output();
  const std::string verdicts = page.substr(0, page.find("</pre>"));
  CAPTURE(verdicts);
  std::size_t fine = 0;
  for (auto at = verdicts.find(": fine"); at != std::string::npos; at = verdicts.find(": fine", at + 1)) ++fine;
  CHECK(fine == 6);
  CAPTURE(browser.errors());
  CHECK(browser.errors().find(":CONSOLE") == std::string::npos);
}

}  // namespace kindred::testing
