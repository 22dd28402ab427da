"use strict";

const PAGE = 25;
const find = (selector) => document.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const words = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
const folded = (text) => text.normalize("NFKC").toLowerCase();

// Every element is made here, and `append` takes a string as text: nothing in the data is ever markup.
function make(spec, ...children) {
  const [name, ...classes] = spec.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  if (name === "p") element.dir = "auto";
  element.append(...children.flat().filter(Boolean));
  return element;
}

function toolView({ text, preview }) {
  return preview ? make("details", make("summary", make("code", preview)), make("pre", text)) : make("pre", text);
}

function turnView(turn, cited) {
  const who = make("div.who", `${turn.number} · ${words(turn.role)} ${turn.tool ?? ""}`);
  const calls = (turn.calls ?? []).flatMap((call) => [make("pre", make("b", call.name)), toolView(call)]);
  const attachments = (turn.attachments ?? []).map((name) => make("pre", `Attached: ${name}`));
  const text = turn.role === "tool" ? toolView(turn) : make("p", turn.text);
  const view = make(`div.turn.${turn.role}`, who, text, calls, attachments);
  view.classList.toggle("cited", cited.has(turn.number));
  view.tabIndex = -1;
  return view;
}

function verdictView(verdict, turns, isFault) {
  const links = (verdict.turns ?? []).filter((number) => turns.has(number)).map((number) => {
    const link = make("button.link", `turn ${number}`);
    link.addEventListener("click", () => turns.get(number).focus());
    return link;
  });
  const word = (value) => make(isFault && value === "no" ? "span.tag.bad" : "span.tag", value.replaceAll("_", " "));
  const asks = (verdict.asks ?? []).map(([ask, value]) => make("p", word(value), " ", ask));
  const reason = verdict.reason && make("p", verdict.reason);
  const severity = verdict.severity && ` (${verdict.severity})`;
  return make("div.verdict", word(verdict.verdict), " ", make("b", verdict.judge), severity, links, reason, asks);
}

function evidenceView(evidence, passages) {
  const title = `Evidence: ${evidence.passages.length} passages${evidence.excerpt ? ", an excerpt" : ""}`;
  const views = evidence.passages.map((key) => passages[key]).map(({ path, line, title, text }) =>
    make("div.passage", make("code", line ? `${path}:${line} ` : `${path} `), make("b", title), make("p", text)));
  return make("details.evidence", make("summary", title), views);
}

function flipView(flip) {
  const move = `${words(flip.from ?? "undecided")} → ${words(flip.to ?? "undecided")}`;
  return make("aside.warnings", make("p", make("b", move), ` (${flip.cause}) ${flip.reasons.join("; ")}`));
}

function detailView(shown, data) {
  const { faults, first } = shown;
  const blamed = shown.verdicts.filter((verdict) => faults.includes(verdict.judge));
  const cited = new Set(blamed.flatMap((verdict) => verdict.turns ?? []));
  const turns = new Map((shown.turns ?? []).map((turn) => [turn.number, turnView(turn, cited)]));
  const view = (verdict) => verdictView(verdict, turns, faults.includes(verdict.judge));
  const deciding = first.flatMap((judge) => shown.verdicts.filter((verdict) => verdict.judge === judge)).map(view);
  const others = shown.verdicts.filter((verdict) => !first.includes(verdict.judge)).map(view);
  const described = (name) => data.descriptions[name] && make("p", make("b", words(name)), `. ${data.descriptions[name]}`);
  const about = [shown.business, ...(shown.metadata ?? []).map((pair) => pair.join(": "))].filter(Boolean);
  return make("div.detail",
    make("div", turns.size && make("h4", "Transcript"), [...turns.values()], make("p.meta", about.join(" · ")),
      shown.link && make("p.meta", Object.assign(make("a", "Open its traces"), { href: shown.link, target: "_blank", rel: "noreferrer" }))),
    make("div", make("h4", "What decided it"), shown.flip && flipView(shown.flip),
      [shown.state, ...shown.causes].map(described), deciding,
      others.length && make("details", make("summary", `Other verdicts: ${others.length}`), others),
      shown.evidence && evidenceView(shown.evidence, data.passages)));
}

function businessView(shown) {
  return make("div.detail",
    make("div", make("h4", "Transcript"), shown.turns.map((turn) => turnView(turn, new Set()))),
    make("div", make("h4", "What to fix"), shown.gaps.map((gap) => make("p", gap))));
}

function rowView(shown, data, open) {
  const state = shown.state ? make("span.state", words(shown.state)) : make("span");
  state.style.setProperty("--colour", data.colours[shown.state] ?? "");
  const opening = shown.turns?.find((turn) => turn.role === "customer")?.text.slice(0, 200);
  const parts = [make("code", shown.id), state, make("span.opening", opening), make("span.meta", shown.time)];
  const row = make("details.conversation", make("summary", parts));
  const fill = () => row.children.length === 1 && row.append(shown.gaps ? businessView(shown) : detailView(shown, data));
  row.addEventListener("click", fill);
  Object.assign(row, { open }).dataset.id = shown.id;
  if (open) fill();
  return row;
}

function searchText(shown) {
  const turns = (shown.turns ?? []).flatMap((turn) => [turn.text, (turn.calls ?? []).map((call) => [call.name, call.text])]);
  const reasons = shown.gaps ?? shown.verdicts.filter((one) => one.verdict === "no").map((one) => one.reason);
  return folded([shown.id, shown.business, shown.metadata, turns, reasons].flat(3).join("\n"));
}

// The address holds the view, as in #state=both_gaps&search=refund&open=ID, and the list follows the address.
const currentView = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");

