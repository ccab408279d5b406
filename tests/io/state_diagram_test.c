/* Mermaid, PlantUML, Markdown and SCXML, and the groups, ranges and conditions of .fsm. */
#include "io/write/model/fsm.h"
#include "tests/support/harness.h"

/* Each transition as "from|action[guard]{condition}/updates=>output|to", then the exits. */
static const char *outline_of(harness *bench) {
  const machine *m = &bench->model->machine;
  buffer text = {.arena = bench->arena};
  for (size_t i = 0; i < m->transitions.count; i++) {
    const transition *t = &m->transitions.items[i];
    buffer_format(&text, "%s|%s%s", m->states.items[t->from].name, t->action, t->guard ? "[" : "");
    if (t->guard)
      put_fsm_term(&text, m, t->guard);
    buffer_format(&text, t->condition ? "%s{%s}" : "%s", t->guard ? "]" : "", t->condition);
    buffer_text(&text, t->commands.count ? "/" : "");
    put_fsm_commands(&text, m, t);
    if (t->output && *t->output)
      buffer_format(&text, "=>%s", t->output);
    buffer_format(&text, "|%s; ", m->states.items[t->to].name);
  }
  for (size_t s = 0; s < m->states.count; s++)
    if (m->states.items[s].exit)
      buffer_format(&text, "exit %s; ", m->states.items[s].name);
  text.size -= 2 * (text.size > 0);
  return buffer_string(&text);
}

/* A wanted text that starts with '!' is part of a message. */
static void expect_readings(harness *bench, const char *name, const char *before, const char *after,
                            const char *const cases[][2], size_t count) {
  for (size_t i = 0; i < count; i++) {
    cm_status status =
        harness_load(bench, name, text_format(bench->arena, "%s%s%s", before, cases[i][0], after));
    if (*cases[i][1] == '!')
      assert_contains(harness_messages(bench), cases[i][1] + 1);
    else
      assert_string_equal(status == CM_OK ? outline_of(bench) : harness_messages(bench),
                          cases[i][1]);
  }
}

#define EXPECT_MERMAID(cases) \
  expect_readings(*state, "m.mmd", "stateDiagram-v2\n", "\n", cases, COUNT_OF(cases))
#define EXPECT_PLANTUML(cases) \
  expect_readings(*state, "m.puml", "@startuml\n", "\n@enduml\n", cases, COUNT_OF(cases))
#define EXPECT_SCXML(cases)                                                                  \
  expect_readings(*state, "m.scxml",                                                         \
                  "<scxml xmlns='http://www.w3.org/2005/07/scxml' xmlns:x='x'>", "</scxml>", \
                  cases, COUNT_OF(cases))

static void a_label_has_an_event_a_guard_and_an_action(void **state) {
  static const char *const cases[][2] = {
      {"a --> b : go [ready] / beep, twice", "a|go{ready}=>beep, twice|b"},
      {"a --> b : go[x/2 > 1]/f(a/b)", "a|go{x/2 > 1}=>f(a/b)|b"},
      {"a --> b : [ready] go", "a|go{ready}|b"},
      {"a --> b : GET /items[0]/x [ok] / 200", "a|GET /items[0]/x{ok}=>200|b"},
      {"a --> b : <b>two</b><br/>lines #35;1#59;", "a|two lines #1;|b"},
      {"a --> b : \"quoted\" %% comment", "a|quoted|b"},
      {"a --> b : [x is between 1 and 5]", "a|to b{x is between 1 and 5}|b"},
      {"a --> b : go [ok]\na --> c : go [else]", "a|go{ok}|b; a|go{not ok}|c"},
      {"a --> c : go\na --> b : go [x or y]", "a|go{x or y}|b; a|go{not (x or y)}|c"},
  };
  EXPECT_MERMAID(cases);
}

