#!/usr/bin/env bash
# Sets up .venv if needed, then runs the tests. Arguments go to pytest.
set -euo pipefail
# shellcheck source=launch/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
set_up test
cd "$root"
exec "$python" -m pytest "$@"
