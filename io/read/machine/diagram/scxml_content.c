/* SCXML's executable content and data. */
#include "io/read/machine/diagram/scxml.h"

#include "base/limits.h"

static location place_of(const scxml_reader *in, const xmlNode *element) {
  return xml_location(in->file, element);
}

cm_status scxml_read_condition(scxml_reader *in, const xmlNode *element,
                               const chart_guard **guard) {
  const char *typed = xml_attribute(element, "cond");
  *guard = NULL;
  if (!typed || !slice_trim(slice_of(typed)).size)
    return CM_OK;
  buffer text = {.arena = in->scratch};
  for (slice rest = slice_trim(slice_of(typed)), word; slice_split(&rest, ' ', &word);)
    buffer_format(&text, "%s%.*s", text.size && word.size ? " " : "", SLICE_ARGS(word));
  NEED(buffer_string(&text));
  TRY(formulas_add_opaque(in->formulas, text.bytes, place_of(in, element), CHANGES_ASSIGNED));
  /* A loop's body is only searched for events, so it does not matter which branch is taken. */
  return in->loops ? CM_OK
                   : formulas_add_guard(in->formulas, text.bytes, place_of(in, element), guard);
}

static cm_status read_script(scxml_reader *in, const xmlNode *element, chart_action *action) {
  const char *code = xml_text(in->scratch, element);
  NEED(code);
  if (xml_attribute(element, "src"))
    formulas_lose_all(in->formulas, place_of(in, element));
  return formulas_add_script(in->formulas, code, place_of(in, element), action);
}

/* No name in the element, or within it, can be followed. */
static cm_status lose_names(scxml_reader *in, const xmlNode *element) {
  static const char *const attributes[] = {"location", "item", "index", "idlocation", "namelist"};
  location where = place_of(in, element);
  for (size_t i = 0; i < COUNT_OF(attributes); i++)
    if (xml_attribute(element, attributes[i]))
      TRY(formulas_add_opaque(in->formulas, xml_attribute(element, attributes[i]), where,
                              CHANGES_NAMED));
  if (xml_is(element, "script"))
    return read_script(in, element, &(chart_action){0});
  FOR_ELEMENTS(each, in, element)
  TRY(lose_names(in, each));
  return CM_OK;
}

static cm_status add_opaque(scxml_reader *in, chart_actions *actions, chart_action **added) {
  return statechart_add_action(&in->chart, actions, (chart_action){.kind = ACTION_OPAQUE}, added);
}

static cm_status read_assignment(scxml_reader *in, const xmlNode *element, bool declares,
                                 chart_actions *actions) {
  data_assignment read = {xml_attribute(element, declares ? "id" : "location"),
                          xml_attribute(element, "expr"), place_of(in, element), declares};
  chart_action *action;
  if (!read.target && !(read.target = xml_attribute(element, "name")))
    return invalid(in->job, read.where, "this <%s> needs the attribute '%s'",
                   (const char *)element->name, declares ? "id" : "location");
  if (!read.value)
    NEED(read.value = xml_text(in->scratch, element));
  TRY(add_opaque(in, actions, &action));
  return formulas_add_assignment(in->formulas, read, action);
}

/* ---- Events -------------------------------------------------------------------------------- */

static cm_status add_event(scxml_reader *in, const char *name, chart_action_kind kind,
                           chart_actions *actions) {
  chart_action action = {.kind = kind};
  if (kind == ACTION_OUTPUT) {
    NEED(action.text = text_copy(in->chart.arena, slice_of(name)));
  } else {
    TRY(statechart_event(&in->chart, name, &action.index));
    /* An event that is only passed on must first have come from outside. */
    in->chart.events.items[action.index].internal |= !scxml_echoes(in, name);
  }
  return statechart_add_action(&in->chart, actions, action, NULL);
}

/* As for "out." + name, where nothing listens to what starts with out. */
static bool goes_unheard(const scxml_reader *in, const char *expression) {
  slice text = slice_trim(slice_of(expression)), head;
  if (!text.size || !strchr("'\"", *text.start) ||
      map_find(&in->descriptors, slice_of("*")) != NO_INDEX)
    return false;
  slice literal = {text.start + 1, strcspn(text.start + 1, "'\"")};
  if (!memchr(literal.start, '.', literal.size) || !slice_split(&literal, '.', &head))
    return false;
  for (size_t e = 0; e < in->chart.events.count; e++) {
    const char *name = in->chart.events.items[e].name;
    if (!strncmp(name, head.start, head.size) && (!name[head.size] || name[head.size] == '.'))
      return false;
  }
  return true;
}

/* An event that comes after a delay is an action of the test, as any other from outside is. */
static cm_status read_send(scxml_reader *in, const xmlNode *element, chart_actions *actions) {
  const char *event = xml_attribute(element, "event"), *target = xml_attribute(element, "target");
  const char *delay = xml_attribute(element, "delay"), *type = xml_attribute(element, "type");
  const char *computed = xml_attribute(element, "eventexpr");
  bool internal = target && (!strcmp(target, "#_internal") || !strcmp(target, "_internal"));
  bool outward = (target && *target && !internal) || xml_attribute(element, "targetexpr") ||
                 (type && !strcasestr(type, "scxml"));
  if (xml_attribute(element, "idlocation"))
    TRY(formulas_add_opaque(in->formulas, xml_attribute(element, "idlocation"),
                            place_of(in, element), CHANGES_NAMED));
  if (xml_attribute(element, "delayexpr") || (delay && strpbrk(delay, "123456789")))
    return CM_OK;
  if (event)
    return add_event(in, event,
                     outward || !scxml_listens_to(in, slice_of(event)) ? ACTION_OUTPUT
                     : internal                                        ? ACTION_RAISE
                                                                       : ACTION_SEND,
                     actions);
  if (!computed || outward || goes_unheard(in, computed))
    return computed ? add_event(in, computed, ACTION_OUTPUT, actions) : CM_OK;
  return invalid(in->job, place_of(in, element),
                 "this <send> works out the name of an event for the machine itself, which cannot "
                 "be followed; give it an 'event', or a 'target'");
}

