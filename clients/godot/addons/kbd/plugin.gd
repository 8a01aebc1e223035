# Adds the autoload Kbd while the add-on is enabled. This file is for Godot 4. In Godot 3, add the autoload by hand.
@tool
extends EditorPlugin


func _enable_plugin():
	add_autoload_singleton("Kbd", get_script().resource_path.get_base_dir() + "/kbd.gd")


func _disable_plugin():
	remove_autoload_singleton("Kbd")
