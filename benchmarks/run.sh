#!/usr/bin/env bash
# jtod beside its peers, as JSON: benchmarks/run.sh --data PATH [--workdir DIR]
set -euo pipefail
# shellcheck source=launch/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../launch/setup.sh"
set_up ""
for peer in torch ctranslate2; do
  "$python" -m pip install --quiet --constraint "$root/constraints.txt" "$peer" >&2 ||
    echo "$peer could not be installed, so it is left out" >&2
done
PYTHONPATH=$root${PYTHONPATH:+:$PYTHONPATH} exec "$python" -m benchmarks.main "$@"
