# JSON lines to and from playprobe. They go over TCP, since Godot 3 cannot read a pipe.
extends Reference

const NEWLINE = 10

var _peer = StreamPeerTCP.new()


# Returns whether playprobe is there.
func open():
	var port = int(OS.get_environment("PLAYPROBE_PORT"))
	if port == 0 or _peer.connect_to_host("127.0.0.1", port) != OK:
		return false
	while _peer.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_usec(200)
	if _peer.get_status() != StreamPeerTCP.STATUS_CONNECTED:
		return false
	_peer.set_no_delay(true)
	return true


# Waits for a request. Returns null once playprobe has hung up.
func receive():
	var line = PoolByteArray()
	# No request is sent before the last is answered, so a newline can only come last.
	while line.empty() or line[line.size() - 1] != NEWLINE:
		var got = _peer.get_data(int(max(1, _peer.get_available_bytes())))
		if got[0] != OK:
			return null
		line.append_array(got[1])
	return parse_json(line.get_string_from_utf8())


func send(message):
	_peer.put_data((_escape_controls(to_json(message)) + "\n").to_utf8())


# `to_json` leaves most control characters as they are, and writes `\v`, which JSON lacks.
func _escape_controls(json):
	if json.strip_escapes().length() == json.length() and not "\\v" in json:
		return json
	json = json.replace("\\\\", "\\u005c").replace("\\v", "\\u000b")
	for code in range(1, 32):
		json = json.replace(char(code), "\\u%04x" % code)
	return json
