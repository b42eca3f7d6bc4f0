import { byId, call, element, explain, marksOf, showGoal, token } from "./common.js";
import { showInsides } from "./insides.js";

const [log, message, problem, rating] = ["log", "message", "problem", "rating"].map(byId);
let conversation = null; // a promise of its path

function say(who, text) {
  const line = log.appendChild(element("p", text, who));
  log.scrollTop = log.scrollHeight;
  return line;
}

function begin() {
  conversation ??= call("POST", "conversations").then(
    ({ id, goal }) => {
      if (goal) showGoal("goal", goal);
      return `conversations/${id}`;
    },
    (error) => {
      conversation = null;
      throw error;
    },
  );
  return conversation;
}

function end() {
  conversation?.then((path) => call("DELETE", path)).catch(() => {});
  conversation = null;
  log.replaceChildren();
  problem.textContent = "";
  showInsides();
  rating?.reset();
}

function startOver() {
  end();
  if (rating) begin().catch(report); // a rater needs the goal first
}

function report(error) {
  if (error.status === 404) startOver();
  problem.textContent =
    error.status === 404 ? "That conversation has expired. Send again to start a new one." : explain(error);
}

byId("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (log.ariaBusy === "true") return;
  const text = message.value;
  const sent = say("user", text);
  message.value = problem.textContent = "";
  log.ariaBusy = "true";
  try {
    const reply = await call("POST", `${await begin()}/messages`, { text });
    if (!sent.isConnected) return; // the user has started over meanwhile
    say("bot", reply.text);
    showInsides(reply);
    token.hidden = true;
    message.focus();
  } catch (error) {
    if (!sent.isConnected) return;
    sent.remove();
    message.value ||= text;
    report(error);
  } finally {
    log.ariaBusy = "false";
  }
});

byId("reset").addEventListener("click", () => {
  startOver();
  message.focus();
});

rating?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const success = rating.elements.success.value === "yes";
  try {
    await call("POST", `${await begin()}/rating`, { success, ...marksOf(rating) });
    conversation = null;
    startOver();
    byId("thanks").textContent = "Saved, thank you. Here is a new goal.";
    message.focus();
  } catch (error) {
    report(error);
  }
});

token.addEventListener("change", () => rating && begin().catch(report));
addEventListener("pageshow", startOver);
addEventListener("pagehide", end);
