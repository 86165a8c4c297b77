// A [data-copy] button copies the text of the element with that id.
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  getSelection().selectAllChildren(document.getElementById(button.dataset.copy));
  // Not navigator.clipboard, which a page served over plain http does not have.
  if (document.execCommand("copy")) button.textContent = button.dataset.copied;
});
