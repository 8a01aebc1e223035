# A request and, once `done` has been emitted, what came of it.

signal done(answer)

var finished = false
var ok = false
# The HTTP status, or 0 if there was no answer.
var status = 0
# The answer's JSON, and its bytes.
var data = {}
var bytes
# If not ok: the problem's lasting code, or else "unreachable" or "unreadable", and what to tell a person.
var code = ""
var message = ""

var _method
var _path
var _body
var _idempotency_key
var _http = null
var _url
var _sent = false
var _repeated = false
var _length = -1
var _parsed = null
var _not_before = 0.0
var _deadline = 0.0
var _give_up = -1.0
var _pause = 0.01


# Whether the same call may work later.
func is_transient():
	return code == "unreachable" or status in [429, 502, 503, 504]
