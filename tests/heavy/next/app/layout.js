import { Status } from "./controls";

export const dynamic = "force-dynamic";
export const metadata = { title: "Notes" };

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body>
        <p>{"Supplier: Brightwater Mills, phone 555-0177. The safe's code is 7741-KESTREL."}</p>
        {children}
        <Status />
      </body>
    </html>
  );
}
