import Quill from "quill";
import "quill/dist/quill.snow.css";
import { host, saveSoon } from "./page.js";

const editor = new Quill(host, { theme: "snow" });
editor.on("text-change", () => saveSoon(() => editor.getContents()));
window.write = (text) => editor.insertText(0, text);
