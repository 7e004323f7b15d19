# Adjusts lowdown's roff, read whole, for a terminal.

# Code in bold, since there is one typeface.
s/\\f(C|\(C[RBI]|\[C[RBI]*\])/\\fB/g
# Names must not be hyphenated.
s/\n\.TH [^\n]*/&\n.nr HY 0\n.nh\n.ad l/
# A NAME line that whatis can read.
s/\n(\.S[HS])\n/\n\1 /g
s/(\.SH NAME\n)\.[LP]P\n([^ ]*) - /\1\2 \\- /
# Terms as plain tagged paragraphs, and indented examples.
s/\.LP\n([^\n]*)\n\.if n \\\n\.sp -1v\n\.if t \\\n\.sp -0.25v\n\.IP "" 5n/.TP 5n\n\1/g
s/\n\.EX\n/\n.RS 2n&/g
s/\n\.EE\n/&.RE\n/g
