import { registerRichText } from "@lexical/rich-text";
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from "lexical";
import { host, saveSoon } from "./page.js";

const editor = createEditor({ namespace: "memo" });
Object.assign(host, { contentEditable: "true", role: "textbox", ariaLabel: "Memo" });
editor.setRootElement(host);
registerRichText(editor);
editor.update(() => $getRoot().append($createParagraphNode()), { discrete: true });
editor.registerTextContentListener(() => saveSoon(() => editor.getEditorState()));
window.write = (text) => editor.update(() => $getRoot().getFirstChild().append($createTextNode(text)));
