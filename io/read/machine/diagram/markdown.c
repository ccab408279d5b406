/* The state diagrams in the fenced blocks of a Markdown page. */
#include "io/formats.h"
#include "io/read/machine/diagram/languages.h"

/* Takes three or more backticks or tildes, and gives their number; else 0. */
static size_t take_fence(scanner *line, char *mark) {
  size_t size = 0;
  if (scan_end(line) || (*line->rest.start != '`' && *line->rest.start != '~'))
    return 0;
  for (*mark = *line->rest.start; line->rest.size && *line->rest.start == *mark; size++)
    scanner_take(line);
  return size >= 3 ? size : 0;
}

/* Takes the lines of a block, and its closing fence. */
static scanner take_block(scanner *page, char mark, size_t size) {
  scanner block = *page;
  for (scanner line; scanner_line(page, &line);) {
    const char *start = line.rest.start;
    char own;
    if (take_fence(&line, &own) >= size && own == mark && scan_end(&line)) {
      block.rest.size = (size_t)(start - block.rest.start);
      break;
    }
  }
  return block;
}

cm_status read_markdown(job *job, const settings *settings, bool on_disk, model *model) {
  (void)on_disk;
  diagram_text_list found = {0};
  for (scanner page = scanner_of(model->source), line; scanner_line(&page, &line);) {
    char mark;
    size_t size = take_fence(&line, &mark);
    if (!size || (mark == '`' && memchr(line.rest.start, '`', line.rest.size)))
      continue;
    scanner block = take_block(&page, mark, size);
    scan_symbol(&line, "{");
    if (scan_keyword(&line, "mermaid"))
      TRY(find_mermaid_diagram(job->arena, block, &found));
    else if (scan_keyword(&line, "plantuml") || scan_keyword(&line, "puml"))
      TRY(find_plantuml_diagrams(job->arena, block, &found));
  }
  return read_chosen_diagram(job, settings, &found,
                             "is a ```mermaid block that starts with stateDiagram-v2, or a "
                             "```plantuml block with states",
                             model);
}
