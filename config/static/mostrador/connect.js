// Says so, beside its button, when one of the Connect page's forms gets no answer.
document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  const answer = target.closest?.("form")?.querySelector(".m-answer");
  if (!answer || detail.successful || detail.xhr.status === 401) return; // session.js explains a 401
  const notice = Object.assign(document.createElement("p"), { className: "m-notice m-bad" });
  notice.textContent = document.querySelector(".m-connect").dataset.failed;
  answer.replaceChildren(notice);
});
