/** The box that a variant is typed in, and the row of its phrases. Each follows the other. */

import { byId, element } from "./page.js";
import { UndoHistory } from "./undoing.js";

export class Editor {
  #box = byId("text");
  #row = byId("phrases");
  #phrased;
  #history;
  #chosen = 0;
  #dragged = null;

  /** `onChange` is called after each change that a person makes. */
  constructor(onChange) {
    this.onChange = onChange;
    this.#box.addEventListener("beforeinput", (event) => this.#beforeTyping(event));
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
    this.#history = new UndoHistory();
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

  undo() {
    this.#restore(this.#history.undo(this.#state));
  }

  redo() {
    this.#restore(this.#history.redo(this.#state));
  }

  get #state() {
    const { text, cuts } = this.#phrased;
    return { text, cuts, caret: this.#box.selectionEnd };
  }

  #restore(state) {
    if (!state) return;
    const { text, cuts, caret } = state;
    Object.assign(this.#phrased, { text, cuts });
    this.#box.value = text;
    this.choose(this.#phrased.indexAt(caret));
    this.#box.setSelectionRange(caret, caret);
    this.onChange();
  }

  #beforeTyping(event) {
    // These two come from the browser's menu.
    if (event.inputType === "historyUndo" || event.inputType === "historyRedo") {
      event.preventDefault();
      return event.inputType === "historyUndo" ? this.undo() : this.redo();
    }
    // So that typing is undone a word at a time.
    const endsWord = event.data === " ";
    this.#history.keep(this.#state, endsWord ? null : event.inputType);
  }

  #move(from, to) {
    const before = this.#state;
    const index = this.#phrased.move(from, to);
    if (index !== from) this.#history.keep(before);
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
