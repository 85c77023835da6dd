# Renews an autoload. Scripts hold on to its object for good, so that is emptied and filled again.
extends RefCounted

const CALLBACKS = [
	"process", "physics_process", "process_input", "process_shortcut_input",
	"process_unhandled_input", "process_unhandled_key_input"
]

var node: Node

var _name: String
var _source: Resource  # A script or a scene.


func _init(own: Node, path: String) -> void:
	node = own
	_name = own.name
	_source = load(path)


func strip() -> void:
	for connection in _connections(node):
		if connection["signal"].is_connected(connection["callable"]):
			connection["signal"].disconnect(connection["callable"])
	for child in node.get_children():
		child.free()
	for group in node.get_groups():
		node.remove_from_group(group)
	for key in node.get_meta_list():
		node.remove_meta(key)
	node.set_script(null)
	for callback in CALLBACKS:
		node.call("set_" + callback, false)


func refill() -> void:
	if _source is PackedScene:
		_take_over(_source.instantiate())
	else:
		var model: Node = ClassDB.instantiate(node.get_class())
		_copy_properties(model)
		model.free()
		node.set_script(_source)
	node.name = _name


# The engine readies a node only the first time that it enters the tree.
func make_ready() -> void:
	node.notification(Node.NOTIFICATION_READY)
	node.ready.emit()


func _take_over(model: Node) -> void:
	node.set_script(model.get_script())
	_copy_properties(model)
	for group in model.get_groups():
		node.add_to_group(group)
	var owned := model.find_children("*", "", true, false).filter(func(n): return n.owner == model)
	for each in owned:
		each.owner = null
	for child in model.get_children():
		model.remove_child(child)
		node.add_child(child)
	for each in owned:
		each.owner = node
	for connection in _connections(model):
		if connection["flags"] & CONNECT_PERSIST:
			_reconnect(connection, model)
	model.free()


func _copy_properties(model: Node) -> void:
	for property in model.get_property_list():
		if property["usage"] & PROPERTY_USAGE_STORAGE and property["name"] != "script":
			var value = model.get(property["name"])
			if not is_same(value, node.get(property["name"])):
				node.set(property["name"], value)


func _reconnect(connection: Dictionary, model: Node) -> void:
	var event: Signal = connection["signal"]
	var callable: Callable = connection["callable"]
	if event.get_object() == model:
		event = Signal(node, event.get_name())
	if callable.get_object() == model:
		var bound := callable.get_bound_arguments()
		var unbound: int = bound.size() - callable.get_bound_arguments_count()
		callable = Callable(node, callable.get_method()).bindv(bound)
		if unbound > 0:
			callable = callable.unbind(unbound)
	if not event.is_connected(callable):
		event.connect(callable, connection["flags"])


func _connections(of: Node) -> Array:
	var found := of.get_incoming_connections()
	for event in of.get_signal_list():
		found += of.get_signal_connection_list(event["name"])
	return found
