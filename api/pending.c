/* Placeholders for the parts that are not built yet. */
// clang-format off
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#include "api/call.h"
#include "api/tables.h"
#define WEAK __attribute__((weak))
#define PENDING(job) { return fail(job, CM_INTERNAL, "%s is not built yet", __func__); }
WEAK cm_status spec_full(const request *r, const sink *a) PENDING(r->job)
WEAK cm_status spec_bubble(const request *r, const sink *a) PENDING(r->job)
WEAK cm_status spec_merge(const request *r, const sink *a) PENDING(r->job)
WEAK cm_status spec_full_size(const request *r, natural *a) PENDING(r->job)
WEAK cm_status spec_mcdc(const request *r, suite *a) PENDING(r->job)
WEAK cm_status spec_mutation(const request *r, suite *a) PENDING(r->job)
WEAK cm_status spec_myers(const request *r, suite *a) PENDING(r->job)
WEAK cm_status spec_tway(const request *r, suite *a) PENDING(r->job)
WEAK cm_status spec_coverage(const request *r, const suite *a, coverage *b) PENDING(r->job)
WEAK cm_status spec_sample(const request *r, const suite *a, suite *b) PENDING(r->job)
WEAK cm_status spec_count(const request *r, figure_list *a) PENDING(r->job)
WEAK cm_status spec_validate(const request *r) { return CM_OK; }
WEAK cm_status spec_remark(const request *r) { return CM_OK; }
WEAK cm_status spec_check(const request *r) PENDING(r->job)
WEAK cm_status params_full(const request *r, const sink *a) PENDING(r->job)
WEAK cm_status params_fast(const request *r, const sink *a) PENDING(r->job)
WEAK cm_status params_full_size(const request *r, natural *a) PENDING(r->job)
WEAK cm_status params_tway(const request *r, suite *a) PENDING(r->job)
WEAK cm_status params_each(const request *r, suite *a) PENDING(r->job)
WEAK cm_status params_coverage(const request *r, const suite *a, coverage *b) PENDING(r->job)
WEAK cm_status params_sample(const request *r, const suite *a, suite *b) PENDING(r->job)
WEAK cm_status params_count(const request *r, figure_list *a) PENDING(r->job)
WEAK cm_status params_validate(const request *r) { return CM_OK; }
WEAK cm_status params_remark(const request *r) { return CM_OK; }
WEAK cm_status params_check(const request *r) PENDING(r->job)
WEAK cm_status machine_tours(const request *r, const sink *a) PENDING(r->job)
WEAK cm_status machine_tours_size(const request *r, natural *a) PENDING(r->job)
WEAK cm_status machine_transitions(const request *r, suite *a) PENDING(r->job)
WEAK cm_status machine_states(const request *r, suite *a) PENDING(r->job)
WEAK cm_status machine_pairs(const request *r, suite *a) PENDING(r->job)
WEAK cm_status machine_prime(const request *r, suite *a) PENDING(r->job)
WEAK cm_status machine_random(const request *r, suite *a) PENDING(r->job)
WEAK cm_status machine_wp(const request *r, suite *a) PENDING(r->job)
WEAK cm_status machine_conformance(const request *r, suite *a) PENDING(r->job)
WEAK cm_status machine_coverage(const request *r, const suite *a, coverage *b) PENDING(r->job)
WEAK cm_status machine_sample(const request *r, const suite *a, suite *b) PENDING(r->job)
WEAK cm_status machine_count(const request *r, figure_list *a) PENDING(r->job)
WEAK cm_status machine_validate(const request *r) { return CM_OK; }
WEAK cm_status machine_remark(const request *r) { return CM_OK; }
WEAK cm_status machine_check(const request *r) PENDING(r->job)
WEAK cm_status read_ceg(job *j, const settings *s, bool d, model *m) PENDING(j)
WEAK cm_status read_decision_table(job *j, const settings *s, bool d, model *m) PENDING(j)
WEAK cm_status read_dmn(job *j, const settings *s, bool d, model *m) PENDING(j)
WEAK cm_status read_pict(job *j, const settings *s, bool d, model *m) PENDING(j)
WEAK cm_status read_acts(job *j, const settings *s, bool d, model *m) PENDING(j)
WEAK cm_status read_acts_xml(job *j, const settings *s, bool d, model *m) PENDING(j)
WEAK cm_status read_casa(job *j, const settings *s, bool d, model *m) PENDING(j)
WEAK cm_status read_dimacs(job *j, const settings *s, bool d, model *m) PENDING(j)
WEAK cm_status read_fsm(job *j, const settings *s, bool d, model *m) PENDING(j)
WEAK cm_status read_dot(job *j, const settings *s, bool d, model *m) PENDING(j)
WEAK cm_status read_graphwalker_json(job *j, const settings *s, bool d, model *m) PENDING(j)
WEAK cm_status read_graphwalker_graphml(job *j, const settings *s, bool d, model *m) PENDING(j)
WEAK cm_status read_document(job *j, const settings *s, bool d, model *m) PENDING(j)
WEAK cm_status write_ceg(const request *r, buffer *a) PENDING(r->job)
WEAK cm_status write_pict(const request *r, buffer *a) PENDING(r->job)
WEAK cm_status write_acts(const request *r, buffer *a) PENDING(r->job)
WEAK cm_status write_acts_xml(const request *r, buffer *a) PENDING(r->job)
WEAK cm_status write_dimacs(const request *r, buffer *a) PENDING(r->job)
WEAK cm_status write_fsm(const request *r, buffer *a) PENDING(r->job)
WEAK cm_status write_dot_model(const request *r, buffer *a) PENDING(r->job)
WEAK cm_status write_graphwalker_model(const request *r, buffer *a) PENDING(r->job)
WEAK cm_status write_document_model(const request *r, buffer *a) PENDING(r->job)
WEAK cm_status write_outline(const request *r, buffer *a) PENDING(r->job)
WEAK cm_status open_table(const request *r, const suite_shape *a, encoder *b) PENDING(r->job)
WEAK cm_status open_csv(const request *r, const suite_shape *a, encoder *b) PENDING(r->job)
WEAK cm_status open_tsv(const request *r, const suite_shape *a, encoder *b) PENDING(r->job)
WEAK cm_status open_jsonl(const request *r, const suite_shape *a, encoder *b) PENDING(r->job)
WEAK cm_status open_text(const request *r, const suite_shape *a, encoder *b) PENDING(r->job)
WEAK cm_status open_markdown(const request *r, const suite_shape *a, encoder *b) PENDING(r->job)
WEAK cm_status open_gherkin(const request *r, const suite_shape *a, encoder *b) PENDING(r->job)
WEAK cm_status open_graphwalker_lines(const request *r, const suite_shape *a, encoder *b) PENDING(r->job)
WEAK cm_status write_decision_table(const request *r, const suite_shape *a, const suite *b, buffer *c) PENDING(r->job)
WEAK cm_status write_html(const request *r, const suite_shape *a, const suite *b, buffer *c) PENDING(r->job)
WEAK cm_status write_xlsx(const request *r, const suite_shape *a, const suite *b, buffer *c) PENDING(r->job)
WEAK cm_status write_github_matrix(const request *r, const suite_shape *a, const suite *b, buffer *c) PENDING(r->job)
WEAK cm_status write_document(const request *r, const suite_shape *a, const suite *b, buffer *c) PENDING(r->job)
WEAK cm_status write_altwalker(const request *r, const suite_shape *a, const suite *b, buffer *c) PENDING(r->job)
WEAK cm_status write_dot(const request *r, const suite_shape *a, const suite *b, buffer *c) PENDING(r->job)
WEAK cm_status open_machine_jsonl(const request *r, const suite_shape *a, encoder *b) PENDING(r->job)
WEAK cm_status open_machine_table(const request *r, const suite_shape *a, encoder *b) PENDING(r->job)
WEAK cm_status open_machine_separated(const request *r, const suite_shape *a, char s, encoder *b) PENDING(r->job)
WEAK cm_status read_tours(const request *r, const source *s, suite *t) PENDING(r->job)
WEAK cm_status outside_array(const request *r, const params *m, size_t s, suite *t) PENDING(r->job)
WEAK cm_status spec_layout(arena *a, spec *s, layout *c) { return CM_INTERNAL; }
WEAK cm_status params_layout(arena *a, const params *s, layout *c) { return CM_INTERNAL; }
WEAK cm_status machine_layout(arena *a, const machine *s, layout *c) { return CM_INTERNAL; }
WEAK cell spec_classify(const spec *s, size_t c, slice n) { return CELL_NONE; }
WEAK const char *cm_instruction_set(void) { return "portable"; }
WEAK cm_status cm_compare(cm_job *j, const cm_model *m, const cm_output *o) PENDING(&j->job)
WEAK cm_status cm_scaffold(cm_job *j, const cm_model *m, const char *o) PENDING(&j->job)
WEAK cm_status cm_run(cm_job *j, const cm_model *m, const char *const *c, const cm_output *o) PENDING(&j->job)
WEAK int pict_command(int c, char **a) { return 70; }
WEAK int serve_command(int c, char **a) { return 70; }
struct shortener;
WEAK cm_status shortener_open(const request *r, struct shortener **s) PENDING(r->job)
WEAK cm_status shorter_tours(struct shortener *s, const test *t, suite *c) { return CM_INTERNAL; }
