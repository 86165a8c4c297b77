// Lets a page with typed text outlive its sign-in: it says so, and works again after signing in from another tab.
(() => {
  const SIGNED_OUT = 401;
  // Signing in changes the token, and the page still has the old one.
  const currentToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];

  document.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
    if (xhr.status) document.getElementById("signed-out").hidden = xhr.status !== SIGNED_OUT;
  });

  function renewTokens() {
    for (const input of document.querySelectorAll("[name=csrfmiddlewaretoken]")) {
      input.value = currentToken() || input.value;
    }
  }
  document.addEventListener("submit", renewTokens, { capture: true });
  document.addEventListener("htmx:confirm", renewTokens);
})();
