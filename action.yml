name: markproof
description: Proves, up to a bound, that a Markdown codec loses nothing
branding:
  icon: check-circle
  color: green
inputs:
  job:
    description: A job file or a shipped job. By default markproof.toml if there is one, and otherwise `standard`.
    default: ""
  base:
    description: A git ref. The check fails if the baseline lists a finding that this ref's copy does not.
    default: ""
  arguments:
    description: More arguments for `markproof check`, one on each line and without quotes.
    default: ""
  tarball:
    description: >-
      The path or URL of a tarball from `./dev package`. By default the action runs the markproof that the project has
      installed, and without one it downloads its own release.
    default: ""
  working-directory:
    description: Where to run.
    default: .
  report:
    description: The name of the artifact that keeps the report of a failed check. Empty keeps none.
    default: markproof-report
outputs:
  folder:
    description: The folder with report.html, junit.xml and the findings.
    value: ${{ steps.check.outputs.folder }}
runs:
  using: composite
  steps:
    - id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_JOB: ${{ inputs.job }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_TARBALL: ${{ inputs.tarball }}
        RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases/download
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh"'
    - if: failure() && inputs.report != '' && steps.check.outputs.folder != ''
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.report }}
        path: ${{ steps.check.outputs.folder }}
