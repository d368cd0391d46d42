import { Outbox } from "./outbox.js";
import { Sync, request } from "./sync.js";
import { byId, drawCard, drawProgress, drawSaving, setText, settings } from "./view.js";

// The server adds a block once no more than four cards are held: this one and three ahead.
const RESERVE = 3;
// The server's clock, so that saves from two devices are in their true order.
const skew = Number(settings.now) - Date.now();

/**
 * The cards on the desk and the person's place among them, for grading and adjudication alike.
 * A subclass says where cards come from (`refill`, `earlier`), what a save holds (`body`),
 * and what is shown beside the steps (`propose`, `evidence`, `tags`, `remarks`).
 */
export class Desk {
  cards = [];
  at = 0;
  cursor = 0;
  isLoaded = false;
  progress = { done: 0, left: 0, seconds: 0 };
  hint = "";
  #mustAsk = true;
  #hasMoved = false;

  constructor(mode) {
    const name = `lacuna:${settings.owner}:${mode}`;
    this.drafts = new Outbox(`${name}:draft`);
    this.sync = new Sync({
      name,
      url: settings.cards,
      onSaved: (id, receipt) => this.onSaved(this.find(id), receipt),
      refill: () => this.#load(),
      onChange: () => this.draw(),
    });
    addEventListener("storage", (event) => this.#followOtherTab(event));
    // After a break, the cards on the desk may have gone to a colleague.
    addEventListener("focus", () => {
      this.#mustAsk = true;
      this.sync.run();
    });
  }

  get card() {
    return this.cards[this.at];
  }

  find(id) {
    return this.cards.find((card) => card.id === id);
  }

  /** A card as the server sent it, with any of this browser's work that it has yet to see. */
  prepare(card) {
    card.isDone = ["saved", "skipped"].includes(card.state);
    for (const row of card.rows) row.proposed = this.propose(row);
    const [save, draft] = [this.sync.outbox.get(card.id), this.drafts.get(card.id)];
    if (save) this.#markDone(card, save);
    if (draft?.version > card.version) this.#apply(card, { ...draft, version: card.version }).isEdited = true;
    return card;
  }

  add(cards) {
    const wasEmpty = !this.card;
    this.cards.push(...cards.filter(({ id }) => !this.find(id)).map((card) => this.prepare(card)));
    if (wasEmpty) this.show(this.at);
  }

  /** Drops cards that are no longer needed, but never one that has been worked on. */
  keep(isNeeded) {
    const current = this.card;
    this.cards = this.cards.filter((card, index) => index < this.at || card.isDone || card.isEdited || isNeeded(card));
    if (this.card !== current) this.show(this.at);
  }

  show(index) {
    byId("comment").blur();
    this.at = index;
    this.hint = "";
    this.shownAt = performance.now();
    this.cursor = Math.max(0, this.#firstBlank());
    if (this.card) this.card.wasShown = true;
    this.draw();
    if (!byId("guidelines").open) byId("rows").focus({ preventScroll: true });
    if (scrollY > byId("screen").offsetTop) byId("screen").scrollIntoView();
  }

  draw() {
    byId("card").hidden = !this.card;
    const isFinished = this.isLoaded && !this.progress.left && !this.sync.outbox.ids().length;
    byId("finished").hidden = Boolean(this.card) || !isFinished;
    byId("loading").hidden = Boolean(this.card) || isFinished;
    if (this.card) drawCard(this.card, this.cursor, this);
    setText("hint", this.hint);
    drawProgress(this.progress);
    drawSaving(this.sync.outbox.ids().length, this.card?.isEdited, this.sync.failure);
  }

  move(to) {
    this.cursor = Math.max(0, Math.min(to, this.card.rows.length - 1));
    this.draw();
  }

  grade(step) {
    const row = this.card.rows[this.cursor];
    if (!row) return;
    row.step = step;
    this.edit();
    this.move(this.cursor + 1);
  }

  /** A change to a card that is already saved is saved at once. Any other waits for Enter. */
  edit(fields = {}) {
    this.draft(fields);
    if (this.card.isDone && !this.lacksSteps(this.card)) this.save(this.card);
    this.draw();
  }

  draft(fields) {
    const card = Object.assign(this.card, fields, { isEdited: true });
    const steps = Object.fromEntries(card.rows.map((row) => [row.word, row.step]));
    this.drafts.put(card.id, { ...this.body(card), steps, version: this.#nextVersion(card) });
    this.hint = "";
  }

  lacksSteps(card) {
    return card.rows.some((row) => (row.step ?? row.proposed) === null);
  }

  /** Saves the card if it is complete, and says whether it was. */
  accept() {
    if (this.lacksSteps(this.card)) {
      this.hint = "Give every candidate a step first, or skip this target.";
      this.move(this.#firstBlank());
      return false;
    }
    this.save(this.card);
    return true;
  }

  enter() {
    if (this.accept()) this.forward();
  }

  save(card, fields = {}) {
    const save = { ...this.body(card), ...fields, version: this.#nextVersion(card) };
    this.sync.outbox.put(card.id, save);
    this.drafts.remove(card.id);
    this.#finish(card, save);
    this.sync.run();
  }

  forward() {
    this.show(this.at + 1);
    this.#hasMoved = true;
    this.sync.run();
  }

  async back() {
    if (this.at === 0) {
      const earlier = (await this.earlier().catch(() => [])).filter(({ id }) => !this.find(id));
      this.cards.unshift(...earlier.map((card) => this.prepare(card)));
      this.at += earlier.length;
    }
    if (this.at > 0) this.show(this.at - 1);
  }

  async #load() {
    const asked = new URLSearchParams(location.search).get("card");
    if (!this.isLoaded && /^\d+$/.test(asked)) {
      // A card that does not exist must not keep the queue from loading.
      const card = await request(`${settings.cards}${asked}/`).catch((failure) => {
        if (failure.status !== 404) throw failure;
      });
      if (card) this.add([card]);
      history.replaceState(null, "", location.pathname);
    }
    // Asking renews the hold on these cards, so a screen that was left open must not keep asking.
    const ahead = this.cards.slice(this.at + 1).filter((card) => !card.isDone);
    const isAwaited = ahead.some((card) => card.rows.some((row) => row.is_awaited));
    if (this.#mustAsk || !this.card || (this.#hasMoved && (ahead.length <= RESERVE || isAwaited))) {
      await this.refill();
      this.#mustAsk = this.#hasMoved = false;
      this.isLoaded = true;
    }
  }

  #followOtherTab({ key, newValue }) {
    const card = this.find(this.sync.outbox.idOf(key));
    if (card && newValue) {
      const wasWaiting = !card.isDone;
      this.#finish(card, JSON.parse(newValue));
      const index = this.cards.indexOf(card);
      if (wasWaiting && index === this.at) this.forward();
      else if (wasWaiting && index > this.at) this.cards.splice(index, 1);
    }
    this.draw();
  }

  #finish(card, save) {
    if (save.steps && card.state !== "saved") this.progress.done += 1;
    if (!card.isDone) this.progress.left = Math.max(0, this.progress.left - 1);
    this.#markDone(card, save);
  }

  #markDone(card, save) {
    Object.assign(this.#apply(card, save), { state: save.steps ? "saved" : "skipped", isDone: true, isEdited: false });
  }

  #apply(card, { steps, ...fields }) {
    for (const row of card.rows) row.step = steps?.[row.word] ?? row.step;
    return Object.assign(card, fields);
  }

  #firstBlank() {
    return this.card?.rows.findIndex((row) => (row.step ?? row.proposed) === null) ?? 0;
  }

  #nextVersion(card) {
    return Math.max(Date.now() + skew, card.version + 1);
  }
}
