# shellcheck shell=bash
# Sourced by the cloud launchers.

dry_run=

fail() {
  echo "error: $*" >&2
  exit 2
}

# The comment at the top of the calling script.
usage() {
  sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"
}

# The words as one line, from which a shell reads them back unchanged.
quoted() {
  local line
  printf -v line '%q ' "$@"
  printf '%s' "${line% }"
}

perform() {
  if [[ $dry_run ]]; then
    printf '%s\n' "$(quoted "$@")"
  else
    command -v "$1" >/dev/null || fail "$1 is not installed"
    "$@"
  fi
}
