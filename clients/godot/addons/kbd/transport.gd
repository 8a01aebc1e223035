# Carries requests to a server without blocking, and repeats those that get no answer. kbd.gd extends it.
extends Node

const Call = preload("call.gd")

const _MAX_SAVE_BYTES = 1 << 30
const _GZIP = 3

# Where the server is, and its bearer key if it asks for one. start_server sets both.
var url = "http://127.0.0.1:7420"
var key = ""
# How many seconds to go on repeating a call while the server is busy or out of reach. Every
# attempt has the same idempotency key, so a step is applied once.
var retry_for = 15.0
# How many seconds one attempt may take.
var timeout = 100.0

var _godot
var _calls = []
var _spare = {} # Lists of open connections, by url.
# While it is set, calls wait for the server's address.
var _starting = null


func _init():
	_godot = preload("version.gd").compile()
	_godot.ignore_pause(self)


# Calls any route that speaks JSON. The path is escaped already.
func call_route(method, path, body = null, idempotency_key = ""):
	return _begin(method, path, _godot.utf8("" if body == null else _godot.to_text(_plain(body))), idempotency_key)


func _advance_all():
	for job in _calls.duplicate():
		if not job.finished and _godot.now() >= job._not_before:
			_advance(job)


func _plain(value):
	var point = _godot.point(value)
	if point != null:
		return point
	if typeof(value) >= TYPE_ARRAY: # The packed arrays come after it.
		var items = []
		for item in value:
			items.append(_plain(item))
		return items
	if value is Dictionary:
		var fields = {}
		for field in value:
			fields[field] = _plain(value[field])
		return fields
	return value


# The game's own random numbers may be seeded alike for every player.
func _random_text():
	return Crypto.new().generate_random_bytes(16).hex_encode()


func _begin(method, path, body, idempotency_key):
	var job = Call.new()
	job._method = method
	job._path = path
	job._body = body
	job._idempotency_key = _random_text() if idempotency_key == "" else idempotency_key
	_calls.append(job)
	if _starting == null:
		_connect(job) # On an open connection the request leaves now, and not a frame later.
	return job


func _connect(job):
	job._url = url.rstrip("/")
	job._deadline = _godot.now() + timeout
	job._sent = false
	job.status = 0
	job.bytes = _godot.utf8("")
	job._http = _spare.get(job._url, []).pop_back()
	if job._http != null:
		_send(job)
		return
	var server = job._url.substr(0, job._url.length() - _prefix(job._url).length())
	var port = 443 if server.begins_with("https:") else 80
	var colon = server.rfind(":")
	if colon > server.find("://") and not server.ends_with("]"):
		port = int(server.substr(colon + 1, 5))
		server = server.substr(0, colon)
	job._http = HTTPClient.new()
	job._http.read_chunk_size = 65536
	job._http.connect_to_host(server.replace("[", "").replace("]", ""), port)


# The part of a url after its host, which a proxy may ask for.
func _prefix(of_url):
	var slash = of_url.find("/", of_url.find("://") + 3)
	return "" if slash < 0 else of_url.substr(slash, of_url.length() - slash)


func _send(job):
	var headers = ["Idempotency-Key: " + job._idempotency_key]
	if key != "":
		headers.append("Authorization: Bearer " + key)
	job._sent = true
	if job._http.request_raw(job._method, _prefix(job._url) + job._path, headers, job._body) != OK:
		job._http.close()


func _advance(job):
	if job._http == null:
		_connect(job)
	var http = job._http
	if job.status == 0 and http.get_status() != HTTPClient.STATUS_DISCONNECTED:
		http.poll()
	if not job._sent and http.get_status() == HTTPClient.STATUS_CONNECTED:
		_send(job)
		return
	if job.status == 0 and job._sent and http.has_response():
		job.status = http.get_response_code()
		job._length = -1 if http.is_response_chunked() else http.get_response_body_length()
		http.get_response_headers() # Until they are taken, the next request would seem to have its answer.
	var received = job.bytes
	while http.get_status() == HTTPClient.STATUS_BODY:
		var chunk = http.read_response_body_chunk()
		if chunk.size() == 0:
			break
		received.append_array(chunk)
	job.bytes = received

	var state = http.get_status()
	if state in [HTTPClient.STATUS_RESOLVING, HTTPClient.STATUS_CONNECTING, HTTPClient.STATUS_REQUESTING, HTTPClient.STATUS_BODY]:
		if _godot.now() > job._deadline:
			_conclude(job, "no answer came in time")
	elif job.status != 0 and _is_whole(job, state):
		_conclude(job, "")
	else:
		_conclude(job, "the connection failed (HTTPClient's status is %d)" % state)


# In a web export an answer has no length, and the client is disconnected once it has all come. So is one
# whose connection broke, elsewhere. The body itself tells the two apart.
func _is_whole(job, state):
	var size = job.bytes.size()
	job._parsed = null
	if size > 0 and job.bytes[0] == 123:
		job._parsed = _godot.from_text(job.bytes.get_string_from_utf8())
	if state == HTTPClient.STATUS_CONNECTED or size == job._length:
		return true
	if state != HTTPClient.STATUS_DISCONNECTED or job._length >= 0:
		return false
	if _wants_save(job) and job.status == 200:
		return _is_gzip(job.bytes)
	if size == 0:
		return job.status == 204 or job.status >= 300
	return job._parsed != null or job.bytes[0] != 123


func _wants_save(job):
	return job._method == HTTPClient.METHOD_GET and job._path.ends_with("/save")


# A gzip file ends with its size once unpacked.
func _is_gzip(bytes):
	var unpacked = 0
	for i in range(1, min(5, bytes.size())):
		unpacked = unpacked * 256 + bytes[bytes.size() - i]
	if unpacked == 0 or unpacked > min(_MAX_SAVE_BYTES, 1100 * bytes.size()):
		return false
	return bytes.decompress(unpacked, _GZIP).size() == unpacked


# Ends an attempt, which got a whole answer unless there is a `failure`.
func _conclude(job, failure):
	var spare = _spare.get(job._url, [])
	if failure == "" and job._http.get_status() == HTTPClient.STATUS_CONNECTED and spare.size() < 4:
		_spare[job._url] = spare + [job._http]
	else:
		job._http.close()
	job._http = null
	if failure == "":
		_read(job)
	else:
		_spare.erase(job._url) # The server has probably closed those too.
		job.status = 0
		job.code = "unreachable"
		job.message = job._url + job._path + ": " + failure
	if job._give_up < 0.0:
		job._give_up = _godot.now() + retry_for
	if job.is_transient() and _godot.now() < job._give_up:
		job._repeated = true
		job._pause = min(2.0 * job._pause, 1.0)
		# Chance keeps clients from coming back together.
		job._not_before = _godot.now() + job._pause * (0.5 + Crypto.new().generate_random_bytes(1)[0] / 512.0)
	else:
		_finish(job)


func _read(job):
	var parsed = job._parsed
	job.data = {} if parsed == null else parsed
	job.code = ""
	job.message = ""
	var has_json = job.status != 204 and not _wants_save(job)
	if job.status >= 300 or (parsed == null and has_json):
		job.code = str(job.data.get("code", "unreadable"))
		job.message = str(job.data.get("detail", "status %d, and the answer isn't kbd's" % job.status))
		for fault in job.data.get("errors", []):
			job.message += "\n" + (fault["location"] + ": " if fault.has("location") else "") + fault["message"]


func _finish(job):
	_calls.erase(job)
	job.ok = job.code == ""
	job.finished = true
	job.emit_signal("done", job)
