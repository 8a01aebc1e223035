# A client for kbd, in one file: copy it into your project and add it to the scene tree, or make it
# an autoload. docs/clients.md is its manual. MIT licence.
#
# It keeps to the GDScript that Godot 3.2 and Godot 4 have in common. Nothing here blocks: each
# method returns a Call, whose signal `done` gives the Call back.
#
#     var answer = await kbd.plan("inn", "ada", "eat").done           # Godot 4
#     var answer = yield(kbd.plan("inn", "ada", "eat"), "done")       # Godot 3
extends Node

# All that the two versions spell differently. The one that fits is compiled when the game runs.
const _GODOT_3 = """extends Reference
func utf8(text): return text.to_utf8()
func to_text(value): return JSON.print(value)
func from_text(text): return JSON.parse(text).result if validate_json(text) == "" else null
func now(): return OS.get_ticks_msec() / 1000.0
func ignore_pause(node): node.pause_mode = Node.PAUSE_MODE_PROCESS
func spawn(path, arguments): return OS.execute(path, arguments, false)
func take_file(path):
	var file = File.new()
	if file.open(path, File.READ) != OK: return ""
	var text = file.get_as_text()
	file.close()
	Directory.new().remove(path)
	return text
"""
const _GODOT_4 = """extends RefCounted
func utf8(text): return text.to_utf8_buffer()
func to_text(value): return JSON.stringify(value)
func from_text(text):
	var json = JSON.new()
	return json.data if json.parse(text) == OK else null
func now(): return Time.get_ticks_msec() / 1000.0
func ignore_pause(node): node.process_mode = Node.PROCESS_MODE_ALWAYS
func spawn(path, arguments): return OS.create_process(path, arguments)
func take_file(path):
	if not FileAccess.file_exists(path): return ""
	var text = FileAccess.get_file_as_string(path)
	DirAccess.remove_absolute(path)
	return text
"""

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
var _child = -1
var _starting = null


# A request and, once `done` has been emitted, what came of it.
class Call:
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
	var _not_before = 0.0
	var _deadline = 0.0
	var _give_up = -1.0
	var _pause = 0.01

	# Whether the same call may work later.
	func is_transient():
		return code == "unreachable" or status in [429, 502, 503, 504]


