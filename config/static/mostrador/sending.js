// Sends the inbox's [data-queued] forms in order, whichever chat is open by then. A text leaves its field at once and
// is kept here, under one idempotency key, until the server has it. One that fails is listed until it is dealt with.
// It fires "refused" on the document with the item; a listener that shows it in some other way cancels that event.
(() => {
  const TIMEOUT_MS = 30_000;
  const SLOW_MS = 1000; // a send that takes longer is listed while it lasts
  const RESUMED_WITHIN_MS = 60_000; // after a reload. An older one is not sent unasked.
  const DONE = 204;
  const REFUSED = 409;
  const list = document.getElementById("unsent");
  const words = document.getElementById("failures").dataset;
  let items = JSON.parse(sessionStorage.unsent || "[]");
  let isSending = false;

  function save() {
    sessionStorage.unsent = JSON.stringify(items);
    const shown = items.filter((item) => item.problem || Date.now() - item.at >= SLOW_MS);
    list.replaceChildren(...shown.map(listed));
  }

  function listed(item) {
    const row = document.getElementById("unsent-row").content.firstElementChild.cloneNode(true);
    row.dataset.key = item.values.key;
    row.classList.toggle("m-bad", Boolean(item.problem));
    row.querySelector("[data-client]").textContent = item.client;
    row.querySelector("[data-client]").href = item.page;
    row.querySelector("[data-text]").textContent = item.values.text;
    row.querySelector("[data-problem]").textContent = item.problem || words.sending;
    for (const button of row.querySelectorAll("button")) button.hidden = !item.problem;
    return row;
  }

  function forget(item) {
    items = items.filter((other) => other !== item);
    save();
  }

  function enqueue(form, submitter) {
    const chat = document.querySelector("[data-chat]").dataset;
    const field = form.elements.text;
    const values = Object.fromEntries(new FormData(form, submitter));
    values.key = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const url = form.getAttribute("action");
    items.push({ chat: chat.chat, client: chat.client, page: chat.page, field: field.id, url, values, at: Date.now() });
    save();
    field.value = "";
    field.dispatchEvent(new Event("input", { bubbles: true }));
    form.dispatchEvent(new Event("queued", { bubbles: true }));
    setTimeout(save, SLOW_MS + 50);
    sendAll();
  }

  async function sendAll() {
    if (isSending) return;
    isSending = true;
    let item;
    while ((item = items.find((one) => !one.problem))) {
      const { status, problem } = await post(item);
      if (problem) fail(item, status, problem);
      else forget(item);
      htmx.trigger(document.body, "refresh");
    }
    isSending = false;
  }

  async function post({ url, values }) {
    const body = new FormData();
    for (const [name, value] of Object.entries(values)) body.append(name, value);
    const headers = JSON.parse(document.querySelector(".m-inbox").getAttribute("hx-headers"));
    const options = { method: "POST", body, headers, keepalive: true, signal: AbortSignal.timeout(TIMEOUT_MS) };
    try {
      const response = await fetch(url, options);
      if (response.status === DONE) return {};
      const status = response.redirected ? 403 : response.status; // to the sign-in page
      return { status, problem: status === REFUSED ? await response.text() : failureInWords(status) };
    } catch {
      return { problem: failureInWords(0) };
    }
  }

  // Those behind it in the same chat stop too, or they would overtake it.
  function fail(failed, status, problem) {
    const stopped = items.filter((item) => item.chat === failed.chat && !item.problem);
    for (const item of stopped) item.problem = item === failed ? problem : words.behind;
    const isShownElsewhere = status === REFUSED && stopped.length === 1 && offer("refused", failed);
    if (isShownElsewhere) forget(failed);
    else save();
  }

  // Whether a listener took the item.
  function offer(eventName, item) {
    return !document.dispatchEvent(new CustomEvent(eventName, { detail: item, cancelable: true }));
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.matches("[data-queued]")) return;
    event.preventDefault();
    const field = form.elements.text;
    if (field.value.trim() || !field.required) enqueue(form, event.submitter);
  });

  list.addEventListener("click", ({ target }) => {
    const item = items.find(({ values }) => values.key === target.closest("[data-key]")?.dataset.key);
    if (target.matches("[data-retry]")) {
      item.problem = "";
      save();
      sendAll();
    } else if (target.matches("[data-rewrite]") && offer("rewrite", item)) {
      forget(item);
    } else if (target.matches("[data-forget]")) {
      forget(item);
    }
  });

  for (const item of items) {
    if (Date.now() - item.at > RESUMED_WITHIN_MS) item.problem ||= failureInWords(0);
  }
  save();
  addEventListener("load", sendAll);
})();
