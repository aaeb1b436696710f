#include "runtime/report/document/html.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/platform/encodings.hpp"
#include "runtime/report/document/answer_first.hpp"

namespace kindred::report {
namespace {

constexpr std::string_view style = R"(
*{box-sizing:border-box}
body{margin:0 auto;padding:40px 20px 56px;max-width:1112px;background:var(--paper);color:var(--ink);
 font:16px/1.5 "Noto Sans",system-ui,sans-serif;overflow-wrap:break-word;print-color-adjust:exact}
h1{margin:0;font-size:30px;line-height:1.25}
h2{margin:36px 0 12px;padding-top:20px;border-top:1px solid var(--rule);font-size:21px;break-after:avoid}
p{margin:12px 0;max-width:52em;color:var(--muted);font-size:15px}
header p{margin:4px 0 24px;font-size:16px}
a{color:var(--blue)}
.finding,.warning{margin:12px 0;padding:14px 18px;border-radius:0 6px 6px 0;break-inside:avoid}
.finding{background:var(--pale-blue);border-left:4px solid var(--blue)}
.warning{background:var(--pale-orange);border-left:4px solid var(--orange)}
.finding strong{font-size:19px;line-height:1.35}
.finding p,.warning p{margin:4px 0 0;max-width:none;color:var(--ink)}
.figures{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(300px,100%),1fr));gap:24px 32px;margin:20px 0}
.pictures{display:flex;flex-wrap:wrap;gap:8px 20px;margin:16px 0;text-align:center}
figure{margin:0;max-width:440px;break-inside:avoid}
h3{margin:0 0 2px;font-size:15px}
figcaption{color:var(--muted);font-size:14px}
svg{display:block;width:100%;height:auto}
.table{margin:16px 0;overflow-x:auto}
table{border-collapse:collapse;min-width:min(704px,100%);font-size:14px;font-variant-numeric:tabular-nums}
th,td{padding:6px 10px;border-bottom:1px solid var(--rule);text-align:left;vertical-align:top}
th{border-color:var(--muted);vertical-align:bottom}
tr{break-inside:avoid}
.number{text-align:right}
td.number{white-space:nowrap}
nav{margin:20px 0 0;font-size:14px}
nav ul{margin:4px 0 0;padding:0;list-style:none;columns:3 260px}
nav li{padding:1px 0;break-inside:avoid}
.main .figures{grid-template-columns:repeat(auto-fill,minmax(min(420px,100%),1fr));gap:24px 56px}
.main figure{max-width:480px}
.main h3{font-size:17px}
.fold>input{position:absolute;opacity:0}
.fold>h2{margin:0;padding:0;font-size:17px}
.fold>h2 label{display:block;padding:9px 0 9px 22px;cursor:pointer}
.fold>h2 label:before{content:"+";display:inline-block;width:22px;margin-left:-22px;color:var(--blue)}
.fold>input:focus-visible~h2{outline:2px solid var(--blue)}
.fold>div,.fold:target>input:checked~div{display:none}
.fold>input:checked~div,.fold:target>div{display:block;padding-bottom:16px}
.fold:not(:target)>input:checked~h2 label:before,.fold:target>input:not(:checked)~h2 label:before{content:"\2212"}
@media(max-width:480px){body{padding:20px 14px}h1{font-size:24px}.finding strong{font-size:17px}table{font-size:12px}th,td{padding:6px 3px}}
@page{margin:16mm 12mm}
@media print{body{padding:0;zoom:.64}.table{overflow:visible}h2+p{break-after:avoid}
 .fold>div{display:block!important}.fold>h2{margin-top:24px;font-size:21px}.fold>h2 label{padding-left:0}.fold>h2 label:before,nav{display:none}}
)";

std::string escaped(std::string_view text) {
  std::string html;
  for (const char letter : text) {
    if (std::string_view("&<>\"'").find(letter) == std::string_view::npos) {
      html += letter;
    } else {
      html += fmt::format("&#{};", static_cast<int>(letter));
    }
  }
  return html;
}

std::string css(Colour colour) { return fmt::format("#{:06x}", colour); }

std::string palette() {
  using namespace colours;
  return fmt::format(
      ":root{{--paper:{};--ink:{};--muted:{};--rule:{};--blue:{};--orange:{};--pale-blue:{};--pale-orange:{}}}",
      css(paper), css(ink), css(muted), css(rule), css(blue), css(orange), css(pale_blue), css(pale_orange));
}

std::string svg(const Line& line) {
  std::string points;
  for (const Point& point : line.points) points += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
  return fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="{}"/>)", points, css(line.colour),
                     line.width);
}

std::string svg(const Box& box) {
  return fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"/>)", box.from.x,
                     box.from.y, box.to.x - box.from.x, box.to.y - box.from.y, css(box.colour));
}

std::string svg(const Dot& dot) {
  return fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" fill="{}"/>)", dot.centre.x, dot.centre.y,
                     dot.radius, css(dot.colour));
}

std::string svg(const Annotation& label) {
  const char* anchor = label.anchor == Anchor::start ? "start" : "end";
  if (label.anchor == Anchor::middle) anchor = "middle";
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" dy=".35em" text-anchor="{}" fill="{}">{}</text>)", label.at.x,
                     label.at.y, anchor, css(label.colour), escaped(label.text));
}