# A world that the game steps from _process. Make one with kbd.live_world(id).
class LiveWorld:
	# An event, as a Dictionary, in order.
	signal happened(event)
	# A command and its result, which has "ok", and "error" if it was refused.
	signal answered(command, result)
	# A step's Call has failed. After a transient failure the same step is sent again; after any other it is dropped.
	signal failed(answer)

	# What doesn't fit into a step waits for the next.
	const _MOST_COMMANDS = 10000
	const _MOST_SECONDS = 10.0

	var id = ""
	# The tick of the last answer.
	var tick = 0

	var _kbd
	var _queued = []
	var _positions = {}
	var _owed = 0.0
	var _sent = []
	var _sent_seconds = 0.0
	var _flight = null
	# The tick that the next step names, or -1.
	var _follows = -1

	# Queues any command for the next step. A Vector3 or Vector2 may stand for a point.
	func send(command):
		_queue_positions() # An actor has to be there before it is reported to have arrived.
		_queued.append(command.duplicate(true))

	# Has the game carry out an actor's steps, or everyone's. A report may be so many seconds overdue.
	func delegate(actor = "", seconds = 30.0):
		send({"type": "delegate", "actor": actor, "seconds": seconds})

	# Reports that a step was carried out. A late or repeated report does no harm.
	func done(step_id):
		send({"type": "done", "step": step_id})

	# Reports that a step couldn't be carried out, so that its agent tries another way.
	func fail(step_id, message = ""):
		send({"type": "fail", "step": step_id, "message": message})

	# Has an actor walk up to a target and act.
	func perform(actor, action, target, with_tool = ""):
		send({"type": "perform", "actor": actor, "action": action, "target": target, "with": with_tool})

	# Has an actor plan and act until a goal is met.
	func pursue(actor, goal):
		send({"type": "pursue", "actor": actor, "goal": goal})

	# Places an asset by its name, even one that the level has never had.
	func spawn(instance_id, asset, at):
		send({"type": "spawn", "id": instance_id, "asset": asset, "at": at})

	# Gives a character another role: that of an asset, or else a class.
	func transform(instance_id, asset = "", of_class = ""):
		send({"type": "transform", "id": instance_id, "asset": asset, "class": of_class})

	# Gives one character a goal, or takes it away.
	func set_goal(actor, goal, has_goal = true):
		send({"type": "add_goal" if has_goal else "remove_goal", "actor": actor, "goal": goal})

	# Makes or ends a relation, such as owns.
	func relate(instance_id, relation, target, holds = true):
		send({"type": "relate" if holds else "unrelate", "id": instance_id, "relation": relation, "target": target})

	# Changes an attribute, such as allegiance.
	func set_attribute(instance_id, attribute, value):
		send({"type": "set", "id": instance_id, "attributes": {attribute: value}})

	# Says where the game has an instance. Positions go in a batch, and only the latest of each.
	func locate(instance_id, at):
		_positions[instance_id] = {"id": instance_id, "at": at}

	# Whether a step awaits its answer.
	func is_busy():
		return _flight != null

	# Call this each frame; the signals come from inside it. While a step is under way, time and commands gather for the next.
	func update(delta):
		_owed += delta
		if _flight != null and _flight.finished:
			_land()
		if _flight != null:
			return
		_queue_positions()
		if _owed <= 0.0 and _queued.size() == 0:
			return
		_sent = []
		while _queued.size() > 0 and _sent.size() < _MOST_COMMANDS:
			_sent.append(_queued.pop_front())
		_sent_seconds = clamp(_owed, 0.0, _MOST_SECONDS)
		_owed -= _sent_seconds
		_flight = _kbd.step(id, _sent_seconds, _sent, "", _follows)

	func _queue_positions():
		if _positions.size() > 0:
			_queued.append({"type": "locate", "positions": _positions.values()})
			_positions = {}

	func _land():
		var answer = _flight
		var commands = _sent
		# Somebody else may have stepped or replaced the world, while this step is surely still to be applied.
		var overtaken = _follows >= 0 and (answer.code == "stale" or (answer.code == "expired" and not answer._repeated))
		if overtaken:
			_follows = -1
		_flight = null
		if overtaken or answer.is_transient():
			_flight = _kbd.step(id, _sent_seconds, _sent, answer._idempotency_key, _follows)
			_flight._repeated = true
		if overtaken:
			return
		if not answer.ok:
			if get_signal_connection_list("failed").size() == 0:
				push_error("kbd: " + answer.message)
			emit_signal("failed", answer)
			return
		tick = int(answer.data["tick"])
		_follows = tick
		for i in range(commands.size()):
			emit_signal("answered", commands[i], answer.data["results"][i])
		for event in answer.data["events"]:
			emit_signal("happened", event)


func _init():
	var version = GDScript.new()
	version.source_code = _GODOT_3 if Engine.get_version_info()["major"] < 4 else _GODOT_4
	version.reload()
	_godot = version.new()
	_godot.ignore_pause(self)


# Starts kbd as a child process, for a single-player game, and points this client at it. It ends
# with the game, even after a crash. `executable` is a path of the system's, not a res:// one.
func start_server(executable, arguments = []):
	stop_server()
	var job = Call.new()
	job._path = OS.get_user_data_dir() + "/kbd-" + _random_text() + ".json"
	_child = _godot.spawn(executable, ["serve", "--child", "--parent", str(OS.get_process_id()), "--address-file", job._path] + arguments)
	job._deadline = _godot.now() + (15.0 if _child > 0 else 0.0)
	job.message = executable + " didn't start; its own message is in the game's output"
	_starting = job
	return job


# Ends the child process, and its worlds with it.
func stop_server():
	if _child > 0:
		OS.kill(_child)
	_child = -1


# Takes hold of a world that the server has already.
func live_world(world):
	var live = LiveWorld.new()
	live.id = world
	live._kbd = self
	return live


# Judges assets by their names. data["results"] is a list in their order.
func suggest(names):
	return call_route(HTTPClient.METHOD_POST, "/v1/suggestions", {"names": Array(names)})


# Starts a world from the text of a world file, in place of any with that id.
func put_world(world, file_text, world_seed = "0"):
	return _begin(HTTPClient.METHOD_PUT, path_of(world) + "?seed=" + escape(str(world_seed)), _godot.utf8(file_text), "")


