/** What the page says of its set, and the ways to draw on it. A study's text goes in as text. */

export const byId = (id) => document.getElementById(id);

export const settings = byId("desk").dataset;

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** The template's addresses have 0 for an item's id. */
export const addressOf = (template, itemId) => template.replace("/pairs/0/", `/pairs/${itemId}/`);

export const deskAddress = (itemId, variant) => `${location.pathname}?${new URLSearchParams({ variant, item: itemId })}`;
