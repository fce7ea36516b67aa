# Written by `hookbin loop schedule --github-actions`. Times are UTC.
#
# It needs the secret @LOGIN@, and two variables: HOOKBIN_SOURCE, the address of hookbin's
# git repository, and HOOKBIN_REV, the commit of it to build.
#
# GitHub stops a public repository's schedules after 60 days with no activity. To start them
# again: gh workflow enable hookbin-loop.yml
name: hookbin loop

on:
  schedule: # not on the hour, when GitHub drops scheduled runs
    @TIMES@
  workflow_dispatch:
    inputs:
      job:
        description: What to run
        type: choice
        options: [tick, goals, retro]

permissions: {}

concurrency:
  group: hookbin-loop
  cancel-in-progress: false

jobs:
  loop:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions:
      contents: write # the state's refs, and the branches of pull requests
      issues: write # labels
      pull-requests: @PULLS@
      actions: read # failed runs
    steps:
      - name: Install hookbin and Claude Code
        env:
          SOURCE: ${{ vars.HOOKBIN_SOURCE }}
          REV: ${{ vars.HOOKBIN_REV }}
        run: |
          cargo install --locked --git "${SOURCE:?Set the variable HOOKBIN_SOURCE}" \
            --rev "${REV:?Set the variable HOOKBIN_REV}" fable-ish
          npm install --global --allow-scripts=@anthropic-ai/claude-code @anthropic-ai/claude-code

      - name: Install the sandbox
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq -y bubblewrap
          sudo sysctl -e kernel.apparmor_restrict_unprivileged_userns=0

      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          lfs: true
          submodules: recursive # a private one needs a `token` that can read it
          persist-credentials: false # with a login in it, the sandbox hides git's settings

      - name: Check that the state is shared
        run: |
          if ! grep -Eq '^[^#]*state *= *.remote' hookbin.toml; then
            echo '::error::Set state = "remote" under [loop] in hookbin.toml, or each run starts with a new budget.'
            exit 1
          fi

      # Install the tools that your checks need here.

      - name: Run the loop
        env:
          JOB: ${{ github.event.schedule || inputs.job }}
          GH_TOKEN: ${{ github.token }}
          @LOGIN@: ${{ secrets.@LOGIN@ }}
        run: |
          # Git asks gh for the token, which stays in this step's environment. The checks do not inherit it.
          gh auth setup-git
          case "$JOB" in
            @CASES@
            *) exec hookbin loop "$JOB" ;;
          esac
