import { gettext } from "../messages.js";
import { byId } from "./elements.js";
import { adoptSaves } from "./first_release.js";
import { drafts, outbox } from "./storage.js";
import { Sync, request } from "./sync.js";
import { Target } from "./target.js";
import { UnsavedList } from "./unsaved.js";
import { drawProgress, drawSaving, drawTarget, revealCursor, setText, settings } from "./view.js";

// The server adds a block once no more than four cards are held: this one and three ahead.
const RESERVE = 3;
const isOurs = ({ url }) => url.startsWith(settings.url);

/**
 * The targets in the tray and the person's place among them, for grading and adjudication alike.
 * A subclass says where targets come from (`refill`, `earlier`), what their values are (`storedIn`),
 * how they are saved (`lacksStep`, `acceptedChanges`, `send`, `onSaved`, `isCounted`), and what is shown beside the steps
 * (`propose`, `evidence`, `tags`, `remarks`, `describeCount`).
 */
export class Tray {
  targets = [];
  at = 0;
  cursor = 0;
  isLoaded = false;
  progress = { done: 0, left: 0, seconds: 0 };
  hint = "";
  #mustAsk = true;
  #hasMoved = false;

  /** `parameter` is what names one target in this page's address. */
  constructor(mode, parameter) {
    this.parameter = parameter;
    adoptSaves(settings.owner, mode, settings.url);
    this.sync = new Sync({
      onSaved: (save, receipt) => isOurs(save) && this.onSaved(this.#subjectOf(save), receipt),
      refill: () => this.#load(),
      onChange: () => this.draw(),
    });
    this.unsaved = new UnsavedList(byId("unsaved-list"), () => this.sync.run());
    addEventListener("storage", (event) => this.#followOtherTab(event));
    // After a break, the targets in the tray may have gone to a colleague.
    addEventListener("focus", () => {
      this.#mustAsk = true;
      this.sync.run();
    });
    addEventListener("beforeunload", (event) => {
      const isSignedOut = this.sync.failure?.status === 401;
      if (this.#waitingSaves().length && !this.isStopped && !isSignedOut) event.preventDefault();
    });
  }

  get target() {
    return this.targets[this.at];
  }

  /** Work on top of refused work could be refused too, so grading waits until that is settled. */
  get isStopped() {
    return Boolean(this.sync.failure?.isRefusal) || this.#waitingSaves().some((save) => save.refusal);
  }

  find(id) {
    return this.targets.find((target) => target.id === id);
  }

  prepare(shown) {
    // The admin has changed the scale, and this page still has the keys and labels of the old one.
    if (shown.scale !== settings.scale) location.reload();
    const page = `${location.pathname}?${this.parameter}=${shown.id}`;
    // Until it has reloaded, whatever is pressed here is a step of this page's scale.
    return new Target({ ...shown, scale: settings.scale }, this.storedIn(shown), { url: `${settings.url}${shown.id}/`, page });
  }

  /** Adds those that are not in the tray yet. */
  add(cardsOrCases) {
    const wasEmpty = !this.target;
    const fresh = cardsOrCases.filter(({ id }) => !this.find(id));
    this.targets.push(...fresh.map((shown) => this.prepare(shown)));
    if (wasEmpty) this.show(this.at);
  }

  /** Takes targets out of the tray, and keeps the person's place. */
  drop(isUnwanted) {
    const current = this.target;
    const unwanted = new Set(this.targets.filter(isUnwanted));
    this.at -= this.targets.slice(0, this.at).filter((target) => unwanted.has(target)).length;
    this.targets = this.targets.filter((target) => !unwanted.has(target));
    if (this.target !== current) this.show(this.at);
  }

  show(index) {
    byId("comment").blur();
    this.at = index;
    this.hint = "";
    this.shownAt = performance.now();
    this.cursor = Math.max(0, this.#firstBlank());
    if (this.target) this.target.wasShown = true;
    this.draw();
    if (!byId("guidelines").open) byId("rows").focus({ preventScroll: true });
    if (scrollY > byId("screen").offsetTop) byId("screen").scrollIntoView();
    revealCursor();
  }

  draw() {
    const waiting = this.#waitingSaves();
    const { isStopped, target } = this;
    const isFinished = this.isLoaded && !this.progress.left && !waiting.length;
    byId("card").hidden = isStopped || !target;
    byId("finished").hidden = isStopped || Boolean(target) || !isFinished;
    byId("loading").hidden = isStopped || Boolean(target) || isFinished;
    if (target) drawTarget(target, this.cursor, this);
    setText("hint", this.hint);
    drawProgress(this.progress, this.describeCount(this.progress));

    const leftBehind = drafts.all().filter((draft) => isOurs(draft) && (isStopped || !target?.isSubjectOf(draft)));
    this.unsaved.draw(leftBehind);
    drawSaving({ waiting, leftBehind, isEdited: target?.isEdited, failure: this.sync.failure });
  }

  move(to) {
    this.cursor = Math.max(0, Math.min(to, this.target.rows.length - 1));
    this.draw();
    revealCursor();
  }

  grade(step) {
    const row = this.target.rows[this.cursor];
    if (!row) return;
    this.edit({ steps: { [row.word]: step } });
    this.move(this.cursor + 1);
  }

  /** The step that a row shows: the person's own, or else the proposed one. */
  stepOf(target, row) {
    return target.values.steps[row.word] ?? this.propose(row);
  }

  /** A change to a target that is already saved is saved at once. Any other waits for Enter. */
  edit(changes = {}) {
    this.draft(changes);
    if (this.target.isDone && this.target.isEdited && this.#firstBlank() < 0) this.save();
    this.draw();
  }

  draft(changes) {
    this.target.edit(changes);
    this.hint = "";
    this.draw();
  }

  /** Saves the target if it is complete, and says whether it was. */
  accept() {
    if (this.#firstBlank() >= 0) {
      this.hint = gettext("Give every candidate a step first, or skip this target.");
      this.move(this.#firstBlank());
      return false;
    }
    this.save();
    return true;
  }

  enter() {
    if (this.accept()) this.forward();
  }

  /** `changes` are by default the target's draft, with the proposed steps that saving accepts. */
  save(changes = this.acceptedChanges(this.target)) {
    this.#counting(this.target, () => this.send(this.target, changes));
    this.sync.run();
  }

  forward() {
    this.show(this.at + 1);
    this.#hasMoved = true;
    this.#forgetAddress();
    this.sync.run();
  }

  async back() {
    if (this.at === 0) {
      const earlier = (await this.earlier().catch(() => [])).filter(({ id }) => !this.find(id));
      this.targets.unshift(...earlier.map((shown) => this.prepare(shown)));
      this.at += earlier.length;
    }
    if (this.at > 0) this.show(this.at - 1);
    this.#forgetAddress();
  }

  async #load() {
    if (this.#waitingSaves().some((save) => save.refusal)) return;
    if (!this.isLoaded) await this.#loadFromAddress();
    // Asking renews the hold on these cards, so a screen that was left open must not keep asking.
    const ahead = this.targets.slice(this.at + 1).filter((target) => !target.isDone);
    const awaitsSuggestions = ahead.some((target) => target.rows.some((row) => row.is_awaited));
    const runsLow = this.#hasMoved && (ahead.length <= RESERVE || awaitsSuggestions);
    if (this.#mustAsk || !this.target || runsLow) {
      await this.refill();
      this.#mustAsk = this.#hasMoved = false;
      this.isLoaded = true;
    }
  }

  async #loadFromAddress() {
    const id = new URLSearchParams(location.search).get(this.parameter);
    if (!/^\d+$/.test(id)) return;
    try {
      this.add([await request(`${settings.url}${id}/`)]);
    } catch (failure) {
      // One that does not exist must not keep the queue from loading.
      if (failure.status !== 404) throw failure;
    }
  }

  /** The address names a target only while it is on screen, so that a reload comes back to it. */
  #forgetAddress() {
    const address = new URL(location);
    if (!address.searchParams.has(this.parameter)) return;
    address.searchParams.delete(this.parameter);
    history.replaceState(null, "", address);
  }

  #followOtherTab({ key, oldValue, newValue }) {
    if (!outbox.owns(key) && !drafts.owns(key)) return;
    const entry = JSON.parse(newValue ?? oldValue);
    const target = this.#subjectOf(entry);
    // Refused work was discarded there, and this tab may still show it.
    if (entry.refusal && !newValue && isOurs(entry)) return location.reload();
    if (target && outbox.owns(key) && !oldValue) {
      const wasWaiting = !target.isDone;
      this.#counting(target, () => target.countAsSaved(entry));
      target.followDraft();
      if (wasWaiting && target === this.target) this.forward();
      else if (wasWaiting && this.targets.indexOf(target) > this.at) this.drop((each) => each === target);
    } else if (target && drafts.owns(key)) {
      target.followDraft();
    }
    this.draw();
  }

  /** Runs `save`, and moves the progress on by what it did to the target. */
  #counting(target, save) {
    const wasDone = target.isDone;
    const wasCounted = this.isCounted(target);
    save();
    if (!wasCounted && this.isCounted(target)) this.progress.done += 1;
    if (!wasDone) this.progress.left = Math.max(0, this.progress.left - 1);
  }

  #subjectOf(entry) {
    return this.targets.find((target) => target.isSubjectOf(entry));
  }

  #waitingSaves() {
    return outbox.all().filter(isOurs);
  }

  #firstBlank() {
    return this.target?.rows.findIndex((row) => this.lacksStep(this.target, row)) ?? -1;
  }
}
