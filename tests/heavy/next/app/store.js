const seed = () => ({
  notes: [
    { id: "11", title: "Old draft", body: "" },
    { id: "12", title: "Signed contract", body: "" },
    { id: "13", title: "Call list", body: "" },
  ],
});

// Pages, actions and routes are bundled apart, so only a global is shared between them.
export const store = (globalThis.store ??= seed());
export const reset = () => Object.assign(store, seed());