/* ---- Blocks -------------------------------------------------------------------------------- */

static bool causes_events(const chart_actions *actions) {
  for (const chart_action *each = actions->first; each; each = each->next)
    if (each->kind == ACTION_RAISE || each->kind == ACTION_SEND || causes_events(&each->then) ||
        causes_events(&each->otherwise))
      return true;
  return false;
}

static cm_status read_loop(scxml_reader *in, const xmlNode *element, chart_actions *actions) {
  chart_actions body = {0};
  in->loops++;
  TRY(scxml_read_content(in, element, &body));
  in->loops--;
  if (causes_events(&body))
    return invalid(in->job, place_of(in, element),
                   "the events that a <foreach> causes cannot be counted; raise them outside it");
  TRY(lose_names(in, element));
  return add_opaque(in, actions, NULL);
}

static cm_status read_action(scxml_reader *in, const xmlNode *element, size_t depth,
                             chart_actions *actions);

static cm_status read_branches(scxml_reader *in, const xmlNode *element, size_t depth,
                               chart_actions *actions) {
  chart_action *branch;
  TRY(statechart_add_action(&in->chart, actions, (chart_action){.kind = ACTION_IF}, &branch));
  TRY(scxml_read_condition(in, element, &branch->guard));
  actions = &branch->then;
  FOR_ELEMENTS(each, in, element) {
    if (xml_is(each, "else")) {
      actions = &branch->otherwise;
    } else if (!xml_is(each, "elseif")) {
      TRY(read_action(in, each, depth + 1, actions));
    } else if (++depth > LIMIT_NESTING) {
      return refuse(in->job, place_of(in, each), "an <if> has at most %d branches; split it",
                    LIMIT_NESTING);
    } else {
      TRY(statechart_add_action(&in->chart, &branch->otherwise, (chart_action){.kind = ACTION_IF},
                                &branch));
      TRY(scxml_read_condition(in, each, &branch->guard));
      actions = &branch->then;
    }
  }
  return CM_OK;
}

static cm_status read_action(scxml_reader *in, const xmlNode *element, size_t depth,
                             chart_actions *actions) {
  const char *event = xml_attribute(element, "event");
  if (xml_is(element, "assign"))
    return read_assignment(in, element, false, actions);
  if (xml_is(element, "raise") && event)
    return add_event(in, event, ACTION_RAISE, actions);
  if (xml_is(element, "send"))
    return read_send(in, element, actions);
  if (xml_is(element, "if"))
    return read_branches(in, element, depth, actions);
  if (xml_is(element, "foreach"))
    return read_loop(in, element, actions);
  if (xml_is(element, "script")) {
    chart_action *action;
    TRY(add_opaque(in, actions, &action));
    return read_script(in, element, action);
  }
  if (xml_is(element, "invoke")) /* where some interpreters of the drafts had it */
    return scxml_read_data(in, element);
  if (xml_is(element, "log") || xml_is(element, "cancel") ||
      (xml_is(element, "raise") && !element->properties)) /* as Qt Creator leaves it */
    return CM_OK;
  return invalid(in->job, place_of(in, element), "<%s> is no action of SCXML in this form",
                 (const char *)element->name);
}

cm_status scxml_read_content(scxml_reader *in, const xmlNode *parent, chart_actions *actions) {
  for (const xmlNode *each = xml_child(parent, NULL); each; each = xml_next(each, NULL)) {
    if (scxml_element_from(in, each) == each)
      TRY(read_action(in, each, 0, actions));
    else if (!strcasestr((const char *)each->name, "editor") && !xml_is(each, "layout"))
      warn(in->job, "unknown-action", place_of(in, each),
           "<%s> is an action of some other tool; it is taken to change no data and raise no event",
           (const char *)each->name);
  }
  return CM_OK;
}

/* What is invoked is outside the machine, and tests send its events. */
cm_status scxml_read_data(scxml_reader *in, const xmlNode *element) {
  const char *binding = xml_attribute(in->root, "binding");
  if (xml_is(element, "script"))
    return lose_names(in, element);
  if (xml_is(element, "invoke")) {
    FOR_ELEMENTS(each, in, element)
    if (xml_is(each, "finalize"))
      TRY(lose_names(in, each));
    note(in->job, "invoked-service", place_of(in, element),
         "what this <invoke> starts is not tested; the events that it sends are actions of the "
         "tests");
    return CM_OK;
  }
  FOR_ELEMENTS(each, in, element) {
    TRY(read_assignment(in, each, true, &in->chart.on_start));
    if (binding && !strcmp(binding, "late") && element->parent != in->root &&
        xml_attribute(each, "id"))
      TRY(formulas_add_opaque(in->formulas, xml_attribute(each, "id"), place_of(in, each),
                              CHANGES_NAMED));
  }
  return CM_OK;
}