static void a_slash_gives_an_output_only_on_evidence(void **state) {
  static const char *const cases[][2] = {
      {"a --> b : approve/reject", "a|approve/reject|b"},
      {"a --> b : approve/reject", "![doubtful-slash]"},
      {"a --> b : lost / late [often]", "a|lost / late{often}|b"},
      {"a --> b : coin / open\nb --> c : push / lock", "a|coin=>open|b; b|push=>lock|c"},
      {"a --> b : coin / open\nb --> c : push / lock()", "a|coin=>open|b; b|push=>lock()|c"},
      {"a --> b : yes/no\nb --> c : push / lock()", "a|yes/no|b; b|push=>lock()|c"},
      {"a --> b : x / y / z\nb --> c : push / lock()", "a|x / y / z|b; b|push=>lock()|c"},
      {"a --> b : stop() / kill()", "a|stop() / kill()|b"},
      {"%% event / action\na --> b : approve/reject", "a|approve=>reject|b"},
      {"a --> b : lost / late\nb --> c : late", "a|lost|b; a|late|b; b|late|c"},
      {"a --> b : cancel / refund\nb --> c : cancel", "a|cancel|b; b|cancel|c"},
      {"[*] --> a : /start\na --> b : /help\nb --> c : help",
       "(start)|/start|a; a|/help|b; b|help|c"},
      {"a --> b : mount/effect, then load()", "a|mount/effect, then load()|b"},
      {"a --> b : /beep()", "a|to b=>beep()|b"},
      {"a --> b : 0/1\nb --> c : 1/0", "a|0=>1|b; b|1=>0|c"},
      {"a --> b : 0/1 sent\nb --> c : page 1/2", "a|0/1 sent|b; b|page 1/2|c"},
  };
  EXPECT_MERMAID(cases);
}

static void a_label_lists_events_only_on_evidence(void **state) {
  static const char *const cases[][2] = {
      {"a --> b : back, home [ok]\nb --> c : home", "a|back{ok}|b; a|home{ok}|b; b|home|c"},
      {"a --> b : after 10 s or n | f(x or y)\nb --> c : n",
       "a|after 10 s|b; a|n|b; a|f(x or y)|b; b|n|c"},
      {"a --> b : lost or late", "a|lost or late|b"},
      {"a --> b : done, ok", "a|done, ok|b"},
      {"a --> b : done, no review\nb --> c : done", "a|done, no review|b; b|done|c"},
      {"a --> b : back#44; home\nb --> c : home", "a|back, home|b; b|home|c"},
  };
  EXPECT_MERMAID(cases);
}

static void no_case_needs_what_cannot_be_brought_about(void **state) {
  static const char *const drawn[][2] = {
      {"state c <<choice>>\n[*] --> a\na --> c : go\nc --> c : wait\nc --> b : ok",
       "a|go{wait and ok}|b; a|go{ok}|b"},
      {"[*] --> a\na --> b : go [x < 1]\na --> c : go [x >= 1]\na --> d : go [else]",
       "a|go{x < 1}|b; a|go{x >= 1}|c"},
      {"[*] --> a\na --> a : x [n % 2 = 0] / n++", "!does more with it"},
      {"[*] --> b\nstate s {\n[*] --> b : yes\n[*] --> c : no\nb --> c\n}", "!past its start"},
  };
  static const char *const scripted[][2] = {
      {"<state id='a'><transition event='x' cond='u !== v' target='b'/>"
       "<transition event='x' cond='u === v' target='a'/><transition event='x' target='c'/></state>"
       "<state id='b'/><state id='c'/>",
       "a|x{u !== v}|b; a|x{not (u !== v)}|a"},
      {"<state id='a'><transition event='x' cond='go' target='b'><script>go = f()</script>"
       "</transition></state><state id='b'><transition cond='go' target='c'/></state><state "
       "id='c'/>",
       "a|x{go and afterwards go}|c; a|x{go and not (afterwards go)}|b"},
  };
  EXPECT_MERMAID(drawn);
  EXPECT_SCXML(scripted);
}

static void names_are_not_taken_for_syntax(void **state) {
  static const char *const cases[][2] = {
      {"[*] --> EndState\nEndState -right-> Title\nTitle -up-> b",
       "EndState|to Title|Title; Title|to b|b"},
      {"[*] --> a\na#Red -left[#Blue]-> b#Green : go", "a|go|b"},
      {"[*] --> caf\u00e9\ncafe\u0301 --> b : go", "caf\u00e9|go|b"},
      {"[*] --> s1\ns1 --> s1.1 : go", "s1|go|s1.1"},
      {"[*] --> a\na --> b : all = [one]\nb --> c : take[0]", "a|all = [one]|b; b|take[0]|c"},
  };
  EXPECT_PLANTUML(cases);
}

