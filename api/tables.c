#include "api/tables.h"

#include <assert.h>

#include "kernel/machine/strategies.h"
#include "kernel/params/strategies.h"
#include "kernel/spec/computed/strategies.h"
#include "kernel/spec/decision/strategies.h"
#include "kernel/spec/strategies.h"

static const kind_row *const kinds[] = {&spec_kind, &params_kind, &machine_kind};

// clang-format off
static const suite_format_row suite_formats[] = {
  {{"table", "aligned columns", ANY_KIND, .default_for = ANY_KIND},
   .open = open_table, .options = "explain"},
  {{"text", "each test in the model's own words", ANY_KIND, .extension = "txt"},
   .open = open_text, .options = "explain all-causes"},
  {{"decision-table", "rules as columns", .kinds = CM_SPEC},
   .write = write_decision_table, .most_tests = 16384, .strategy = "merge", .options = "explain"},
  {{"csv", "for spreadsheets", ANY_KIND, .extension = "csv"},
   .open = open_csv, .options = "explain other-columns"},
  {{"tsv", "tab-separated, as typed", ANY_KIND, .extension = "tsv"},
   .open = open_tsv, .options = "explain other-columns"},
  {{"jsonl", "a JSON object for each test", ANY_KIND, .extension = "jsonl"},
   .open = open_jsonl, .options = "explain all-causes"},
  {{"xlsx", "an Excel workbook", ANY_KIND, .extension = "xlsx"},
   .write = write_xlsx, .most_tests = 1048575, .options = "explain other-columns"},
  {{"markdown", "a Markdown table", ANY_KIND, .extension = "md"},
   .open = open_markdown, .options = "explain other-columns"},
  {{"html", "a self-contained page", ANY_KIND, .extension = "html"},
   .write = write_html, .most_tests = 100000, .options = "explain other-columns"},
  {{"xml", "the model and its tests in one document", ANY_KIND, .extension = "xml"},
   .write = write_document, .most_tests = 100000, .options = "explain"},
  {{"gherkin", "a Cucumber feature", ANY_KIND, .extension = "feature"},
   .open = open_gherkin, .executable = true},
  {{"github-matrix", "a job matrix for GitHub Actions", .kinds = ANY_KIND},
   .write = write_github_matrix, .most_tests = 256, .executable = true},
  {{"graphwalker", "the lines of GraphWalker's offline command", .kinds = CM_MACHINE},
   .open = open_graphwalker_lines},
  {{"altwalker", "AltWalker's steps file", CM_MACHINE, .extension = "json"},
   .write = write_altwalker, .most_tests = 1000000},
  {{"dot", "a drawing, with the tour of --highlight marked", CM_MACHINE, .extension = "dot"},
   .write = write_dot, .most_tests = 1000000, .options = "highlight"},
};

