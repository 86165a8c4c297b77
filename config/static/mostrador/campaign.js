// Shows the text and the fields of the template that is chosen, and hides those of the others.
document.addEventListener("DOMContentLoaded", () => {
  const template = document.getElementById("id_template");

  function showItsValues() {
    for (const values of document.querySelectorAll(".m-values")) {
      values.hidden = !values.classList.contains(`m-values-${template.value}`);
    }
  }
  template.addEventListener("change", showItsValues);
  showItsValues();
});
