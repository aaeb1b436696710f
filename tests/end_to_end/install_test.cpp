#include <doctest/doctest.h>

#include <map>

#include "models/library/catalogue.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/json.hpp"
#include "runtime/common/text.hpp"
#include "tests/end_to_end/process.hpp"

namespace kindred::testing {
namespace install {

namespace fs = std::filesystem;
using doctest::Contains;
using Words = std::vector<std::string>;

fs::path build_folder() { return resource_folder().parent_path().parent_path(); }

// Runs a line of bash in a folder that is also its home. The line sees `arguments` as $1 and so on.
Outcome shell(const fs::path& folder, const std::string& line, const Words& arguments = {}) {
  Words command{"env", "-C", folder, "HOME=" + folder.string(), "bash", "-ec", line, "bash"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return run_program(command);
}

// Staged with DESTDIR, then moved to a name with a space, and reached through a link.
const fs::path& prefix() {
  static const ScratchFolder folder;
  static const fs::path moved = [] {
    output_of(shell(folder.path(), R"(DESTDIR=$PWD/staged cmake --install "$1" --prefix /opt/kindred
                                      mv staged/opt/kindred "moved here"; ln -s "../moved here/bin/kindred" staged)",
                    {build_folder()}));
    return folder / "moved here";
  }();
  return moved;
}

// A user of the installed program, in an empty folder.
struct User {
  ScratchFolder home;

