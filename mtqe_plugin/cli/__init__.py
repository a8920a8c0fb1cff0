"""The `mtqe` command. Each subcommand is a module with a `run` function, imported when chosen."""
