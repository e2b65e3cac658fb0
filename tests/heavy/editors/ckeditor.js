import { Autosave, Bold, ClassicEditor, Essentials, Paragraph } from "ckeditor5/ckeditor5.js";
import "ckeditor5/ckeditor5.css";
import { host, save } from "./page.js";

ClassicEditor.create({
  attachTo: host,
  licenseKey: "GPL",
  plugins: [Autosave, Bold, Essentials, Paragraph],
  toolbar: ["bold"],
  autosave: { waitingTime: 3000, save: (editor) => save(editor.getData()) },
}).then((editor) => {
  window.write = (text) => editor.setData(text);
});
