// Draws a line from each word to its twin: always for targets, and for any word under the pointer.
const card = document.querySelector(".linked");
const svg = card.querySelector("svg");
const [upper, lower] = card.querySelectorAll("[data-variant]");

const links = [...upper.querySelectorAll("button")].flatMap((word) => {
  const twin = lower?.querySelector(`[data-start="${word.dataset.twin}"]`);
  if (!twin) return [];
  const line = svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
  line.classList.toggle("shown", word.ariaPressed === "true");
  return [[word, twin, line]];
});

function draw() {
  const origin = svg.getBoundingClientRect();
  const centre = (box) => box.left + box.width / 2 - origin.left;
  for (const [word, twin, line] of links) {
    const [from, to] = [word.getBoundingClientRect(), twin.getBoundingClientRect()];
    const [x1, y1, x2, y2] = [centre(from), from.bottom - origin.top, centre(to), to.top - origin.top];
    const middle = (y1 + y2) / 2;
    line.setAttribute("d", `M${x1},${y1} C${x1},${middle} ${x2},${middle} ${x2},${y2}`);
  }
}

function light({ target }) {
  const word = target.closest("button");
  for (const link of links) link.forEach((part) => part.classList.toggle("lit", link.includes(word)));
}

new ResizeObserver(draw).observe(card);
card.addEventListener("pointerover", light);
card.addEventListener("focusin", light);
