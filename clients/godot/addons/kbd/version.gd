# All that Godot 3 and Godot 4 spell differently. Neither can parse the other's part, so the one that
# fits is compiled when the game runs. The other files keep to the GDScript that the two have in common.

const _GODOT_3 = """extends Reference
func utf8(text): return text.to_utf8()
func to_text(value): return JSON.print(value)
func from_text(text): return JSON.parse(text).result if validate_json(text) == "" else null
func now(): return OS.get_ticks_msec() / 1000.0
func ignore_pause(node): node.pause_mode = Node.PAUSE_MODE_PROCESS
func spawn(path, arguments): return OS.execute(path, arguments, false)
func point(value):
	if value is Vector3: return [value.x, value.y, value.z]
	return [value.x, value.y, 0] if value is Vector2 else null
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
func to_text(value): return JSON.stringify(value, "", true, true)
func from_text(text):
	var json = JSON.new()
	return json.data if json.parse(text) == OK else null
func now(): return Time.get_ticks_msec() / 1000.0
func ignore_pause(node): node.process_mode = Node.PROCESS_MODE_ALWAYS
func spawn(path, arguments): return OS.create_process(path, arguments)
func point(value):
	if value is Vector3 or value is Vector3i: return [value.x, value.y, value.z]
	return [value.x, value.y, 0] if value is Vector2 or value is Vector2i else null
func take_file(path):
	if not FileAccess.file_exists(path): return ""
	var text = FileAccess.get_file_as_string(path)
	DirAccess.remove_absolute(path)
	return text
"""


static func compile():
	var version = GDScript.new()
	version.source_code = _GODOT_3 if Engine.get_version_info()["major"] < 4 else _GODOT_4
	version.reload()
	return version.new()
