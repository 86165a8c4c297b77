(() => {
  const { labels, values } = JSON.parse(document.getElementById("per-day-data").textContent);
  const muted = "#8b93a1";
  new Chart(document.getElementById("per-day"), {
    type: "bar",
    data: { labels, datasets: [{ data: values, backgroundColor: "#10b981", borderRadius: 4 }] },
    options: {
      animation: false,
      maintainAspectRatio: false,
      plugins: { legend: { display: false } },
      scales: {
        x: { grid: { display: false }, ticks: { color: muted, maxRotation: 0 } },
        y: { grid: { color: `${muted}33` }, ticks: { color: muted, precision: 0 } },
      },
    },
  });
})();
