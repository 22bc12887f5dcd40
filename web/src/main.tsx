import "@/kit/styles.css";
import "@/shell/shell.css";
import "@/shell/firstRequest";
import { render } from "preact";
import { FEATURES } from "@/features";
import { install } from "@/kit/features/installed";
import { App } from "@/shell/App";

install(FEATURES);
render(<App />, document.body);
