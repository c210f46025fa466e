"use strict";

for (const block of document.querySelectorAll(".sources")) {
  const search = block.querySelector("input");
  const chosen = block.querySelector(".chosen");
  const rows = [...block.querySelectorAll(".list tbody tr")];
  const plain = (text) => text.toLowerCase().replace(/\s/g, "").replace(/−/g, "-");
  const cells = rows.map((row) => [...row.querySelectorAll("td > *")].map((cell) => plain(cell.textContent)));

  const choose = (row) => {
    for (const other of rows) other.classList.toggle("current", other === row);
    chosen.replaceChildren(
      row ? row.querySelector("template").content.cloneNode(true) : "No listed source matches.",
    );
  };

  const filter = () => {
    const wanted = plain(search.value);
    rows.forEach((row, i) => (row.hidden = !cells[i].some((cell) => cell.includes(wanted))));
    const shown = rows.filter((row) => !row.hidden);
    block.querySelector("output").value = `${shown.length} of ${rows.length}`;
    choose(rows.find((_, i) => wanted && cells[i][0] === wanted) ?? shown[0]);
  };

  search.addEventListener("input", filter);
  for (const row of rows) {
    row.addEventListener("click", () => choose(row));
    row.addEventListener("focus", () => choose(row));
    row.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step) return;
      const shown = rows.filter((other) => !other.hidden);
      shown[shown.indexOf(row) + step]?.focus();
      event.preventDefault();
    });
  }
  filter();
}

document.addEventListener("click", ({ target }) => {
  if (!target.matches("button.save")) return;
  const figure = target.closest("figure");
  const kind = target.dataset.kind;
  const text =
    kind === "svg"
      ? new XMLSerializer().serializeToString(figure.querySelector("svg"))
      : figure.querySelector("template").content.textContent;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text]));
  link.download = `${figure.dataset.name}.${kind}`;
  link.click();
  URL.revokeObjectURL(link.href);
});
