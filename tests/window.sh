#!/usr/bin/env bash
# Opens the real window on the current X display, presses both planners' buttons, keeps each result and saves it.
# usage: tests/window.sh QUESTWRIGHT
set -euo pipefail
questwright=$(realpath "$1")
folder=$(mktemp -d)
editor=
trap '[[ -z $editor ]] || kill "$editor"; rm -rf "$folder"' EXIT
export XDG_DATA_HOME=$folder/home
"$questwright" samples "$folder"

click() { xdotool mousemove --window "$window" "$1" "$2" sleep 0.3 click 1 sleep 0.5; }

open_world() {
  "$questwright" "$folder/$1" &
  editor=$!
  window=$(timeout 60 xdotool search --sync --name "$1" | tail -1)
  xdotool windowfocus --sync "$window" sleep 2
}

# Presses the button that keeps the result until the title says that something is unsaved, then saves and quits.
keep_and_save() {
  for _ in {1..40}; do
    click "$1" "$2"
    [[ $(xdotool getwindowname "$window") != *unsaved* ]] || break
  done
  xdotool key ctrl+s sleep 1 key ctrl+q
  timeout 30 tail --pid="$editor" -f /dev/null
  wait "$editor"
  editor=
}

open_world flu_phone.ron
click 1010 18
keep_and_save 1200 80
"$questwright" export "$folder/flu_phone.ron" --gadget virus-toy-phone | grep 'coughs into'

open_world witch_hunt.ron
click 1148 235
click 1148 262
click 1150 18
keep_and_save 1180 108
"$questwright" export "$folder/witch_hunt.ron" --storyline original-2 | grep 'solves the puzzle'
echo "Both planners ran in a real window."
