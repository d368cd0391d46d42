import { api } from "./api.js";
import { gettext } from "./messages.js";

let edited = false;
document.addEventListener("input", () => (edited = true));
let isLeaving = false;
addEventListener("beforeunload", () => (isLeaving = true));
addEventListener("pageshow", () => (isLeaving = false));

async function follow(work, delay = 250) {
  await new Promise((resolve) => setTimeout(resolve, delay));
  const response = await api(work.dataset.work).catch(() => null);
  const summary = work.querySelector("[data-summary]");
  if (!response || response.status >= 500) {
    summary.textContent = "The server does not answer. Trying again…";
    return follow(work, 2000);
  }
  const status = await response.json();
  if (status.total) Object.assign(work.querySelector("progress"), { max: status.total, value: status.done });
  summary.textContent = status.summary ?? "";
  if (["waiting", "running"].includes(status.state)) return follow(work, Math.min(delay * 1.3, 1500));
  // A reload would throw away what someone is typing, or the page or file that they have asked for.
  if (edited || isLeaving) summary.append(" · Reload the page to see the outcome.");
  else location.reload();
}

document.querySelectorAll("[data-work][data-active]").forEach((work) => follow(work));

document.addEventListener("click", async ({ target }) => {
  if (target.matches("[data-work] [data-action]")) {
    await api(target.closest("[data-work]").dataset.work, { action: target.dataset.action });
    location.reload();
  }
  if (target.matches("[data-copy]")) {
    await navigator.clipboard.writeText(document.getElementById(target.dataset.copy).value);
    target.textContent = gettext("Copied");
  }
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// Back can bring a page out of the browser's memory, with the token that it had. The server would
// take its forms for repeats, though sending one now is a new decision.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  for (const form of document.querySelectorAll("form[method=post]")) {
    const mark = { type: "hidden", name: "shown_again_at", value: Date.now() };
    form.append(Object.assign(document.createElement("input"), mark));
  }
});
