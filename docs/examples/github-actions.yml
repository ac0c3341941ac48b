# .github/workflows/drawcost.yml. IMAGE stands for a container image of yours that has drawcost and git.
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
      - uses: actions/checkout@v4
        with:
          lfs: true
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
