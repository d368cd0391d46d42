/** The original, with the words that a text has moved or dropped, so that a draft is quick to check. */

import { element } from "./page.js";

const WORD = /([\p{L}\p{M}\p{N}]+)/u;
// The comparison takes the square of this, at each key.
const MOST_WORDS = 300;

/** The indexes in `before` of the longest run of words that `after` has in the same order. */
function inSameOrder(before, after) {
  const longest = Array.from({ length: before.length + 1 }, () => new Uint16Array(after.length + 1));
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      longest[i][j] = before[i] === after[j] ? longest[i + 1][j + 1] + 1 : Math.max(longest[i + 1][j], longest[i][j + 1]);
    }
  }
  const indexes = new Set();
  for (let i = 0, j = 0; i < before.length && j < after.length; ) {
    if (before[i] === after[j]) {
      indexes.add(i++);
      j++;
    } else if (longest[i + 1][j] >= longest[i][j + 1]) i++;
    else j++;
  }
  return indexes;
}

/** Text and elements: `mark` for a word that has moved, and `del` for one that is gone. */
export function withChanges(original, text) {
  // Words are at the odd places, with what lies between them at the even ones.
  const wordsOf = (parts) => parts.filter((_, place) => place % 2).map((word) => word.toLowerCase());
  const parts = original.split(WORD);
  const before = wordsOf(parts);
  const after = wordsOf(text.split(WORD));
  if (Math.max(before.length, after.length) > MOST_WORDS) return [original];

  const staying = inSameOrder(before, after);
  const spare = [...after];
  const takeSpare = (word) => spare.includes(word) && spare.splice(spare.indexOf(word), 1);
  for (const index of staying) takeSpare(before[index]);
  return parts.map((part, place) => {
    const index = (place - 1) / 2;
    if (place % 2 === 0 || staying.has(index)) return part;
    return element(takeSpare(before[index]) ? "mark" : "del", {}, part);
  });
}
