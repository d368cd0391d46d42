/** Draws everything around the editor. */

import { withChanges } from "./comparing.js";
import { notebook } from "./notebook.js";
import { addressOf, byId, element, settings } from "./page.js";

const number = (count) => count.toLocaleString("en");

/** Screen readers would announce the same words again if they were set again. */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function drawItem(item) {
  Object.assign(byId("item-link"), { href: addressOf(settings.itemUrl, item.id), textContent: `${settings.noun} ${item.code}` });
  setText("item-labels", [item.domain, ...item.structures].join(" · "));
  const rows = item.sentences.flatMap(({ name, text }) => [
    element("span", { className: "aside" }, name),
    element("p", { className: "sentence", lang: settings.language }, text),
  ]);
  byId("siblings").replaceChildren(...rows);
  if (byId("writing").getBoundingClientRect().top < 0) byId("writing").scrollIntoView();
}

/** What the box holds, and the look of the tag that says so. */
function describe(item, text, hasSeenDraft) {
  if (notebook.get({ item: item.id, variant: settings.variant })?.refusal) return ["Not stored", "error"];
  if (text === item.accepted.at(-1)) return ["Accepted", "success"];
  if (text === item.draft?.text) return ["Draft", "success"];
  if (text === item.original.text) return [item.draft ? "Original" : "No draft", "warning"];
  return [hasSeenDraft ? "Edited draft" : "Your text", ""];
}

export function drawChanges(original, text) {
  const sentence = byId("siblings").querySelector(".sentence");
  if (sentence.dataset.comparedWith === text) return;
  sentence.dataset.comparedWith = text;
  sentence.replaceChildren(...withChanges(original, text));
}

export function drawOrigin(item, text, hasSeenDraft) {
  const [label, look] = describe(item, text, hasSeenDraft);
  setText("holds", label);
  byId("holds").className = `tag ${look}`;

  const isOriginal = text === item.original.text;
  const rules = item.rules.map((rule) => rule.name).join("; ");
  let explanation = isOriginal ? item.explanation : "";
  if (item.draft) explanation = hasSeenDraft ? `${item.explanation} Rules: ${rules}.` : "A draft is ready. Esc shows it, and keeps your text.";
  setText("explanation", explanation);
  byId("taken").hidden = !item.isTaken;
}

export function drawProgress(state, walk) {
  byId("writing").hidden = !walk.current;
  byId("loading").hidden = Boolean(walk.current) || walk.isAtEnd;
  byId("end").hidden = !walk.isAtEnd;
  for (const back of document.querySelectorAll("[data-do=back]")) back.disabled = !walk.canGoBack;
  if (!state) return;
  const left = Math.max(state.left, 0);
  const done = state.pair_count - left;
  Object.assign(byId("progress"), { max: state.pair_count || 1, value: done });
  setText("counts", `${number(done)} of ${number(state.pair_count)} written, ${number(left)} to go`);
  byId("none-left").hidden = left > 0;
  byId("some-left").hidden = left === 0;
}

export function drawWarnings(warnings) {
  byId("costs").hidden = !warnings.length;
  setText("cost-list", warnings.join(" "));
}

export function drawSaving(state, failure) {
  const unsent = notebook.unsent().length;
  const refused = notebook.all().filter((note) => note.refusal).length + (state?.refused.length ?? 0);
  const isStuck = unsent > 0 && Boolean(failure || state?.obstacle);
  let summary = "All saved";
  if (refused) summary = `${number(refused)} not stored: see below`;
  else if (unsent) summary = isStuck ? `${number(unsent)} not saved yet` : "Saving…";
  setText("saving", summary);
  byId("saving").className = `tag ${refused || isStuck ? "error" : ""}`;

  byId("signed-out").hidden = failure?.status !== 401;
  byId("unreachable").hidden = !failure || failure.status === 401 || failure.isRefusal;
  byId("turned-down").hidden = !failure?.isRefusal;
  setText("turned-down-cause", failure?.message ?? "");
  byId("obstacle").hidden = !state?.obstacle;
  setText("obstacle-cause", state?.obstacle ?? "");
  byId("holdup").hidden = !(state?.waiting && state.holdup);
  setText("holdup-cause", state?.holdup ?? "");
}
