/** Lists the work that needs its author: saves that were refused or overtaken, and drafts left behind. */
import { gettext } from "../messages.js";
import { element } from "./elements.js";
import { drafts, outbox } from "./storage.js";
import { describe, difference, pick } from "./values.js";

export class UnsavedList {
  #drawn = "";

  /** `resend` is called when there is something to send again. */
  constructor(container, resend) {
    Object.assign(this, { container, resend });
  }

  draw(leftBehind) {
    const turnedDown = outbox.all().filter((save) => save.refusal);
    // Drawing the same again would take the focus from a button, and have a screen reader repeat it.
    const content = JSON.stringify([turnedDown, leftBehind]);
    if (content === this.#drawn) return;
    this.#drawn = content;
    const overtaken = turnedDown.filter((save) => save.refusal.now);
    const refused = turnedDown.filter((save) => !save.refusal.now);
    this.container.replaceChildren(
      ...overtaken.map((save) => this.#choice(save)),
      ...(refused.length ? [this.#refusals(refused)] : []),
      ...leftBehind.map(draftNotice),
    );
  }

  #choice(save) {
    const { cause, now } = save.refusal;
    const savedThere = difference(pick(now, save.saw), save.saw);
    const saveMine = () => this.#sendAgain([{ ...save, saw: { ...save.saw, ...pick(now, save.saw) } }]);
    return alert(
      "warning",
      element("p", "", element("b", "", cause)),
      element("p", "", ...sentence(save)),
      element("p", "", gettext("Saved there: %(changes)s", { changes: describe(savedThere) })),
      element("p", "", gettext("Yours, not saved: %(changes)s", { changes: describe(save.changes) })),
      element("p", "row", button(gettext("Keep what is saved"), () => discard([save])), button(gettext("Save mine"), saveMine)),
    );
  }

  #refusals(saves) {
    const causes = new Set(saves.map((save) => save.refusal.cause));
    const lines = withFollowers(saves).map((save) => element("li", "", ...sentence(save), ` — ${describe(save.changes)}`));
    const clear = () => confirm(gettext("Clear this work from the browser? Unless you have downloaded it, it is lost.")) && discard(saves);
    return alert(
      "error",
      element("p", "", element("b", "", gettext("This work was not saved.")), " ", [...causes].join(" ")),
      element("ul", "", ...lines),
      element("p", "row", button(gettext("Download it"), () => download(saves)), button(gettext("Try again"), () => this.#sendAgain(saves)), button(gettext("Clear it"), clear)),
    );
  }

  #sendAgain(saves) {
    for (const save of saves) outbox.put({ ...save, refusal: undefined });
    this.resend();
  }
}

function draftNotice(draft) {
  const open = Object.assign(element("a", "", gettext("Open it")), { href: draft.page });
  const drop = button(gettext("Discard"), () => {
    drafts.remove(draft.key);
    location.reload();
  });
  const summary = element("span", "", element("b", "", gettext("Not saved:")), " ", ...sentence(draft), ` — ${describe(draft.changes)}`);
  return element("p", "notice warning row", summary, open, drop);
}

/** With the later saves of the same targets, which build on these. */
function withFollowers(saves) {
  return outbox.all().filter(({ url }) => saves.some((save) => save.url === url));
}

/** The page may be showing the discarded work, so it starts afresh. */
function discard(saves) {
  for (const { key, url } of withFollowers(saves)) {
    outbox.remove(key);
    drafts.remove(url);
  }
  location.reload();
}

function download(saves) {
  const work = withFollowers(saves).map(({ sentence, changes, refusal }) => ({ ...sentence, ...changes, cause: refusal?.cause }));
  const file = new Blob([JSON.stringify(work, null, 2)], { type: "application/json" });
  Object.assign(element("a", ""), { href: URL.createObjectURL(file), download: "unsaved-work.json" }).click();
}

function sentence({ sentence: { before, word, after } }) {
  return [before, element("b", "", `[${word}]`), after];
}

function alert(kind, ...parts) {
  return Object.assign(element("div", `notice ${kind}`, ...parts), { role: "alert" });
}

function button(label, onclick) {
  return Object.assign(element("button", "quiet", label), { type: "button", onclick });
}