# Puts a newer world file's rules into a live world, which keeps its state.
func put_library(world, file_text):
	return _begin(HTTPClient.METHOD_PUT, path_of(world) + "/library", _godot.utf8(file_text), "")


# Gives a world's tick and cursor.
func get_world(world):
	return call_route(HTTPClient.METHOD_GET, path_of(world))


func delete_world(world):
	return call_route(HTTPClient.METHOD_DELETE, path_of(world))


# Sends commands and lets time pass. data has tick, results, events and cursor. With after_tick, a world at another tick refuses.
func step(world, seconds, commands = [], idempotency_key = "", after_tick = -1):
	var body = {"seconds": seconds, "commands": commands}
	if after_tick >= 0:
		body["after_tick"] = after_tick
	return call_route(HTTPClient.METHOD_POST, path_of(world) + "/step", body, idempotency_key)


# Reads events after a cursor, and waits up to so many seconds for the first. data has events, cursor and more.
func events(world, after = "", wait = 0):
	return call_route(HTTPClient.METHOD_GET, path_of(world) + "/events?after=" + escape(after) + "&wait=" + str(wait))


# Plans for a goal's name or a condition, without changing the world.
func plan(world, actor, goal):
	return call_route(HTTPClient.METHOD_POST, path_of(world) + "/plans", {"actor": actor, "goal": goal})


func get_instance(world, instance_id):
	return call_route(HTTPClient.METHOD_GET, path_of(world) + "/instances/" + escape(instance_id))


# Asks many questions about instances and actions at once. data["answers"] is a list in their order.
func ask(world, questions):
	return call_route(HTTPClient.METHOD_POST, path_of(world) + "/questions", {"questions": questions})


# Saves a whole world. Write the Call's bytes into the game's save file.
func save(world):
	return call_route(HTTPClient.METHOD_GET, path_of(world) + "/save")


# Takes up a saved world, in place of any with that id.
func restore(world, saved_bytes):
	return _begin(HTTPClient.METHOD_PUT, path_of(world) + "/save", saved_bytes, "")


# Calls any route that speaks JSON. The path is escaped already.
func call_route(method, path, body = null, idempotency_key = ""):
	return _begin(method, path, _godot.utf8("" if body == null else _godot.to_text(_plain(body))), idempotency_key)


func path_of(world):
	return "/v1/worlds/" + escape(world)


func escape(text):
	var escaped = ""
	for byte in _godot.utf8(String(text)):
		var is_plain = byte in [45, 95] or (byte >= 48 and byte <= 57) or ((byte | 32) >= 97 and (byte | 32) <= 122)
		escaped += char(byte) if is_plain else "%%%02X" % byte
	return escaped


# Turns a point of an event or an instance into a vector.
func vector(at):
	return Vector3(at[0], at[1], at[2])


# Moves every call on. A node in the scene tree does that each frame by itself.
func poll():
	if _starting != null:
		_await_address()
		return
	for job in _calls.duplicate():
		if not job.finished and _godot.now() >= job._not_before:
			_advance(job)


func _process(_delta):
	poll()


func _await_address():
	var job = _starting
	var text = _godot.take_file(job._path)
	if text == "" and _godot.now() < job._deadline:
		return
	_starting = null
	if text == "":
		job.code = "unreachable"
	else:
		job.data = _godot.from_text(text)
		job.message = ""
		url = job.data["url"]
		key = job.data["key"]
	_finish(job)


func _plain(value):
	if value is Vector3:
		return [value.x, value.y, value.z]
	if value is Vector2:
		return [value.x, value.y, 0]
	if value is Array:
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
	elif job.status != 0 and (state == HTTPClient.STATUS_CONNECTED or received.size() == job._length):
		_conclude(job, "")
	else:
		_conclude(job, "the connection failed (HTTPClient's status is %d)" % state)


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
	var parsed = _godot.from_text(job.bytes.get_string_from_utf8()) if job.bytes.size() > 0 and job.bytes[0] == 123 else null
	job.data = {} if parsed == null else parsed
	job.code = ""
	job.message = ""
	var has_json = job.status != 204 and not (job._method == HTTPClient.METHOD_GET and job._path.ends_with("/save"))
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
