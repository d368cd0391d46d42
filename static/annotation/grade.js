import { gettext } from "../messages.js";
import { Tray } from "./tray.js";
import { element } from "./elements.js";
import { start } from "./keys.js";
import { outbox } from "./storage.js";
import { request } from "./sync.js";
import { difference, merge, pick } from "./values.js";
import { setText, settings, verdict } from "./view.js";

/** An annotator's tray. Its targets are cards. */
class Grading extends Tray {
  #olderPage = `${settings.url}?page_size=20`;

  async refill() {
    const seen = this.targets.filter((card) => card.wasShown && !card.isDone).map(({ id }) => id);
    const { cards, held, progress } = await request(settings.next, { seen });
    const waitingUrls = outbox.all().map(({ url }) => url);
    const unsent = held.filter((id) => waitingUrls.includes(`${settings.url}${id}/`));
    this.progress = { done: progress.done + unsent.length, left: progress.left - unsent.length, seconds: progress.seconds_each };

    const fresh = cards.filter(({ id }) => !unsent.includes(id));
    // A card that is done here and held there has lost its save to a restored backup.
    this.drop((card) => card.isDone && fresh.some(({ id }) => id === card.id));
    // A card that is yet to be shown is replaced, since its suggestions may have come meanwhile.
    this.#keep((card) => card.wasShown && held.includes(card.id));
    this.add(fresh);
  }

  /** Drops the cards ahead that are not needed, but never one that has been worked on. */
  #keep(isNeeded) {
    this.drop((card, index) => index >= this.at && !card.isDone && !card.isEdited && !isNeeded(card));
  }

  async earlier() {
    const earlier = [];
    while (this.#olderPage && !earlier.length) {
      const { results, next } = await request(this.#olderPage);
      this.#olderPage = next;
      earlier.push(...results.filter(({ id }) => !this.find(id)).reverse());
    }
    return earlier;
  }

  show(index) {
    if (this.targets[index]) this.#carryStepsTo(this.targets[index]);
    super.show(index);
  }

  /** The server offers the steps that it had when it sent the card. Those given since are in this tray. */
  #carryStepsTo(card) {
    if (card.state === "saved" || !card.word_key) return;
    const isOtherVariant = (other) => other.word_key === card.word_key && other.fingerprint !== card.fingerprint;
    for (const other of this.targets.filter(isOtherVariant)) {
      for (const row of card.rows) row.carried = other.saved.steps[row.word] ?? row.carried;
    }
  }

  storedIn({ rows, is_flagged, comment }) {
    return { steps: Object.fromEntries(rows.map((row) => [row.word, row.step])), is_flagged, comment };
  }

  lacksStep(card, row) {
    return this.stepOf(card, row) === null;
  }

  acceptedChanges(card) {
    const steps = Object.fromEntries(card.rows.map((row) => [row.word, this.stepOf(card, row)]));
    const changes = difference(merge(card.values, { steps }), card.saved);
    // A card that is not saved yet needs its steps, even if another card has given the same ones.
    return card.state === "saved" ? changes : { ...changes, steps };
  }

  /** Only what changes has to be as it was seen: a flag from here leaves steps from elsewhere alone. */
  send(card, changes) {
    const seconds = (performance.now() - this.shownAt) / 1000;
    const offered = card.rows.filter((row) => row.carried !== null);
    const carried = Object.fromEntries(offered.map((row) => [row.word, row.carried]));
    card.save(changes, pick(card.saved, changes), { seconds, carried });
  }

  onSaved(card, { now, held, feedback }) {
    if (card) {
      card.feedback = feedback;
      card.startFrom(now);
    }
    this.#keep(({ id }) => held.includes(id));
  }

  isCounted(card) {
    return card.state === "saved" && !card.is_revisit;
  }

  /** A skipped card stays skipped until Enter: a flag or a comment alone accepts no suggestion. */
  edit(changes = {}) {
    if (this.target.state !== "skipped") return super.edit(changes);
    this.draft(changes);
    if (this.target.isEdited && !this.target.changes.steps) this.save(this.target.changes);
    this.draw();
  }

  enter() {
    const card = this.target;
    if (card.isDone && !card.isEdited) this.forward();
    else if (!card.is_practice) super.enter();
    // A practice target stays, for its answers.
    else if (this.accept()) this.draw();
  }

  skip() {
    if (this.target.state !== "saved") this.save({ ...this.target.changes, steps: null });
    this.forward();
  }

  draw() {
    super.draw();
    const card = this.target;
    if (card?.isDone && !card.isEdited) setText("forward", gettext("Next"));
    else setText("forward", card?.is_practice ? gettext("See the answers") : gettext("Save and next"));
  }

  /** Not a fraction: the study's total is the same for everyone, and this one would not be. */
  describeCount({ done, left }) {
    return gettext("%(done)s graded by you · %(left)s open to you", { done, left });
  }

  propose(row) {
    return row.carried ?? row.suggested;
  }

  evidence(row, { feedback, isDone, values }) {
    if (row.carried !== null) return [element("span", "tag carried", gettext("Your earlier step: %(step)s", { step: row.carried }))];
    if (!feedback) return [row.is_awaited && !isDone ? gettext("no suggestion yet") : row.evidence];
    const answer = feedback.answers[row.word];
    return [answer === values.steps[row.word] ? gettext("✓ right") : verdict(answer, "answer", { heading: gettext("The answer") })];
  }

  tags(card) {
    return [card.is_practice && gettext("Practice"), card.state === "skipped" && gettext("Skipped"), card.values.is_flagged && gettext("Flagged")].filter(Boolean);
  }

  remarks({ feedback, rows, values }) {
    if (!feedback) return [];
    const right = rows.filter(({ word }) => values.steps[word] === feedback.answers[word]).length;
    const score = gettext("%(right)s of %(total)s right.", { right, total: rows.length });
    return [`${score} ${feedback.note}`];
  }
}

const tray = new Grading("grading", "card");
start(tray, { f: () => tray.edit({ is_flagged: !tray.target.values.is_flagged }) });
