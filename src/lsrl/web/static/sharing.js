// The ways out of the page: a download, a link on the clipboard, and a sheet for the printer.

export async function save(response) {
  const [, name] = response.headers.get("Content-Disposition").match(/filename\*=UTF-8''(.*)/);
  // As bare bytes, or a browser may show the file in the page's place.
  const href = URL.createObjectURL(new Blob([await response.blob()], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: decodeURIComponent(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function copyLink(address, status) {
  try {
    await navigator.clipboard.writeText(address);
    status.textContent = `Copied ${address}`;
  } catch {
    // A page on a classroom network has no clipboard, since it is not encrypted.
    status.textContent = address;
    getSelection().selectAllChildren(status);
    status.prepend(document.execCommand("copy") ? "Copied " : "Copy this: ");
  }
}

export function printFrom(address) {
  const sheet = open(address);
  sheet?.addEventListener("load", () => sheet.print());
}
