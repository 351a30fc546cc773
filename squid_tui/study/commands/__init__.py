"""The subcommands of `study`, but for `serve`."""
