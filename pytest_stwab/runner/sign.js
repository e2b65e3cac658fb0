// Shows the sign of someone else's edit, which arrives in a cookie, once.
(() => {
  if (window !== top || !location.protocol.startsWith("http")) return;
  // By cookie. Until the agent acts, it may not have seen them, so they outlast what the page does by itself.
  const fresh = new Map();
  let leaving = false;
  let placements = 0;
  const show = () => {
    if (document.readyState === "loading") return;
    for (const [cookie, name, text] of document.cookie.matchAll(/(stwab-sign-\d+)=([^;]*)/g)) {
      if (!leaving) document.cookie = `${name}=; Path=/; Max-Age=0`;
      if (fresh.has(cookie)) continue;
      const sign = Object.assign(document.createElement("p"), { role: "status", textContent: decodeURIComponent(text) });
      sign.style.cssText = "padding: 10px 14px; border: 1px solid #c9a227; border-radius: 6px; background: #fff7d6; color: #222";
      fresh.set(cookie, sign);
    }
    for (const sign of fresh.values()) {
      // A page that removes strange nodes as they come would otherwise never be left in peace.
      if (sign.isConnected || placements++ > 500) continue;
      ([...document.querySelectorAll("main, [role=main]")].find((main) => main.checkVisibility()) ?? document.body).prepend(sign);
      sign.scrollIntoView({ block: "nearest" });
    }
  };
  // Not fired for an address that the agent opens.
  window.navigation?.addEventListener("navigate", ({ destination }) => {
    if (destination.sameDocument) return;
    leaving = true;
    for (const cookie of fresh.keys()) document.cookie = `${cookie}; Path=/`;
  });
  addEventListener("beforeunload", () => (leaving = true));
  for (const type of ["click", "keydown"]) addEventListener(type, () => fresh.clear(), true);
  addEventListener("DOMContentLoaded", show);
  new MutationObserver(show).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  new PerformanceObserver(show).observe({ type: "resource" });
})();
