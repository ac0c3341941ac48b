// The parts that every section uses. Text enters the page only as text nodes, never as markup.

/** Characters that reorder the text around them are shown as escapes, so that a name cannot pass for another. */
const visible = text => text.replace(/[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g,
  letter => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);

const report = JSON.parse(document.getElementById("data").textContent);

function el(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") node[key] = value;
    else node.setAttribute(key, value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(typeof child === "string" ? visible(child) : child);
  return node;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;
const count = new Intl.NumberFormat("en", { maximumFractionDigits: 0 }).format;
const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);
const largest = (items, valueOf) => items.reduce((most, item) => Math.max(most, valueOf(item)), 0);
const distinct = items => [...new Set(items)];
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = share => (share > 0 && share < 0.005 ? "<1%" : `${count(100 * share)}%`);
const sentence = text => text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
const place = item => (item.file ?? "") + (item.line ? `:${item.line}` : "");
const deviceTitle = name => report.devices[name]?.title ?? name;
const limitText = limit => report.limits[limit];

const scaled = units => value => {
  let step = 0;
  for (; step + 1 < units.length && Math.abs(value) >= 999.5; ++step) value /= 1000;
  return threeDigits(value) + units[step];
};
const amount = scaled(["", "k", "M", "G"]);
const bytes = scaled([" B", " kB", " MB", " GB"]);
const watts = scaled([" mW", " W"]);

const badge = (text, tone) => el(tone ? `span.badge.${tone}` : "span.badge", null, text);
const card = (title, ...children) => el("div.card", null, title && el("h3", null, title), children);

function track(share, tone, mark) {
  return el("div.track", { "aria-hidden": true },
    el(tone ? `div.fill.${tone}` : "div.fill", { style: `width:${100 * Math.max(0, Math.min(share, 1))}%` }),
    mark && el("div.mark", { style: `left:${100 * mark}%` }));
}

const budgetMark = 2 / 3;
const budgetTrack = used => track(used * budgetMark, used > 1 && "bad", budgetMark);

/** A column of text. `options` may give `wrap`, and `show` to draw the cell of a row. */
const textColumn = (title, value, options) => ({ title, value, show: value, ...options });

const numberColumn = (title, value, format = count) =>
  ({ title, value, numeric: true, show: row => (value(row) == null ? "–" : format(value(row))) });

const shareColumn = (title, value, format, whole) =>
  numberColumn(title, value, number => el("div.share", null, format(number), track(number / whole)));

/** Null for a row that has no budget for the measure. */
const usedOf = measure => row => (row.budgets[measure] ? row[measure] / row.budgets[measure] : null);

const budgetColumn = measure => numberColumn("Of budget", usedOf(measure), used =>
  el("div.share", null, el(used > 1 ? "span.over" : "span", null, percent(used)), budgetTrack(used)));

/** Sorts and searches all the rows, and draws only the first few, so that their number hardly matters. */
function table(label, columns, rows, { sortBy, first = 15, controls } = {}) {
  const collator = new Intl.Collator(undefined, { numeric: true });
  let sorted = columns.find(column => column.title === sortBy);
  let descending = true;
  let shown = first;
  const body = el("tbody");
  const status = el("small", { role: "status" });
  const more = el("button.button", { onclick: () => { shown += 200; draw(); } }, "Show more");
  const search = el("input", { type: "search", placeholder: "Search", "aria-label": `Search ${label}`,
                               oninput: () => { shown = first; draw(); } });
  const cellTag = (name, column) => name + (column.numeric ? ".number" : column.wrap ? ".wrap" : "");
  const heads = columns.map(column => el(cellTag("th", column), { scope: "col" }, el("button", {
    onclick: () => {
      descending = column === sorted ? !descending : Boolean(column.numeric);
      sorted = column;
      sort();
    },
  }, column.title)));
  const texts = columns.filter(column => !column.numeric);
  const entries = rows.map(row => ({ row, text: texts.map(column => column.value(row)).join("\n").toLowerCase() }));

  function sort() {
    heads.forEach((head, i) => { head.ariaSort = columns[i] !== sorted ? null : descending ? "descending" : "ascending"; });
    if (sorted) {
      const compare = sorted.numeric ? (a, b) => a - b : collator.compare;
      for (const entry of entries) entry.key = sorted.value(entry.row) ?? -Number.MAX_VALUE;
      entries.sort((a, b) => compare(a.key, b.key) * (descending ? -1 : 1));
    }
    draw();
  }

  function draw() {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = entries.filter(entry => words.every(word => entry.text.includes(word)));
    fill(body, found.slice(0, shown).map(({ row }) =>
      el("tr", null, columns.map(column => el(cellTag("td", column), null, column.show(row))))));
    more.hidden = found.length <= shown;
    status.textContent = !found.length ? "Nothing matches." : more.hidden ? "" : `${count(shown)} of ${count(found.length)}`;
  }

  sort();
  return el("div.stack", null,
    controls && el("div.controls", null, search, controls),
    el("div.scroll", null, el("table", { "aria-label": label }, el("thead", null, el("tr", null, heads)), body)),
    el("div.split", null, status, el("div.controls", null, more)));
}

/** Buttons of which one is pressed. `choose` is called with its item, at once too. */
function chooser(items, labelOf, choose, start = items[0]) {
  const buttons = items.map(item => el("button.button", { onclick: () => press(item) }, labelOf(item)));
  function press(item) {
    buttons.forEach((button, i) => { button.ariaPressed = items[i] === item; });
    choose(item);
  }
  press(start);
  return el("div.controls", null, buttons);
}

function openDialog(title, ...children) {
  const dialog = document.querySelector("dialog");
  fill(dialog, el("div.stack", null,
    el("div.split", null, el("h2", { id: "dialog-title" }, title),
      el("button.button", { onclick: () => dialog.close() }, "Close")),
    children));
  dialog.showModal();
}
