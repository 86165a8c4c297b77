// The editor of a quote or an order. The server works everything out; this only guards what was typed.
(() => {
  const form = document.getElementById("sale");
  const staleNotice = document.getElementById("stale");

  form.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
    if (xhr.readyState === XMLHttpRequest.DONE) staleNotice.hidden = xhr.status === 200;
  });

  // So that typing replaces the quantity.
  form.addEventListener("focusin", ({ target }) => {
    if (target.inputMode === "decimal") target.select();
  });

  // On a phone, a refusal is below the fold.
  addEventListener("load", () => form.querySelector("#totals [role=alert]")?.scrollIntoView({ block: "center" }));
})();
