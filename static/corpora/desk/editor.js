/** The box that a variant is typed in, and the row of its phrases. Each follows the other. */

import { byId, element } from "./page.js";

export class Editor {
  #box = byId("text");
  #row = byId("phrases");
  #phrased;
  #chosen = 0;
  #dragged = null;

  /** `onChange` is called after each change that a person makes. */
  constructor(onChange) {
    this.onChange = onChange;
    this.#box.addEventListener("input", () => {
      this.#phrased.retype(this.#box.value);
      this.#followCaret();
      onChange();
    });
    document.addEventListener("selectionchange", () => this.#followCaret());
    this.#row.addEventListener("click", ({ target }) => target.dataset.index && this.choose(Number(target.dataset.index)));
    this.#row.addEventListener("dragstart", ({ target }) => (this.#dragged = target.dataset?.index));
    this.#row.addEventListener("dragend", () => (this.#dragged = null));
    this.#row.addEventListener("dragover", (event) => this.#dragged && event.preventDefault());
    this.#row.addEventListener("drop", (event) => {
      event.preventDefault();
      if (this.#dragged && event.target.dataset.index) this.#move(Number(this.#dragged), Number(event.target.dataset.index));
    });
  }

  get phrased() {
    return this.#phrased;
  }

  get text() {
    return this.#phrased.text;
  }

  get isInRow() {
    return document.activeElement === this.#row;
  }

  show(phrased) {
    this.#phrased = phrased;
    this.#box.value = phrased.text;
    this.choose(0);
  }

  focus() {
    this.#box.focus();
  }

  choose(index) {
    const spans = this.#phrased.spans;
    this.#chosen = Math.max(0, Math.min(index, spans.length - 1));
    this.#box.setSelectionRange(spans[this.#chosen].start, spans[this.#chosen].start);
    this.#draw();
  }

  chooseBy(step) {
    this.choose(this.#chosen + step);
  }

  /** Moves the selected words, or else the chosen phrase. */
  moveBy(step) {
    const { selectionStart, selectionEnd } = this.#box;
    const from = selectionStart < selectionEnd ? this.#phrased.cutOut(selectionStart, selectionEnd) : this.#chosen;
    this.#move(from, from + step);
  }

  #move(from, to) {
    const index = this.#phrased.move(from, to);
    this.#box.value = this.#phrased.text;
    this.choose(index);
    this.onChange();
  }

  #followCaret() {
    if (document.activeElement !== this.#box || !this.#phrased) return;
    this.#chosen = this.#phrased.indexAt(this.#box.selectionStart);
    this.#draw();
  }

  #draw() {
    const phrases = this.#phrased.phrases;
    // The same elements stay, since one may be between a press and its click.
    while (this.#row.children.length > phrases.length) this.#row.lastChild.remove();
    for (const [index, phrase] of phrases.entries()) {
      const option = this.#row.children[index] ?? this.#row.appendChild(element("li", { id: `phrase-${index}`, role: "option", draggable: true }));
      option.dataset.index = index;
      option.ariaSelected = String(index === this.#chosen);
      if (option.textContent !== phrase.trim()) option.textContent = phrase.trim();
    }
    this.#row.setAttribute("aria-activedescendant", `phrase-${this.#chosen}`);
  }
}
