#!/bin/sh
# Stands in for another system's C compiler, archiver and resource compiler. It compiles nothing,
# and leaves an empty file where a build script expects one. `cargo check` never reads those.
previous=
for word in "$@"; do
  case $word in
    # How the `cc` crate asks what kind of tool this is.
    -E) echo '"clang"' && exit ;;
    '-?') exit 1 ;;
    # How Tauri's build script asks the same.
    -V) echo 'GNU windres' && exit ;;
    -out:*) : >"${word#-out:}" ;;
    -Fo*) : >"${word#-Fo}" ;;
  esac
  case $previous in
    -o | cq | cqD) : >"$word" ;;
  esac
  previous=$word
done
