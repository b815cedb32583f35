"""Words that programmers use for one another, in any code base."""

from collections import defaultdict

from relatix.words import stem

_GROUPS = """
add append insert push attach
all every each
allow permit accept
argument arg parameter param
attribute attr property prop
begin start launch
build create make construct generate new
calculate compute measure
bulk batch many multiple
call invoke
cancel abort
change update modify alter edit
check validate verify
child descendant
choose select pick
clean sanitize escape
clear reset flush
close shutdown stop end finish
color colour
combine merge join concat
compare equal eq cmp diff
compress gzip zip
configuration config setting option conf
context ctx
convert transform turn
copy clone duplicate
count number num
current now
database db
decode parse deserialize unmarshal
delay wait sleep
delete remove drop discard destroy
dictionary dict map mapping
directory folder dir
display show print render draw
document doc
email mail
emit send dispatch publish
encode serialize marshal dump
error exception err failure fail
execute run exec perform
expression expr
fetch get retrieve load read download
filter keep
find search lookup locate
first head
format fmt
function func fn
identifier id name
image img picture
index idx position pos offset
initialize init setup
integer int
language lang locale
last final
length len size
limit max maximum
link url href
message msg
minimum min
number num numeric
object obj instance
package pkg
page paginate
permission perm
previous prev
reference ref
regex regexp pattern
repeat retry again
replace substitute
request req
response resp reply
save store write persist
sort order
source src
split divide separate
string str text
strip trim
temporary temp tmp
throw raise
transaction atomic tx
truncate shorten crop
unique distinct duplicate
value val
variable var
"""


def _by_term() -> dict[str, set[str]]:
    related: defaultdict[str, set[str]] = defaultdict(set)
    for line in _GROUPS.splitlines():
        group = set(map(stem, line.split()))
        for term in group:
            related[term] |= group - {term}
    return dict(related)


SYNONYMS = _by_term()
