#include "api/tables.h"

static const kind_row kinds[] = {
    {CM_SPEC, "a spec", spec_validate, spec_remark, spec_check, spec_count, spec_coverage,
     spec_sample},
    {CM_PARAMS, "a parameter model", params_validate, params_remark, params_check, params_count,
     params_coverage, params_sample},
    {CM_MACHINE, "a state machine", machine_validate, machine_remark, machine_check, machine_count,
     machine_coverage, machine_sample},
};

// clang-format off
static const strategy_row strategies[] = {
  {{"full", "every valid rule, in rule order", .kinds = CM_SPEC},
   .stream = spec_full, .size = spec_full_size, .numbered = true},
  {{"bubble", "rules merged in pairs; they partition the valid ones", .kinds = CM_SPEC},
   .stream = spec_bubble, .merged = true, .numbered = true},
  {{"merge", "the fewest rules that stand for every valid one", .kinds = CM_SPEC},
   .stream = spec_merge, .merged = true},
  {{"mcdc", "reveals every stuck-at fault: masking MC/DC", .kinds = CM_SPEC},
   .build = spec_mcdc},
  {{"mutation", "as mcdc, and reveals slips of logic too", CM_SPEC, .default_for = CM_SPEC},
   .build = spec_mutation},
  {{"myers", "Myers's heuristic, a baseline that promises nothing", .kinds = CM_SPEC},
   .build = spec_myers},
  {{"tway", "every pair of causes, or tuple of --strength", .kinds = CM_SPEC},
   .build = spec_tway},

  {{"tway", "every pair of values, or tuple of --strength", CM_PARAMS, .default_for = CM_PARAMS},
   .build = params_tway},
  {{"each", "every value at least once", .kinds = CM_PARAMS},
   .build = params_each},
  {{"full", "every valid row; the last level changes fastest", .kinds = CM_PARAMS},
   .stream = params_full, .size = params_full_size},
  {{"fast", "every valid row; the first level changes fastest", .kinds = CM_PARAMS},
   .stream = params_fast, .size = params_full_size},

  {{"transitions", "every transition, in the fewest steps", CM_MACHINE, .default_for = CM_MACHINE},
   .build = machine_transitions},
  {{"states", "every state", .kinds = CM_MACHINE},
   .build = machine_states},
  {{"pairs", "every two transitions that can follow each other", .kinds = CM_MACHINE},
   .build = machine_pairs},
  {{"prime", "every prime path", .kinds = CM_MACHINE},
   .build = machine_prime},
  {{"tours", "every path within --max-length and --max-repeat", .kinds = CM_MACHINE},
   .stream = machine_tours, .size = machine_tours_size},
  {{"wp", "tells a Mealy machine from every other: the Wp-method", .kinds = CM_MACHINE},
   .build = machine_wp, .mealy_only = true},
  {{"conformance", "the promise of wp, in the smallest suite found", .kinds = CM_MACHINE},
   .build = machine_conformance, .mealy_only = true},
  {{"random", "weighted walks, until --limit or full coverage", .kinds = CM_MACHINE},
   .build = machine_random},
};

static const suite_format_row suite_formats[] = {
  {{"table", "aligned columns", ANY_KIND, .default_for = ANY_KIND},
   .open = open_table},
  {{"text", "each test in the model's own words", ANY_KIND, .extension = "txt"},
   .open = open_text},
  {{"decision-table", "rules as columns", .kinds = CM_SPEC},
   .write = write_decision_table, .most_tests = 16384, .strategy = "merge"},
  {{"csv", "for spreadsheets", ANY_KIND, .extension = "csv"},
   .open = open_csv},
  {{"tsv", "tab-separated, as typed", ANY_KIND, .extension = "tsv"},
   .open = open_tsv},
  {{"jsonl", "a JSON object for each test", ANY_KIND, .extension = "jsonl"},
   .open = open_jsonl},
  {{"xlsx", "an Excel workbook", ANY_KIND, .extension = "xlsx"},
   .write = write_xlsx, .most_tests = 1048575},
  {{"markdown", "a Markdown table", ANY_KIND, .extension = "md"},
   .open = open_markdown},
  {{"html", "a self-contained page", ANY_KIND, .extension = "html"},
   .write = write_html, .most_tests = 100000},
  {{"xml", "the model and its tests in one document", ANY_KIND, .extension = "xml"},
   .write = write_document, .most_tests = 100000},
  {{"gherkin", "a Cucumber feature", ANY_KIND, .extension = "feature"},
   .open = open_gherkin, .executable = true},
  {{"github-matrix", "a job matrix for GitHub Actions", .kinds = ANY_KIND},
   .write = write_github_matrix, .most_tests = 256, .executable = true},
  {{"graphwalker", "the lines of GraphWalker's offline command", .kinds = CM_MACHINE},
   .open = open_graphwalker_lines},
  {{"altwalker", "AltWalker's steps file", CM_MACHINE, .extension = "json"},
   .write = write_altwalker, .most_tests = 1000000},
  {{"dot", "a drawing, with the tour of --highlight marked", CM_MACHINE, .extension = "dot"},
   .write = write_dot, .most_tests = 1000000},
};

