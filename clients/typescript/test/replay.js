/** Takes steps from a baked world or a save, and gives the answers, the save after them, and their nanoseconds. */
export async function replay({ LibraryTransport }, start, steps) {
  const library = await LibraryTransport.load();
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  const call = (method, path, body) => {
    const reply = library.send({ method, path: `/v1/worlds/inn${path}`, body });
    if (reply.status >= 400) throw new Error(decoder.decode(reply.body));
    return reply.body;
  };
  call("PUT", start[0] === 0x1f ? "/save" : "?seed=7", start);
  const lines = steps.trim().split("\n");
  const began = performance.now();
  const answers = lines.map((step) => call("POST", "/step", encoder.encode(step)));
  const took = 1e6 * (performance.now() - began);
  return { printed: [...answers.map((answer) => decoder.decode(answer)), took].join("\n"), save: call("GET", "/save") };
}
