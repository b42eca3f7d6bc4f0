# shellcheck shell=bash
# Sourced by the launchers. `set_up EXTRAS` makes .venv fit setup.cfg and sets $python.
# PYTHON chooses the interpreter of a new .venv, and JTOD_EXTRAS the accelerator (cuda or tpu).

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
python=$root/.venv/bin/python
# Many container images set this, and Python then compiles JAX's source anew at every start.
unset PYTHONDONTWRITEBYTECODE

set_up() {
  local extras stamp compile=--compile base=${PYTHON:-python3}
  extras=$(echo "${JTOD_EXTRAS-$(nvidia-smi -L >/dev/null 2>&1 && echo cuda)} $1" | xargs | tr ' ' ,)
  stamp=$root/.venv/installed-$(echo "$root $extras" | cat - "$root/setup.cfg" "$root/constraints.txt" | cksum | tr ' ' -)
  [[ -e $stamp ]] && return
  echo "Installing jtod${extras:+[$extras]} in $root/.venv" >&2
  if [[ ! -x $root/.venv/bin/pip ]]; then
    if ! "$base" -c 'import sys; sys.exit(sys.version_info[:2] not in [(3, 11), (3, 12)])'; then
      echo "error: jtod needs Python 3.11 or 3.12, which $base is not; set PYTHON to one" >&2
      exit 2
    fi
    "$base" -m venv "$root/.venv" >&2
  fi
  # Most of what the tests install is never imported, and compiling it takes minutes.
  [[ $1 == test ]] && compile=--no-compile
  (cd "$root" && "$python" -m pip install --quiet "$compile" --constraint constraints.txt --editable ".${extras:+[$extras]}") >&2
  touch "$stamp"
}
