/** Draws the screen. Everything from a study goes in as text. */
export const byId = (id) => document.getElementById(id);
export const settings = byId("screen").dataset;

const keys = [...document.querySelectorAll(".scale [data-label]")];
const labels = Object.fromEntries(keys.map(({ dataset }) => [dataset.step, dataset.label]));

export function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

export function badge(step, extra = "") {
  const node = element("span", `step ${extra}`, step ?? "");
  if (step !== null) node.dataset.step = step;
  return node;
}

export function verdict(step, extra = "", label = labels[step] ?? "") {
  const [family, ...details] = label.split(", ");
  const words = element("span", "", element("b", "", family), " ", element("small", "", details.join(", ")));
  return element("span", `verdict ${extra}`, badge(step, extra), words);
}

export function setText(id, text) {
  // Setting the same text again would have a screen reader repeat it.
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function line(text, ...rest) {
  const node = element("div", "line", Object.assign(element("span", "candidate", text), { lang: settings.language }), ...rest);
  node.role = "option";
  return node;
}

export function drawCard(card, cursor, mode) {
  for (const part of ["before", "after", "word", "analysis"]) setText(part, card[part]);
  setText("target", card.word);
  const lines = card.rows.map((row, index) => {
    const step = row.step ?? row.proposed;
    const shown = verdict(step, row.step === null ? "proposed" : "");
    if (row.step === null && step !== null) shown.prepend(element("span", "hidden-label", "proposed: "));
    const node = line(row.text, element("span", "evidence", ...mode.evidence(row, card)), shown);
    Object.assign(node, { id: `row-${index}`, ariaSelected: index === cursor }).dataset.row = index;
    return node;
  });
  const settled = card.settled.map(({ text, reason }) =>
    Object.assign(line(text, element("span", "evidence", reason), verdict(0, "", "No word (by rule)")), { ariaDisabled: true }));
  byId("rows").replaceChildren(...lines, ...settled);
  byId("rows").setAttribute("aria-activedescendant", lines.length ? `row-${cursor}` : "");
  byId("tags").replaceChildren(...mode.tags(card).map((tag) => element("span", "tag warning", tag)));
  byId("remarks").replaceChildren(...mode.remarks(card).map((remark) => element("p", "notice", remark)));
  if (document.activeElement !== byId("comment")) {
    byId("comment").value = card.comment;
    byId("comment-box").hidden = !card.comment;
  }
  for (const button of document.querySelectorAll("[data-pressed]")) {
    button.ariaPressed = Boolean(card[button.dataset.pressed]) || card.purpose === button.dataset.pressed;
  }
  const row = card.rows[cursor];
  for (const key of keys) key.classList.toggle("current", Number(key.dataset.step) === (row?.step ?? row?.proposed));
}

export function drawProgress({ done, left, seconds }) {
  const minutes = Math.ceil((left * seconds) / 60);
  const time = minutes > 90 ? `${Math.round(minutes / 60)} h` : `${minutes} min`;
  const count = `${done.toLocaleString("en")} of ${(done + left).toLocaleString("en")} done`;
  setText("counter", minutes ? `${count} · about ${time} left` : count);
  Object.assign(byId("progress"), { max: done + left || 1, value: done });
}

export function drawSaving(unsaved, isEdited, failure) {
  const waiting = failure ? `${unsaved} unsaved` : "Saving…";
  setText("unsaved", unsaved ? waiting : isEdited ? "This target is unsaved" : "All saved");
  byId("unsaved").className = unsaved && failure ? "tag error" : "";
  byId("signed-out").hidden = failure?.status !== 401;
  byId("trouble").hidden = !failure || failure.status === 401;
  setText("trouble", failure?.message ?? "");
}
