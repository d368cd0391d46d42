/** A sentence cut into phrases. The cuts follow the text as it is typed, and phrases change places. */

// The closing mark stays last, whatever is moved.
const ENDING = /\s*[.!?…;:。！？؟।]+[\s"”»’)]*$/u;
// A mark that opens the whole sentence stays first: no quotation ends before the sentence does.
const OPENING = /^[«“„"¿¡\s]+(?=[^«»“”"]*$)/u;
const TRAILING_COMMA = /[\s,，、]+$/u;
const FIRST_WORD = /\p{L}+/u;
// Not where a number comes first, as in “20 anni”.
const FIRST_LETTER = /^[^\p{L}\p{N}]*\p{L}/u;
const HAS_LETTERS = /[\p{L}\p{N}]/u;
const ELIDED = /\p{L}['’]$/u;

export class PhrasedText {
  /** `wordGap` is the language's: a space, or nothing. */
  constructor({ phrases, capitalised }, language, wordGap) {
    Object.assign(this, { language, wordGap });
    this.capitalised = new Set(capitalised);
    this.#join(phrases);
  }

  /** Each phrase's `start` and `end` in the text. */
  get spans() {
    const withoutEnding = this.text.replace(ENDING, "");
    const end = withoutEnding.length;
    const starts = [withoutEnding.match(OPENING)?.[0].length ?? 0];
    for (const cut of this.cuts) {
      const isBetweenWords = HAS_LETTERS.test(this.text.slice(starts.at(-1), cut)) && HAS_LETTERS.test(this.text.slice(cut, end));
      if (isBetweenWords) starts.push(cut);
    }
    return starts.map((start, index) => ({ start, end: starts[index + 1] ?? end }));
  }

  get phrases() {
    return this.spans.map(({ start, end }) => this.text.slice(start, end));
  }

  indexAt(offset) {
    return Math.max(0, this.spans.findLastIndex(({ start }) => start <= offset));
  }

  /** Takes the text as it is after an edit. A cut inside what was replaced is lost. */
  retype(text) {
    const before = this.text;
    const shorter = Math.min(before.length, text.length);
    let head = 0;
    while (head < shorter && before[head] === text[head]) head++;
    let tail = 0;
    while (tail < shorter - head && before.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const inHead = this.cuts.filter((cut) => cut <= head);
    const inTail = this.cuts.filter((cut) => cut > head && cut >= before.length - tail);
    this.cuts = [...inHead, ...inTail.map((cut) => cut + text.length - before.length)];
    this.text = text;
  }

  /** Makes one phrase of the words that this stretch touches, and returns its index. */
  cutOut(start, end) {
    const isInsideWord = (offset) => this.wordGap && offset > 0 && offset < this.text.length && /[^\s'’]/.test(this.text[offset - 1]);
    while (this.text[start] === " ") start++;
    while (isInsideWord(start)) start--;
    while (isInsideWord(end)) end++;
    // A comma stays with the words before it.
    while (/[\s,]/.test(this.text[end] ?? "")) end++;
    const outside = this.cuts.filter((cut) => cut < start || cut > end);
    this.cuts = [...outside, start, end].sort((first, second) => first - second);
    return this.indexAt(start);
  }

  /** Returns the phrase's new index. */
  move(from, to) {
    const phrases = this.phrases;
    if (from === to || to < 0 || to >= phrases.length) return from;
    const ending = this.text.match(ENDING)?.[0] ?? "";
    const opening = this.text.slice(0, this.spans[0].start);
    const firstLetter = phrases[0].match(FIRST_LETTER)?.[0] ?? "";
    const opensInLowerCase = firstLetter !== firstLetter.toUpperCase();
    const firstWord = phrases[0].match(FIRST_WORD)?.[0];
    for (const word of this.text.match(/\p{L}+/gu)?.slice(1) ?? []) {
      if (word !== word.toLowerCase()) this.capitalised.add(word);
    }
    if (!this.capitalised.has(firstWord)) phrases[0] = phrases[0].replace(FIRST_LETTER, (start) => start.toLocaleLowerCase(this.language));

    phrases.splice(to, 0, ...phrases.splice(from, 1));

    if (!opensInLowerCase) phrases[0] = phrases[0].replace(FIRST_LETTER, (start) => start.toLocaleUpperCase(this.language));
    phrases[0] = opening + phrases[0];
    const last = phrases.pop().replace(TRAILING_COMMA, "");
    const spaced = phrases.map((phrase) => (ELIDED.test(phrase) || phrase.endsWith(" ") ? phrase : phrase + this.wordGap));
    this.#join([...spaced, last + ending]);
    return to;
  }

  #join(phrases) {
    this.text = "";
    this.cuts = [];
    for (const phrase of phrases) {
      this.cuts.push(this.text.length);
      this.text += phrase;
    }
  }
}
