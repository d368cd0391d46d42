import { drafts, newSaveKey, outbox } from "./storage.js";
import { difference, isEmpty, merge, pick } from "./values.js";

// An entry that names no scale is on Table 1, as it is for the server.
const TABLE_1 = "table-1";

/**
 * A target in the tray: an annotator's card, or an admin's case.
 *
 * `saved` is its values as the server has them, with the saves that are on their way.
 * `values` is what the screen shows. Whatever differs between the two is its draft.
 */
export class Target {
  wasShown = false;

  /** `shown` is the card or case as the API sent it, and `stored` its values. */
  constructor(shown, stored, { url, page }) {
    Object.assign(this, shown, { url, page });
    this.isDone = ["saved", "skipped"].includes(shown.state);
    this.startFrom(stored);
  }

  get isEdited() {
    return !isEmpty(this.changes);
  }

  get changes() {
    return difference(this.values, this.saved);
  }

  get waitingSaves() {
    return outbox.all().filter((save) => this.isSubjectOf(save));
  }

  /** After a restore, the same address can belong to another target. On another scale, a key is another step. */
  isSubjectOf({ url, saw, scale = TABLE_1 }) {
    return url === this.url && saw?.fingerprint === this.fingerprint && scale === this.scale;
  }

  /** Takes the server's values, and puts on top whatever it has yet to get from this browser. */
  startFrom(stored) {
    this.saved = stored;
    for (const save of this.waitingSaves) this.countAsSaved(save);
    this.followDraft();
  }

  followDraft() {
    this.values = this.saved;
    const draft = drafts.get(this.url);
    if (!draft || !this.isSubjectOf(draft)) return;
    // Its author has not seen what was saved since to the same fields, so their save must not say so.
    const unsaved = difference(draft.changes, this.saved);
    this.saved = merge(this.saved, pick(draft.saw, unsaved));
    this.values = merge(this.saved, unsaved);
    if (isEmpty(unsaved)) drafts.remove(this.url);
  }

  countAsSaved({ changes }) {
    this.saved = merge(this.saved, changes);
    this.isDone = true;
    if (changes.steps) this.state = "saved";
    // A skip never takes back judgements.
    if (changes.steps === null && this.state !== "saved") this.state = "skipped";
  }

  edit(changes) {
    this.values = merge(this.values, changes);
    if (this.isEdited) drafts.put(this.#entry(this.url, this.changes, this.saved));
    else drafts.remove(this.url);
  }

  /** Puts a save in the outbox. It will hold only if the target is still as in `saw`. */
  save(changes, saw, extra) {
    const save = { ...this.#entry(newSaveKey(), changes, saw), extra };
    outbox.put(save);
    drafts.remove(this.url);
    this.countAsSaved(save);
    this.values = this.saved;
  }

  #entry(key, changes, saw) {
    const { url, page, before, word, after, fingerprint, scale } = this;
    return { key, url, page, scale, sentence: { before, word, after }, changes, saw: { ...saw, fingerprint } };
  }
}
