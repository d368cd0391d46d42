/** The writing desk. A key acts at once on this page, and the server is told afterwards. */

import { Editor } from "./editor.js";
import { notebook, sendAccepted } from "./notebook.js";
import { byId, deskAddress, settings } from "./page.js";
import { PhrasedText } from "./phrases.js";
import { Failure, request } from "./server.js";
import { drawUnstored } from "./unstored.js";
import * as view from "./view.js";
import { Walk } from "./walk.js";

// An Enter this soon after an item appears is the second half of a double press.
const TOO_SOON_MS = 350;
const POLL_MS = 1000;
const RETRY_MS = 3000;

const walk = new Walk(new URLSearchParams(location.search).get("item")?.match(/^\d+$/)?.[0]);
const editor = new Editor(noteChange);
const agreedWarnings = new Set();
// What the API says of the whole desk, and `left`, how many items still lack the variant.
let state = null;
// Why the server could not be asked last time, if it could not.
let failure = null;
// What is in the editor: the `item`, the `draft` and `original` that the person has seen, and their `own` text.
let open = null;

const phrased = (given) => new PhrasedText(given, settings.language, settings.wordGap);
const placeOf = (item) => ({ item: item.id, variant: settings.variant });
const startOf = (item) => item.draft ?? item.original;
const withoutSpaces = (text) => text.replace(/[\s[\]]/g, "").replace(/[’‘]/g, "'");
const unagreedWarnings = () => (state?.warnings ?? []).filter((warning) => !agreedWarnings.has(warning));

function openItem(item) {
  const note = notebook.get(placeOf(item));
  const ownText = note?.text ?? item.accepted.at(-1);
  // A text that was begun before the draft arrived owes it nothing.
  const wasBegunWithoutDraft = ownText !== undefined && !(note?.draft ?? item.acceptedDraft);
  const draft = wasBegunWithoutDraft ? "" : (item.draft?.text ?? "");
  open = { item, draft, original: item.original.text, start: JSON.stringify(startOf(item)), own: null, shownAt: performance.now() };
  if (ownText !== undefined) {
    open.own = phrased(draft ? item.draft : item.original);
    open.own.retype(ownText);
    if (open.own.phrases.length === 1) open.own = phrased({ ...startOf(item), phrases: ownText.split(/(?<= )/) });
  }
  editor.show(open.own ?? phrased(startOf(item)));
  view.drawItem(item);
  byId("same").hidden = true;
  history.replaceState(null, "", deskAddress(item.id, settings.variant));
}

function draw() {
  const item = walk.current;
  const isAnother = item !== open?.item;
  const hasNewStart = item && !isAnother && !open.own && open.start !== JSON.stringify(startOf(item));
  const wasHidden = byId("writing").hidden;
  const wasAtEnd = !byId("end").hidden;
  if (!item) open = null;
  else if (isAnother || hasNewStart) openItem(item);
  if (item) {
    view.drawChanges(open.original, editor.text);
    view.drawOrigin(item, editor.text, Boolean(open.draft));
  }
  view.drawProgress(state, walk);
  view.drawWarnings(unagreedWarnings());
  view.drawSaving(state, failure);
  drawUnstored(state?.refused ?? [], item, changed);
  // On a touch screen the focus would bring up the keyboard, over the sentence.
  if (item && wasHidden && matchMedia("(hover: hover)").matches) editor.focus();
  if (walk.isAtEnd && !wasAtEnd) byId("end").focus();
}

function currentNote() {
  const { item, draft, original } = open;
  const earlier = notebook.get(placeOf(item));
  // An accepted text may be on its way, so this one must be allowed to replace it.
  const replaces = new Set([...item.accepted, ...(earlier?.replaces ?? []), ...(earlier?.isAccepted ? [earlier.text] : [])]);
  return { ...placeOf(item), code: item.code, text: editor.text, draft, original, replaces: [...replaces] };
}

function noteChange() {
  open.own = editor.phrased;
  open.shownAt = -Infinity;
  byId("same").hidden = true;
  const isAsBefore = editor.text === (open.item.accepted.at(-1) ?? startOf(open.item).text);
  const hasNothingToKeep = (isAsBefore || !editor.text.trim()) && !open.item.accepted.length;
  if (hasNothingToKeep) notebook.remove(placeOf(open.item));
  else notebook.put({ ...currentNote(), isAccepted: isAsBefore });
  draw();
}

function accept({ evenIfSame = false } = {}) {
  if (!open || performance.now() - open.shownAt < TOO_SOON_MS) return;
  const { item } = open;
  if (!editor.text.trim()) return editor.focus();
  if (unagreedWarnings().length) return byId("agree").focus();
  const isSame = item.sentences.some((sentence) => withoutSpaces(sentence.text) === withoutSpaces(editor.text));
  if (isSame && !evenIfSame && editor.text !== item.accepted.at(-1)) {
    byId("same").hidden = false;
    return;
  }
  notebook.put({ ...currentNote(), isAccepted: true, confirmed: isSame && !item.accepted.length });
  if (state && !item.accepted.length && !item.isTaken) state.left--;
  item.accepted.push(editor.text);
  item.acceptedDraft = open.draft;
  go("forward");
}

