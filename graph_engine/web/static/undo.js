// The page after the last job has the same key for going back as a job has.
document.addEventListener("keydown", (event) => {
  if (event.key === "u" && !event.ctrlKey && !event.metaKey && !event.altKey) document.getElementById("undo")?.click();
});
