# Each trial starts with this.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

# Starts the trial again inside the system that is named, once this system's own kinelab has made the tables that the
# other must repeat.
run_on() {
  [ -z "${KINELAB_IN_ROOT:-}" ] || return 0
  make build
  scripts/trials/replay write build/kinelab
  exec scripts/trials/in-root "$1" "scripts/trials/${0##*/}" "${@:2}"
}

# Gives the rest of the trial an X server of its own, of this size.
start_screen() {
  local number
  read -r number < <(exec Xvfb -displayfd 1 -screen 0 "$1x24" -nolisten tcp -noreset 2>/dev/null)
  screen=$!
  trap 'kill "$screen"' EXIT
  export DISPLAY=:$number
}

photograph_screen() { ffmpeg -v error -y -f x11grab -i "$DISPLAY" -frames:v 1 "$1"; }

# Waits up to two minutes for a command to succeed.
eventually() {
  for _ in {1..600}; do
    if "$@" &>/dev/null; then return; fi
    sleep 0.2
  done
  fail "$*"
}

size_of() { ffprobe -v error -show_entries stream=width,height -of csv=s=x:p=0 "$1"; }

fail() {
  echo "Failed: $*" >&2
  exit 1
}
