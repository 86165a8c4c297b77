// What staff type in a chat: keeping it, its tabs, and filling it in. sending.js sends it.
(() => {
  const $ = (selector) => document.querySelector(selector);
  const openChat = () => $("[data-chat]")?.dataset.chat;
  const words = $("#failures").dataset;

  // Keeping what was typed, for each chat and field

  const typedKey = (chat, fieldId) => `typed:${chat}:${fieldId}`;

  function setText(field, text) {
    field.value = text;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  document.addEventListener("input", ({ target }) => {
    if (!target.matches("[data-queued] [name=text]")) return;
    if (target.value) sessionStorage.setItem(typedKey(openChat(), target.id), target.value);
    else sessionStorage.removeItem(typedKey(openChat(), target.id));
  });

  function restore() {
    for (const field of document.querySelectorAll("[data-queued] [name=text]")) {
      field.value = sessionStorage.getItem(typedKey(openChat(), field.id)) || "";
    }
    const mode = sessionStorage.getItem(`mode:${openChat()}`);
    // Hand back and Edit do something that cannot be undone, so they are open again only if there is text in them.
    if (mode === "note" || $(`#${mode}-text`)?.value) showTab(mode);
    rescueTicketNotes();
  }

  // A ticket's form goes when the ticket is closed, perhaps by somebody else.
  function rescueTicketNotes() {
    const prefix = typedKey(openChat(), "");
    for (const key of Object.keys(sessionStorage).filter((key) => key.startsWith(`${prefix}ticket-note-`))) {
      if (document.getElementById(key.slice(prefix.length)) || !$("#note-text")) continue;
      append($("#note-text"), sessionStorage.getItem(key));
      sessionStorage.removeItem(key);
      showNotice(words.ticketGone);
    }
  }

  function append(field, text) {
    setText(field, [field.value, text].filter(Boolean).join("\n"));
  }

  function showNotice(text) {
    const notice = $(".m-composer [data-refusal]");
    notice.textContent = text;
    notice.hidden = !text;
  }

  document.addEventListener("htmx:afterSwap", ({ detail }) => detail.target.id === "chat" && restore());
  document.addEventListener("merged", rescueTicketNotes);

  // Somebody has merged the open chat into another. What was typed goes along.
  document.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
    const chat = xhr.getResponseHeader("X-Merged-Into");
    if (!chat || new URL(xhr.responseURL).searchParams.get("chat") !== openChat()) return;
    for (const field of document.querySelectorAll("[data-queued] [name=text]")) {
      if (!field.value) continue;
      const key = typedKey(chat, field.id);
      sessionStorage.setItem(key, [sessionStorage.getItem(key), field.value].filter(Boolean).join("\n"));
      setText(field, "");
    }
    sessionStorage.setItem(`mode:${chat}`, $("[name=mode]:checked")?.value || "");
    location.replace($("[data-chat]").dataset.page + location.search);
  });

  // Tabs

  function showTab(mode) {
    const tab = $(`[name=mode][value=${mode}]`);
    if (!tab) return;
    tab.checked = true;
    sessionStorage.setItem(`mode:${openChat()}`, mode);
  }

  function write(mode) {
    showTab(mode);
    $(`#${mode}-text`)?.focus();
  }

  document.addEventListener("change", ({ target }) => target.name === "mode" && showTab(target.value));
  document.addEventListener("write", ({ detail: mode }) => write(mode));

  // The server refuses a hand-back if another escalation has come since this one was shown.
  document.addEventListener("formdata", ({ target, formData }) => {
    if (target.id === "release") formData.set("escalation", $("#who").dataset.escalation);
    if (target.id === "edit") formData.set("draft", editedDraft().id);
  });

  document.addEventListener("queued", ({ target }) => {
    showNotice("");
    if (["release", "edit"].includes(target.id)) write("reply");
    if (target.closest(".m-composer")) $(".m-thread").scrollTop = $(".m-thread").scrollHeight;
  });

  // Text that could not be sent

  function putBack(item) {
    const field = document.getElementById(item.field);
    append(field, item.values.text);
    showTab(field.form.id);
  }

  document.addEventListener("refused", (event) => {
    const item = event.detail;
    const isInView = item.chat === openChat() && document.getElementById(item.field);
    const isTypingAgain = [...document.querySelectorAll(".m-composer textarea")].some(
      (field) => field.value && (field === document.activeElement || field.id === item.field),
    );
    if (!isInView || isTypingAgain) return;
    if (item.values.text) putBack(item);
    showNotice(item.problem);
    event.preventDefault();
  });

  document.addEventListener("rewrite", (event) => {
    const item = event.detail;
    event.preventDefault();
    if (item.chat === openChat() && document.getElementById(item.field)) {
      putBack(item);
      return;
    }
    const key = typedKey(item.chat, item.field);
    sessionStorage.setItem(key, [sessionStorage.getItem(key), item.values.text].filter(Boolean).join("\n"));
    sessionStorage.setItem(`mode:${item.chat}`, item.field.replace("-text", ""));
    location.href = item.page;
  });

  // Filling a field in

  document.addEventListener("change", ({ target }) => {
    if (!target.matches("[data-insert]")) return;
    const field = target.form.elements.text;
    field.setRangeText(target.value, field.selectionStart, field.selectionEnd, "end");
    setText(field, field.value);
    target.value = "";
    field.focus();
  });

  // Editing a draft

  const editedDraft = () => JSON.parse(sessionStorage.getItem(`edited:${openChat()}`) || "{}");
  const hasOwnWords = () => ![editedDraft().text, ""].includes($("#edit-text").value);

  // What they had typed for a draft that was then replaced is kept, and now stands for the new one.
  function editDraft({ editDraft: id, text }) {
    const keepsText = hasOwnWords();
    showNotice(keepsText && editedDraft().id !== id ? words.earlierEdit : "");
    if (!keepsText) setText($("#edit-text"), text);
    sessionStorage.setItem(`edited:${openChat()}`, JSON.stringify({ id, text }));
    write("edit");
  }

  function stopEditing() {
    setText($("#edit-text"), "");
    showNotice("");
    if ($("[name=mode][value=edit]").checked) showTab("reply");
  }

  // While a draft is being edited, its own Send button sends the edit. This runs before htmx sees the click.
  function sendTheEditInstead(event) {
    const button = event.target.closest("[data-decision=approve]");
    if (!button || button.value !== editedDraft().id) return;
    const hasEmptiedIt = $("[name=mode][value=edit]").checked && $("#edit-text").value !== editedDraft().text;
    if (!hasOwnWords() && !hasEmptiedIt) return;
    event.stopPropagation();
    button.disabled = true; // the edit leaves its field at once, so a second click would send the unedited text
    $("#edit").requestSubmit();
  }
  document.addEventListener("click", sendTheEditInstead, { capture: true });

  // A refused edit goes back in its field, and the button then works again.
  document.addEventListener("input", ({ target }) => {
    if (target.id === "edit-text" && target.value) $("[data-decision=approve]")?.removeAttribute("disabled");
  });

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.matches("[data-edit-draft]")) editDraft(button.dataset);
    else if (button?.matches("[data-stop-editing]")) stopEditing();
    else if (button?.matches("[data-decision]") && !hasOwnWords()) stopEditing();
    else if (button?.matches("[data-use]")) {
      append($(`#${button.dataset.use}-text`), button.dataset.text);
      write(button.dataset.use);
    }
  });

  restore();
})();
