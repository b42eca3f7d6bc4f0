// All text enters a page through textContent, so none of it is ever read as markup.
export const byId = (id) => document.getElementById(id);
export const token = byId("token");

export function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

export function showGoal(id, lines) {
  byId(id).replaceChildren(...lines.map((line) => element("li", line)));
}

export function marksOf(form, prefix = "") {
  const mark = (name) => [name, Number(form.elements[prefix + name].value)];
  return Object.fromEntries(["appropriateness", "engagingness"].map(mark));
}

export async function call(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  if (token.value) headers.Authorization = `Bearer ${token.value}`;
  const request = { method, headers, body: JSON.stringify(body), keepalive: method === "DELETE" };
  const response = await fetch(`v1/${path}`, request);
  const content = await response.json().catch(() => null);
  if (response.ok) return content;
  throw Object.assign(new Error(content?.error?.message ?? response.statusText), {
    status: response.status,
  });
}

export function explain(error) {
  if (error.status === 401) {
    token.hidden = false;
    token.focus();
    return "Enter the server's token, and send again.";
  }
  return error.status ? `Not sent: ${error.message}.` : "The server cannot be reached.";
}
