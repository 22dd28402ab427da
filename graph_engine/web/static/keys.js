// Single keys for the job page, and its small-screen controls. Without this script, Tab, the arrows and Space do the work.
const form = document.getElementById("answers");
const desk = form.parentElement;
const questions = [...form.querySelectorAll("fieldset")];
const save = document.getElementById("save");
const count = document.getElementById("count");
const panes = { t: "transcript", e: "evidence" };
const answered = (question) => question.querySelector("[type=radio]:checked");
const unanswered = () => questions.findIndex((question) => question.querySelector("[required]:invalid"));
let current = 0;

// Keys answer the `current` question. The `open` one shows its guideline.
function mark(index, ...names) {
  current = Math.max(0, Math.min(index, questions.length - 1));
  for (const name of names) questions.forEach((question, n) => question.classList.toggle(name, n === current));
}

function show(index) {
  mark(index, "current", "open");
  document.getElementById("place").value = `${current + 1} of ${questions.length}`;
  questions[current].focus({ preventScroll: true });
  questions[current - 1]?.scrollIntoView({ block: "nearest" });
  questions[current].querySelector("legend").scrollIntoView({ block: "nearest" });
  if (questions[current].offsetHeight < questions[current].parentElement.clientHeight) questions[current].scrollIntoView({ block: "nearest" });
  else questions[current].scrollIntoView({ block: "start" });
}

function showPane(id) {
  if (!document.getElementById(id)) return;
  desk.dataset.pane = id;
  desk.querySelectorAll("[data-shows]").forEach((tab) => (tab.ariaPressed = tab.dataset.shows === id));
  document.getElementById(id).focus();
}

function unfold() {
  const folds = [...desk.querySelectorAll(".turn details")];
  const open = folds.some((fold) => !fold.open);
  folds.forEach((fold) => (fold.open = open));
}

function tally() {
  if (count && questions.length > 1) count.value = `${questions.filter(answered).length} of ${questions.length} answered`;
  // Where answers are optional, a note is stored with its answer and so needs one.
  for (const question of "optional" in form.dataset ? questions : []) {
    const remarked = question.querySelector("[type=text]")?.value.trim() || question.querySelector("[type=checkbox]:checked");
    question.querySelectorAll("[type=radio]").forEach((choice) => (choice.required = Boolean(remarked)));
    question.classList.toggle("needs-answer", Boolean(remarked) && !answered(question));
  }
}

function press(key) {
  const field = [...questions[current].querySelectorAll("[data-key]"), ...form.querySelectorAll("footer [data-key]")]
    .find((one) => one.dataset.key === key);
  if (!field) return false;
  if (field.type === "text") field.focus();
  else field.click();
  // Where a note may follow the answer, the question stays in front.
  if (field.type === "radio") show(current + (questions[current].querySelector("[type=text]") ? 0 : 1));
  return true;
}

function act(key, target) {
  if (key === "Enter") {
    if (target.matches("a, button, summary")) return false;
    save?.click();
  } else if (target.type === "text") {
    if (key !== "Escape") return false;
    show(current);
  } else if (key in panes) showPane(panes[key]);
  else if (key === "o") unfold();
  else if (key === "j") show(current + 1);
  else if (key === "k") show(current - 1);
  else if (key === "q" || key === "Escape") show(current);
  else return press(key);
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  // A key held down must not answer question after question.
  if (event.repeat && event.target.type !== "text" && /^([ynmxgpu\d]|Enter)$/i.test(event.key)) return event.preventDefault();
  const letter = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  if (act(event.key.length === 1 ? letter : event.key, event.target)) event.preventDefault();
});

save?.addEventListener("click", (event) => {
  if (unanswered() < 0) return;
  event.preventDefault();
  show(unanswered());
  questions[current].classList.add("needs-answer");
});
form.addEventListener("input", (event) => {
  if (event.target.type === "radio") event.target.closest("fieldset").classList.remove("needs-answer");
  tally();
});
form.addEventListener("submit", (event) => {
  if (form.dataset.sent) event.preventDefault();
  form.dataset.sent = "yes";
});
window.addEventListener("pageshow", () => delete form.dataset.sent);
questions.forEach((question, n) => {
  question.tabIndex = -1;
  // Opening a guideline moves the page, so choosing an answer with the pointer does not.
  question.addEventListener("click", (event) => (event.target.closest("legend") ? show(n) : mark(n, "current")));
  question.addEventListener("keyup", () => question.contains(document.activeElement) && mark(n, "current", "open"));
});
desk.querySelectorAll("[data-shows]").forEach((tab) => tab.addEventListener("click", () => showPane(tab.dataset.shows)));
desk.querySelectorAll("[data-step]").forEach((step) => step.addEventListener("click", () => show(current + Number(step.dataset.step))));
desk.classList.add("keyed");
tally();
show(questions.some(answered) ? unanswered() : 0);
