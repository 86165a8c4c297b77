// The editor of a quote or an order. The server works everything out; this only guards what was typed.
(() => {
  const form = document.getElementById("sale");
  const staleNotice = document.getElementById("stale");
  const isSignInPage = (xhr) => xhr.responseURL.includes("/login/");

  // That page has none of the editor's parts, so swapping it in would remove the lines.
  form.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (isSignInPage(detail.xhr)) detail.shouldSwap = false;
  });
  form.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
    if (xhr.readyState === XMLHttpRequest.DONE) staleNotice.hidden = xhr.status === 200 && !isSignInPage(xhr);
  });

  // So that typing replaces the quantity.
  form.addEventListener("focusin", ({ target }) => {
    if (target.inputMode === "decimal") target.select();
  });

  // On a phone, a refusal is below the fold.
  addEventListener("load", () => form.querySelector("#totals [role=alert]")?.scrollIntoView({ block: "center" }));
})();
