"use strict";

const plain = (text) => text.toLowerCase().replace(/\s/g, "").replace(/−/g, "-");

// A name such as "SDSS J074521.78+473436.2" is also listed without its survey, or under another's.
const position = (name) => name.match(/^[^.+]*?j(\d{4}.*)$/)?.[1] ?? name;

// What a cell sorts by: its number, also where that is a limit, and NaN where it has none.
const number = (text) => parseFloat(text.replace(/[<>,]/g, ""));

document.querySelectorAll(".sources").forEach((block, place) => {
  const search = block.querySelector("input");
  const chosen = block.querySelector(".chosen");
  const body = block.querySelector(".list tbody");
  const rows = [...body.rows];
  const texts = (row, parts) => [...row.querySelectorAll(parts)].map((part) => plain(part.textContent));
  const words = new Map(rows.map((row) => [row, texts(row, "td > *")]));
  const shown = () => [...body.rows].filter((row) => !row.hidden);

  // Only the chosen row is a stop for Tab, so passing through the list changes nothing.
  const choose = (row) => {
    for (const other of rows) {
      other.classList.toggle("current", other === row);
      other.tabIndex = other === row ? 0 : -1;
    }
    chosen.replaceChildren((row ?? block).querySelector(row ? "template" : ".miss").content.cloneNode(true));
  };

  const filter = () => {
    const wanted = plain(search.value);
    const name = (row) => position(words.get(row)[0]);
    for (const row of rows) {
      row.hidden = !name(row).startsWith(position(wanted)) && !words.get(row).some((text) => text.includes(wanted));
    }
    block.querySelector("output").value = `${shown().length} of ${rows.length}`;
    choose(shown().find((row) => name(row) === position(wanted)) ?? shown()[0]);
  };

  const sort = (heading) => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const cell = (row) => texts(row, "td > span")[heading.cellIndex];
    const cells = new Map(rows.map((row) => [row, cell(row)]));
    const byText = (a, b) => sign * a.localeCompare(b, "en", { numeric: true });
    const byNumber = (a, b) => isNaN(number(a)) - isNaN(number(b)) || sign * (number(a) - number(b)) || 0;
    const order = heading.matches(".number") ? byNumber : byText;
    body.append(...[...rows].sort((a, b) => order(cells.get(a), cells.get(b))));
  };

  // The search and its source are kept together in the history, so that Back restores both or neither.
  addEventListener("beforeunload", () => {
    const state = { typed: search.value, row: rows.indexOf(body.querySelector(".current")) };
    history.replaceState({ ...history.state, [place]: state }, "");
  });

  search.addEventListener("input", filter);
  for (const heading of block.querySelectorAll(".list th")) heading.addEventListener("click", () => sort(heading));
  for (const row of rows) {
    row.addEventListener("click", () => choose(row));
    row.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step) return;
      const next = shown()[shown().indexOf(row) + step] ?? row;
      choose(next);
      next.focus();
      event.preventDefault();
    });
  }

  const before = history.state?.[place];
  search.value = before?.typed ?? "";
  filter();
  if (rows[before?.row]) choose(rows[before.row]);
});

document.addEventListener("click", async (event) => {
  const button = event.target;
  if (!button.matches("button.save")) return;
  event.preventDefault();
  const { file, gzip } = button.dataset;
  const unpacked = () => {
    const packed = new Blob([Uint8Array.from(atob(gzip), (letter) => letter.charCodeAt(0))]);
    return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
  };
  const drawn = () => new Blob([new XMLSerializer().serializeToString(button.closest("figure").querySelector("svg"))]);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(gzip ? await unpacked() : drawn());
  link.download = file;
  link.click();
  URL.revokeObjectURL(link.href);
});
