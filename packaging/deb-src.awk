# Rewrites apt sources, one-line (*.list) or deb822 (*.sources), as the matching deb-src sources.
# -v uris="A B" keeps only those archives; -v suite=NAME asks them for another suite.

function wanted(uri) {
	sub(/\/+$/, "", uri)
	return uris == "" || index(" " uris " ", " " uri " ")
}

function one_line(    options) {
	sub(/#.*/, "")
	if ($1 != "deb")
		return
	sub(/^[ \t]*deb[ \t]+/, "")
	if (match($0, /^\[[^]]*\]/)) {
		options = " " substr($0, 1, RLENGTH)
		$0 = substr($0, RLENGTH + 1)
	}
	if (!wanted($1))
		return
	if (suite != "")
		$2 = suite
	$1 = $1
	print "deb-src" options " " $0
}

function end_stanza() {
	if (binary && keep)
		print stanza
	stanza = ""
	binary = keep = 0
}

function stanza_line(    field, i) {
	if ($0 ~ /^#/)
		return
	if (!NF)
		return end_stanza()
	field = tolower($1)
	if (field == "types:") {
		binary = / deb([ \t]|$)/
		$0 = "Types: deb-src"
	} else if (field == "uris:") {
		for (i = 2; i <= NF; i++)
			keep += wanted($i)
	} else if (field == "suites:" && suite != "") {
		$0 = "Suites: " suite
	}
	stanza = stanza $0 "\n"
}

FILENAME ~ /\.sources$/ { stanza_line(); next }
{ one_line() }
END { end_stanza() }
