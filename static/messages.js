/** A script's messages, in its page's language. A page that is not in English holds their translations. */

const translations = JSON.parse(document.getElementById("script-messages")?.textContent ?? "{}");
const numbers = new Intl.NumberFormat(document.documentElement.lang, { useGrouping: "always" });

/** Each `%(name)s` in the message gives way to the value of that name. */
export function gettext(message, values = {}) {
  const asText = (value) => (typeof value === "number" ? numbers.format(value) : value);
  return (translations[message] ?? message).replace(/%\((\w+)\)s/g, (_, name) => asText(values[name]));
}