static void scxml_is_read_as_editors_save_it(void **state) {
  static const char *const cases[][2] = {
      {"<scxml><state id='a'><transition event='x' target='b'><send event='x'/><raise/>"
       "</transition></state><state id='b'/></scxml>",
       "a|x|b"},
      {"<scxml><state id='a'><transition event='x' target='b'/></state>"
       "<final xmlns='http://www.w3.org/2005/07/scxml' id='b'/></scxml>",
       "a|x|b; exit b"},
  };
  expect_readings(*state, "m.scxml", "", "", cases, COUNT_OF(cases));
  static const char *const scripts[][2] = {
      {"<datamodel><data id='on' expr='false'/><data id='n' expr='0'/></datamodel><state id='a'>"
       "<transition event='x' cond='not on and n ~= 1 and notes'/></state>",
       "a|x[not on and n != 1]{notes}|a"}};
  EXPECT_SCXML(scripts);
}

static void a_name_is_followed_if_the_diagram_works_it_out(void **state) {
  static const char *const cases[][2] = {
      {"[*] --> a\na --> a : x [n < 2 && door shut] / n++; log(n)",
       "a|x[n < 2]{door shut}/n = n + 1=>log(n)|a"},
      {"[*] --> a\na --> a : x [n < limit] / n += 2", "a|x{n < limit}=>n += 2|a"},
      {"[*] --> a\na --> a : x [timer > 5] / timer = 0", "a|x{timer > 5}=>timer = 0|a"},
      {"[*] --> a\na --> a : x [n > 0] / n--", "a|x{n > 0}=>n--|a"},
      {"[*] --> a : / n = 2\na --> a : x [n > 0] / n--", "a|x[n > 0]/n = n - 1|a"},
      {"[*] --> a\na --> a : x [not done] / done = true", "a|x[not done]/done = true|a"},
      {"[*] --> a\na --> a : x [n < 2] / n++\na --> a : y / reset n", "!'n' cannot be followed"},
      {"[*] --> a\na --> a : x [n < 2] / n = n * 2 + 1", "![unfollowed-data]"},
  };
  EXPECT_MERMAID(cases);
}

static void starts_and_ends_are_steps_only_if_they_have_labels(void **state) {
  static const char *const cases[][2] = {
      {"[*] --> a\na --> b : x\nb --> [*]", "a|x|b; exit b"},
      {"[*] --> a : new\na --> [*] : drop", "(start)|new|a; a|drop|(end); exit (end)"},
      {"[*] --> a\n[*] --> b", "(start)|to a|a; (start)|to b|b"},
      {"[*] --> a\na --> [*]\na --> b : x\nb --> b : y", "a|x|b; b|y|b; exit a; exit b"},
      {"[*] --> a", "(start)|to a|a"},
      {"[*] --> A\nstate A {\n[*] --> a : spinner shown\na --> b : x\n}", "a|x|b"},
      {"b --> c\na --> b", "a|to b|b; b|to c|c"},
      {"a --> b\nb --> a", "![unmarked-start]"},
  };
  EXPECT_MERMAID(cases);
}

static void a_state_with_an_end_inside_is_left_when_it_gets_there(void **state) {
  static const char *const cases[][2] = {
      {"[*] --> A\nstate A {\n[*] --> a\na --> [*] : x\n}\nA --> b", "a|x|b"},
      {"[*] --> A\nstate A {\n[*] --> a\na --> c : x\n}\nA --> b", "a|x|c; a|to b|b; c|to b|b"},
      {"[*] --> A\nstate A {\n[*] --> a\na --> [*] : x\n}\nA --> b : y",
       "a|x|end of A; a|y|b; end of A|y|b"},
      {"[*] --> A\nstate A { [*] --> a }\nA --> b : x\na --> c : x", "!another always comes first"},
  };
  EXPECT_MERMAID(cases);
}

