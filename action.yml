name: shallnot
description: Block while a requirement has no passing test, or a change weakens what the project promises
branding: {icon: check-square, color: red}

inputs:
  command:
    description: "`gate` runs the config's test commands. `check` judges results that an earlier step wrote. `replay` also runs the earlier tests."
    default: check
  args:
    description: More arguments. They are split as a shell would split them, and nothing in them is expanded.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .
  json-report:
    description: Where to write the JSON report, from the working directory.
    default: shallnot-report.json
  since:
    description: The ref to compare with. By default the base of a pull request or merge group. `none` compares with nothing.
    default: ""
  accept-label:
    description: The label with which a reviewer accepts the changes that a pull request has at that time.
    default: shallnot-accept-changes
  version:
    description: Has no effect. The ref that the action is pinned to is the version that runs.
    default: ""

outputs:
  exit-code:
    description: 0 for clean or advisory, 1 for blocked, 2 for no verdict.
    value: ${{ steps.judge.outputs.exit-code }}
  json-report:
    description: The path of the JSON report. Empty if there is no verdict.
    value: ${{ steps.judge.outputs.json-report }}

runs:
  using: composite
  steps:
    - name: Install shallnot
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh"
    - name: Recall the accepted changes
      if: contains(github.event.pull_request.labels.*.name, inputs.accept-label)
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/shallnot-accepted.json
        key: shallnot-${{ github.event.number }}-${{ github.job }}-${{ strategy.job-index }}-${{ inputs.working-directory }}-${{ github.run_id }}
        restore-keys: shallnot-${{ github.event.number }}-${{ github.job }}-${{ strategy.job-index }}-${{ inputs.working-directory }}-
    - name: Judge
      id: judge
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SHALLNOT_COMMAND: ${{ inputs.command }}
        SHALLNOT_ARGS: ${{ inputs.args }}
        SHALLNOT_JSON_REPORT: ${{ inputs.json-report }}
        SHALLNOT_SINCE: ${{ inputs.since }}
        SHALLNOT_ACCEPT_LABEL: ${{ inputs.accept-label }}
        SHALLNOT_TOKEN: ${{ github.event_name == 'merge_group' && github.token || '' }}
      run: '"$(echo "$RUNNER_TEMP"/shallnot/[bS]*/python)" -I "$GITHUB_ACTION_PATH/.github/action/judge.py"'
    - name: Remember the accepted changes
      if: always() && steps.judge.outputs.accepted == 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/shallnot-accepted.json
        key: shallnot-${{ github.event.number }}-${{ github.job }}-${{ strategy.job-index }}-${{ inputs.working-directory }}-${{ github.run_id }}
