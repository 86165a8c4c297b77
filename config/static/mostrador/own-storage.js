// What a tab has stored, such as half-written replies, belongs to whoever was signed in and must not reach the next.
(() => {
  const { user, logout } = document.currentScript.dataset;
  if (sessionStorage.owner !== user) sessionStorage.clear();
  sessionStorage.owner = user;
  document.addEventListener("submit", ({ target }) => {
    if (target.getAttribute("action") === logout) sessionStorage.clear();
  });
})();