static void a_choice_sees_the_updates_before_it(void **state) {
  static const char *const cases[][2] = {
      {"state c <<choice>>\n[*] --> a\na --> c : x / n++\nc --> a : if n < 3\nc --> b : else",
       "a|x[n + 1 < 3]/n = n + 1|a; a|x[n + 1 >= 3]/n = n + 1|b"},
      {"state paid <<choice>>\n[*] --> a\na --> paid\npaid --> b : yes\npaid --> c : no",
       "a|to b{paid: yes}|b; a|to c{paid: no}|c"},
  };
  EXPECT_MERMAID(cases);
}

static void the_branches_of_a_fork_run_side_by_side(void **state) {
  static const char *const cases[][2] = {
      {"state f <<fork>>\nstate j <<join>>\n[*] --> s\ns --> f : go\nf --> a\nf --> b\n"
       "a --> j : x\nb --> j : y\nj --> z",
       "s|go|a + b; a + b|x|a done + b; a + b|y|a + b done; a done + b|y|z; a + b done|x|z"},
      {"state f <<fork>>\n[*] --> f\nf --> a\nf --> b\na --> b", "!cannot be told apart"},
      {"state f <<fork>>\n[*] --> f\nf --> a : yes\nf --> b", "!takes all its arrows at once"},
      {"state j <<join>>\n[*] --> a\na --> j : x\na --> j : y\nj --> z", "a|x|z; a|y|z"},
  };
  EXPECT_MERMAID(cases);
}

static void mermaid_passes_over_styling_and_notes(void **state) {
  static const char *const cases[][2] = {
      {"direction LR\naccDescr {\n x --> y\n}\nclassDef hot fill:#f00\nclass a hot\n%%{init: "
       "{\n}}%%\n"
       "a:::hot --> note;\nnote left of a\n x --> y\nend note\nnote right of a : x --> y\n"
       "state \"Long\" as note\nnote : read/write mode\nnote --> in-progress",
       "a|to note|note; note|to in-progress|in-progress"},
      {"two words --> b", "!a state's id is one word"},
      {"a -> b", "!m.mmd:2:3"},
      {"state A {\na --> b", "!'A' is never closed"},
      {"note left of a\ntext", "!never ends"},
  };
  EXPECT_MERMAID(cases);
  assert_ok(harness_load(*state, "m.mmd", "---\ntitle: x\n---\n%% y\nstateDiagram\na --> b\n"));
  assert_int_equal(harness_load(*state, "m.mmd", "flowchart LR\na --> b\n"), CM_INVALID);
}

static void plantuml_has_many_arrows_and_much_styling(void **state) {
  static const char *const cases[][2] = {
      {"[*]->a\na -left-> b\nc <-[#red,dashed]- b : x\nc -u[bold]->o d\nd -[hidden]-> a\ne <-down- "
       "d",
       "a|to b|b; b|x|c; c|to d|d; d|to e|e"},
      {"!theme plain\n!define RED #f00\nskinparam state {\n Color<<x>> RED\n}\nleft to right "
       "direction\n"
       "title\n x --> y\nend title\n/' x --> y\n'/\n' x --> y\n<style>\nx { y }\n</style>\n"
       "state \"Long\" as a <<x>> #red;line:blue : prose\nnote \"n\" as N\nN .. a\n"
       "legend right\nx\nendlegend\na --> title : //x// /' y '/\nnote on link\nx\nend note",
       "a|x|title"},
      {"state A.a\n[*] --> A\nA --> b : x\nb --> A.a : y", "a|x|b; b|y|a"},
      {"[*] --> a\na : on tick [due] / poll()\na : entry / beep\na : do / wait",
       "a|tick{due}=>poll()|a"},
      {"stateDiagram-v2\n%% Mermaid's\ndirection LR\n[*] --> a\na --> b : x", "a|x|b"},
      {"[*] --> a\n!include more.puml", "!!include may change the diagram"},
      {"!define MAX 3\n[*] --> a\na --> a : x [n < MAX]", "!the macro 'MAX'"},
      {"[*] --> a\na : tick / defer", "!a deferred event"},
      {"[*] --> a\na : 1. tick / n++", "!by their numbers"},
      {"[*] --> a\nremove a", "!is no state, arrow or description"},
      {"[*] --> a\na --> a[H]", "!no states inside"},
  };
  EXPECT_PLANTUML(cases);
}

