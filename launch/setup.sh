# shellcheck shell=bash
# Sourced by the launchers. `set_up EXTRAS` makes .venv fit setup.cfg and sets $python.
# PYTHON chooses the interpreter of a new .venv, and JTOD_EXTRAS the accelerator (cuda or tpu).

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
python=$root/.venv/bin/python

find_python() {
  local name
  for name in ${PYTHON:+"$PYTHON"} python3 python3.12 python3.11; do
    if "$name" -c 'import sys; sys.exit(sys.version_info[:2] not in [(3, 11), (3, 12)])' 2>/dev/null; then
      echo "$name"
      return
    fi
  done
  echo "error: jtod needs Python 3.11 or 3.12; set PYTHON to one" >&2
  return 2
}

accelerator() {
  if nvidia-smi -L >/dev/null 2>&1; then
    echo cuda
  elif grep -qsx 0x1ae0 /sys/bus/pci/devices/*/vendor && [[ -e /dev/accel0 || -e /dev/vfio/0 ]]; then
    echo tpu
  fi
}

set_up() {
  local extras stamp base
  extras=$(echo "${JTOD_EXTRAS-$(accelerator)} $1" | xargs | tr ' ' ,)
  stamp=$root/.venv/installed-$(echo "$root $extras" | cat - "$root/setup.cfg" "$root/constraints.txt" | cksum | tr ' ' -)
  [[ -e $stamp ]] && return
  echo "Installing jtod${extras:+[$extras]} in $root/.venv" >&2
  if [[ ! -x $root/.venv/bin/pip ]]; then
    base=$(find_python)
    "$base" -m venv "$root/.venv" >&2
  fi
  (cd "$root" && "$python" -m pip install --quiet --constraint constraints.txt --editable ".${extras:+[$extras]}") >&2
  touch "$stamp"
}
