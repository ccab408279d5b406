// Changing whole statements of a model's text, and leaving every other character as it is.

/**
 * @import {Statement} from '../shapes.js'
 * @typedef {{start: number, end: number, text: string}} Splice
 */

/** @param {string} line */
const isComment = (line) => /^\s*[#＃]/.test(line);

/** A text, addressed by the lines and columns of its outline. */
export class Lines {
  /**
   * @param {string} text
   * @param {string[]} [classes] of each line's characters, as the outline has them
   */
  constructor(text, classes = []) {
    this.text = text;
    this.classes = classes;
    this.lines = text.split('\n');
    let next = 0;
    this.starts = this.lines.map((line) => (next += line.length + 1) - line.length - 1);
  }

  /**
   * @param {number} line
   * @param {number} [column] in characters, which a JavaScript string does not count in
   */
  offset(line, column = 1) {
    const before = [...(this.lines[line - 1] ?? '')].slice(0, Math.max(0, column - 1));
    return (this.starts[line - 1] ?? this.text.length) + before.join('').length;
  }

  /**
   * The comment that ends a line, with the space before it; or "".
   * @param {number} line
   */
  commentOf(line) {
    const at = this.classes[line - 1]?.indexOf('c') ?? -1;
    if (at < 0) return '';
    const content = this.lines[line - 1];
    return content.slice([...content].slice(0, at).join('').trimEnd().length);
  }

  /**
   * @param {Statement} statement
   * @returns {{start: number, end: number}}
   */
  span({ line, column, endLine, endColumn, lastLine }) {
    if (lastLine) return { ...this.span({ line }), end: this.span({ line: lastLine }).end };
    if (endLine) return { start: this.offset(line, column), end: this.offset(endLine, endColumn) };
    const [start, content] = [this.starts[line - 1], this.lines[line - 1]];
    const end = start + content.length - this.commentOf(line).length;
    return { start: Math.min(end, start + content.search(/\S|$/)), end };
  }

  /** @param {Statement} statement */
  textOf(statement) {
    const { start, end } = this.span(statement);
    return this.text.slice(start, end);
  }

  /**
   * Comments stay: at the end of the line where they can, and otherwise above.
   * @param {Statement} statement
   * @param {string} text
   * @param {boolean} [endsInProse] which a comment after it would become a part of
   * @returns {Splice}
   */
  replace(statement, text, endsInProse = false) {
    const span = this.span(statement);
    const inner = this.textOf(statement).split('\n');
    const above = statement.lastLine
      ? inner
          .slice(0, -1)
          .map((_, at) => this.commentOf(statement.line + at).trim())
          .filter(Boolean)
      : inner.slice(1).filter(isComment);
    if (above.length > 0 && this.text.slice(this.offset(statement.line), span.start).trim())
      above.unshift('');
    const { before, after } = statement.shared ?? {};
    const written = [before, text, after].filter(Boolean).join('\n');
    const comment = statement.endLine ? '' : this.commentOf(statement.lastLine ?? statement.line);
    if (comment && endsInProse && !after) {
      above.push(comment.trim());
      span.end += comment.length;
    }
    return { ...span, text: [...above, written].join('\n') };
  }

  /**
   * Takes the statement's line too, unless another statement is on it.
   * @param {Statement} statement
   * @returns {Splice}
   */
  remove(statement) {
    if (statement.shared) return { ...this.span(statement), text: statement.shared.rest };
    const start = this.offset(statement.line);
    const end = this.offset(statement.endLine ?? statement.lastLine ?? statement.line, Infinity);
    if (!statement.endLine) return { start, end: end + 1, text: '' };
    const splice = this.replace(statement, '');
    const rest = this.text.slice(start, splice.start) + this.text.slice(splice.end, end);
    return rest.trim() ? splice : { start, end: end + 1, text: splice.text };
  }

  /**
   * Removes a statement that has a line to itself, but not the comment that ends that line.
   * @param {Statement} statement
   * @returns {Splice}
   */
  leaveComment(statement) {
    const comment = this.commentOf(statement.line).trim();
    return { ...this.remove(statement), text: comment && `${comment}\n` };
  }

  /**
   * @param {Statement} statement
   * @param {(text: string) => string} change
   * @returns {Splice}
   */
  change(statement, change) {
    return { ...this.span(statement), text: change(this.textOf(statement)) };
  }

  /**
   * Puts a statement after the others of its group, or where that group belongs.
   * @param {Statement[][]} groups in the order in which a tidy file has them
   * @param {Statement[]} own one of them
   * @param {string} text
   * @returns {Splice}
   */
  insert(groups, own, text) {
    const index = groups.indexOf(own);
    const after = (own.length > 0 ? own : groups.slice(0, index).flat()).reduce(
      (last, { line, endLine, lastLine }) => Math.max(last, endLine ?? lastLine ?? line),
      0,
    );
    if (after > 0) {
      const at = this.offset(after, Infinity);
      return { start: at, end: at, text: (own.length > 0 ? '\n' : '\n\n') + text };
    }
    const before = groups.flat().reduce((first, { line }) => Math.min(first, line), Infinity);
    if (before === Infinity) return this.append(text);
    let top = before;
    while (top > 1 && isComment(this.lines[top - 2])) top--;
    // Comments right above a statement belong to it, unless they open the file.
    const at = this.offset(top > 1 ? top : before);
    return { start: at, end: at, text: `${text}\n\n` };
  }

  /**
   * @param {string} text
   * @returns {Splice}
   */
  append(text) {
    const end = this.text.length;
    const gap = end === 0 || this.text.endsWith('\n\n') ? 0 : this.text.endsWith('\n') ? 1 : 2;
    return { start: end, end, text: `${'\n'.repeat(gap)}${text}\n` };
  }

  /**
   * The text after these splices, which do not overlap.
   * @param {Splice[]} splices
   */
  apply(...splices) {
    let [result, copied] = ['', 0];
    for (const { start, end, text } of splices.toSorted((a, b) => a.start - b.start)) {
      result += this.text.slice(copied, start) + text;
      copied = Math.max(copied, end);
    }
    return result + this.text.slice(copied);
  }
}

/** @param {import('../state/model.js').Model} model */
export const linesOf = ({ source, outline }) => new Lines(source.text, outline.classes);
