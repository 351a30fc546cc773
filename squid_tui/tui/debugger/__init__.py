"""The prompt debugger: inspect an ask, reword it, sample it, fork from it."""
