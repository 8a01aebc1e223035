# Prose for the OpenAPI document. An operation's Description and a field's doc tag come first.

api: |-
  kbd gives a game common sense: it suggests what assets afford, runs worlds, and plans for their characters.

  Every JSON body is an object, and is read as JSON whatever its content type. Ids, seeds and cursors are strings, `3.0` passes
  for `3`, and an empty list is `[]`. Unknown fields and parameters are refused. Answers may gain fields and types of event, so pass over those that you don't know.

  If the server has keys, send `Authorization: Bearer KEY`. A read-only key may call whatever changes nothing.

  Errors are RFC 9457 problem details with a lasting `code`. After 429 or 503, or no answer, try again with the same `Idempotency-Key`.

tags:
  - {name: worlds, description: "Live worlds, for game servers and AI code."}
  - {name: suggestions, description: "What assets afford and want, from their names."}
  - {name: knowledge, description: "The graph of concepts behind the suggestions."}
  - {name: operators, description: "Running the server."}

codes:
  malformed: the request can't be read.
  unauthorized: the key is missing or wrong.
  forbidden: the key is read-only, or the Origin or Host isn't allowed.
  not_found: there is no such thing.
  method_not_allowed: the route has no such method.
  timeout: the request came too slowly, or ran out of time.
  conflict: the present state doesn't allow it.
  expired: the events after the cursor are no longer kept, or their world has been replaced.
  stale: If-Match or If-None-Match doesn't hold.
  too_large: the body is over the limit.
  invalid: the request can be read, and is wrong or past a limit. `errors` has the places.
  too_many: a limit on worlds, or on what may wait or run at once, is reached. Try again.
  internal: the server failed, and its log has the cause.
  unavailable: the server is stopping, or cut off from its store. Try again.
