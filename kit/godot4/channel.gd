# JSON lines to and from playprobe. They go over TCP, since the engine prints on standard output.
extends RefCounted

const NEWLINE = 10

var _peer := StreamPeerTCP.new()


# Returns whether playprobe is there.
func open() -> bool:
	var port := OS.get_environment("PLAYPROBE_PORT").to_int()
	if port == 0 or _peer.connect_to_host("127.0.0.1", port) != OK:
		return false
	while _peer.poll() == OK and _peer.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_usec(200)
	if _peer.get_status() != StreamPeerTCP.STATUS_CONNECTED:
		return false
	_peer.set_no_delay(true)
	return true


# Waits for a request. Returns null once playprobe has hung up.
func receive() -> Variant:
	var line := PackedByteArray()
	# No request is sent before the last is answered, so a newline can only come last.
	while line.is_empty() or line[-1] != NEWLINE:
		var got := _peer.get_data(maxi(1, _peer.get_available_bytes()))
		if got[0] != OK:
			return null
		line.append_array(got[1])
	return JSON.parse_string(line.get_string_from_utf8())


# `calls` are entries that are JSON already.
func send(message: Dictionary, calls := PackedStringArray()) -> void:
	var json := _escape_controls(JSON.stringify(message, "", false))
	_peer.put_data(('{"calls":[%s],%s\n' % [",".join(calls), json.substr(1)]).to_utf8_buffer())


# `stringify` leaves most control characters as they are, and writes `\v`, which JSON lacks.
func _escape_controls(json: String) -> String:
	if json.strip_escapes().length() == json.length() and not "\\v" in json:
		return json
	json = json.replace("\\\\", "\\u005c").replace("\\v", "\\u000b")
	for code in range(1, 32):
		json = json.replace(char(code), "\\u%04x" % code)
	return json
