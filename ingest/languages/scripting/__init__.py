"""What Bash, Lua, PHP and Ruby have in common: files that load files into one global scope."""
