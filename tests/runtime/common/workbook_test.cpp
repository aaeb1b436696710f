#include "runtime/common/formats/workbook.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <zip.h>

#include <cstring>
#include <map>

#include "runtime/common/csv.hpp"
#include "runtime/common/files.hpp"
#include "tests/support/folders.hpp"

namespace kindred::workbooks {
namespace {

// A workbook with these rows on its second sheet. One sheet's path is relative and the other's absolute.
std::string book_of(const std::string& rows, const std::string& shared = "", const std::string& first_sheet = "") {
  const std::map<std::string, std::string> parts{
      {"_rels/.rels",
       R"(<Relationships><Relationship Id="a" Type="x/officeDocument" Target="xl/book.xml"/></Relationships>)"},
      {"xl/_rels/book.xml.rels", R"(<Relationships><Relationship Id="a" Type="x/worksheet" Target="one.xml"/>
          <Relationship Id="b" Type="x/worksheet" Target="/xl/two.xml"/>
          <Relationship Id="c" Type="x/sharedStrings" Target="texts.xml"/></Relationships>)"},
      {"xl/book.xml",
       R"(<workbook><sheets><sheet name="One" r:id="a"/><sheet name="Two" r:id="b"/></sheets></workbook>)"},
      {"xl/texts.xml", "<sst>" + shared + "</sst>"},
      {"xl/one.xml", "<worksheet><sheetData>" + first_sheet + "</sheetData></worksheet>"},
      {"xl/two.xml", "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"}};
  const testing::ScratchFolder folder;
  zip_t* const archive = zip_open((folder / "t.xlsx").string().c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, xml] : parts)
    zip_file_add(archive, name.c_str(), zip_source_buffer(archive, xml.data(), xml.size(), 0), 0);
  REQUIRE(zip_close(archive) == 0);
  return read_file(folder / "t.xlsx");
}

std::string text_cell(std::string_view text) { return fmt::format(R"(<c t="inlineStr"><is><t>{}</t></is></c>)", text); }

std::string workbook_as_csv(const char* file, const std::string& book) {
  return only_table(file, sheets_of(file, book), {}).text;
}

TEST_CASE("every kind of cell in a workbook reads as its text") {
  const std::string shared =
      "<si><t>plain</t></si><si><r><t>ri</t></r> <r><t>ch</t></r><rPh><t>guide</t></rPh></si><si><t/></si>";
  for (const auto& [cell, text] :
       std::map<std::string, std::string>{{R"(<c t="s"><v>0</v></c>)", "plain"},
                                          {R"(<c t="s"><v>1</v></c>)", "rich"},
                                          {R"(<c t="s"><v>2</v></c>)", ""},
                                          {text_cell("0010"), "0010"},
                                          {text_cell("é &amp; \"b\", c"), R"("é & ""b"", c")"},
                                          {text_cell("a_x000D_\nb _x005F_x000D_ _x00"), "\"a\r\nb _x000D_ _x00\""},
                                          {"<c><v>1.1000000000000001</v></c>", "1.1"},
                                          {R"(<x:c t="n"><x:v>1E3</x:v></x:c>)", "1000"},
                                          {R"(<c t="b"><v>0</v></c>)", "false"},
                                          {R"(<c t="e"><f>NA()</f><v>#N/A</v></c>)", "#N/A"},
                                          {"<c><f>1+1</f><v>2</v></c>", "2"},
                                          {"<c><f>1+1</f><v/></c>", "=1+1"},
                                          {R"(<c t="str"><f>""</f><v/></c>)", ""}}) {
    CHECK(workbook_as_csv("t.xlsx", book_of("<row>" + cell + "<c><v>7</v></c></row>", shared)) == text + ",7\n");
  }
}

TEST_CASE("a workbook's cells keep their places, and formatted empty ones take none") {
  const std::string rows = R"(<row r="2"><c r="B2"><v>1</v></c><c><v>2</v></c><c r="XFD2" s="1"/></row>
      <row><c r="A3"><v>3</v></c></row><row r="1048576"><c r="A1048576" s="1"/></row>)";
  CHECK(workbook_as_csv("t.xlsx", book_of(rows, "", R"(<row><c s="1"/></row>)")) == ",,\n,1,2\n3,,\n");
  CHECK(workbook_as_csv("t.xlsx", book_of(R"(<row><c r="AB1"><v>1</v></c></row>)")) == std::string(27, ',') + "1\n");
}

TEST_CASE("line breaks in a workbook's cells are kept, and shift no row's number") {
  const std::string book = book_of("<row>" + text_cell("a\nnote") + text_cell("id") + "</row><row>" +
                                   text_cell("one\n\"two\"\n\nthree") + text_cell("p") + "</row>");
  CsvReader table("t.xlsx", book, {"id"});
  REQUIRE(table.next());
  CHECK(table.row() == 2);
  CHECK(table.text(table.column("a\nnote")) == "one\n\"two\"\n\nthree");
  CHECK(table.text(table.column("id")) == "p");
  CHECK_FALSE(table.next());
}

TEST_CASE("a workbook that is empty, ambiguous, vast or damaged is refused") {
  const std::string row = R"(<row r="2"><c r="B2"><v>1</v></c></row>)";
  const auto refused = [](const std::string& book, const char* cause) {
    CHECK_THROWS_WITH_AS(workbook_as_csv("t.xlsx", book), doctest::Contains(cause), InputError);
  };
  refused(book_of(""), "no sheet");
  refused(book_of(row, "", row), "several sheets hold data (One, Two)");
  refused(book_of(R"(<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>)"), "100 million cells");
  for (const std::string& rows : {row + row, row + R"(<row r="1"><c><v>1</v></c></row>)", row + "<row>",
                                  std::string(R"(<row><c t="s"><v>0</v></c></row>)"), std::string("<c><v>1</v></c>")})
    refused(book_of(rows), "not an .xlsx workbook");
  refused(book_of(row).substr(0, 300), "not an .xlsx workbook");
}

TEST_CASE("of several sheets, the one with the wanted columns is read") {
  const std::string book = book_of("<row>" + text_cell("id") + "</row><row>" + text_cell("p") + "</row>", "",
                                   "<row>" + text_cell("notes") + "</row>");
  CsvReader table("t.xlsx", book, {"id"});
  REQUIRE(table.next());
  CHECK(table.place().c_str() == doctest::Contains("Two"));
}

TEST_CASE("a workbook is refused if it states a size past the limit, or holds more than it states") {
  const std::string honest = book_of("<row>" + text_cell(std::string(5000, 'a')) + "</row>");
  const auto stating = [&](std::uint32_t size) {
    std::string book = honest;
    constexpr std::size_t size_in_directory_entry = 24;
    std::memcpy(&book.at(book.rfind("PK\1\2") + size_in_directory_entry), &size, sizeof size);
    return book;
  };
  CHECK_THROWS_WITH_AS(sheets_of("t.xlsx", stating(3'000'000'000)), doctest::Contains("limit of 2 GiB"), InputError);
  CHECK_THROWS_AS(sheets_of("t.xlsx", stating(100)), InputError);
}

}  // namespace
}  // namespace kindred::workbooks
