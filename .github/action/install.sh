#!/usr/bin/env bash
# Installs the action's own checkout, with its libraries at their locked versions, apart from the project.
set -euo pipefail
tools=$RUNNER_TEMP/shallnot-uv
[ ! -d "$RUNNER_TEMP/shallnot" ] || exit 0

# The project's choice of Python is not ours. Where the runner lacks our version, uv fetches it into a folder
# in which the project's own uv does not look.
unset UV_PYTHON UV_PYTHON_DOWNLOADS UV_PYTHON_PREFERENCE UV_MANAGED_PYTHON UV_NO_MANAGED_PYTHON UV_SYSTEM_PYTHON
export UV_PYTHON_INSTALL_DIR=$RUNNER_TEMP/shallnot-python

python3 -m pip install --quiet --disable-pip-version-check --target "$tools" uv==0.14.0
uv() { PYTHONPATH=$tools python3 -m uv --quiet "$@"; }
cd "$GITHUB_ACTION_PATH"
version=$(tr -d '\r' < .python-version)
uv venv --python "$version" "$RUNNER_TEMP/shallnot"
uv export --python "$version" --frozen --no-dev --no-editable --no-hashes --extra all |
  uv pip install --python "$RUNNER_TEMP/shallnot" --no-deps --no-sources --requirements -
