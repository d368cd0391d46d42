/** The texts that are not sentences: those that were refused, and those typed but never accepted. */

import { notebook } from "./notebook.js";
import { addressOf, byId, deskAddress, element, settings } from "./page.js";
import { request } from "./server.js";

// The second half of a double click would fall on the row that has moved up.
const button = (label, act) => element("button", { type: "button", className: "link", onclick: ({ detail }) => detail < 2 && act() }, label);
const link = (label, href) => element("a", { href }, label);

function row({ item, code, text }, cause, ...actions) {
  const heading = element("p", {}, link(`${settings.noun} ${code}`, addressOf(settings.itemUrl, item)), cause ? `: ${cause}` : "");
  return element("li", {}, heading, element("p", { className: "sentence", lang: settings.language }, text), element("p", { className: "row" }, ...actions));
}

function noteRow(note, onChange) {
  const sendAgain = (changes) => () => {
    notebook.put({ ...note, ...changes, refusal: null });
    onChange();
  };
  const discard = button("Discard", () => {
    notebook.remove(note);
    onChange();
  });
  const open = link("Open it at the desk", deskAddress(note.item, note.variant));
  if (!note.refusal) return row(note, "", open, button("Accept", sendAgain({ isAccepted: true })), discard);
  const { detail, warnings, theirs } = note.refusal;
  if (theirs) return row(note, detail, button("Put mine in its place", sendAgain({ replaces: [...note.replaces, theirs] })), discard);
  if (warnings) return row(note, detail, button("Store it anyway", sendAgain({ confirmed: true })), discard);
  return row(note, detail, button("Try again", sendAgain({})), open, discard);
}

/** One that the server took, and its worker then could not store. */
function refusedRow({ id, pair, code, variant, text, draft, problem }, onChange) {
  const note = { item: pair, code, variant, text, draft, replaces: [], isAccepted: true };
  const dismiss = () => request(`${settings.stateUrl}?refused=${id}`, undefined, "DELETE").then(onChange, onChange);
  const tryAgain = () => {
    notebook.put(note);
    dismiss();
  };
  return row(note, problem, button("Try again", tryAgain), button("Discard", dismiss));
}

let drawn = "";

/** `openItem` is the one in the editor, whose text is on show already. */
export function drawUnstored(refusedByWorker, openItem, onChange) {
  const isOpen = (note) => note.item === openItem?.id && note.variant === settings.variant;
  const refused = notebook.all().filter((note) => note.refusal);
  const typed = notebook.all().filter((note) => !note.isAccepted && !isOpen(note));
  // Drawing the same again would take the focus from a button.
  const wanted = JSON.stringify([refused, typed, refusedByWorker]);
  if (wanted === drawn) return;
  drawn = wanted;

  const fill = (id, rows) => {
    byId(id).hidden = !rows.length;
    byId(id).querySelector("ul").replaceChildren(...rows);
  };
  fill("refused", [...refused.map((note) => noteRow(note, onChange)), ...refusedByWorker.map((each) => refusedRow(each, onChange))]);
  fill("typed", typed.map((note) => noteRow(note, onChange)));
}
