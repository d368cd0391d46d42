/** Draws the screen. */
import { gettext } from "../messages.js";
import { byId, element } from "./elements.js";

export const settings = byId("screen").dataset;

const stepButtons = [...document.querySelectorAll(".scale [data-key]")];
/** The study's steps by key, each with its `heading`, `detail` and `tier`. */
export const scale = Object.fromEntries(stepButtons.map(({ dataset }) => [dataset.key, dataset]));

export function badge(step, extra = "") {
  const node = element("span", `step ${extra}`, step ?? "");
  if (step in scale) node.dataset.tier = scale[step].tier;
  return node;
}

export function verdict(step, extra = "", { heading = "", detail = "" } = scale[step] ?? {}) {
  const words = element("span", "", element("b", "", heading), " ", element("small", "", detail));
  return element("span", `verdict ${extra}`, badge(step, extra), words);
}

export function setText(id, text) {
  // Setting the same text again would have a screen reader repeat it.
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** Each answer from the server draws the screen again. Replacing what is the same would drop a click or a selection. */
function setChildren(id, nodes) {
  const shown = byId(id).children;
  const isSame = nodes.length === shown.length && nodes.every((node, index) => node.isEqualNode(shown[index]));
  if (!isSame) byId(id).replaceChildren(...nodes);
}

function line(text, ...rest) {
  const node = element("div", "line", Object.assign(element("span", "candidate", text), { lang: settings.language }), ...rest);
  node.role = "option";
  return node;
}

function candidateLine(target, row, tray) {
  const step = tray.stepOf(target, row);
  const isOwn = target.values.steps[row.word] !== null;
  const shown = verdict(step, isOwn ? "" : "proposed");
  if (!isOwn && step !== null) shown.prepend(element("span", "hidden-label", `${gettext("proposed:")} `));
  return line(row.text, element("span", "evidence", ...tray.evidence(row, target)), shown);
}

function settledLine({ text, reason }) {
  const heading = gettext("%(step)s (by rule)", { step: scale[0].heading });
  const node = line(text, element("span", "evidence", reason), verdict(0, "", { heading }));
  node.ariaDisabled = true;
  return node;
}

export function drawTarget(target, cursor, tray) {
  const { values } = target;
  for (const part of ["before", "after", "word", "analysis"]) setText(part, target[part]);
  setText("target", target.word);
  const lines = target.rows.map((row) => candidateLine(target, row, tray));
  for (const [index, node] of lines.entries()) {
    Object.assign(node, { id: `row-${index}`, ariaSelected: index === cursor });
    node.dataset.row = index;
  }
  setChildren("rows", [...lines, ...target.settled.map(settledLine)]);
  byId("rows").setAttribute("aria-activedescendant", lines.length ? `row-${cursor}` : "");
  setChildren("tags", tray.tags(target).map((tag) => element("span", "tag warning", tag)));
  setChildren("remarks", tray.remarks(target).map((remark) => element("p", "notice", remark)));
  if (document.activeElement !== byId("comment")) {
    byId("comment").value = values.comment;
    byId("comment-box").hidden = !values.comment;
  }
  for (const button of document.querySelectorAll("[data-pressed]")) {
    button.ariaPressed = Boolean(values[button.dataset.pressed]) || values.purpose === button.dataset.pressed;
  }
  const row = target.rows[cursor];
  const markedStep = row && tray.stepOf(target, row);
  for (const button of stepButtons) button.classList.toggle("current", Number(button.dataset.key) === markedStep);
}

/** Scrolls the marked word into view, clear of the keypad that a small screen keeps at its foot. */
export function revealCursor() {
  const marked = byId("rows").querySelector("[aria-selected=true]");
  if (!marked) return;
  const controls = document.querySelector(".controls");
  const covered = getComputedStyle(controls).position === "sticky" ? controls.offsetHeight : 0;
  const { top, bottom } = marked.getBoundingClientRect();
  const overhang = bottom - (innerHeight - covered);
  if (overhang > 0) scrollBy(0, Math.ceil(overhang));
  else if (top < 0) scrollBy(0, Math.floor(top));
}

function describeTimeLeft(minutes) {
  if (minutes > 90) return gettext("about %(hours)s h left", { hours: Math.round(minutes / 60) });
  return gettext("about %(minutes)s min left", { minutes });
}

export function drawProgress({ done, left, seconds }, count) {
  const minutes = Math.ceil((left * seconds) / 60);
  setText("counter", minutes ? `${count} · ${describeTimeLeft(minutes)}` : count);
  Object.assign(byId("progress"), { max: done + left || 1, value: done });
}

export function drawSaving({ waiting, leftBehind, isEdited, failure }) {
  const isStuck = waiting.length > 0 && (Boolean(failure) || waiting.some((save) => save.refusal));
  const unsavedTargets = new Set([...waiting, ...leftBehind].map(({ url }) => url));
  if (isStuck || leftBehind.length) setText("unsaved", gettext("%(count)s unsaved", { count: unsavedTargets.size }));
  else if (waiting.length) setText("unsaved", gettext("Saving…"));
  else setText("unsaved", isEdited ? gettext("This target is unsaved") : gettext("All saved"));
  byId("unsaved").className = isStuck ? "tag error" : "";
  byId("signed-out").hidden = failure?.status !== 401;
  // The list of refused work names its own cause.
  const isNamedElsewhere = failure?.status === 401 || waiting.some((save) => save.refusal?.cause === failure?.message);
  byId("trouble").hidden = !failure || isNamedElsewhere;
  setText("trouble", failure?.message ?? "");
}