static const model_format_row model_formats[] = {
  {{"ceg", "rules with values, or causes and effects", CM_SPEC, "ceg", .default_for = CM_SPEC},
   .read = read_ceg, .write = write_ceg},
  {{"csv", "a decision table from a spreadsheet; also .tsv and .xlsx", CM_SPEC, .extension = "csv", .read_only = true}, "tsv xlsx",
   .read = read_decision_table},
  {{"dmn", "a DMN model", CM_SPEC, .extension = "dmn", .read_only = true}, "xml", "definitions",
   .read = read_dmn, .options = "decision"},
  {{"pict", "PICT's model language", CM_PARAMS, "pict", .default_for = CM_PARAMS}, "txt",
   .read = read_pict, .write = write_pict,
   .options = "case-sensitive value-separator alias-separator negative-prefix"},
  {{"acts", "ACTS text", CM_PARAMS, .extension = "acts"}, "acts.txt",
   .read = read_acts, .write = write_acts},
  {{"acts-xml", "ACTS XML", CM_PARAMS, .extension = "acts.xml"}, "xml", "System",
   .read = read_acts_xml, .write = write_acts_xml},
  {{"casa", "CASA, with its .constraints beside it", CM_PARAMS, .extension = "model", .read_only = true},
   .read = read_casa},
  {{"dimacs", "DIMACS CNF", CM_PARAMS, .extension = "cnf"}, "dimacs",
   .read = read_dimacs, .write = write_dimacs},
  {{"fsm", "states and transitions", CM_MACHINE, "fsm", .default_for = CM_MACHINE},
   .read = read_fsm, .write = write_fsm, .options = "set-by-test"},
  {{"dot", "Graphviz, plain or Mealy", CM_MACHINE, .extension = "dot"}, "gv",
   .read = read_dot, .write = write_dot_model, .options = "set-by-test"},
  {{"mermaid", "a Mermaid state diagram", CM_MACHINE, .extension = "mmd"}, "mermaid",
   .read = read_mermaid, .write = write_mermaid, .options = "set-by-test", .composed = true},
  {{"markdown", "the state diagram in a Markdown page", CM_MACHINE, .extension = "md"}, "markdown",
   .read = read_markdown, .write = write_markdown_model, .options = "diagram set-by-test", .composed = true},
  {{"plantuml", "a PlantUML state diagram", CM_MACHINE, .extension = "puml", .read_only = true}, "plantuml pu",
   .read = read_plantuml, .options = "diagram set-by-test", .composed = true},
  {{"scxml", "W3C State Chart XML", CM_MACHINE, .extension = "scxml", .read_only = true}, "xml", "scxml",
   .read = read_scxml, .options = "set-by-test", .composed = true},
  {{"graphwalker", "GraphWalker's JSON", CM_MACHINE, .extension = "json"},
   .read = read_graphwalker_json, .write = write_graphwalker_model, .options = "set-by-test"},
  {{"graphml", "GraphWalker's yEd GraphML", CM_MACHINE, .extension = "graphml", .read_only = true}, "xml", "graphml",
   .read = read_graphwalker_graphml, .options = "set-by-test"},
  {{"xml", "casemill's own document", ANY_KIND, .extension = "xml"}, NULL, "casemill",
   .write = write_document_model},
};
// clang-format on

const kind_row *kind_of(const model *model) {
  static const kind_row *const spec_kinds[SPEC_SORTS] = {
      [SPEC_PLAIN] = &spec_kind, [SPEC_COMPUTED] = &computed_kind, [SPEC_TABLE] = &table_kind};
  if (model->kind == CM_SPEC)
    return spec_kinds[model->spec.sort];
  assert(model->kind == CM_PARAMS || model->kind == CM_MACHINE);
  return model->kind == CM_PARAMS ? &params_kind : &machine_kind;
}

const strategy_row *strategy_at(size_t index) {
  for (size_t k = 0; k < COUNT_OF(kinds); index -= kinds[k++]->strategy_count)
    if (index < kinds[k]->strategy_count)
      return &kinds[k]->strategies[index];
  return NULL;
}

const suite_format_row *suite_format_at(size_t index) {
  return index < COUNT_OF(suite_formats) ? &suite_formats[index] : NULL;
}

const model_format_row *model_format_at(size_t index) {
  return index < COUNT_OF(model_formats) ? &model_formats[index] : NULL;
}

/* A row starts with its choice. */
const cm_choice *cm_strategy_at(size_t index) { return (const cm_choice *)strategy_at(index); }

/* A machine's searches weigh steps too, so their fewest tests need not be their best suite. */
bool cm_strategy_searches(const cm_choice *strategy) {
  return !(strategy->kinds & CM_MACHINE) &&
         lists_option(((const strategy_row *)strategy)->options, "time");
}

const cm_choice *cm_suite_format_at(size_t index) {
  return (const cm_choice *)suite_format_at(index);
}

const cm_choice *cm_model_format_at(size_t index) {
  return (const cm_choice *)model_format_at(index);
}
