/** On every page: sends the saves that a grading screen left waiting in this browser. */
import { gettext } from "../messages.js";
import { drafts, outbox } from "./storage.js";

// The address of the cards or cases that this page lists, if it lists any.
const listed = document.querySelector("[data-lists]")?.dataset.lists;
const leftBehind = () => drafts.all().filter(({ url }) => listed && url.startsWith(listed));

async function sendAndShow() {
  const [{ element }, { Sync }, { UnsavedList }] = await Promise.all([import("./elements.js"), import("./sync.js"), import("./unsaved.js")]);
  const status = Object.assign(element("p", "notice warning"), { role: "status", hidden: true });
  const container = element("div", "");
  document.getElementById("main").prepend(status, container);

  let isListOutdated = false;
  const list = new UnsavedList(container, () => sync.run());
  const sync = new Sync({
    onSaved({ url }) {
      if (listed && url.startsWith(listed)) isListOutdated = true;
    },
    onChange() {
      if (isListOutdated && !sync.failure) return location.reload();
      status.hidden = !sync.failure;
      status.textContent = sync.failure ? `${gettext("Some of your grading is not saved yet.")} ${sync.failure.message}` : "";
      list.draw(leftBehind());
    },
  });
  sync.run();
}

// A grading screen does all this itself.
const isScreen = Boolean(document.getElementById("screen"));
if (!isScreen && (outbox.all().length || leftBehind().length)) sendAndShow();
