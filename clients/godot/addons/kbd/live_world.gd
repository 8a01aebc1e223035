# A world that the game steps from _process. Make one with Kbd.live_world(id).

# An event, as a Dictionary, in order.
signal happened(event)
# A command and its result, which has "ok", and "error" if it was refused.
signal answered(command, result)
# A step's Call has failed. After a transient failure the same step is sent again; after any other it is dropped.
signal failed(answer)

# What doesn't fit into a step waits for the next.
const _MAX_COMMANDS = 10000
const _MAX_SECONDS = 10.0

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


# Queues any command for the next step. Any vector of two or three numbers may stand for a point.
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
func locate(instance_id, at, space = ""):
	_positions[instance_id] = {"id": instance_id, "at": at, "in": space}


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
	while _queued.size() > 0 and _sent.size() < _MAX_COMMANDS:
		_sent.append(_queued.pop_front())
	_sent_seconds = clamp(_owed, 0.0, _MAX_SECONDS)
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
	if _drop_mistyped(answer):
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


# Refuses a command that has a wrong field, so that it doesn't cost the rest of its step.
func _drop_mistyped(answer):
	var faults = answer.data.get("errors", []) if answer.code == "invalid" else []
	var place = faults[0].get("location", "") if faults.size() > 0 else ""
	if not place.begins_with("body.commands["):
		return false
	var index = int(place.split("[")[1].split("]")[0])
	var command = _sent[index]
	var rest = []
	for i in range(_sent.size()):
		if i != index:
			rest.append(_sent[i])
	_sent = rest
	_flight = _kbd.step(id, _sent_seconds, _sent, "", _follows)
	emit_signal("answered", command, {"ok": false, "error": place + ": " + faults[0]["message"]})
	return true