static void a_history_is_a_counter(void **state) {
  static const char *const cases[][2] = {
      {"state A {\n[*] --> a\na --> b : x\n}\n[*] --> A\nA --> z : off\nz --> A[H] : on",
       "a|x|b; a|off/\"history of A\" = 1|z; b|off/\"history of A\" = 2|z; "
       "z|on[\"history of A\" = 1]|a; z|on[\"history of A\" = 2]|b"},
  };
  EXPECT_PLANTUML(cases);
}

static void scxml_runs_each_event_to_completion(void **state) {
  static const char *const cases[][2] = {
      {"<state id='a'><transition event='k.1' target='b'/><transition event='k.* j' "
       "target='c'/></state>"
       "<state id='b'><transition event='*' cond=\"_event.name != 'j'\" target='c'/></state><final "
       "id='c'/>",
       "a|k.1|b; a|k|c; a|j|c; b|k.1|c; b|k|c; b|*|c; exit c"},
      {"<state id='a'><x:layout/><transition event='go' target='b'><send event='next'/><raise "
       "event='now'/>"
       "<send event='beep'/><send event='late' delay='1s'/></transition></state>"
       "<state id='b'><transition event='next' target='a'/><transition event='now' "
       "target='c'/></state>"
       "<state id='c'><transition event='next' target='d'/></state>"
       "<state id='d'><transition event='late' target='a'/></state>",
       "a|go=>beep|d; d|late|a"},
      {"<datamodel><data id='n' expr='0'/></datamodel><state id='a'><transition event='x'>"
       "<if cond='n === 0'><assign location='n' expr='5'/><else/><assign location='n' expr='n - "
       "1'/></if>"
       "</transition><transition cond='n == 1' target='b'/></state><state id='b'/>",
       "a|x[n = 0]/n = 5|a; a|x[n != 0 and n - 1 = 1]/n = n - 1|b; a|x[n != 0 and n - 1 != 1]/n = "
       "n - 1|a"},
      {"<parallel id='p'><state id='l'><state id='a'><transition event='x' "
       "target='b'/></state><state id='b'/>"
       "</state><state id='r'><transition cond=\"In('b')\" target='z'/></state></parallel><state "
       "id='z'/>",
       "a + r|x|z"},
      {"<state id='a'><transition target='b'/></state><state id='b'/>", "(start)|to b|b"},
      {"<state id='a'><transition event='x' cond='_event.data.n &gt; 1' target='a'/></state>",
       "a|x{_event.data.n > 1}|a"},
      {"<datamodel><data id='n' expr='0'/></datamodel><script>function f() { n++ }</script>"
       "<state id='a'><transition event='x' cond='n'/></state>",
       "!'n' cannot be followed"},
      {"<state id='a'/>", "(start)|to a|a"},
      {"<state id='a'><transition event='*' cond=\"_event.name == 'go'\" target='b'/></state>"
       "<state id='b'/>",
       "a|go|b"},
      {"<state id='a'><transition event='x'><invoke src='s'/><foreach array='v' item='i'>"
       "<if cond='i == f(_event.name)'><log/></if></foreach></transition></state>",
       "a|x|a"},
      {"<state id='a'><transition cond='!idle()' target='b'/><transition event='x'/></state>"
       "<state id='b'/>",
       "(start)|to a{idle()}|a; (start)|to b{not idle()}|b; a|x|a"},
      {"<state id='a'><transition target='a'/></state>", "!goes on by itself"},
      {"<state id='a'><onentry><send eventexpr='f()'/></onentry></state>",
       "!works out the name of an event"},
      {"<state id='a'><transition target='aa'/></state>", "!no state has the id 'aa'"},
      {"<state id='a'><transition event='x' target='a b'/></state><state id='b'/>",
       "!two states of"},
      {"<state id='a' initial='b'/><state id='b'/>", "!is not inside"},
      {"<state id='a'><transitoin/></state>", "!SCXML has no <transitoin>"},
  };
  EXPECT_SCXML(cases);
}

