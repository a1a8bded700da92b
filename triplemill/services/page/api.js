// Requests to the service. Addresses are relative, so the page also works under a proxy's prefix.

import { ask, byId } from "./dom.js";

export async function request(path, { json, headers, ...options } = {}) {
  const key = sessionStorage.getItem("key");
  const response = await fetch(path, {
    ...(json && { method: "POST", body: JSON.stringify(json) }),
    ...options,
    headers: {
      ...(json && { "Content-Type": "application/json" }),
      ...(key && { Authorization: `Bearer ${key}` }),
      ...headers,
    },
  }).catch((error) => {
    if (error.name === "AbortError") throw error;
    throw new Error("The service does not answer. Check that `triplemill serve` is running.");
  });
  if (response.status === 401 && (await askForKey(key))) {
    return request(path, { json, headers, ...options });
  }
  if (!response.ok) {
    const { detail } = await response.json().catch(() => ({}));
    throw new Error(detail ?? `The service answered ${response.status}. Check its log.`);
  }
  return response;
}

export const call = async (path, options) => (await request(path, options)).json();

export const cypher = async (query, parameters, signal) =>
  (await call("cypher", { json: { query, parameters }, signal })).rows;

async function askForKey(refused) {
  if (sessionStorage.getItem("key") !== refused) return true;
  byId("key-question").textContent = refused
    ? "That key is wrong. Enter the value of TRIPLEMILL_API_KEY."
    : "This service needs its API key.";
  if (!(await ask(byId("key-dialog")))) return false;
  sessionStorage.setItem("key", byId("key").value);
  return true;
}
