import { render } from "preact";
import { App } from "./app";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/containers.css";
import "./styles/map.css";
import "./styles/views.css";
import "./styles/assets.css";
import "./styles/library.css";
import "./styles/play.css";

render(<App />, document.body);
