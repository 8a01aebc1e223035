import { render } from "preact";
import { App } from "./app";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/map.css";
import "./styles/views.css";

render(<App />, document.body);
