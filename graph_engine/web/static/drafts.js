// Unsaved answers stay in this tab, through a reload or a new sign-in.
// Saving changes a form's draft name, so a draft never covers what was saved after it.
(() => {
  const form = document.getElementById("answers");
  const name = `draft.${document.getElementById("draft").value}`;
  const fields = [...form.querySelectorAll("input:not([type=hidden])")];
  const property = (field) => (field.type === "text" ? "value" : "checked");

  JSON.parse(sessionStorage.getItem(name))?.forEach((kept, n) => (fields[n][property(fields[n])] = kept));
  form.addEventListener("input", () => {
    sessionStorage.setItem(name, JSON.stringify(fields.map((field) => field[property(field)])));
  });
  document.getElementById("sign-out")?.addEventListener("submit", () => sessionStorage.clear());
})();
