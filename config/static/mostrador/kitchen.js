// The kitchen's sound, and its guard against double taps. live.js keeps the cards up to date.
(() => {
  const DOUBLE_TAP_MS = 1000;
  const silentNotice = document.getElementById("silent");
  let hasNews = false;
  let lastTap = -Infinity;

  // Sound

  const showIfSilent = () => (silentNotice.hidden = sound.audio.state === "running");
  sound.audio.addEventListener("statechange", showIfSilent);
  showIfSilent();

  document.addEventListener("click", () => {
    sound.audio.resume();
    navigator.wakeLock?.request().catch(() => {}); // a tablet whose screen goes off stops polling
  });

  document.addEventListener("arrived", ({ target }) => {
    if (!target.matches("article")) return;
    hasNews = true;
    target.classList.add("m-arrived");
  });

  document.addEventListener("merged", () => {
    if (hasNews && silentNotice.hidden) sound.beep({ volume: 0.5, times: 3 });
    hasNews = false;
  });

  // After a tap the cards move, so a second one at once would land on the next status, or on another order.

  document.addEventListener("htmx:confirm", (event) => {
    if (event.detail.verb !== "post") return;
    if (performance.now() - lastTap < DOUBLE_TAP_MS) event.preventDefault();
    else lastTap = performance.now();
  });

  // A refused tap was on a card that is out of date.
  document.addEventListener("htmx:responseError", ({ detail }) => {
    if (detail.requestConfig.verb === "post") htmx.trigger(document.body, "refresh");
  });
})();
