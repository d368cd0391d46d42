import { Tray } from "./tray.js";
import { element } from "./elements.js";
import { start } from "./keys.js";
import { request } from "./sync.js";
import { difference, merge } from "./values.js";
import { badge, settings } from "./view.js";

const BATCH = 20;

/** An admin's tray. Its targets are cases. */
class Adjudication extends Tray {
  async refill() {
    // Cases that were passed over are still at the head of the server's list.
    const size = BATCH + this.targets.filter((target) => !target.isDone || target.isPassed).length;
    const { count, results } = await request(`${settings.url}?list=${settings.list}&page_size=${size}`);
    const behind = results.filter(({ id }) => this.find(id)?.isDone || this.find(id)?.isPassed);
    this.progress.left = count - behind.length;
    this.add(results);
  }

  async earlier() {
    const { results } = await request(`${settings.url}?list=decided&page_size=${BATCH}`);
    return results.map((decided) => ({ ...decided, state: "saved" })).reverse();
  }

  storedIn({ rows, remarks, is_excluded, purpose, comment }) {
    const steps = Object.fromEntries(rows.map((row) => [row.word, row.step]));
    const flagged_by = remarks.filter((remark) => remark.is_flagged).map((remark) => remark.annotator);
    return { steps, is_excluded, purpose, comment, flagged_by };
  }

  /** Any other word keeps its judgements, or goes on waiting for annotators. */
  #needsRuling({ values, saved, is_excluded: wasExcluded, withdrawn }, row) {
    if (values.purpose !== "grading" && values.purpose !== saved.purpose) return true;
    // An excluded target needs no steps, and one that is let back in can return to annotators.
    if (values.is_excluded || wasExcluded || withdrawn?.has(row.word)) return false;
    const isDisputed = new Set(row.judgements.map(({ step }) => step)).size > 1;
    return isDisputed || row.is_skipped;
  }

  lacksStep(target, row) {
    return this.#needsRuling(target, row) && this.stepOf(target, row) === null;
  }

  acceptedChanges(target) {
    const rows = target.rows.filter((row) => this.#needsRuling(target, row));
    const steps = Object.fromEntries(rows.map((row) => [row.word, this.stepOf(target, row)]));
    return difference(merge(target.values, { steps }), target.saved);
  }

  /** A decision rests on the whole case, so all of it has to be as it was seen. */
  send(target, changes) {
    target.save(changes, target.saved);
  }

  onSaved(target, stored) {
    if (!target) return;
    Object.assign(target, { rows: stored.rows, remarks: stored.remarks });
    target.startFrom(this.storedIn(stored));
  }

  isCounted(target) {
    return target.isDone;
  }

  skip() {
    this.target.isPassed = true;
    this.forward();
  }

  use(purpose) {
    this.edit({ purpose: this.target.values.purpose === purpose ? "grading" : purpose });
  }

  /** Takes back the marked word's ruling, at once. Without it the target is no practice or check. */
  withdraw() {
    const { target } = this;
    const word = target.rows[this.cursor]?.word;
    if (word === undefined) return;
    const wasSaved = target.saved.steps[word] !== null;
    this.draft({ steps: { [word]: null } });
    if (wasSaved) {
      target.withdrawn = new Set(target.withdrawn).add(word);
      this.save(difference(merge(target.values, { purpose: "grading" }), target.saved));
    }
    this.move(this.cursor + 1);
  }

  describeCount({ done, left }) {
    return `${done.toLocaleString("en")} of ${(done + left).toLocaleString("en")} done`;
  }

  propose({ judgements }) {
    return new Set(judgements.map(({ step }) => step)).size === 1 ? judgements[0].step : null;
  }

  evidence({ judgements }) {
    if (!judgements.length) return ["not graded yet"];
    return judgements.map(({ annotator, step }) => element("span", "vote", badge(step), ` ${annotator}`));
  }

  tags({ values: { is_excluded, purpose } }) {
    return [is_excluded && "Excluded", purpose === "practice" && "Practice", purpose === "check" && "Check"].filter(Boolean);
  }

  remarks({ remarks, rows }) {
    if (!rows.length) return ["No word here needs a person. You can still exclude the target."];
    return remarks.map(({ annotator, is_skipped, is_flagged, comment }) => {
      const acts = [is_skipped && "skipped", is_flagged && "flagged"].filter(Boolean).join(" and ");
      const subject = acts ? `${annotator} ${acts} it` : annotator;
      return comment ? `${subject}: “${comment}”` : `${subject}.`;
    });
  }
}

const tray = new Adjudication("adjudication", "target");
start(tray, {
  x: () => tray.edit({ is_excluded: !tray.target.values.is_excluded }),
  p: () => tray.use("practice"),
  k: () => tray.use("check"),
  w: () => tray.withdraw(),
});