// Counts are of complete conversations, so a link to a cause leaves out those in progress.
const FILTERS = {
  state: { label: "Any end state", valuesOf: (shown) => [shown.state], name: words },
  cause: { label: "Any root cause", valuesOf: (shown) => (shown.state === "in_progress" ? [] : shown.causes) },
  business: { label: "Any business", valuesOf: (shown) => [shown.business] },
  flip: { label: "Changed or not", valuesOf: (shown) => [shown.flip?.cause], name: (why) => `Changed: ${why}` },
  count: { valuesOf: (shown) => shown.counted ?? [] },
  id: { valuesOf: (shown) => [shown.id] },
};

function addSelects(conversations) {
  for (const [id, { label, valuesOf, name = (value) => value }] of Object.entries(FILTERS)) {
    const values = [...new Set(conversations.flatMap(valuesOf))].filter(Boolean).sort();
    if (!label || !values.length) continue;
    const select = make("select", new Option(label, ""), values.map((value) => new Option(name(value), value)));
    find("#chosen").before(Object.assign(select, { id, ariaLabel: label }));
  }
}

function showControls(view) {
  const chosen = view.getAll("count");
  if (view.has("id")) chosen.push(view.getAll("id").length > 1 ? "Linked conversations" : view.get("id"));
  for (const control of all(".filters input, .filters select")) {
    const value = view.get(control.id) ?? "";
    if (control.value !== value) control.value = value;
    control.classList.toggle("unset", !value);
  }
  Object.assign(find("#chosen"), { textContent: chosen.join(", "), hidden: !chosen.length });
}

function showElsewhere(view, conversations) {
  const wanted = (view.get("search") ?? view.get("id") ?? view.get("open") ?? "").trim();
  if (!find("#elsewhere")) return;
  find("#elsewhere").hidden = !wanted || conversations.some((shown) => shown.id === wanted);
  find("#wanted")?.replaceChildren(/^\w[\w.:@-]*$/.test(wanted) ? wanted : "ID");
}

function matching(view, texts) {
  const wanted = folded(view.get("search") ?? "").split(/\s+/);
  const kept = (shown) => Object.entries(FILTERS).every(([key, { valuesOf }]) =>
    !view.has(key) || view.getAll(key).some((value) => valuesOf(shown).includes(value)));
  return [...texts.keys()].filter((shown) => kept(shown) && wanted.every((word) => texts.get(shown).includes(word)));
}

function startList(data) {
  const texts = new Map(data.conversations.map((shown) => [shown, searchText(shown)]));
  let matches = [];
  let opened = [];

  function showRows(count) {
    const rows = matches.slice(find("#list").children.length, count);
    find("#list").append(...rows.map((shown) => rowView(shown, data, opened.includes(shown.id))));
    find("#list").hidden = !matches.length;
    find("#more").hidden = count >= matches.length;
  }

  function show() {
    const view = currentView();
    matches = matching(view, texts);
    opened = view.getAll(view.getAll("id").length === 1 ? "id" : "open");
    showControls(view);
    showElsewhere(view, data.conversations);
    find("#matches").textContent = `${matches.length} of ${texts.size}`;
    find("#list").replaceChildren();
    showRows(Math.max(PAGE, matches.findLastIndex((shown) => opened.includes(shown.id)) + 1));
  }

  function reveal() {
    if (location.hash.includes("=")) (find(".conversation[open]") ?? find("#conversations")).scrollIntoView();
  }

  function change(edit, { replace = false } = {}) {
    const view = currentView();
    edit(view);
    history[replace ? "replaceState" : "pushState"](null, "", `#${view.toString() || "conversations"}`);
  }

  find(".filters").addEventListener("input", ({ target }) => {
    // One search is one step in the history, however many keys it takes.
    const replace = target.id === "search" && currentView().has("search");
    change((view) => (target.value ? view.set(target.id, target.value) : view.delete(target.id)), { replace });
    show();
  });
  find("#chosen").addEventListener("click", () => {
    change((view) => ["count", "id"].forEach((key) => view.delete(key)));
    show();
  });
  find("#list").addEventListener("click", ({ target }) => {
    const row = target.closest(".conversation > summary")?.parentNode;
    if (row) change((view) => view[row.open ? "delete" : "append"]("open", row.dataset.id), { replace: row.open });
  });
  find("#more").addEventListener("click", () => showRows(find("#list").children.length + PAGE));
  // Back and Forward restore the scroll position themselves. A link must scroll, even to the view that is shown.
  addEventListener("popstate", show);
  addEventListener("click", ({ target }) => target.closest("a[href^='#'][href*='=']") && setTimeout(reveal));
  for (const box of all(".drawing [data-view]")) {
    box.addEventListener("click", () => { location.hash = box.dataset.view; reveal(); });
  }
  addEventListener("beforeprint", () => showRows(matches.length));
  addSelects(data.conversations);
  show();
  reveal();
}

function light(name) {
  for (const line of all(".drawing [data-from]")) {
    const lit = line.dataset.from === name || line.dataset.to === name;
    line.classList.toggle("lit", lit);
    if (lit) line.parentNode.append(line);
  }
}

for (const title of all("section > h2")) {
  find("nav").append(Object.assign(make("a", title.textContent), { href: `#${title.parentNode.id}` }));
}
for (const box of all(".drawing [data-name]")) {
  box.addEventListener("pointerenter", () => light(box.dataset.name));
  box.addEventListener("pointerleave", () => light(null));
}
addEventListener("beforeprint", () => all("details.card, #edits details").forEach((card) => { card.open = true; }));
if (find("#data")) startList(JSON.parse(find("#data").textContent));
