// Pages that update by themselves. A response's [data-live] regions are merged into the page child by child,
// by id, so whatever did not change is never touched: drafts, focus, scroll and playing audio all survive.
(() => {
  const served = new WeakMap(); // an element's HTML as the server sent it
  const NEAR_END = 80;
  const atEnd = (box) => box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END;
  const toEnd = (box) => (box.scrollTop = box.scrollHeight);

  function replace(old, fresh) {
    const focused = old.contains(document.activeElement) && document.activeElement;
    const typed = [...old.querySelectorAll("input[id]")];
    old.replaceWith(fresh);
    for (const input of typed) fresh.querySelector(`#${input.id}`)?.replaceWith(input);
    if (focused) (focused.id ? document.getElementById(focused.id) : null)?.focus({ preventScroll: true });
  }

  function merge(region, source) {
    const isThread = region.matches(".m-thread");
    const follow = isThread && atEnd(region);
    const wanted = new Set([...source.children].map((child) => child.id));
    const anchor = [...region.children].find((child) => /^[mc]\d/.test(child.id) && wanted.has(child.id) && child.offsetTop >= region.scrollTop);
    const offset = anchor && anchor.offsetTop - region.scrollTop;
    const scrolled = region.scrollTop > 0;
    for (const child of [...region.children]) if (!wanted.has(child.id)) child.remove();
    let previous = null;
    for (const fresh of [...source.children]) {
      const html = fresh.outerHTML;
      let element = region.querySelector(`:scope > #${fresh.id}`);
      if (previous?.id === fresh.id) continue;
      const place = previous ? previous.nextElementSibling : region.firstElementChild;
      if (!element || element !== place) region.insertBefore(element || fresh, place);
      if (!element || served.get(element) !== html) {
        if (element) replace(element, fresh);
        else fresh.dispatchEvent(new CustomEvent("arrived", { bubbles: true }));
        served.set((element = fresh), html);
        htmx.process(fresh);
      }
      previous = element;
    }
    if (follow) toEnd(region);
    else if (anchor && (scrolled || isThread)) region.scrollTop = document.getElementById(anchor.id).offsetTop - offset;
  }

  function adopt(root) {
    for (const child of root.querySelectorAll("[data-live] > *")) served.set(child, child.outerHTML);
    root.querySelectorAll(".m-thread").forEach(toEnd);
  }

  function refuse(form, text) {
    const notice = (form.closest("dialog") || document).querySelector("[data-refusal]");
    if (notice) Object.assign(notice, { textContent: text, hidden: !text });
  }

  adopt(document);
  // The page is hidden until the theme is applied, and an image has no height until it loads.
  const settle = new ResizeObserver((entries) => entries.forEach(({ target }) => target.dataset.away || toEnd(target)));
  const watch = () => document.querySelectorAll(".m-thread").forEach((thread) => settle.observe(thread));
  watch();
  document.addEventListener("scroll", ({ target }) => target.matches?.(".m-thread") && (target.dataset.away = atEnd(target) ? "" : "1"), true);
  document.addEventListener("load", ({ target }) => {
    const thread = target.closest?.(".m-thread");
    if (thread && !thread.dataset.away) toEnd(thread);
  }, true);

  document.addEventListener("htmx:afterSwap", ({ detail: { target } }) => {
    if (target.id === "chat") adopt(target), watch();
    const dialog = document.getElementById("dialog");
    if (target.id === "dialog-body" && !dialog.open) dialog.showModal();
  });

  // One key for one text: a double submit, or a retry after a lost answer, sends once.
  document.addEventListener("input", ({ target }) => target.form && delete target.form.dataset.key);
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.elt.matches("form")) {
      detail.parameters.key = detail.elt.dataset.key ||= crypto.getRandomValues(new Uint32Array(4)).join("-");
    }
  });

  document.addEventListener("htmx:afterRequest", ({ detail: { elt, xhr, successful, requestConfig } }) => {
    if (xhr.responseURL?.includes("/login/")) return location.reload();
    const offline = document.getElementById("offline");
    if (offline && xhr.status !== 409) offline.hidden = xhr.status > 0 && xhr.status < 500;
    if (successful && elt.getAttribute("hx-swap") === "none" && xhr.status === 200) {
      const answer = new DOMParser().parseFromString(xhr.responseText, "text/html");
      for (const source of answer.querySelectorAll("[data-live]")) {
        const region = document.getElementById(source.id);
        if (region) merge(region, source);
      }
      document.dispatchEvent(new Event("merged"));
    }
    if (requestConfig.verb !== "post") return;
    refuse(elt, xhr.status === 409 || xhr.status === 413 ? xhr.responseText : "");
    if (elt.id === "file") elt.reset();
    if (successful && elt.matches("[data-composer]")) {
      // Only what was sent is cleared: they may have gone on typing.
      const field = elt.elements.text;
      const sent = requestConfig.parameters.text;
      if (field?.value.startsWith(sent)) field.value = field.value.slice(sent.length);
      field?.dispatchEvent(new Event("input", { bubbles: true }));
      elt.closest("dialog")?.close();
      if (!elt.closest(".m-panel")) document.querySelectorAll(".m-thread").forEach(toEnd);
    }
    if (xhr.status === 204) htmx.trigger(document.body, "refresh");
  });

  document.addEventListener("keydown", (event) => {
    const form = event.target.matches("textarea") && event.target.closest("[data-composer]");
    if (form && event.key === "Enter" && !event.shiftKey && !event.isComposing && matchMedia("(pointer: fine)").matches) {
      event.preventDefault();
      form.requestSubmit(form.querySelector("[data-default]"));
    }
  });

  // A button that posts and goes to another page. A form of its own would carry a token that changes at every poll.
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-post]");
    if (!button) return;
    const form = Object.assign(document.createElement("form"), { method: "post", action: button.dataset.post });
    const token = JSON.parse(button.closest("[hx-headers]").getAttribute("hx-headers"))["X-CSRFToken"];
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "csrfmiddlewaretoken", value: token }));
    document.body.appendChild(form).submit();
  });
})();
