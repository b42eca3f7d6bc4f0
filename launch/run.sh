#!/usr/bin/env bash
# Sets up .venv if needed, then runs python -m jtod.main with these arguments.
set -euo pipefail
# shellcheck source=launch/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
# A synthesis runs its language model on PyTorch.
case " $* " in
  *" synthesize "* | *[\ =]synthesis-* | *data.synthesize=true*) set_up torch ;;
  *) set_up "" ;;
esac
exec "$python" -m jtod.main "$@"
