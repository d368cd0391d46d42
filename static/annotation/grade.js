import { Desk } from "./desk.js";
import { start } from "./keys.js";
import { request } from "./sync.js";
import { setText, settings, verdict } from "./view.js";

class Grading extends Desk {
  #olderPage = `${settings.cards}?page_size=20`;

  async refill() {
    const seen = this.cards.filter((card) => card.wasShown && !card.isDone).map(({ id }) => id);
    const { cards, held, progress } = await request(settings.next, { seen });
    const unsent = held.filter((id) => this.sync.outbox.get(id));
    this.progress = { done: progress.done + unsent.length, left: progress.left - unsent.length, seconds: progress.seconds_each };
    // A card that is yet to be shown is replaced, since its suggestions may have come meanwhile.
    this.keep((card) => card.wasShown && held.includes(card.id));
    this.add(cards.filter(({ id }) => !unsent.includes(id)));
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

  onSaved(card, { held, feedback }) {
    if (card) card.feedback = feedback;
    this.keep(({ id }) => held.includes(id));
  }

  body(card) {
    return {
      steps: Object.fromEntries(card.rows.map((row) => [row.word, row.step ?? row.proposed])),
      is_flagged: card.is_flagged,
      comment: card.comment,
      seconds: (performance.now() - this.shownAt) / 1000,
    };
  }

  /** A skipped card stays skipped until Enter: a flag or a comment alone accepts no suggestion. */
  edit(fields = {}) {
    if (this.card.state !== "skipped") return super.edit(fields);
    this.draft(fields);
    if (this.card.rows.every((row) => row.step === null)) this.save(this.card, { steps: null });
    this.draw();
  }

  enter() {
    const { card } = this;
    if (card.isDone && !card.isEdited) this.forward();
    else if (!card.is_practice) super.enter();
    // A practice target stays, for its answers.
    else if (this.accept()) this.draw();
  }

  skip() {
    if (this.card.state !== "saved") this.save(this.card, { steps: null });
    this.forward();
  }

  draw() {
    super.draw();
    const { isDone, isEdited, is_practice } = this.card ?? {};
    setText("forward", isDone && !isEdited ? "Next" : is_practice ? "See the answers" : "Save and next");
  }

  propose(row) {
    return row.suggested;
  }

  evidence(row, { feedback, isDone }) {
    if (!feedback) return [row.is_awaited && !isDone ? "no suggestion yet" : row.evidence];
    const answer = feedback.answers[row.word];
    return [answer === row.step ? "✓ right" : verdict(answer, "answer", "The answer")];
  }

  tags(card) {
    return [card.is_practice && "Practice", card.state === "skipped" && "Skipped", card.is_flagged && "Flagged"].filter(Boolean);
  }

  remarks({ feedback, rows }) {
    if (!feedback) return [];
    const right = rows.filter((row) => row.step === feedback.answers[row.word]).length;
    return [`${right} of ${rows.length} right. ${feedback.note}`];
  }
}

const desk = new Grading("grading");
start(desk, { f: () => desk.edit({ is_flagged: !desk.card.is_flagged }) });