static const model_format_row model_formats[] = {
  {{"ceg", "causes, effects and relations", CM_SPEC, "ceg", .default_for = CM_SPEC},
   .read = read_ceg, .write = write_ceg},
  {{"csv", "a decision table from a spreadsheet", CM_SPEC, .extension = "csv", .read_only = true}, "tsv",
   .read = read_decision_table},
  {{"dmn", "a DMN decision table", CM_SPEC, .extension = "dmn", .read_only = true}, "xml", "definitions",
   .read = read_dmn},
  {{"pict", "PICT's model language", CM_PARAMS, "pict", .default_for = CM_PARAMS}, "txt",
   .read = read_pict, .write = write_pict},
  {{"acts", "ACTS text", CM_PARAMS, .extension = "acts"}, "acts.txt",
   .read = read_acts, .write = write_acts},
  {{"acts-xml", "ACTS XML", CM_PARAMS, .extension = "acts.xml"}, "xml", "System",
   .read = read_acts_xml, .write = write_acts_xml},
  {{"casa", "CASA, with its .constraints beside it", CM_PARAMS, .extension = "model", .read_only = true},
   .read = read_casa},
  {{"dimacs", "DIMACS CNF", CM_PARAMS, .extension = "cnf"}, "dimacs",
   .read = read_dimacs, .write = write_dimacs},
  {{"fsm", "states and transitions", CM_MACHINE, "fsm", .default_for = CM_MACHINE},
   .read = read_fsm, .write = write_fsm},
  {{"dot", "Graphviz, plain or Mealy", CM_MACHINE, .extension = "dot"}, "gv",
   .read = read_dot, .write = write_dot_model},
  {{"graphwalker", "GraphWalker's JSON", CM_MACHINE, .extension = "json"},
   .read = read_graphwalker_json, .write = write_graphwalker_model},
  {{"graphml", "GraphWalker's yEd GraphML", CM_MACHINE, .extension = "graphml", .read_only = true}, "xml", "graphml",
   .read = read_graphwalker_graphml},
  {{"xml", "casemill's own document", ANY_KIND, .extension = "xml"}, NULL, "casemill",
   .write = write_document_model},
};
// clang-format on

const kind_row *kind_of(const model *model) {
  const kind_row *row = kinds;
  while (row->kind != model->kind)
    row++;
  return row;
}

const strategy_row *strategy_at(size_t index) {
  return index < COUNT_OF(strategies) ? &strategies[index] : NULL;
}

const suite_format_row *suite_format_at(size_t index) {
  return index < COUNT_OF(suite_formats) ? &suite_formats[index] : NULL;
}

const model_format_row *model_format_at(size_t index) {
  return index < COUNT_OF(model_formats) ? &model_formats[index] : NULL;
}

/* A row starts with its choice. */
const cm_choice *cm_strategy_at(size_t index) { return (const cm_choice *)strategy_at(index); }

const cm_choice *cm_suite_format_at(size_t index) {
  return (const cm_choice *)suite_format_at(index);
}

const cm_choice *cm_model_format_at(size_t index) {
  return (const cm_choice *)model_format_at(index);
}
