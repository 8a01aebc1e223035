# A game without graphics that runs the restaurant and carries out its characters' steps. It is
# careless on purpose: it makes every report twice, and sits on one step until kbd gives up on it.
# This file, unlike the add-on, is for Godot 3 only. In this folder:
#
#     godot3-server -s restaurant.gd -- restaurant.yaml PATH_OF_KBD
#     godot3-server -s restaurant.gd -- restaurant.yaml URL KEY
extends SceneTree

const ID = "café/№ 1 🍰"
const FRAME = 0.1
const FRAMES = 900
const SPEED = 1.4

var kbd = preload("addons/kbd/kbd.gd").new()
var world
var places = {}
var chores = {} # By actor: a step, with a destination or the seconds left.
var to_repeat = []
var withheld = ""
var tally = {"frames": FRAMES, "deeds": [], "reports": 0, "repeated": 0, "late": 0, "skipped": 0}


func _initialize():
	OS.exit_code = 1 # A script error would otherwise pass for success.
	root.add_child(kbd)
	var args = Array(OS.get_cmdline_args())
	args = args.slice(args.find("--") + 1, args.size() - 1)
	if args.size() == 2:
		checked(yield(kbd.start_server(args[1]), "done"))
	else:
		kbd.url = args[1]
		kbd.key = args[2]
	var file = File.new()
	expect(file.open(args[0], File.READ) == OK, "there is no " + args[0])
	var created = checked(yield(kbd.put_world(ID, file.get_as_text(), "18446744073709551615"), "done"))
	expect(created["id"] == ID, "the id has changed")
	for instance in checked(yield(kbd.ask(ID, [{"instances": {}}]), "done"))["answers"][0]["instances"]:
		places[instance["id"]] = kbd.vector(instance.get("at", [0, 0, 0]))

	world = kbd.live_world(ID)
	world.connect("happened", self, "on_event")
	world.connect("answered", self, "on_answer")
	world.connect("failed", self, "checked")
	world.delegate("", 3)
	for _frame in range(FRAMES):
		play_frame()
		# A real game would draw meanwhile. This one runs as fast as the answers come.
		while world.is_busy():
			OS.delay_usec(200)
			kbd.poll()
			world.update(0.0)
	yield(try_the_rest(), "completed")
	tally["tick"] = world.tick
	if not tally.has("failed"):
		print(JSON.print(tally))
		quit(0)


func on_event(event):
	var actor = event.get("actor", "")
	var step = event.get("step", "")
	match event["type"]:
		"walking":
			if withheld == "":
				withheld = step
			else:
				chores[actor] = {"step": step, "destination": kbd.vector(event["at"])}
		"started":
			if step != "":
				chores[actor] = {"step": step, "seconds": event.get("seconds", 0.0)}
		"cancelled":
			if step == withheld:
				world.done(step)
				tally["late"] += 1
			elif chores.has(actor) and chores[actor]["step"] == step:
				chores.erase(actor)
		"performed":
			tally["deeds"].append("%s %s %s" % [actor, event["action"], event.get("target", "")])


func on_answer(command, result):
	expect(result["ok"], "%s was refused: %s" % [command, result])
	if command["type"] == "done":
		tally["skipped"] += result.get("skipped", []).size()


func play_frame():
	tally["repeated"] += to_repeat.size()
	while to_repeat.size() > 0:
		world.done(to_repeat.pop_front())
	for actor in chores.keys():
		if carry_on(actor, chores[actor]):
			world.done(chores[actor]["step"])
			to_repeat.append(chores[actor]["step"])
			tally["reports"] += 1
			chores.erase(actor)
	world.update(FRAME)


# Works at a chore for one frame, and tells whether it is done.
func carry_on(actor, chore):
	if chore.has("seconds"):
		chore["seconds"] -= FRAME
		return chore["seconds"] <= 0
	places[actor] = places[actor].move_toward(chore["destination"], SPEED * FRAME)
	world.locate(actor, places[actor])
	return places[actor] == chore["destination"]


func try_the_rest():
	var odd = "Chair \"1\" \\ \t é 🍰"
	expect(checked(yield(kbd.suggest([odd]), "done"))["results"][0]["name"] == odd, "the name has changed")

	var saved = yield(kbd.save(ID), "done")
	checked(saved)
	checked(yield(kbd.restore("copy", saved.bytes), "done"))
	expect(checked(yield(kbd.get_world("copy"), "done"))["seed"] == "18446744073709551615", "the save has lost its seed")
	expect(checked(yield(kbd.get_instance("copy", "customer"), "done"))["attributes"]["seated"], "the save has lost the customer's seat")
	expect(checked(yield(kbd.plan("copy", "waitress", "holds(actor, vase)"), "done"))["found"], "there is no plan to take the vase")

	checked(yield(kbd.put_world("small", "kbd: 1", 3.0), "done"))
	checked(yield(kbd.step("small", 0, [{"type": "travel", "origin": Vector2(1, 2), "at": PoolRealArray([1, 2, 3])}]), "done"))
	var small = kbd.live_world("small")
	small.send({"type": "done", "step": 1})
	small.update(0.1)
	while small.is_busy():
		kbd.poll()
		small.update(0.0)
	expect(small.tick == 1, "a mistyped command has cost its step")
	checked(yield(kbd.delete_world("small"), "done"))

	var history = checked(yield(kbd.events(ID, "0"), "done"))
	var later = checked(yield(kbd.events(ID, history["cursor"], 0.05), "done"))
	expect(history["events"].size() > 0 and later["events"].size() == 0, "the log is wrong")
	var broken = yield(kbd.put_world("copy", "kbd: 1\ninstances: {x: {class: nothing}}\n"), "done")
	expect(broken.code == "invalid" and ":2:" in broken.message, "a broken world gave: " + broken.message)


func checked(answer):
	expect(answer.ok, answer.message)
	return answer.data


func expect(holds, otherwise):
	if not holds:
		printerr(otherwise)
		tally["failed"] = true
		quit(1)
