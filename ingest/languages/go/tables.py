"""Hides rows of plain literals from the grammar: they name nothing, and are slow to parse."""

import re

# No part holds a backquote or a star, which could end a raw string or a comment around the rows.
_PLAIN = rb"""\d[\w.]*+|"(?:[^"\\\n`*]++|\\[^\n`*])*+"|'[^'\n`*]++'|true|false|nil|[ :+\-]++"""
_INNER = rb"\{(?:%b|,|\{(?:%b|,)*+\})*+\}" % (_PLAIN, _PLAIN)
_LINE_END = rb"[ \t]*+(?://[^\n`*]*+)?\n"
_ROW = rb"(?:%b){0,20}+\t*+(?:(?:%b|%b)++,)++%b" % (_LINE_END, _PLAIN, _INNER, _LINE_END)
_TABLE = re.compile(rb"\{\n(?:%b)++" % _ROW)


def hide_tables(source: bytes) -> bytes:
    return _TABLE.sub(_emptied, source)


def _emptied(table: re.Match[bytes]) -> bytes:
    rows = table[0][1:]
    return b"{" + (b"\n" * rows.count(b"\n")).rjust(len(rows))
