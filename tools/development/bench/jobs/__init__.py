"""One module for each area. It has `add_options(group)` and `JOBS`, functions from a `Bench` to `Row`s."""
