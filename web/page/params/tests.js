// A parameter model's suite.
import { classes, h } from '../base/dom.js';
import { t } from '../base/language.js';
import { suiteTable, suiteView } from '../results/suite.js';
import { modelOf } from '../state/model.js';

export function paramsTests() {
  return suiteView((tests) => {
    const names = modelOf('params').outline.parameters.map(({ name }) => name);
    const heads = names.map((name) => h('th', {}, name));
    return suiteTable(tests, heads, ({ values = {}, negative }) =>
      names.map((name) => {
        const rejected = name === negative;
        const title = rejected ? t('The system must reject this value.') : undefined;
        return h(
          'td',
          { class: classes({ value: true, negative: rejected }), title },
          values[name],
        );
      }),
    );
  });
}
