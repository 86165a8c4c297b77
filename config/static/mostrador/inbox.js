// The inbox's drafts, keys, tab counter and sound. live.js keeps the page up to date.
(() => {
  const $ = (selector) => document.querySelector(selector);
  const refresh = () => htmx.trigger(document.body, "refresh");
  const title = document.title.trim();
  const draftKey = (field) => `draft:${field.closest("[data-chat]").dataset.chat}:${field.form.id}`;
  const count = () => Number($("#waiting-now")?.textContent || 0);
  const unread = () => [...document.querySelectorAll("[data-unread]")].reduce((sum, badge) => sum + Number(badge.textContent), 0);
  let before = { waiting: count(), unread: unread() };
  let searching, audio;

  function grow(name, by) {
    const field = $(`[name=${name}]`);
    field.value = Number(field.value) + by;
  }

  function restoreDrafts() {
    for (const field of document.querySelectorAll(".m-composer textarea")) field.value = sessionStorage.getItem(draftKey(field)) || "";
  }

  function ring() {
    if (!localStorage.sound) return;
    audio ||= new AudioContext();
    const tone = new OscillatorNode(audio, { frequency: 880 });
    tone.connect(new GainNode(audio, { gain: 0.08 })).connect(audio.destination);
    tone.start();
    tone.stop(audio.currentTime + 0.15);
  }

  function showState() {
    document.title = count() ? `(${count()}) ${title}` : title;
    $("#sound").setAttribute("aria-pressed", Boolean(localStorage.sound));
    $("#sound span").textContent = localStorage.sound ? "notifications_active" : "notifications_off";
  }

  restoreDrafts();
  showState();
  // The first poll applies the view that was in use before the page was loaded.
  const view = !location.search.includes("view=") && $(`#filters [value="${sessionStorage.view}"]`);
  if (view) (view.checked = true), addEventListener("load", refresh);

  document.addEventListener("merged", () => {
    const now = { waiting: count(), unread: unread() };
    if (now.waiting > before.waiting || (now.unread > before.unread && !searching)) ring();
    before = now;
    searching = null;
    showState();
  });
  document.addEventListener("arrived", ({ target }) => {
    if (document.hidden && target.matches("[data-inbound]")) ring();
    // The window of messages grows with the thread, so that none drops off above somebody who is reading.
    if (target.matches(".m-line") && target.parentElement.dataset.away && !target.nextElementSibling) grow("messages", 1);
  });
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.elt.id === "poll") detail.parameters.visible = document.hidden ? "0" : "1";
  });
  document.addEventListener("htmx:afterSwap", ({ detail }) => detail.target.id === "chat" && (restoreDrafts(), refresh()));
  document.addEventListener("visibilitychange", refresh);
  $("#filters").addEventListener("submit", (event) => event.preventDefault());

  document.addEventListener("input", ({ target }) => {
    if (target.matches(".m-composer textarea")) sessionStorage.setItem(draftKey(target), target.value);
    if (target.closest("#filters")) {
      sessionStorage.view = $("#filters").elements.view.value;
      clearTimeout(searching);
      searching = setTimeout(refresh, target.name === "q" ? 250 : 0);
    }
  });

  document.addEventListener("change", ({ target }) => {
    if (!target.matches("[data-insert]")) return;
    const field = target.form.elements.text;
    field.setRangeText(target.value, field.selectionStart, field.selectionEnd, "end");
    field.dispatchEvent(new Event("input", { bubbles: true }));
    target.value = "";
    field.focus();
  });

  document.addEventListener("click", ({ target }) => {
    const more = target.closest("[data-more]");
    if (more) grow(more.dataset.more, 50), refresh();
    if (target.closest("[data-attach]")) $("#file [type=file]").click();
    if (target.closest("[data-panel]")) $("#chat").classList.toggle("m-with-panel");
    if (target.closest("#sound")) (localStorage.sound = localStorage.sound ? "" : "1"), showState(), ring();
  });

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !$("#dialog").open) return document.activeElement.blur();
    if (event.target.matches("textarea, select, input:not([type=radio])") || event.ctrlKey || event.metaKey || event.altKey) return;
    const rows = [...document.querySelectorAll("#rows > a")];
    const at = rows.findIndex((row) => row.id === `c${$("[data-chat]")?.dataset.chat}`);
    const open = (row) => (row?.focus(), row?.click());
    const write = (mode) => ($(`[name=mode][value=${mode}]`)?.click(), $(`#${mode} textarea`)?.focus());
    const action = {
      j: () => open(rows[at + 1]),
      k: () => open(rows[at - 1]),
      r: () => write("reply"),
      n: () => write("note"),
      "/": () => $("[name=q]").focus(),
    }[event.key];
    if (action) event.preventDefault(), action();
  });
})();
