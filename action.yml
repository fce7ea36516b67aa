name: hookbin verify
description: Runs the project's checks, and fails on tests that were deleted, skipped or hollowed out
branding:
  icon: check-circle
  color: green

inputs:
  args:
    description: More arguments for `hookbin verify`, such as `--no-run`. They are split at white space, and no shell reads them.
    default: ''
  working-directory:
    description: The folder of the checkout, or of its hookbin.toml
    default: .

runs:
  using: composite
  steps:
    - name: Name this version of hookbin
      id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.* build.rs src -type f | LC_ALL=C sort | xargs cat | git hash-object --stdin)
        echo "key=hookbin-$RUNNER_OS-$RUNNER_ARCH-${ImageOS-}-$digest" >>"$GITHUB_OUTPUT"

    - uses: actions/cache/restore@v4
      id: cache
      with:
        path: ${{ runner.temp }}/hookbin
        key: ${{ steps.source.outputs.key }}

    - name: Build hookbin
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # From its own folder, so that the project's toolchain and Cargo settings play no part.
      run: |
        cd "$GITHUB_ACTION_PATH"
        cargo install --locked --force --path . --root "$RUNNER_TEMP/hookbin" --target-dir "$RUNNER_TEMP/hookbin-build"

    # Saved now, since a job that fails saves nothing at its end.
    - uses: actions/cache/save@v4
      if: steps.cache.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/hookbin
        key: ${{ steps.source.outputs.key }}

    - name: Verify
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        VERIFY_ARGS: ${{ inputs.args }}
      run: |
        read -r -d '' -a args <<<"$VERIFY_ARGS" || true
        "$RUNNER_TEMP/hookbin/bin/hookbin" verify "${args[@]}"
