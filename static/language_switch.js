/** Switching language loads the page again. This carries over what was typed into its forms, but never a password. */

const KEY = "lacuna:typed";
const fields = [...document.querySelectorAll("form :is(input, select, textarea):not([type=hidden], [type=password])")];

/** Hidden fields say what a form is about, such as which gap. A word must not land in another. */
function subject() {
  const hidden = document.querySelectorAll("input[type=hidden]:not([name=csrfmiddlewaretoken], [name=shown_again_at])");
  return JSON.stringify([location.pathname, ...[...hidden].map(({ value }) => value)]);
}

function keepTyped() {
  const values = Object.fromEntries(fields.map(({ name, value }) => [name, value]));
  sessionStorage.setItem(KEY, JSON.stringify({ subject: subject(), values }));
}

function restoreTyped() {
  const kept = JSON.parse(sessionStorage.getItem(KEY));
  sessionStorage.removeItem(KEY);
  if (kept?.subject !== subject()) return;
  for (const field of fields) field.value = kept.values[field.name] ?? field.value;
}

for (const link of document.querySelectorAll(".language-switch a")) {
  link.addEventListener("click", () => {
    // A script may have changed the address since the page was drawn.
    const address = new URL(location);
    address.searchParams.set("lang", link.hreflang);
    link.href = address;
    keepTyped();
  });
}
restoreTyped();
