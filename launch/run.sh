#!/usr/bin/env bash
# Sets up .venv if needed, then runs python -m jtod.main with these arguments.
set -euo pipefail
# shellcheck source=launch/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
set_up ""
exec "$python" -m jtod.main "$@"
