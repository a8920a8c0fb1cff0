"""The subcommands' options. These modules import nothing heavy, so that help comes at once."""
