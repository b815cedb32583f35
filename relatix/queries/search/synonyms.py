"""Words that programmers use for one another, in any code base."""

from collections import defaultdict

from relatix.words import stem

_SPELLINGS = """
argument arg
attribute attr
color colour
configuration config conf
context ctx
database db
directory dir
document doc
error err
expression expr
format fmt
function func fn
image img
index idx
initialize init
integer int
length len
maximum max
message msg
minimum min
number num
object obj
package pkg
parameter param
permission perm
previous prev
reference ref
request req
response resp
source src
string str
temporary temp tmp
value val
variable var
"""

_NEIGHBOURS = """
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
combine merge join concat
compare equal eq cmp diff
compress gzip zip
configuration config setting option conf
convert transform turn
copy clone duplicate
count number num
current now
decode parse deserialize unmarshal
deep depth
delay wait sleep
delete remove drop discard destroy
dictionary dict map mapping
directory folder dir
display show print render draw
email mail
emit send dispatch publish
encode serialize marshal dump
error exception err failure fail
execute run exec perform
fetch get retrieve load read download
filter keep
find search lookup locate
first head
identifier id name
image img picture
index idx position pos offset
initialize init setup
language lang locale
last final
length len size long
limit max maximum
link url href
number num numeric
object obj instance
page paginate
regex regexp pattern
repeat retry again
replace substitute
response resp reply
save store write persist
sort order
split divide separate
string str text
strip trim remove
throw raise
transaction atomic tx
truncate shorten crop
unique distinct duplicate
wide width
"""


def _by_term() -> dict[str, dict[str, float]]:
    related: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for groups, sureness in ((_NEIGHBOURS, 0.6), (_SPELLINGS, 0.95)):
        for line in groups.splitlines():
            group = set(map(stem, line.split()))
            for term in group:
                related[term] |= dict.fromkeys(group - {term}, sureness)
    return dict(related)


SYNONYMS = _by_term()
"""For a term, the others that it may stand for, and how surely."""
