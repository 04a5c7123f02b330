#!/usr/bin/env bash
# Prints the fenced blocks of a Markdown page that are marked with a language.
# Usage: block.sh LANGUAGE PAGE
set -euo pipefail

awk -v language="$1" '/^```/ { inside = substr($0, 4) == language; next } inside' "$2"
