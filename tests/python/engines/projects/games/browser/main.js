(function () {
  "use strict";
  const price = 3;
  let apples = 0;
  let dice = 0;
  let shimmer = 0;
  window.has_saved = localStorage.getItem("save") !== null;

  function draw() {
    shimmer = performance.now() * 0.25;
    document.querySelector(".sign").textContent = "Gold: " + purse.gold;
    requestAnimationFrame(draw);
  }
  requestAnimationFrame(draw);

  function buy() {
    if (purse.gold >= price) {
      purse.gold -= price;
      apples += 1;
    }
  }

  document.addEventListener("keydown", (event) => {
    if (event.key === "b") buy();
    else if (event.keyCode === 82) {
      setTimeout(() => (dice = Math.floor(Math.random() * 1000) + (Date.now() % 1000)), 20);
      localStorage.setItem("save", "1");
    }
  });

  document.querySelector("button").onclick = () => {
    if (apples > 0) {
      apples -= 1;
      purse.gold += 2;
    }
  };
})();
