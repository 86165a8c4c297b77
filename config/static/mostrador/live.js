// Pages that update by themselves. A response's [data-live] regions are merged into the page child by child,
// by id, so whatever did not change is never touched: drafts, focus, scroll and playing audio all survive.
// It fires "arrived" on each new child, and "merged" on the document after each response.

// For a request that got this status, or 0 if it got no answer.
function failureInWords(status) {
  const words = document.getElementById("failures").dataset;
  return { 403: words.forbidden, 404: words.missing }[status] || words.noAnswer;
}

(() => {
  const servedHtml = new WeakMap(); // by element, as the server sent it
  const NEAR_END_PIXELS = 80;
  const MESSAGE_OR_CHAT_ID = /^[mc]\d/;
  const isAtEnd = (box) => box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END_PIXELS;
  const threads = () => document.querySelectorAll(".m-thread");

  function scrollToEnd(box) {
    box.scrollTop = box.scrollHeight;
  }

  // Merging

  function mergeResponse(html) {
    const response = new DOMParser().parseFromString(html, "text/html");
    for (const source of response.querySelectorAll("[data-live]")) {
      const region = document.getElementById(source.id);
      if (region) mergeKeepingScroll(region, source);
    }
    document.dispatchEvent(new Event("merged"));
  }

  // A thread that was at its end follows new messages. Otherwise the first row in view stays where it was.
  function mergeKeepingScroll(region, source) {
    const isThread = region.matches(".m-thread");
    const follows = isThread && isAtEnd(region);
    const keepsPlace = isThread || region.scrollTop > 0;
    const wantedIds = new Set([...source.children].map((child) => child.id));
    const anchor = [...region.children].find(
      (child) => MESSAGE_OR_CHAT_ID.test(child.id) && wantedIds.has(child.id) && child.offsetTop >= region.scrollTop,
    );
    const anchorOffset = anchor && anchor.offsetTop - region.scrollTop;

    for (const child of [...region.children]) {
      if (!wantedIds.has(child.id)) child.remove();
    }
    let previous = null;
    for (const fresh of [...source.children]) {
      if (previous?.id !== fresh.id) previous = placeAfter(previous, fresh, region);
    }

    if (follows) scrollToEnd(region);
    else if (anchor && keepsPlace) region.scrollTop = document.getElementById(anchor.id).offsetTop - anchorOffset;
  }

  // Returns the element that ends up in the page: the one that was there, unless the server has changed it.
  function placeAfter(previous, fresh, region) {
    const html = fresh.outerHTML;
    const existing = region.querySelector(`:scope > #${fresh.id}`);
    const place = previous ? previous.nextElementSibling : region.firstElementChild;
    if (existing) {
      if (existing !== place) region.insertBefore(existing, place);
      if (servedHtml.get(existing) === html) return existing;
      replaceKeepingInputs(existing, fresh);
    } else {
      region.insertBefore(fresh, place);
      fresh.dispatchEvent(new CustomEvent("arrived", { bubbles: true }));
    }
    servedHtml.set(fresh, html);
    htmx.process(fresh);
    return fresh;
  }

  function replaceKeepingInputs(old, fresh) {
    const focusedId = old.contains(document.activeElement) ? document.activeElement.id : "";
    const inputs = [...old.querySelectorAll("input[id]")];
    old.replaceWith(fresh);
    for (const input of inputs) fresh.querySelector(`#${input.id}`)?.replaceWith(input);
    if (focusedId) document.getElementById(focusedId)?.focus({ preventScroll: true });
  }

  // Keeping a thread at its end. `data-away` is set while the reader has scrolled up.

  function stayAtEnd(thread) {
    if (thread && !thread.dataset.away) scrollToEnd(thread);
  }

  // The page is hidden until the theme is applied, and an image has no height until it loads.
  const resizes = new ResizeObserver((entries) => entries.forEach(({ target }) => stayAtEnd(target)));
  document.addEventListener("load", ({ target }) => stayAtEnd(target.closest?.(".m-thread")), { capture: true });

  function noteScroll({ target }) {
    if (target.matches?.(".m-thread")) target.dataset.away = isAtEnd(target) ? "" : "1";
  }
  document.addEventListener("scroll", noteScroll, { capture: true });

  // For HTML that came whole, and not through a merge.
  function adopt(root) {
    for (const child of root.querySelectorAll("[data-live] > *")) servedHtml.set(child, child.outerHTML);
    for (const thread of root.querySelectorAll(".m-thread")) {
      scrollToEnd(thread);
      resizes.observe(thread);
    }
  }

  adopt(document);
  document.addEventListener("htmx:afterSwap", ({ detail: { target } }) => {
    if (target.id === "chat") adopt(target);
    const dialog = document.getElementById("dialog");
    if (target.id === "dialog-body" && !dialog.open) dialog.showModal();
  });

  // Sending

  // One key for one text: a double submit, or a retry after a lost answer, sends once.
  document.addEventListener("input", ({ target }) => {
    if (target.form) delete target.form.dataset.key;
  });
  document.addEventListener("htmx:configRequest", ({ detail: { elt, parameters } }) => {
    if (!elt.matches("form")) return;
    elt.dataset.key ||= crypto.getRandomValues(new Uint32Array(4)).join("-");
    parameters.key = elt.dataset.key;
  });

  document.addEventListener("keydown", (event) => {
    const form = event.target.matches("textarea") && event.target.closest("[data-composer]");
    const hasKeyboard = matchMedia("(pointer: fine)").matches; // on a phone, Enter makes a new line
    if (form && hasKeyboard && event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      form.requestSubmit(form.querySelector("[data-default]"));
    }
  });

  // A button that posts and goes to another page. A form of its own would carry a token that changes at every poll.
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-post]");
    if (!button) return;
    const headers = JSON.parse(button.closest("[hx-headers]").getAttribute("hx-headers"));
    const token = document.createElement("input");
    Object.assign(token, { type: "hidden", name: "csrfmiddlewaretoken", value: headers["X-CSRFToken"] });
    const form = document.createElement("form");
    Object.assign(form, { method: "post", action: button.dataset.post });
    form.append(token);
    document.body.append(form);
    form.submit();
  });

  // Responses

  // A poll says which version the page shows, and gets no body if that is still the current one.
  const NOT_MODIFIED = 304;
  let shownVersion = null;

  document.addEventListener("htmx:configRequest", ({ detail: { elt, headers } }) => {
    if (elt.id === "poll" && shownVersion) headers["If-None-Match"] = shownVersion;
  });

  const SIGNED_OUT = 401;
  const REFUSED = 409;
  const TOO_LARGE = 413;

  document.addEventListener("htmx:afterRequest", ({ detail: { elt, xhr, successful, requestConfig } }) => {
    if (xhr.status === SIGNED_OUT) {
      location.reload();
      return;
    }
    const offlineNotice = document.getElementById("offline");
    if (offlineNotice && xhr.status !== REFUSED) offlineNotice.hidden = xhr.status > 0 && xhr.status < 500;
    if (xhr.status === 200 && elt.getAttribute("hx-swap") === "none") mergeResponse(xhr.responseText);
    if (xhr.status === NOT_MODIFIED) document.dispatchEvent(new Event("merged"));
    else shownVersion = elt.id === "poll" && xhr.status === 200 ? xhr.getResponseHeader("ETag") : null;
    if (requestConfig.verb !== "post") return;

    if (successful) showRefusal(elt, "");
    else showRefusal(elt, [REFUSED, TOO_LARGE].includes(xhr.status) ? xhr.responseText : failureInWords(xhr.status));
    if (elt.id === "file") elt.reset();
    if (successful && elt.matches("[data-composer]")) clearComposer(elt, requestConfig.parameters.text);
    if (xhr.status === 204) htmx.trigger(document.body, "refresh");
  });

  function showRefusal(form, text) {
    const notice = (form.closest("dialog") || document).querySelector("[data-refusal]");
    if (!notice) return;
    notice.textContent = text;
    notice.hidden = !text;
    if (text && form.closest(".m-panel")) document.getElementById("chat").classList.remove("m-with-panel");
  }

  // Only what was sent is cleared: they may have gone on typing.
  function clearComposer(form, sent) {
    const field = form.elements.text;
    if (field) {
      if (field.value.startsWith(sent)) field.value = field.value.slice(sent.length);
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    form.closest("dialog")?.close();
    threads().forEach(scrollToEnd);
  }
})();
