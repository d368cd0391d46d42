/** A target's values are its fields as the API names them, with `steps` by word. Any may be left out. */
import { gettext } from "../messages.js";

export function merge(values, changes) {
  return { ...values, ...changes, steps: { ...values.steps, ...changes?.steps } };
}

/** The part of `values` that is not the same in `other`. */
export function difference(values, other) {
  const differs = (from) => ([name, value]) => JSON.stringify(value) !== JSON.stringify(from?.[name]);
  const { steps = {}, ...fields } = values;
  const found = Object.fromEntries(Object.entries(fields).filter(differs(other)));
  const words = Object.entries(steps ?? {}).filter(differs(other.steps));
  if (words.length) found.steps = Object.fromEntries(words);
  return found;
}

/** What `values` has for the fields and words that `pattern` has. */
export function pick(values, pattern) {
  const only = (from, names) => Object.fromEntries(Object.entries(from).filter(([name]) => name in names));
  return { ...only(values, pattern), steps: only(values.steps, pattern.steps ?? {}) };
}

export function isEmpty(values) {
  return Object.keys(values).length === 0;
}

const PURPOSES = { grading: gettext("neither practice nor a check"), practice: gettext("practice"), check: gettext("a check") };
const NAME_LIST = new Intl.ListFormat(document.documentElement.lang);
const PHRASES = {
  steps: (steps) => (steps ? Object.entries(steps).map(describeStep) : gettext("skipped")),
  is_flagged: (isFlagged) => (isFlagged ? gettext("flagged") : gettext("not flagged")),
  is_excluded: (isExcluded) => (isExcluded ? gettext("excluded") : gettext("not excluded")),
  purpose: (purpose) => PURPOSES[purpose],
  comment: (comment) => (comment ? `“${comment}”` : gettext("no comment")),
  flagged_by: (names) => (names.length ? gettext("flagged by %(names)s", { names: NAME_LIST.format(names) }) : gettext("flagged by nobody")),
};

function describeStep([word, step]) {
  return step === null ? gettext("%(word)s with no step", { word }) : `${word} ${step}`;
}

export function describe(values) {
  const phrases = Object.entries(PHRASES).flatMap(([name, phrase]) => (name in values ? phrase(values[name]) : []));
  return phrases.join(" · ") || gettext("no change");
}
