// Unsaved answers stay in this tab, through a reload or a new sign-in.
// Saving changes a form's draft name, so a draft never covers what was saved after it.
(() => {
  const form = document.getElementById("answers");
  const name = `draft.${document.getElementById("draft").value}`;
  const fields = [...form.querySelectorAll("input:not([type=hidden])")];
  const property = (field) => (field.type === "text" ? "value" : "checked");

  const draft = JSON.parse(sessionStorage.getItem(name));
  draft?.forEach((kept, n) => (fields[n][property(fields[n])] = kept));
  document.getElementById("restored").hidden = !draft;
  form.addEventListener("input", () => {
    sessionStorage.setItem(name, JSON.stringify(fields.map((field) => field[property(field)])));
  });
  document.getElementById("sign-out")?.addEventListener("submit", () => sessionStorage.clear());
})();
