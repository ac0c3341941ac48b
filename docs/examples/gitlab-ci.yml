# For .gitlab-ci.yml. IMAGE stands for a container image of yours that has drawcost and git.
drawcost:check:
  image: IMAGE
  parallel: 2
  variables:
    GIT_DEPTH: 0  # The history lets a baseline follow renames and upgrades.
  cache:
    key: drawcost-$CI_NODE_INDEX
    paths: [.drawcost-cache]
  script:
    - mkdir -p shards
    - drawcost check --shard $CI_NODE_INDEX/$CI_NODE_TOTAL --cache-dir .drawcost-cache --exit-zero --format json --output shards/$CI_NODE_INDEX.json
  artifacts:
    when: always
    paths: [shards]

drawcost:verdict:
  image: IMAGE
  needs: ["drawcost:check"]
  when: always
  script:
    - drawcost merge shards --exit-zero --format gitlab --output code-quality.json
    - drawcost merge shards
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
