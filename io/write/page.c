#include "io/write/page.h"

#include "io/write/escape.h"

static const char style[] =
    ":root{color-scheme:light dark;--ink:#1c2430;--soft:#5b6675;--line:#d9dee6;--paper:#fff;"
    "--tint:#f3f6fa;--good:#17693a;--bad:#b3261e}\n"
    "@media(prefers-color-scheme:dark){:root{--ink:#e4e8ee;--soft:#9aa5b4;--line:#39414d;"
    "--paper:#161a20;--tint:#20262f;--good:#6fd195;--bad:#ff8a80}}\n"
    "body{font:15px/1.5 "
    "system-ui,sans-serif;margin:2rem;color:var(--ink);background:var(--paper)}\n"
    "h1{font-size:1.5rem;margin:0}h2{font-size:1.1rem;margin:2rem 0 .5rem}\n"
    "h1+p,small,.soft{color:var(--soft)}small{display:block;font-weight:400}\n"
    "table{border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.3rem .7rem;border-bottom:1px solid var(--line);text-align:left;"
    "white-space:pre-wrap;vertical-align:top}\n"
    "thead th{position:sticky;top:0;background:var(--paper);vertical-align:bottom;"
    "box-shadow:0 2px var(--line)}\n"
    ".expected{background:var(--tint)}.number{text-align:right}\n"
    ".passed{color:var(--good)}.failed{color:var(--bad);font-weight:600}\n"
    "pre{background:var(--tint);padding:.6rem;margin:.3rem 0;white-space:pre-wrap;"
    "overflow-wrap:anywhere}\n"
    "figure{display:inline-block;margin:1rem 1.5rem 0 0}figcaption{font-weight:600}\n"
    "svg{font-size:11px;fill:var(--soft)}svg line{stroke:var(--line)}"
    "svg polyline{fill:none;stroke-width:2}\n"
    "a{color:inherit}tr:target td{background:var(--line)}\n"
    ".legend span{margin-right:1.2rem;white-space:nowrap}\n";

void put_element(buffer *out, const char *tag, const char *text) {
  buffer_format(out, "<%s>", tag);
  put_markup(out, text);
  buffer_format(out, "</%.*s>", (int)strcspn(tag, " "), tag);
}

cm_status begin_page(buffer *out, slice title, const char *subtitle) {
  const char *name;
  NEED(name = text_copy(out->arena, title));
  buffer_text(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                   "<meta http-equiv=\"Content-Security-Policy\" "
                   "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
  put_element(out, "title", name);
  buffer_format(out, "\n<style>\n%s</style>\n</head>\n<body>\n", style);
  put_element(out, "h1", name);
  put_element(out, "p", subtitle);
  buffer_char(out, '\n');
  return buffer_status(out);
}

void end_page(buffer *out) { buffer_text(out, "</body>\n</html>\n"); }
