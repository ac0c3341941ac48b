# .github/workflows/drawcost.yml. IMAGE stands for a Debian 12 image of yours that has drawcost.
name: drawcost
on: pull_request

jobs:
  check:
    runs-on: ubuntu-latest
    container: IMAGE
    strategy:
      matrix:
        shard: [1, 2]
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git git-lfs
      - uses: actions/checkout@v4
        with:
          lfs: true
          # The history, without its files, lets a baseline follow renames and upgrades.
          fetch-depth: 0
          filter: blob:none
      # The checkout belongs to another user than the container's.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/cache@v4
        with:
          path: .drawcost-cache
          key: drawcost-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: drawcost-${{ matrix.shard }}-
      - run: drawcost check --shard ${{ matrix.shard }}/2 --cache-dir .drawcost-cache --exit-zero --format json --output shard-${{ matrix.shard }}.json
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.json

  verdict:
    needs: check
    if: always()
    runs-on: ubuntu-latest
    container: IMAGE
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: shards
      - run: drawcost merge shards --format github
      - run: drawcost merge shards --exit-zero --format markdown >> "$GITHUB_STEP_SUMMARY"
        if: always()
