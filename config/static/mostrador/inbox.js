// The inbox's views, keys, tab counter and sound. live.js keeps the page up to date, and composer.js what is typed.
(() => {
  const SEARCH_PAUSE_MS = 250;
  const SHOW_MORE = 50;
  const TIME_TO_SEE_A_DRAFT_MS = 1000;
  const $ = (selector) => document.querySelector(selector);
  const $$ = (selector) => [...document.querySelectorAll(selector)];
  const refresh = () => htmx.trigger(document.body, "refresh");

  // How much is shown

  // `rows` and `messages` are hidden fields that go with every poll.
  function showMore(fieldName, howMany) {
    const field = $(`[name=${fieldName}]`);
    field.value = Number(field.value) + howMany;
  }

  document.addEventListener("arrived", ({ target }) => {
    // The window of messages grows with the thread, so that none drops off above somebody who is reading.
    const isLatestMessage = target.matches(".m-line") && !target.nextElementSibling;
    if (isLatestMessage && target.parentElement.dataset.away) showMore("messages", 1);
  });

  // A hidden tab does not count as somebody reading the chat.
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.elt.id === "poll") detail.parameters.visible = document.hidden ? "0" : "1";
  });
  document.addEventListener("visibilitychange", refresh);

  // Views and search

  let searchTimer = null; // set from a change of filter until its results arrive

  function restoreView() {
    if (location.search.includes("view=")) return;
    const tab = $(`#filters [value="${sessionStorage.view}"]`);
    if (!tab) return;
    tab.checked = true;
    addEventListener("load", refresh);
  }

  // On a phone the list is loaded again on the way back from a chat, so its address has the filters.
  function filtersAsQuery() {
    const { q, label, view } = $("#filters").elements;
    const filled = [q, label].filter((field) => field.value).map((field) => [field.name, field.value]);
    return filled.length ? `?${new URLSearchParams([...filled, ["view", view.value]])}` : "";
  }

  document.addEventListener("click", ({ target }) => {
    const back = target.closest(".m-back");
    if (back) back.search = filtersAsQuery();
  });

  $("#filters").addEventListener("submit", (event) => event.preventDefault());
  $("#filters").addEventListener("input", ({ target }) => {
    sessionStorage.view = $("#filters").elements.view.value;
    history.replaceState(history.state, "", location.pathname + filtersAsQuery());
    clearTimeout(searchTimer);
    searchTimer = setTimeout(refresh, target.name === "q" ? SEARCH_PAUSE_MS : 0);
  });

  document.addEventListener("htmx:afterSwap", ({ detail }) => detail.target.id === "chat" && refresh());

  // This tab shows what its user had typed, so it must not go on under somebody else's sign-in.
  document.addEventListener("htmx:afterRequest", ({ detail: { elt, xhr } }) => {
    const staffId = elt.id === "poll" && xhr.status === 200 && xhr.getResponseHeader("X-Staff-Id");
    if (staffId && staffId !== sessionStorage.owner) location.reload();
  });

  // The tab's counter and the sound

  const plainTitle = document.title.trim();
  let lastCounts = counts();

  function counts() {
    return {
      waiting: Number($("#waiting-now")?.textContent || 0),
      unread: $$("[data-unread]").reduce((sum, badge) => sum + Number(badge.textContent), 0),
    };
  }

  function showCounter() {
    const { waiting } = counts();
    document.title = waiting ? `(${waiting}) ${plainTitle}` : plainTitle;
  }

  function showSoundButton() {
    $("#sound").setAttribute("aria-pressed", Boolean(localStorage.sound));
    $("#sound span").textContent = localStorage.sound ? "notifications_active" : "notifications_off";
  }

  function toggleSound() {
    localStorage.sound = localStorage.sound ? "" : "1";
    showSoundButton();
    ring();
  }

  function ring() {
    if (localStorage.sound) sound.beep({ volume: 0.08 });
  }

  document.addEventListener("merged", () => {
    const now = counts();
    // Another view or search shows other rows, whose unread messages are not new.
    const hasNewUnread = now.unread > lastCounts.unread && !searchTimer;
    if (now.waiting > lastCounts.waiting || hasNewUnread) ring();
    lastCounts = now;
    searchTimer = null;
    showCounter();
    showSoundButton(); // another tab may have changed it
  });

  document.addEventListener("arrived", ({ target }) => {
    if (document.hidden && target.matches("[data-inbound]")) ring();
  });

  // Buttons and keys

  document.addEventListener("click", ({ target }) => {
    const more = target.closest("[data-more]");
    if (more) {
      showMore(more.dataset.more, SHOW_MORE);
      refresh();
    }
    if (target.closest("[data-attach]")) $("#file [type=file]").click();
    if (target.closest("[data-panel]")) $("#chat").classList.toggle("m-with-panel");
    if (target.closest("#sound")) toggleSound();
  });

  function openNeighbour(step) {
    const rows = $$("#rows > a");
    const openId = `c${$("[data-chat]")?.dataset.chat}`;
    const row = rows[rows.findIndex(({ id }) => id === openId) + step];
    row?.focus();
    row?.click();
  }

  const startWriting = (mode) => document.dispatchEvent(new CustomEvent("write", { detail: mode }));

  // A draft may take another's place just as a key is pressed, and the key was meant for the one that they had read.
  let draftArrivedAt = 0;
  document.addEventListener("arrived", ({ target }) => {
    if (target.matches(".m-draft")) draftArrivedAt = Date.now();
  });

  function decideOnDraft(action) {
    if (Date.now() - draftArrivedAt > TIME_TO_SEE_A_DRAFT_MS) $(`.m-draft [data-decision=${action}]`)?.click();
  }

  const SHORTCUTS = {
    j: () => openNeighbour(+1),
    k: () => openNeighbour(-1),
    r: () => startWriting("reply"),
    n: () => startWriting("note"),
    s: () => decideOnDraft("approve"),
    e: () => decideOnDraft("edit"),
    d: () => decideOnDraft("discard"),
    "/": () => $("[name=q]").focus(),
  };

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !$("#dialog").open) {
      document.activeElement.blur();
      return;
    }
    const isTyping = event.target.matches("textarea, select, input:not([type=radio])") || $("#dialog").open;
    const shortcut = SHORTCUTS[event.key];
    if (!shortcut || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    shortcut();
  });

  restoreView();
  showCounter();
  showSoundButton();
})();