static void markdown_may_hold_several_diagrams(void **state) {
  harness *bench = *state;
  const char *page =
      "# x\n```mermaid\npie\n```\n````text\n```mermaid\nstateDiagram\nx --> y\n```\n````\n"
      "  ~~~ mermaid\n  stateDiagram\n  a --> b\n  ~~~\n```plantuml\n[*] --> c\nc --> d\n```\n";
  assert_ok(harness_load(bench, "README.md", page));
  assert_string_equal(outline_of(bench), "a|to b|b");
  assert_contains(harness_messages(bench), "--diagram 2");
  harness_set(bench, "diagram=2");
  assert_ok(harness_load(bench, "README.md", page));
  assert_string_equal(outline_of(bench), "c|to d|d");
  assert_int_equal(bench->model->machine.transitions.items[0].where.line, 17);
  const char *document = harness_call(bench, "format=xml", cm_convert);
  harness_set(bench, "diagram=1");
  assert_ok(harness_load(bench, "m.xml", document));
  assert_string_equal(outline_of(bench), "c|to d|d");
}

static void start_may_name_any_state_of_the_diagram(void **state) {
  harness *bench = *state;
  harness_set(bench, "start=B");
  assert_ok(harness_load(
      bench, "m.mmd",
      "stateDiagram\n[*] --> a : / n = 4\nstate B {\n[*] --> b\nb --> c : x [n = 4]\n}\n"));
  assert_string_equal(harness_generate(bench, "format=csv"), "id,step,from,action,to\n1,1,b,x,c\n");
}

static void too_many_combinations_are_refused(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  buffer_text(&text, "stateDiagram\n");
  for (int region = 0; region < 40; region++)
    buffer_format(&text, "[*] --> a%d\na%d --> b%d : e%d\n--\n", region, region, region, region);
  assert_int_equal(harness_load(bench, "m.mmd", buffer_string(&text)), CM_OVER_LIMIT);
  assert_contains(harness_messages(bench), "test its parts apart");
}

static void mermaid_that_is_written_reads_back(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(
      bench, "m.fsm",
      "counter n = 3\ncounter on = false\nentry \"log in\"\nexit note\n"
      "\"log in\" -> b: \"a/b [c]; <i>#1; %% 中\" [n < 5 or on] when \"x [0] or y\" / n = n + 1\n"
      "b -> note: \"say \\\"hi\\\"\" => \"ok: yes\" / on = n > 4\n"));
  const char *before = outline_of(bench);
  assert_ok(harness_load(bench, "m.md", harness_call(bench, "format=markdown", cm_convert)));
  assert_string_equal(harness_messages(bench), "");
  assert_int_equal(bench->model->machine.counters.items[0].initial, 3);
  assert_string_equal(outline_of(bench), before);
}

static void a_group_yields_to_what_is_within_it(void **state) {
  static const char *const cases[][2] = {
      {"state g: a, b\ng -> z: x\nb -> a: x\nz -> g: y\nexit g",
       "a|x|z; b|x|a; z|y|a; exit a; exit b"},
      {"state g: h, c\nstate h: a, b\ng -> z: x [n < 9]\nh -> c: x [n = 1]\nb -> a: x when ready",
       "a|x[n < 9 and n != 1]|z; b|x[n < 9 and n != 1]{not ready}|z; c|x[n < 9]|z; a|x[n = 1]|c; "
       "b|x[n = 1]{not ready}|c; b|x{ready}|a"},
      {"state g: a, b\nstate h: b, c\ng -> z: x\nh -> z: y", "a|x|z; b|x|z; b|y|z; c|y|z"},
      {"state g: h\nstate h: g", "!is within itself"},
      {"state -> state: state", "state|state|state"},
  };
  expect_readings(*state, "m.fsm", "counter n = 0\n", "\n", cases, COUNT_OF(cases));
}

