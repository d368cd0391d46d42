// Refuses what is too large before it is sent, which on a slow line would take minutes.
for (const field of document.querySelectorAll("[data-most-bytes]")) {
  field.addEventListener("change", () => {
    const limit = Number(field.dataset.mostBytes);
    const advice = field.files ? "Gzip it or split it." : "Upload it as a file.";
    const isOver = [...(field.files ?? [new Blob([field.value])])].some(({ size }) => size > limit);
    field.setCustomValidity(isOver ? `This is over the limit of ${limit / 1e6} MB. ${advice}` : "");
    field.reportValidity();
  });
}
