(() => {
  const canvas = document.getElementById("per-day");
  const { days, labels, values } = JSON.parse(document.getElementById("per-day-data").textContent);
  const muted = "#8b93a1";

  function openChatsOfDay(_event, [bar]) {
    if (bar) location.href = `${canvas.dataset.chats}?first=${days[bar.index]}&last=${days[bar.index]}`;
  }

  new Chart(canvas, {
    type: "bar",
    data: { labels, datasets: [{ data: values, backgroundColor: "#10b981", borderRadius: 4 }] },
    options: {
      animation: false,
      onClick: openChatsOfDay,
      onHover: (_event, [bar]) => (canvas.style.cursor = bar ? "pointer" : ""),
      maintainAspectRatio: false,
      plugins: { legend: { display: false } },
      scales: {
        x: { grid: { display: false }, ticks: { color: muted, maxRotation: 0, autoSkipPadding: 16 } },
        y: { grid: { color: `${muted}33` }, ticks: { color: muted, precision: 0 } },
      },
    },
  });
})();
