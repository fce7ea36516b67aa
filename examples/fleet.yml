# One workflow that runs the loop in many repositories. Put it in .github/workflows of a private repository. Times are UTC.
#
# Variables:
#   LOOP_REPOSITORIES   a JSON list of "OWNER/NAME". Each has `state = "remote"` in its hookbin.toml.
#   HOOKBIN_SOURCE      the address of hookbin's git repository
#   HOOKBIN_REV         the commit of it to build
# Secrets:
#   LOOP_TOKEN          a fine-grained token for those repositories alone: write for contents and issues, read for actions,
#                       and read for pull requests, or write where `push = true`
#   CLAUDE_CODE_OAUTH_TOKEN or ANTHROPIC_API_KEY, as their `billing` says
name: hookbin fleet

on:
  schedule: # not on the hour, when GitHub drops scheduled runs
    - cron: '23 7 * * 1-5' # tick
    - cron: '53 7 * * *' # goals
    - cron: '23 8 * * 0' # retro
  workflow_dispatch:
    inputs:
      job:
        description: What to run
        type: choice
        options: [tick, goals, retro]

permissions: {}

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - name: Build hookbin once
        env:
          SOURCE: ${{ vars.HOOKBIN_SOURCE }}
          REV: ${{ vars.HOOKBIN_REV }}
        run: |
          cargo install --locked --root . --git "${SOURCE:?Set the variable HOOKBIN_SOURCE}" \
            --rev "${REV:?Set the variable HOOKBIN_REV}" fable-ish
      - uses: actions/upload-artifact@v4
        with:
          name: hookbin
          path: bin/hookbin
          retention-days: 1

  loop:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false # one repository's bad day is not the others'
      max-parallel: 4 # they share one account's rate limit
      matrix:
        repository: ${{ fromJSON(vars.LOOP_REPOSITORIES) }}
    concurrency:
      group: hookbin-loop-${{ matrix.repository }}
      cancel-in-progress: false
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: hookbin
          path: ${{ runner.temp }}
      - name: Install hookbin and Claude Code
        run: |
          sudo install "$RUNNER_TEMP/hookbin" /usr/local/bin/
          npm install --global --allow-scripts=@anthropic-ai/claude-code @anthropic-ai/claude-code

      - name: Install the sandbox
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq -y bubblewrap
          sudo sysctl -e kernel.apparmor_restrict_unprivileged_userns=0

      - uses: actions/checkout@v5
        with:
          repository: ${{ matrix.repository }}
          token: ${{ secrets.LOOP_TOKEN }}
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

      - name: Run the loop
        env:
          JOB: ${{ github.event.schedule || inputs.job }}
          GH_TOKEN: ${{ secrets.LOOP_TOKEN }}
          CLAUDE_CODE_OAUTH_TOKEN: ${{ secrets.CLAUDE_CODE_OAUTH_TOKEN }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          gh auth setup-git
          case "$JOB" in
            '23 7 * * 1-5') exec hookbin loop tick --scheduled ;;
            '53 7 * * *') exec hookbin loop goals ;;
            '23 8 * * 0') exec hookbin loop retro ;;
            *) exec hookbin loop "$JOB" ;;
          esac
