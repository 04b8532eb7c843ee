name: kubectl karmada
description: Installs a release of kubectl karmada, and runs plan or rules test.

inputs:
  command:
    description: '"plan" or "rules test". Without one, the plugin is only put on PATH.'
    default: ''
  path:
    description: The files and folders of the manifests, or of the rules, one a line.
    default: ''
  base:
    description: For plan, a commit. The files under path that were deleted since are planned as deletions.
    default: ''
  args:
    description: More flags. Quotes group words, and nothing is expanded.
    default: ''
  output:
    description: The report's format, as for -o. The default is markdown for plan, and text for rules test.
    default: ''
  kubeconfig:
    description: The text of a kubeconfig for Karmada's API server.
    default: ''
  version:
    description: The release to install, such as v0.1.0. The default is the action's own version.
    default: ''
  download-url:
    description: Where a release's archives and checksums.txt are, in place of GitHub's releases.
    default: ''

outputs:
  report:
    description: The file that holds what the command printed.
    value: ${{ steps.run.outputs.report }}
  exit-code:
    description: The command's exit code.
    value: ${{ steps.run.outputs.exit-code }}

# Inputs reach the scripts as variables, so that none of them is ever read as shell code.
runs:
  using: composite
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
      env:
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_DOWNLOAD_URL: ${{ inputs.download-url }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
    - id: run
      if: inputs.command != ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_OUTPUT: ${{ inputs.output }}
        INPUT_KUBECONFIG: ${{ inputs.kubeconfig }}