  [[nodiscard]] Outcome types(const std::string& line) const {
    return shell(home.path(), "PATH=$1/../staged:$PATH; " + line, {prefix(), source_folder(), build_folder()});
  }
  [[nodiscard]] std::string sees(const std::string& line) const { return output_of(types(line)); }
};

TEST_CASE_FIXTURE(User, "a moved installation works from any folder, and is left as it was") {
  const std::string listing = R"(find "$1" -printf '%p %T@\n')";
  const std::string before = sees(listing);
  CHECK(sees("kindred check demo --out demo").c_str() == Contains("No mistakes"));
  CHECK(sees("kindred simulate demo --participants 1 --model prototype").c_str() == Contains("kindred-data/demo"));
  CHECK(sees("kindred analyze kindred-data --permutations 20 --simulations 0 --out out").c_str() == Contains("report"));
  CHECK(sees("kindred manual").c_str() == Contains((prefix() / "share/kindred/docs").c_str()));
  CHECK(sees("kindred manual docs/installing.md") == read_file(source_folder() / "docs/installing.md"));
  CHECK(sees(listing) == before);

  CHECK(sees(R"(find "$1" -type f ! -perm -o=r -o -xtype l)").empty());
  CHECK(sees(R"(find "$1" -type l -exec realpath {} +)") == (prefix() / "share/kindred/docs\n").string());
  CHECK(sees(R"(grep -rIlF -e "$2/" -e "$3" "$1" || [ $? = 1 ])").empty());
}

TEST_CASE_FIXTURE(User, "every command that takes a study or a map takes a shipped one's name") {
  const std::map<std::string, const char*> commands{
      {"run {} --participant P1", "demo"},
      {"run {} --participant P1 --resume", "demo"},
      {"check {}", "five-four"},
      {"simulate {} --participants 1 --model guess", "shepard"},
      {"plan {} --out plan --participants 1 --permutations 10", "five-four"},
      {"variability {} --out /dev/null/out", "seitz-rb"},
      {"analyze table.csv --map {} --out out", "basel"}};
  for (const auto& entry : commands) {
    const auto with = [&](const std::string& name) {
      return types("kindred " + std::string(entry.first).replace(entry.first.find("{}"), 2, name));
    };
    CAPTURE(entry.first);
    CHECK(with(entry.second).errors.starts_with(std::string("Using the ") + entry.second + ".json"));
    const Outcome wrong = with("unheard-of");
    CHECK(wrong.status == 2);
    CHECK(wrong.errors.c_str() == Contains(entry.second));
    CHECK(wrong.errors.c_str() != Contains("schema"));
  }
  CHECK(types("kindred check ./demo").status == 2);
}

TEST_CASE_FIXTURE(User, "new makes a copy that works, comes before the shipped study, and replaces nothing") {
  CHECK(sees("kindred new demo --from five-four").c_str() == Contains("demo.json"));
  const Json copy = Json::read(home / "demo.json");
  CHECK(copy.at("name").text() == "demo");
  CHECK(read_file(home / copy.at("$schema").text()) == read_file(source_folder() / "configs/kindred.schema.json"));

  replace_file(home / "demo.json", R"({"my-edit": 1})");
  CHECK(types("kindred check demo").errors.c_str() == Contains("my-edit"));
  for (const char* refused : {"demo", "demo.json", "'two words'", "other --from unheard-of", "absent/other"})
    CHECK_MESSAGE(types(std::string("kindred new ") + refused).status == 2, refused);
  CHECK(sees("cat demo.json; ls") == "{\"my-edit\": 1}demo.json\nkindred.schema.json\n");
  CHECK(sees("mkdir sub; kindred new sub/mine; kindred check sub/mine.json").c_str() == Contains("mine-stimuli.png"));
}

TEST_CASE_FIXTURE(User, "the man page and the completion offer what --help does") {
  const auto offered = [&](const std::string& words) {
    return sees(R"(source "$1/share/bash-completion/completions/kindred"; set +e; COMP_WORDS=(kindred )" + words + R"()
                   COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _kindred kindred "${COMP_WORDS[-1]}"
                   printf '%s\n' "${COMPREPLY[@]}")");
  };
  const std::string commands = sees(R"(kindred --help | sed -n '/^Subcommands/,$s/^  \([a-z]\+\).*/\1/p')");
  CHECK(commands.c_str() == Contains("analyze"));
  CHECK(offered("''") == commands);
  const std::string page = sees(R"(zcat "$1/share/man/man1/kindred.1.gz" | sed -E 's/\\(f.|&)//g; s/\\-/-/g')");
  for (const std::string& command : split(trimmed(commands), '\n')) {
    CAPTURE(command);
    const std::string options = sees("kindred " + command + R"( --help | sed -nE 's/^  (-h,)?(--[a-z-]+).*/\2/p')");
    CHECK(offered(command + " -") == options);
    const std::size_t start = page.find(".SS kindred " + command);
    const std::string section = page.substr(start, page.find("\n.S", start) - start);
    for (const std::string& option : split(trimmed(options), '\n'))
      CHECK(section.c_str() == Contains((".TP\n" + option).c_str()));
  }
  replace_file(home / "design one.json", "");
  replace_file(home / "deep/file", "");
  CHECK(offered("run des") == "design one.json\n");
  CHECK(offered("run --windowed dem") == "demo\n");
  CHECK(offered("run demo --data de") == "deep\n");
  CHECK(offered("export --format = ''") == "csv\nbids\n");
  CHECK(offered("analyze --map ba") == "basel\n");
}

TEST_CASE_FIXTURE(User, "the manual's outside project builds against the installed library, and finds ln 9") {
  const std::string page = read_file(source_folder() / "docs/extending.md");
  for (const auto& [fence, file] : {std::pair{"```cmake\n", "CMakeLists.txt"}, {"```cpp\n", "example.cpp"}}) {
    const std::size_t start = page.find('\n', page.find(fence));
    replace_file(home / file, page.substr(start, page.find("```", start) - start));
  }
  // A library that was built with sanitizers links only with them.
  CHECK(sees(R"(mapfile -t same < <(sed -nE 's/^CMAKE_CXX_(COMPILER|FLAGS):/-D&/p' "$3/CMakeCache.txt")
                cmake -B built -G Ninja -DCMAKE_PREFIX_PATH="$1" "${same[@]}" >&2; ninja -C built >&2; built/example)") ==
        "c = 2.20\n");
}

TEST_CASE_FIXTURE(User, "the Linux download brings its libraries, licences and font, and adds itself to the menu") {
  const auto unpacked = [&](const std::string& line) { return sees("here=$PWD/'my $5 kindred'; " + line); };
  unpacked(R"(mkdir "$here"; "$2/packaging/linux/pack.sh" "$3" .
              tar -xf kindred-*-linux.tar.gz -C "$here" --strip-components=1)");

  // Whatever is loaded from outside belongs to C or C++, or is the PC's own and has a spare.
  const std::string outside =
      unpacked(R"(ldd "$here/bin/kindred" | grep -F '=>' | grep -vF "$here" | awk '{ print $1 }')");
  for (const std::string& library : split(trimmed(outside), '\n')) {
    const bool everywhere =
        std::ranges::count(std::array{"libc", "libm", "libpthread", "libresolv", "libstdc++", "libgcc_s"},
                           library.substr(0, library.find('.'))) > 0;
    CHECK_MESSAGE((everywhere || fs::exists(home / "my $5 kindred/lib/spare" / library)), library);
  }
  for (const char* of_the_driver : {"libGL.", "libX11.", "libdrm.", "libexpat.", "libz."})
    CHECK(outside.c_str() == Contains(of_the_driver));
  CHECK(outside.c_str() != Contains("libSDL2"));

  const std::string licensed = unpacked(R"(sed -nE 's/^  ([^ ]+) .*/\1/p' "$here/Licences.txt" |
                                           env -C "$here/licences" xargs grep -il copyright)");
  for (const char* package : {"libsdl2-2.0-0\n", "libgl1\n", "libimgui-dev\n", "fonts-noto-core\n"})
    CHECK(licensed.c_str() == Contains(package));

  CHECK(unpacked(R"(for study in "$here"/share/kindred/configs/*.json; do
                      [[ $study != *.schema.json ]] || continue
                      FONTCONFIG_FILE=/absent "$here/kindred" check "$study" --out sheets 2>&1 >/dev/null
                    done)") == "");
  CHECK(unpacked(R"(cat "$here/share/kindred/docs/installing.html")").c_str() == Contains("<table>"));

  const std::string entry = unpacked(
      R"(XDG_DATA_HOME= "$here/add-to-menu" >&2; .local/bin/kindred --version >&2; cat .local/share/*/*.desktop)");
  CHECK(entry.c_str() == Contains(("\nExec=\"" + (home / R"(my \\$5 kindred/bin/kindred")").string()).c_str()));
  CHECK(unpacked(R"(XDG_DATA_HOME= "$here/add-to-menu" --remove >&2; find .local ! -type d)").empty());
}

TEST_CASE("models lists the whole catalogue") {
  const std::string listing = output_of(run_kindred({"models"}));
  const auto entry = [&](const std::string& name) {
    const std::size_t start = listing.find("\n\n" + name + "\n");
    return listing.substr(start, listing.find("\n\n", start + 1) - start);
  };
  for (const std::string sign : {"", "+"}) {
    for (const models::Component& part : sign.empty() ? models::base_models() : models::modifiers()) {
      const std::string text = entry(sign + part.name);
      CHECK(text.c_str() == Contains(part.source.c_str()));
      for (const models::Parameter& parameter : part.parameters)
        CHECK(text.c_str() == Contains(parameter.meaning.c_str()));
    }
  }
  CHECK(entry("exemplar").c_str() == Contains("w1...wn"));
  CHECK(entry("rule").c_str() != Contains("w1...wn"));
  CHECK(entry("smith-minda").c_str() == Contains("--loss ssd --max-c 20\n"));
}

TEST_CASE("configuring looks for no library that only tests or tools need, since tools/run.sh installs none") {
  CHECK(output_of(shell(source_folder(),
                        "grep -lE '(find_(package|library)|pkg_[a-z_]+)[(]' {.,tests,tools/*}/CMakeLists.txt")) ==
        "./CMakeLists.txt\n");
}

TEST_CASE("on a system where the scripts cannot install a package, they name it") {
  // Stand-ins for the system's tools, on a PATH with no others: nothing is installed, and one package is not offered.
  const std::string system = R"sh(mkdir -p bin tools; cp "$1"/tools/{run.sh,setup.sh} tools
    printf 'build %s\n' g++ libodd-dev >tools/packages.txt
    for tool in bash dirname env grep mkdir true; do ln -s "$(type -P $tool)" bin; done
    fake() { printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"; chmod +x "bin/$1"; }
    apt() { fake apt-get 'echo "$@" >>apt.log'; fake apt-cache 'case $2 in *odd*) ;; *) echo Candidate: 1;; esac'; }
    fake id 'echo 1000'
  )sh";
  const auto last_words = [&](const std::string& changes) {
    const ScratchFolder folder;
    const std::string line = system + changes + "; PATH=$PWD/bin tools/run.sh 2>&1 && exit 1; cat apt.log || :";
    const std::string said = output_of(shell(folder.path(), line, {source_folder()}));
    return said.substr(said.find("The build failed."));
  };
  CHECK(last_words(":").c_str() == Contains("equivalents of these Debian packages: g++ libodd-dev\n"));
  CHECK(last_words("apt").c_str() == Contains("apt-get install --no-install-recommends g++ libodd-dev\n"));
  const std::string other_release = last_words(R"(apt; fake sudo 'exec "$@"')");
  CHECK(other_release.c_str() == Contains("Install their equivalents: libodd-dev\n"));
  CHECK(other_release.ends_with("--no-install-recommends g++\n"));
}

}  // namespace install
}  // namespace kindred::testing
