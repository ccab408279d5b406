// Kept suites, changes and the trace in Simplified Chinese, by their English text.

/** @type {Record<string, string>} */
export const chineseResults = {
  'The workbench takes up to {0} MiB of a model and its kept tests.':
    '工作台最多处理 {0} MiB 的模型及其保留的用例。',
  'these tests': '这些用例',
  '{0} kept': '保留 {0}',
  '{0} added': '新增 {0}',
  '{0} corrected': '修正 {0}',
  '{0} dropped': '移除 {0}',
  'Keep these tests': '保留这些用例',
  'They keep their ids as the model changes, and only what is missing is added.':
    '模型变化时它们的编号不变，只补充缺少的用例。',
  'Open tests': '打开测试集',
  'Keeping {0}': '正在保留 {0}',
  'Accept the changes': '接受变更',
  'Stop keeping': '不再保留',
  'and {0} more': '另有 {0} 个',
  'Keep or open a suite to see which of its tests a change touches.':
    '保留或打开一个测试集，即可看到修改影响了其中哪些用例。',
  'Every kept test still holds, and none had to be added.': '保留的用例全部有效，无需新增。',
  Changes: '变更',
  Added: '新增',
  Corrected: '已修正',
  Dropped: '已移除',
  'by {0}': '依据 {0}',
  when: '当',
  'or when': '或当',
  'only when': '仅当',
  always: '总是',
  example: '示例',
  saved: '已保存的',
  now: '现在',
  'The text has changed, but it is proven to behave as the saved one.':
    '文本有改动，但已证明其行为与保存的模型相同。',
  'Combinations lost: {0}. Gained: {1}.': '减少的组合：{0}；增加的组合：{1}。',
  'There may be more differences.': '可能还有其他差异。',
  'The kept tests': '保留的用例',
  'Against the saved model': '与保存的模型相比',
  'The model is as it was saved.': '模型自保存后没有改动。',
  'Show test {0}': '查看用例 {0}',
  Trace: '追溯',
  Requirement: '需求',
  Requirements: '需求',
  Conditions: '条件',
  Remark: '备注',
  Lines: '行',
  Pair: '独立影响对',
  'Fails in': '不成立于',
  'Holds in': '成立于',
  'no test': '没有用例',
  'no pair': '没有独立影响对',
  'Tests, or a model?': '测试集还是模型？',
  '{0} can be read as tests of the open model, or as a model of its own.':
    '{0} 既可以作为当前模型的测试集，也可以作为独立的模型读取。',
  '{0} looks like a suite, but not of the open model: {1}': '{0} 像是测试集，但不属于当前模型：{1}',
  '{0} looks like a suite. To keep its tests, open their model first.':
    '{0} 像是测试集。要保留其中的用例，请先打开对应的模型。',
  'Open as a model': '作为模型打开',
  'Open as tests': '作为测试集打开',
  'Leave conflicts untested': '不测试冲突的输入',
  'The suite stops at the limit of {0}, and may fall short of the strategy’s promise.':
    '测试集在上限 {0} 处截止，可能达不到该策略的保证。',
  'The ticked test|The {0} ticked tests': '勾选的 {0} 个用例',
  'They are in no file yet. Save writes them to your downloads.':
    '它们还没有存入任何文件。点击“保存”会将其存入下载目录。',
  'Drop the kept tests?': '放弃保留的用例？',
  'Drop them': '放弃',
  'The kept tests are in no file yet.': '保留的用例还没有存入任何文件。',
  'The kept tests are in {0}, among your downloads.': '保留的用例已存入下载目录中的 {0}。',
  'This format cannot hold GraphWalker’s ids, layout and division into models.':
    '该格式无法保存 GraphWalker 的 id、布局和模型划分。',
  'This format cannot hold requirement tags, nor blocked elements.':
    '该格式无法保存需求标签和被屏蔽的元素。',
  'This format cannot hold the document’s generated tests.': '该格式无法保存文档中生成的用例。',
  'This format cannot hold your own columns, such as “{0}”. CSV and XLSX can.':
    '该格式无法保存您自己添加的列，例如“{0}”。CSV 和 XLSX 可以。',
  'All tests': '全部用例',
  'no value fits': '没有符合的取值',
  'A rule for every combination of causes and comparisons. Below them, values that fit.':
    '原因与比较的每种组合各一条规则，其下是符合的取值。',
};
