# The client for kbd's server. The add-on makes it the autoload Kbd; or add it to the scene tree yourself.
# docs/clients.md is its manual. Nothing here blocks: each method returns a Call, whose signal `done` gives the Call back.
#
#     var answer = await Kbd.plan("inn", "ada", "eat").done           # Godot 4
#     var answer = yield(Kbd.plan("inn", "ada", "eat"), "done")       # Godot 3
extends "transport.gd"

const LiveWorld = preload("live_world.gd")

var _child = -1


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
	return _begin(HTTPClient.METHOD_PUT, path_of(world) + "?seed=" + escape(world_seed), _godot.utf8(file_text), "")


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


func path_of(world):
	return "/v1/worlds/" + escape(world)


func escape(text):
	var escaped = ""
	for byte in _godot.utf8(_text(text)):
		var is_plain = byte in [45, 95] or (byte >= 48 and byte <= 57) or ((byte | 32) >= 97 and (byte | 32) <= 122)
		escaped += char(byte) if is_plain else "%%%02X" % byte
	return escaped


# JSON gives every number as a float, and Godot 4 writes a whole one as 3.0.
func _text(value):
	return str(int(value)) if value is float and value == floor(value) else str(value)


# Turns a point of an event or an instance into a vector.
func vector(at):
	return Vector3(at[0], at[1], at[2])


# Moves every call on. A node in the scene tree does that each frame by itself.
func poll():
	if _starting != null:
		_await_address()
	else:
		_advance_all()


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
