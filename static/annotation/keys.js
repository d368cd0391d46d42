import { byId } from "./view.js";

/** Gives the desk its keys. A button with `data-key` does what that key does. */
export function start(desk, ownKeys) {
  const [guidelines, comment] = [byId("guidelines"), byId("comment")];
  const anywhere = { Backspace: () => desk.back(), g: () => guidelines.showModal() };
  const onCard = {
    ...Object.fromEntries([..."0123456789"].map((digit) => [digit, () => desk.grade(Number(digit))])),
    ArrowUp: () => desk.move(desk.cursor - 1),
    ArrowDown: () => desk.move(desk.cursor + 1),
    Enter: () => desk.enter(),
    s: () => desk.skip(),
    c() {
      byId("comment-box").hidden = false;
      comment.focus();
    },
    ...ownKeys,
  };
  const action = (key) => anywhere[key] ?? (desk.card && onCard[key]);

  document.addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    let act = action(key);
    if (guidelines.open) act = key === "g" && (() => guidelines.close());
    else if (event.target === comment) act = (key === "Escape" || (key === "Enter" && !event.shiftKey)) && (() => byId("rows").focus());
    else if (key === "Enter" && event.target.matches("a, button")) return;
    if (!act) return;
    event.preventDefault();
    // A key held down must not accept targets that nobody has read.
    if (!event.repeat || key.startsWith("Arrow")) act();
  });

  byId("screen").addEventListener("click", (event) => {
    const { key, row } = event.target.closest("[data-key], [data-row]")?.dataset ?? {};
    if (row) desk.move(Number(row));
    if (!key || (event.detail > 1 && ["Enter", "s"].includes(key))) return;
    // So that Enter, after a click, saves and does not press the button again.
    if (event.detail) byId("rows").focus({ preventScroll: true });
    action(key)?.();
  });

  // A draft at each keystroke, but one line of history for the whole comment.
  comment.addEventListener("input", () => desk.draft({ comment: comment.value }));
  comment.addEventListener("change", () => desk.edit());
  desk.sync.run();
}
