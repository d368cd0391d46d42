import { Desk } from "./desk.js";
import { start } from "./keys.js";
import { request } from "./sync.js";
import { badge, element, settings } from "./view.js";

const BATCH = 20;

class Adjudication extends Desk {
  async refill() {
    // Cards that were passed over are still at the head of the server's list.
    const size = BATCH + this.cards.filter((card) => !card.isDone).length;
    const { count, results } = await request(`${settings.cards}?list=${settings.list}&page_size=${size}`);
    const behind = results.filter(({ id }) => this.find(id)?.isDone || this.find(id)?.isPassed);
    this.progress.left = count - behind.length;
    this.add(results);
  }

  async earlier() {
    const { results } = await request(`${settings.cards}?list=decided&page_size=${BATCH}`);
    return results.map((card) => ({ ...card, state: "saved" })).reverse();
  }

  onSaved() {}

  /** Words that nobody disputes keep their judgements, unless they were skipped or are to be right answers. */
  body({ rows, remarks, is_excluded, purpose, comment }) {
    const rulesOnAll = purpose !== "grading" || (!is_excluded && remarks.some((remark) => remark.is_skipped));
    const steps = rows.map((row) => [row.word, rulesOnAll ? row.step ?? row.proposed : row.step]);
    return { steps: Object.fromEntries(steps.filter(([, step]) => step !== null)), is_excluded, purpose, comment };
  }

  /** An excluded target needs no steps, and one that is let back in can return to annotators. */
  lacksSteps(card) {
    return (card.purpose !== "grading" || !(card.is_excluded || card.wasExcluded)) && super.lacksSteps(card);
  }

  prepare(card) {
    return super.prepare({ ...card, wasExcluded: card.is_excluded });
  }

  skip() {
    this.card.isPassed = true;
    this.forward();
  }

  use(purpose) {
    this.edit({ purpose: this.card.purpose === purpose ? "grading" : purpose });
  }

  propose({ judgements }) {
    return new Set(judgements.map(({ step }) => step)).size === 1 ? judgements[0].step : null;
  }

  evidence({ judgements }) {
    return judgements.map(({ annotator, step }) => element("span", "vote", badge(step), ` ${annotator}`));
  }

  tags({ is_excluded, purpose }) {
    return [is_excluded && "Excluded", purpose === "practice" && "Practice", purpose === "check" && "Check"].filter(Boolean);
  }

  remarks({ remarks }) {
    return remarks.map(({ annotator, is_skipped, is_flagged, comment }) => {
      const acts = [is_skipped && "skipped", is_flagged && "flagged"].filter(Boolean).join(" and ");
      return `${annotator}${acts && ` ${acts} it`}${comment ? `: “${comment}”` : "."}`;
    });
  }
}

const desk = new Adjudication("adjudication");
start(desk, {
  x: () => desk.edit({ is_excluded: !desk.card.is_excluded }),
  p: () => desk.use("practice"),
  k: () => desk.use("check"),
});
