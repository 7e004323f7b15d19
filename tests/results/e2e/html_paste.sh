#!/bin/bash
# Usage: html_paste.sh URL SCRIPT BROWSER...
# Runs a script that copies a part of a page, pastes that, and prints the JSON of the script's
# afterPaste(). Only a user may paste, so this drives Chromium through its DevTools protocol.
set -euo pipefail
url=$1 script=$2 session=
shift 2
coproc browser { "$@" --remote-debugging-pipe 3<&0 4>&1 >&2; }

# Sends a method with its parameters, and reads into $reply until a message starts as given.
call() {
	printf '{"id":1,"method":"%s","params":%s%s}\0' "$1" "$2" "$session" >&"${browser[1]}"
	reply=
	until [[ $reply == "${3-"{\"id\":"}"* ]]; do
		read -r -d '' -u "${browser[0]}" reply
	done
}

call Target.createTarget '{"url":"about:blank"}'
call Target.attachToTarget "$(jq -c '.result + {flatten: true}' <<<"$reply")"
session=,\"sessionId\":$(jq .result.sessionId <<<"$reply")
call Page.enable '{}'
call Page.navigate "$(jq -cn --arg url "$url" '{$url}')" '{"method":"Page.loadEventFired"'
call Runtime.evaluate "$(jq -cRs '{expression: ., userGesture: true}' "$script")"
call Input.dispatchKeyEvent '{"type":"keyDown","commands":["paste"]}'
call Runtime.evaluate '{"expression":"afterPaste()","returnByValue":true}'
jq -e .result.result.value <<<"$reply"
session=
call Browser.close '{}' || true
wait
