import { byId } from "./elements.js";
import { scale } from "./view.js";

/**
 * The key as the screen names it. Where a keyboard gives something else, its place counts: AZERTY
 * has digits only with Shift, and a Cyrillic keyboard has no Latin letters. A Latin letter is always
 * itself, wherever the layout puts it.
 */
function keyOf({ key, code }) {
  if (/^[a-z0-9]$/i.test(key)) return key.toLowerCase();
  const place = code.match(/^(?:Digit|Key)(.)$/);
  return place ? place[1].toLowerCase() : key;
}

/** Gives the tray its keys. A button with `data-key` does what that key does. */
export function start(tray, ownKeys) {
  const [guidelines, comment] = [byId("guidelines"), byId("comment")];
  const anywhere = { Backspace: () => tray.back(), g: () => guidelines.showModal() };
  const onTarget = {
    ...Object.fromEntries(Object.keys(scale).map((digit) => [digit, () => tray.grade(Number(digit))])),
    ArrowUp: () => tray.move(tray.cursor - 1),
    ArrowDown: () => tray.move(tray.cursor + 1),
    Enter: () => tray.enter(),
    s: () => tray.skip(),
    c() {
      byId("comment-box").hidden = false;
      comment.focus();
    },
    ...ownKeys,
  };

  function action(key) {
    if (tray.isStopped) return undefined;
    return anywhere[key] ?? (tray.target && onTarget[key]);
  }

  function actionWhereTyped(key, event) {
    if (guidelines.open) return key === "g" ? () => guidelines.close() : undefined;
    if (event.target === comment) {
      const closes = key === "Escape" || (key === "Enter" && !event.shiftKey);
      return closes ? () => byId("rows").focus() : undefined;
    }
    if (key === "Enter" && event.target.matches("a, button")) return undefined;
    return action(key);
  }

  document.addEventListener("keydown", (event) => {
    const key = keyOf(event);
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const act = actionWhereTyped(key, event);
    if (!act) return;
    event.preventDefault();
    // A key held down must not accept targets that nobody has read.
    if (!event.repeat || key.startsWith("Arrow")) act();
  });

  byId("screen").addEventListener("click", (event) => {
    const { key, row } = event.target.closest("[data-key], [data-row]")?.dataset ?? {};
    if (row) tray.move(Number(row));
    if (!key || (event.detail > 1 && ["Enter", "s"].includes(key))) return;
    // So that Enter, after a click, saves and does not press the button again.
    if (event.detail) byId("rows").focus({ preventScroll: true });
    action(key)?.();
  });

  // A draft at each keystroke, but one line of history for the whole comment.
  comment.addEventListener("input", () => tray.draft({ comment: comment.value }));
  comment.addEventListener("change", () => tray.edit());
  tray.sync.run();
}
