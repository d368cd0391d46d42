/** Calls the API as the signed-in person. Resolves to the Response, whatever its status. */
export function api(url, body, method = body === undefined ? "GET" : "POST") {
  // Read each time: signing in again, in any tab, changes it.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
  const headers = { "Content-Type": "application/json", "X-CSRFToken": token, "X-Page-Language": document.documentElement.lang };
  return fetch(url, { method, headers, body: JSON.stringify(body) });
}