static void a_range_is_sampled_on_both_sides_of_its_guards(void **state) {
  harness *bench = *state;
  static const char *const cases[][3] = {
      {"0..100", "x <= 50", "0, 50, 51, 100"},
      {"-9..9", "0 > x or x = 5", "-9, -1, 0, 4, 5, 6, 9"},
      {"0..100", "x + x - 3 >= 10", "0, 6, 7, 100"},
      {"0.00..9.99", "x > 2.5 or x = 7", "0.00, 2.50, 2.51, 6.99, 7.00, 7.01, 9.99"},
      {"0..1000", "x <= funds", "0, 70, 71, 1000"},
      {"1..3", "x <= funds", "1, 2, 3"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_ok(harness_load(bench, "m.fsm",
                           text_format(bench->arena,
                                       "variable x: %s\ncounter funds = 70\na -> b: go [%s]\n",
                                       cases[i][0], cases[i][1])));
    buffer values = {.arena = bench->arena};
    put_fsm_names(&values, &bench->model->machine.variables.items[0].values);
    assert_string_equal(buffer_string(&values), cases[i][2]);
  }
}

static void a_kept_test_may_have_any_value_of_a_range(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm", "variable x: 0..100\nentry a\na -> b: go [x > 50]\n"));
  const char *path = harness_file(bench, "s.csv", "id,action,x\n1,go,77\n2,go,33\n");
  assert_string_equal(
      harness_generate(bench, text_format(bench->arena, "format=csv keep=%s", path)),
      "id,step,from,action,to,x\n1,1,a,go,b,77\n3,1,a,go,b,51\n4,1,a,go,b,100\n");
}

static void a_guard_on_what_tests_set_is_a_condition(void **state) {
  harness *bench = *state;
  const char *model =
      "{\"models\": [{\"startElementId\": \"a\", \"actions\": [\"n = 0; ok = false\"],"
      "\"vertices\": [{\"id\": \"a\"}, {\"id\": \"b\"}], \"edges\": [{\"id\": \"e\", \"name\": "
      "\"go\","
      "\"sourceVertexId\": \"a\", \"targetVertexId\": \"b\", \"guard\": \"ok && n < 1\"}]}]}";
  assert_ok(harness_load(bench, "m.json", model));
  assert_int_equal(cm_check(bench->handle, bench->model), CM_INVALID);
  assert_contains(harness_messages(bench), "--set-by-test");
  harness_set(bench, "set-by-test=ok");
  assert_ok(harness_load(bench, "m.json", model));
  assert_string_equal(outline_of(bench), "a|go[n < 1]{ok}|b");
  assert_contains(harness_generate(bench, "format=altwalker"),
                  "\"properties\":{\"condition\":\"ok\"}");
  assert_ok(harness_load(bench, "m.scxml",
                         "<scxml><datamodel><data id='ok' expr='false'/></datamodel>"
                         "<state id='a'><transition event='x' cond='ok'/></state></scxml>"));
  assert_string_equal(outline_of(bench), "a|x{ok}|a");
  harness_set(bench, "set-by-test=okay");
  assert_int_equal(harness_load(bench, "m.json", model), CM_INVALID);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(a_label_has_an_event_a_guard_and_an_action),
      HARNESS_TEST(a_slash_gives_an_output_only_on_evidence),
      HARNESS_TEST(a_label_lists_events_only_on_evidence),
      HARNESS_TEST(no_case_needs_what_cannot_be_brought_about),
      HARNESS_TEST(names_are_not_taken_for_syntax),
      HARNESS_TEST(scxml_is_read_as_editors_save_it),
      HARNESS_TEST(a_name_is_followed_if_the_diagram_works_it_out),
      HARNESS_TEST(starts_and_ends_are_steps_only_if_they_have_labels),
      HARNESS_TEST(a_state_with_an_end_inside_is_left_when_it_gets_there),
      HARNESS_TEST(a_choice_sees_the_updates_before_it),
      HARNESS_TEST(the_branches_of_a_fork_run_side_by_side),
      HARNESS_TEST(mermaid_passes_over_styling_and_notes),
      HARNESS_TEST(plantuml_has_many_arrows_and_much_styling),
      HARNESS_TEST(a_history_is_a_counter),
      HARNESS_TEST(scxml_runs_each_event_to_completion),
      HARNESS_TEST(markdown_may_hold_several_diagrams),
      HARNESS_TEST(start_may_name_any_state_of_the_diagram),
      HARNESS_TEST(too_many_combinations_are_refused),
      HARNESS_TEST(mermaid_that_is_written_reads_back),
      HARNESS_TEST(a_group_yields_to_what_is_within_it),
      HARNESS_TEST(a_range_is_sampled_on_both_sides_of_its_guards),
      HARNESS_TEST(a_kept_test_may_have_any_value_of_a_range),
      HARNESS_TEST(a_guard_on_what_tests_set_is_a_condition),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
