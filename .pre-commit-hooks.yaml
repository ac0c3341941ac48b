- id: drawcost
  name: drawcost
  description: Holds shaders, models and textures to the budgets of drawcost.toml. Needs drawcost on the PATH.
  entry: drawcost check --staged --
  language: system
  # Any file may be a shader's include, and a commit that only deletes one names no file.
  always_run: true
  require_serial: true