function go(direction) {
  walk[direction]();
  changed();
}

/** Shows the next of the draft, the original and the person's own text. None is lost. */
function switchText() {
  const { item, own } = open;
  const versions = [item.draft && phrased(item.draft), phrased(item.original)].filter((each) => each && each.text !== own?.text);
  if (own) versions.push(own);
  const shown = versions.findIndex((each) => each.text === editor.text);
  editor.show(versions[(shown + 1) % versions.length]);
  if (editor.text === item.draft?.text) open.draft = item.draft.text;
  draw();
}

function changed() {
  draw();
  sync();
}

let isSyncing = false;
let mustSyncAgain = false;
let timer;

/** One request at a time, so that answers never cross. */
async function sync() {
  mustSyncAgain = true;
  if (isSyncing) return;
  isSyncing = true;
  clearTimeout(timer);
  try {
    while (mustSyncAgain) {
      mustSyncAgain = false;
      if (!state?.obstacle) await sendAccepted(agreedWarnings);
      const [answer] = await Promise.all([request(settings.stateUrl), walk.fetch()]);
      const unsent = notebook.unsent().filter((note) => note.variant === settings.variant && !note.replaces.length);
      state = { ...answer, left: answer.missing[settings.variant] - unsent.length };
      failure = null;
      draw();
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    failure = error;
    draw();
  } finally {
    isSyncing = false;
  }
  if (failure || state.obstacle) timer = setTimeout(sync, RETRY_MS);
  else if (isAnythingAwaited()) timer = setTimeout(sync, POLL_MS);
}

function isAnythingAwaited() {
  const isFetching = !walk.current && !walk.isAtEnd;
  return isFetching || walk.awaitsParser || state.waiting > 0 || notebook.unsent().length > 0;
}

const ACTIONS = {
  accept: () => accept(),
  acceptSame: () => accept({ evenIfSame: true }),
  skip: () => go("forward"),
  back: () => go("back"),
  earlier: () => editor.moveBy(-1),
  later: () => editor.moveBy(1),
  previousPhrase: () => editor.chooseBy(-1),
  nextPhrase: () => editor.chooseBy(1),
  undo: () => editor.undo(),
  redo: () => editor.redo(),
  switchText,
  agree() {
    for (const warning of state.warnings) agreedWarnings.add(warning);
    draw();
    editor.focus();
  },
};
const KEYS_ANYWHERE = { PageDown: "skip", PageUp: "back" };
const KEYS_WHILE_WRITING = {
  "Ctrl+Enter": "acceptSame",
  Escape: "switchText",
  "Alt+ArrowUp": "earlier",
  "Alt+ArrowDown": "later",
  "Ctrl+Z": "undo",
  "Ctrl+Shift+Z": "redo",
  "Ctrl+Y": "redo",
};
const KEYS_IN_BOX = { Enter: "accept", "Shift+Enter": "accept" };
const KEYS_IN_ROW = { Enter: "accept", ArrowLeft: "previousPhrase", ArrowRight: "nextPhrase", "Shift+ArrowLeft": "earlier", "Shift+ArrowRight": "later" };

function actionOf(event) {
  const isMirrored = getComputedStyle(byId("phrases")).direction === "rtl";
  const key = (isMirrored && { ArrowLeft: "ArrowRight", ArrowRight: "ArrowLeft" }[event.key]) || event.key;
  // A letter's case depends on Shift and Caps Lock.
  const keyName = key.length === 1 ? key.toUpperCase() : key;
  const name = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift", keyName].filter(Boolean).join("+");
  if (!open) return KEYS_ANYWHERE[name];
  // On a link or a button, Enter is theirs.
  const ofThePlace = editor.isInRow ? KEYS_IN_ROW : event.target.matches("a, button, summary") ? {} : KEYS_IN_BOX;
  return ofThePlace[name] ?? KEYS_WHILE_WRITING[name] ?? KEYS_ANYWHERE[name];
}

document.addEventListener("keydown", (event) => {
  // An input method has its own use for Enter and Esc.
  const action = !event.isComposing && actionOf(event);
  if (!action) return;
  event.preventDefault();
  const isHeldEnter = event.repeat && event.key === "Enter";
  if (!isHeldEnter) ACTIONS[action]();
});

document.addEventListener("click", ({ target, pointerType }) => {
  const action = target.closest("[data-do]")?.dataset.do;
  if (!action) return;
  ACTIONS[action]();
  // So that the next Enter accepts, and does not press the same button again.
  if (open && pointerType === "mouse") editor.focus();
});

addEventListener("online", sync);
addEventListener("storage", draw);
document.addEventListener("visibilitychange", () => document.hidden || sync());
addEventListener("beforeunload", (event) => {
  // Only this page sends them. Signing in again leads back to it.
  const wouldStayUnsent = notebook.unsent().length && (failure ? failure.status !== 401 : state?.obstacle);
  if (wouldStayUnsent) event.preventDefault();
});
sync();
