/** What Ctrl+Z goes back through. A browser forgets its own history when a script moves a phrase. */

export class UndoHistory {
  #earlier = [];
  #later = [];
  #lastKind = null;

  /** Keeps the `state` that a change is about to replace. Changes of one `kind` in a row are undone together. */
  keep(state, kind = null) {
    const continuesLastChange = kind !== null && kind === this.#lastKind;
    if (!continuesLastChange) this.#earlier.push(state);
    this.#later = [];
    this.#lastKind = kind;
  }

  /** Returns the state before `present`, if there is one. */
  undo(present) {
    return this.#step(present, this.#earlier, this.#later);
  }

  redo(present) {
    return this.#step(present, this.#later, this.#earlier);
  }

  #step(present, from, to) {
    this.#lastKind = null;
    if (from.length) to.push(present);
    return from.pop();
  }
}