std::string html(const Heading& heading) {
  constexpr std::string_view banner = R"( style="margin-top:56px;border-top:4px solid var(--ink);font-size:27px")";
  return fmt::format("<h2{}>{}</h2>", heading.opens_part ? banner : "", escaped(heading.text));
}

std::string html(const Paragraph& paragraph) { return fmt::format("<p>{}</p>", escaped(paragraph.text)); }

std::string html(const Callout& callout) {
  std::string text = fmt::format(R"(<div class="{}"><strong>{}</strong>)",
                                 callout.tone == Tone::finding ? "finding" : "warning", escaped(callout.title));
  for (const std::string& line : callout.lines) text += html(Paragraph{line});
  return text + "</div>";
}

std::string html(const Table& table) {
  const auto cell = [&](std::string_view tag, std::size_t column, const std::string& content) {
    return fmt::format("<{0}{1}>{2}</{0}>", tag, column < table.text_columns ? "" : R"( class="number")", content);
  };
  std::string text = R"(<div class="table"><table><thead><tr>)";
  for (std::size_t i = 0; i < table.columns.size(); ++i) text += cell("th", i, escaped(table.columns[i]));
  text += "</tr></thead><tbody>\n";
  for (const std::vector<TableCell>& row : table.rows) {
    text += "<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string words = escaped(row[i].text);
      text += cell("td", i,
                   row[i].link.empty() ? words : fmt::format(R"(<a href="{}">{}</a>)", escaped(row[i].link), words));
    }
    text += "</tr>\n";
  }
  return text + "</tbody></table></div>";
}

std::string html(const Thumbnails& pictures) {
  std::string text = R"(<div class="pictures">)";
  for (const auto& [caption, bitmap] : pictures) {
    text += fmt::format(
        R"(<figure><img alt="{0}" width="{1}" height="{1}" src="data:image/png;base64,{2}"><figcaption>{0}</figcaption></figure>)",
        escaped(caption), bitmap->side, to_base64(bitmap->png));
  }
  return text + "</div>";
}

std::string html(const Figures& figures) {
  std::string text = R"(<div class="figures">)";
  for (const auto& [title, caption, drawing, leads] : figures) {
    text +=
        fmt::format(R"(<figure><h3>{0}</h3><svg role="img" aria-label="{0}" viewBox="0 0 {1} {2}" font-size="{3}">)",
                    escaped(title), drawing.width, drawing.height, label_size);
    for (const Mark& mark : drawing.marks) text += std::visit([](const auto& shape) { return svg(shape); }, mark);
    text += fmt::format("</svg><figcaption>{}</figcaption></figure>\n", escaped(caption));
  }
  return text + "</div>";
}

std::string contents(const Document& document) {
  std::string items;
  for (std::size_t number = 0; const Element& element : document.elements) {
    if (const auto* const heading = std::get_if<Heading>(&element))
      items += fmt::format(R"(<li><a href="#s{}">{}</a></li>)", ++number, escaped(heading->text));
  }
  return fmt::format("<nav><strong>Contents</strong><ul>{}</ul></nav>\n", items);
}

// A box and its label fold a section, for a closed <details> is left out of print in many browsers.
std::string section_start(const Heading& heading, std::size_t number, bool is_main) {
  if (!heading.folded)
    return fmt::format(R"(<section id="s{}"{}>{}<div>)", number, is_main ? R"( class="main")" : "", html(heading));
  return fmt::format(
      R"(<section id="s{0}" class="fold"><input type="checkbox" id="f{0}"><h2><label for="f{0}">{1}</label></h2><div>)",
      number, escaped(heading.text));
}

std::string body_of(const Document& document) {
  const bool folds = std::ranges::any_of(document.elements, [](const Element& element) {
    return std::holds_alternative<Heading>(element) && std::get<Heading>(element).folded;
  });
  constexpr std::string_view section_end = "</div></section>\n";
  std::string text;
  std::size_t sections = 0;
  for (const Element& element : document.elements) {
    const auto* const heading = std::get_if<Heading>(&element);
    if (heading == nullptr) {
      text += std::visit([](const auto& part) { return html(part); }, element) + '\n';
      continue;
    }
    if (sections++ > 0) text += section_end;
    const bool is_main = folds && sections == 1;
    text += (is_main ? contents(document) : "") + section_start(*heading, sections, is_main);
  }
  return sections > 0 ? text.append(section_end) : text;
}

}  // namespace

std::string to_svg(const Figure& figure) {
  const auto& [title, caption, drawing, leads] = figure;
  std::string text =
      fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
                  R"(font-size="{2}" font-family="Noto Sans,Arial,sans-serif"><title>{3}</title><desc>{4}</desc>)",
                  drawing.width, drawing.height, label_size, escaped(title), escaped(caption));
  text += svg(Box{{}, {drawing.width, drawing.height}, colours::paper});
  for (const Mark& mark : drawing.marks) text += std::visit([](const auto& shape) { return svg(shape); }, mark);
  // XML, unlike HTML, refuses control characters.
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' '; }, ' ');
  return text + "</svg>\n";
}

std::string to_html(const Document& document) {
  const std::string page = fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Kindred">
<title>{0}</title>
<style>{1}{2}</style>
</head>
<body>
<header><h1>{0}</h1><p>{3}</p></header>
<main>
)",
                                       escaped(document.title), palette(), style, escaped(document.subtitle));
  return page + body_of(answer_first(document)) + "</main>\n</body>\n</html>\n";
}

}  // namespace kindred::report
