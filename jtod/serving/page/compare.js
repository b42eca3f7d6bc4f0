import { byId, call, element, explain, marksOf, showGoal, token } from "./common.js";

const [rating, problem, retry] = ["rating", "problem", "retry"].map(byId);
let shown = null;

async function drawPair() {
  rating.hidden = retry.hidden = true;
  problem.textContent = "";
  try {
    shown = await call("POST", "comparisons");
  } catch (error) {
    retry.hidden = false;
    problem.textContent = error.status === 409 ? `Sorry, ${error.message}.` : explain(error);
    return;
  }
  for (const side of ["first", "second"]) {
    const { goal, turns } = shown[side];
    const lines = turns.flatMap(([user, bot]) => [element("p", user, "user"), element("p", bot, "bot")]);
    showGoal(`${side}-goal`, goal);
    byId(side).replaceChildren(...lines);
  }
  rating.reset();
  rating.hidden = false;
  token.hidden = true;
  scrollTo(0, 0);
}

rating.addEventListener("submit", async (event) => {
  event.preventDefault();
  const marks = { first: marksOf(rating, "first-"), second: marksOf(rating, "second-") };
  try {
    await call("POST", `comparisons/${shown.id}/rating`, { better: rating.elements.better.value, ...marks });
    byId("thanks").textContent = "Saved, thank you. Here is another pair.";
    await drawPair();
  } catch (error) {
    retry.hidden = false;
    problem.textContent = explain(error);
  }
});

retry.addEventListener("submit", (event) => {
  event.preventDefault();
  drawPair();
});
drawPair();
