import { reset, store } from "../../store";

export const dynamic = "force-dynamic";
export const GET = () => Response.json(store);
export const POST = () => Response.json(reset());
