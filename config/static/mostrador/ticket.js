// Paper on a roll has a width but no length, and a page's size needs both. So the page is made as long as the ticket.
addEventListener("load", () => {
  const style = document.createElement("style");
  const length = Math.ceil(document.querySelector("article").getBoundingClientRect().height) + 1;
  style.textContent = `@page { size: 80mm ${length}px; margin: 0; }`;
  document.head.append(style);
  print();
});
