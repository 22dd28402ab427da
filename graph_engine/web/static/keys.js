// Single keys for the job page. Without this script, Tab, the arrows and Space do the same work.
const form = document.getElementById("answers");
const questions = [...form.querySelectorAll("fieldset")];
const save = document.getElementById("save");
const count = document.getElementById("count");
const panes = { t: "transcript", e: "evidence" };
const answered = (question) => question.querySelector("[type=radio]:checked");
let current = 0;

function mark(index) {
  current = Math.max(0, Math.min(index, questions.length - 1));
  questions.forEach((question, n) => question.classList.toggle("current", n === current));
}

function show(index) {
  mark(index);
  questions[current].focus({ preventScroll: true });
  questions[current - 1]?.scrollIntoView({ block: "nearest" });
  questions[current].scrollIntoView({ block: "nearest" });
}

function tally() {
  if (count) count.value = `${questions.filter(answered).length} of ${questions.length} answered`;
}

function finish() {
  const open = questions.findIndex((question) => question.querySelector("[required]:invalid"));
  if (open >= 0) show(open);
  else save?.click();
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
    finish();
  } else if (target.type === "text") {
    if (key !== "Escape") return false;
    show(current);
  } else if (key in panes) document.getElementById(panes[key])?.focus();
  else if (key === "j") show(current + 1);
  else if (key === "k") show(current - 1);
  else if (key === "q" || key === "Escape") show(current);
  else return press(key);
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  // A key held down must not answer question after question.
  if (event.repeat && event.target.type !== "text" && /^([ynmxgp]|Enter)$/i.test(event.key)) return event.preventDefault();
  const letter = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  if (act(event.key.length === 1 ? letter : event.key, event.target)) event.preventDefault();
});

form.addEventListener("change", tally);
form.addEventListener("submit", (event) => {
  if (form.dataset.sent) event.preventDefault();
  form.dataset.sent = "yes";
});
window.addEventListener("pageshow", () => delete form.dataset.sent);
questions.forEach((question, n) => {
  question.tabIndex = -1;
  // On a click, and not before it: opening a guideline moves what is under the pointer.
  question.addEventListener("click", () => mark(n));
  question.addEventListener("keyup", () => question.contains(document.activeElement) && mark(n));
});
form.classList.add("keyed");
tally();
show(0);
