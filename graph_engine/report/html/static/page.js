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

function turnView(turn, cited) {
  const who = make("div.who", `${turn.number} · ${words(turn.role)} ${turn.tool ?? ""}`);
  const extras = [...(turn.calls ?? []), ...(turn.attachments ?? []).map((name) => `Attached: ${name}`)];
  const text = make(turn.role === "tool" ? "pre" : "p", turn.text);
  const view = make(`div.turn.${turn.role}`, who, text, extras.map((extra) => make("pre", extra)));
  view.classList.toggle("cited", cited.has(turn.number));
  view.tabIndex = -1;
  return view;
}

function verdictView(verdict, turns) {
  const links = (verdict.turns ?? []).filter((number) => turns.has(number)).map((number) => {
    const link = make("button.link", `turn ${number}`);
    link.addEventListener("click", () => turns.get(number).focus());
    return link;
  });
  const word = (value) => make(`span.tag.${value}`, value.replaceAll("_", " "));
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

function detailView(shown, passages) {
  const blamed = shown.verdicts.filter((verdict) => shown.causes.includes(verdict.judge));
  const cited = new Set(blamed.flatMap((verdict) => verdict.turns ?? []));
  const turns = new Map((shown.turns ?? []).map((turn) => [turn.number, turnView(turn, cited)]));
  const views = (keep) => shown.verdicts.filter(keep).map((verdict) => verdictView(verdict, turns));
  const [nos, others] = [views((one) => one.verdict === "no"), views((one) => one.verdict !== "no")];
  const about = [shown.business, ...(shown.metadata ?? []).map((pair) => pair.join(": "))].filter(Boolean);
  return make("div.detail",
    make("div", turns.size && make("h4", "Transcript"), [...turns.values()], make("p.meta", about.join(" · "))),
    make("div", make("h4", "Verdicts"), shown.flip && flipView(shown.flip),
      shown.causes.length && make("p.meta", `Root causes: ${shown.causes.join(", ")}`), nos,
      others.length && make("details", make("summary", `Other verdicts: ${others.length}`), others),
      shown.evidence && evidenceView(shown.evidence, passages)));
}

function rowView(shown, data) {
  const state = make("span.state", words(shown.state));
  state.style.setProperty("--colour", data.colours[shown.state] ?? "");
  const opening = shown.turns?.find((turn) => turn.role === "customer")?.text.slice(0, 200);
  const parts = [make("code", shown.id), state, make("span.opening", opening), make("span.meta", shown.time)];
  const row = make("details.conversation", make("summary", parts));
  row.addEventListener("toggle", () => row.append(detailView(shown, data.passages)), { once: true });
  return row;
}

function searchText(shown) {
  const turns = (shown.turns ?? []).flatMap((turn) => [turn.text, turn.calls]);
  const reasons = shown.verdicts.filter((one) => one.verdict === "no").map((one) => one.reason);
  return folded([shown.id, shown.business, shown.metadata, turns, reasons].flat(3).join("\n"));
}

function addFilter(conversations, id, label, valuesOf, name = (value) => value) {
  const values = [...new Set(conversations.flatMap(valuesOf))].filter(Boolean).sort();
  const select = make("select", new Option(label, ""), values.map((value) => new Option(name(value), value)));
  Object.assign(select, { id, ariaLabel: label, hidden: !values.length });
  find("#matches").before(select);
  return (shown) => !select.value || valuesOf(shown).includes(select.value);
}

function startList(data) {
  const { conversations } = data;
  const texts = new Map(conversations.map((shown) => [shown, searchText(shown)]));
  const faults = (shown) => [...shown.causes, ...shown.verdicts.filter((v) => v.verdict === "no").map((v) => v.judge)];
  const filters = [
    addFilter(conversations, "state", "Any end state", (shown) => [shown.state], words),
    addFilter(conversations, "cause", "Any cause or “no”", faults),
    addFilter(conversations, "business", "Any business", (shown) => [shown.business]),
    addFilter(conversations, "flip", "Changed or not", (shown) => [shown.flip?.cause], (why) => `Changed: ${why}`),
  ];
  let waiting = [];

  function showMore() {
    find("#list").append(...waiting.splice(0, PAGE).map((shown) => rowView(shown, data)));
    find("#more").hidden = !waiting.length;
  }

  function show(matches) {
    find("#matches").textContent = `${matches.length} of ${conversations.length}`;
    find("#list").replaceChildren();
    waiting = matches;
    showMore();
  }

  function refresh() {
    const wanted = folded(find("#search").value).split(/\s+/);
    const fits = (shown) => wanted.every((word) => texts.get(shown).includes(word));
    show(conversations.filter((shown) => fits(shown) && filters.every((keeps) => keeps(shown))));
  }

  function jump({ open, state, cause }) {
    for (const control of all(".filters input, .filters select")) control.value = "";
    Object.entries({ "#search": open, "#state": state, "#cause": cause })
      .forEach(([id, value]) => { find(id).value = value ?? ""; });
    show(conversations.filter((shown) => shown.id === open || shown.state === state || faults(shown).includes(cause)));
    if (open) find(".conversation").open = true;
    find("#conversations").scrollIntoView();
  }

  find(".filters").addEventListener("input", refresh);
  find("#more").addEventListener("click", showMore);
  for (const link of all("button.link")) link.addEventListener("click", () => jump(link.dataset));
  refresh();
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
addEventListener("beforeprint", () => all("details.card").forEach((card) => { card.open = true; }));
if (find("#data")) startList(JSON.parse(find("#data").textContent));
