// What the page shows about keys.

import { KeyRound } from "lucide";
import { useState } from "preact/hooks";
import { access, askForKey, keyRequest } from "../state/connection";
import { Button, Dialog } from "./controls";
import { Icon } from "./icon";

export function KeyButton() {
  return (
    <Button icon={KeyRound} onClick={() => askForKey()}>
      {access.value === "read" ? "Enter another key" : "Enter a key"}
    </Button>
  );
}

function KeyForm({ refused, give }: NonNullable<typeof keyRequest.value>) {
  const [key, setKey] = useState("");
  const title = access.value === "read" ? "Enter a full key" : "This server needs a key";
  return (
    <Dialog title={title} onClose={() => give()} onSubmit={() => give(key.trim())}>
      <p class="row muted">
        <Icon of={KeyRound} />
        {refused ? "That key was refused." : "Whoever runs kbd serve has it. This tab keeps it until it is closed."}
      </p>
      <input
        type="password"
        aria-label="Access key"
        required
        pattern="\s*[!-~]+\s*"
        value={key}
        onInput={(e) => setKey(e.currentTarget.value)}
      />
      <footer class="row end">
        <Button look="primary">Continue</Button>
      </footer>
    </Dialog>
  );
}

export const KeyDialog = () => (keyRequest.value ? <KeyForm {...keyRequest.value} /> : null);
