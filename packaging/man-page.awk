# Reshapes a page of the manual for man(1): headings move up a level, links become their text,
# and tables, which do not fit a terminal, become lists of terms.

function split_row(row, cells,    count, i) {
	gsub(/\\\|/, "\001", row)
	gsub(/^\| *| *\| *$/, "", row)
	count = split(row, cells, / *\| */)
	for (i = 1; i <= count; i++)
		gsub(/\001/, "|", cells[i])
	return count
}

function print_term(    cells, count, i, text) {
	count = split_row($0, cells)
	for (i = 2; i <= count; i++) {
		if (cells[i] == "")
			continue
		text = text (text == "" ? "" : "; ")
		text = text (count > 2 && titles[i] !~ /^(meaning)?$/ ? "*" titles[i] "*: " : "") cells[i]
	}
	printf "%s\n: %s\n\n", cells[1], text == "" ? "-" : text
}

function unlink(    link, text, target) {
	while (match($0, /!?\[[^]]*\]\([^)]*\)/)) {
		link = substr($0, RSTART, RLENGTH)
		text = target = link
		gsub(/^!?\[|\].*/, "", text)
		gsub(/.*\(|[#)].*/, "", target)
		if (link ~ /^!/)
			text = ""
		else if (target != "" && !index(text, target))
			text = text " (" target ")"
		$0 = substr($0, 1, RSTART - 1) text substr($0, RSTART + RLENGTH)
	}
}

/^(```|~~~)/ { fenced = !fenced }
fenced || /^    / { print; next }
{ unlink() }
/^# / { print "# DESCRIPTION"; next }
/^## / { print "# " toupper(substr($0, 4)); next }
/^###/ { print substr($0, 2); next }
!/^\|/ { row = 0; print; next }
++row == 1 { split_row($0, titles) }
row > 2 { print_term() }
